//! Eight floats at once, for AVX2 and in plain Rust.
//!
//! Nothing is fused or reordered, so both give the same bits. The AVX2 side is `unsafe` for its
//! intrinsics: from plain loops the compiler finds no permutation, and often takes vectors apart.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    _mm256_add_ps, _mm256_max_ps, _mm256_min_ps, _mm256_mul_ps, _mm256_permutevar8x32_ps,
};

use bytemuck::{Pod, Zeroable, cast};
use outflank_eval::{GROUP, Permutation};
use outflank_game::simd::{Kernel, Simd};
use outflank_game::with_simd;
use wide::f32x8;

/// One AVX2 register of `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Floats(pub [f32; GROUP]);

/// A [`Permutation`] as the kernel takes it: the lane that each lane comes from.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Shuffle([u32; GROUP]);

impl From<Permutation> for Shuffle {
    fn from(moved: Permutation) -> Self {
        Self(moved.inverse().0.map(u32::from))
    }
}

macro_rules! lanewise {
    ($($name:ident($a:ident, $b:ident) => $intrinsic:ident, $portable:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(self, simd: impl Simd, other: Self) -> Self {
            match (simd.avx2(), cast::<_, f32x8>(self), cast::<_, f32x8>(other)) {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the token proves AVX2.
                (Some(_), ..) => cast(unsafe { $intrinsic(cast(self), cast(other)) }),
                (_, $a, $b) => cast($portable),
            }
        }
    )*};
}

impl Floats {
    #[inline(always)]
    pub fn splat(lane: f32) -> Self {
        Self([lane; GROUP])
    }

    lanewise! {
        add(a, b) => _mm256_add_ps, a + b;
        mul(a, b) => _mm256_mul_ps, a * b;
        max(a, b) => _mm256_max_ps, a.fast_max(b);
        min(a, b) => _mm256_min_ps, a.fast_min(b);
    }

    /// These plus the products of `a` and `b`.
    #[inline(always)]
    pub fn add_product(self, simd: impl Simd, a: Self, b: Self) -> Self {
        self.add(simd, a.mul(simd, b))
    }

    #[inline(always)]
    pub fn shuffle(self, simd: impl Simd, shuffle: Shuffle) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the token proves AVX2.
            Some(_) => cast(unsafe { _mm256_permutevar8x32_ps(cast(self), cast(shuffle)) }),
            _ => Self(shuffle.0.map(|from| self.0[from as usize % GROUP])),
        }
    }

    /// The sum of all lanes.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

/// A piece of a training step that one thread does.
pub trait Task: Send {
    /// Does it. This is `#[inline(always)]`, to be compiled for the kernel's instructions.
    fn run(self, simd: impl Simd);
}

/// A [`Task`] of any kind, with its kernel.
pub type AnyTask<'a> = Box<dyn FnOnce() + Send + 'a>;

pub fn bind<'a>(kernel: Kernel, task: impl Task + 'a) -> AnyTask<'a> {
    Box::new(move || {
        with_simd!(kernel, |simd| simd.common().enter(
            #[inline(always)]
            || task.run(simd.common()),
        ))
    })
}
