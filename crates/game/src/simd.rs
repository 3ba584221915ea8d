//! The choice between the AVX2 and the portable kernels.
//!
//! Generic code carries a zero-sized [`Simd`] token and is compiled once for each. A function that
//! is not inlined wraps its body in [`Simd::enter`], which lets the compiler use the token's
//! instructions there; everything hot below it is `#[inline(always)]`.

use std::fmt;

/// A set of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// AVX2, with the bit instructions of the same processors.
    Avx2(Avx2),
    /// Plain Rust.
    Portable,
}

impl Kernel {
    /// The fastest that this processor runs, unless `OUTFLANK_KERNEL=portable` is set.
    pub fn chosen() -> Self {
        let forced = std::env::var_os("OUTFLANK_KERNEL").is_some_and(|name| name == "portable");
        Avx2::detect().filter(|_| !forced).map_or(Self::Portable, Self::Avx2)
    }

    /// All that this processor runs.
    pub fn available() -> Vec<Self> {
        Avx2::detect().map(Self::Avx2).into_iter().chain([Self::Portable]).collect()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Avx2(_) => "avx2",
            Self::Portable => "portable",
        })
    }
}

/// A kernel known at compile time.
pub trait Simd: Copy + Send + Sync + 'static {
    /// Proof that AVX2 may be used. The answer is a constant, so testing it costs nothing.
    fn avx2(self) -> Option<Avx2>;

    /// Runs `body`, an `#[inline(always)]` closure, compiled for this kernel's instructions.
    fn enter<T>(self, body: impl FnOnce() -> T) -> T;
}

/// The token of the kernels that run anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Simd for Portable {
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }

    #[inline(always)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

/// A token that exists only if the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }
}

impl Simd for Avx2 {
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    #[allow(unsafe_code)]
    fn enter<T>(self, body: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline]
        fn with_features<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: `detect` makes the token, and only after it has found these features.
        unsafe { with_features(body) }
    }

    #[cfg(not(target_arch = "x86_64"))]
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
