//! The choice between the kernels.
//!
//! Generic code carries a zero-sized [`Simd`] token and is compiled once for each. A function that
//! is not inlined wraps its body in [`Simd::enter`], which lets the compiler use the token's
//! instructions there; everything hot below it is `#[inline(always)]`.

mod tokens;
mod zmm;

use std::fmt;

pub use tokens::{Avx2, Avx512, EmulatedAvx512, Neon, Portable};
pub use zmm::{Mask, Zmm};

/// A set of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// AVX-512 as it has been since Ice Lake and Zen 4.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// AVX2, with the bit instructions of the same processors.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// The vectors of 64-bit Arm.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    /// Plain Rust.
    Portable,
}

/// Evaluates an expression with the token of a [`Kernel`], and so compiles it once for each.
#[macro_export]
macro_rules! with_simd {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Kernel::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Kernel::Neon($simd) => $body,
            $crate::simd::Kernel::Portable => {
                let $simd = $crate::simd::Portable;
                $body
            }
        }
    };
}

impl Kernel {
    /// The one that `OUTFLANK_KERNEL` names if this processor runs it, else the fastest that it runs.
    pub fn chosen() -> Self {
        let (all, name) = (Self::available(), std::env::var("OUTFLANK_KERNEL").unwrap_or_default());
        *all.iter().find(|kernel| kernel.to_string() == name).unwrap_or(&all[0])
    }

    /// All that this processor runs, the fastest first.
    pub fn available() -> Vec<Self> {
        let own: [Option<Self>; _] = cfg_select! {
            target_arch = "x86_64" => [Avx512::detect().map(Self::Avx512), Avx2::detect().map(Self::Avx2)],
            target_arch = "aarch64" => [Neon::detect().map(Self::Neon)],
            _ => [],
        };
        own.into_iter().flatten().chain([Self::Portable]).collect()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(with_simd!(*self, |simd| simd.name()))
    }
}

/// A kernel known at compile time. The answers of its methods are constants, so testing them
/// costs nothing.
pub trait Simd: Copy + Send + Sync + 'static {
    /// Whether it takes the kernels that are written in [`Zmm`].
    const HAS_ZMM: bool = false;

    /// The kernel that stands in for this one in all games but Othello on boards within 8×8, which
    /// alone is worth a further copy of the search.
    type Common: Simd;

    /// Its token.
    fn common(self) -> Self::Common;

    /// What users call it.
    fn name(self) -> &'static str;

    /// Proof that AVX2 may be used.
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }

    /// Proof that AVX-512 may be used.
    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        None
    }

    /// Proof that NEON may be used.
    #[inline(always)]
    fn neon(self) -> Option<Neon> {
        None
    }

    /// Runs `body`, an `#[inline(always)]` closure, compiled for this kernel's instructions.
    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

/// Starts loading `place` into the cache. It changes no result, so its safe twin is to do nothing.
#[inline(always)]
#[allow(unsafe_code, clippy::not_unsafe_ptr_arg_deref)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(place.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
