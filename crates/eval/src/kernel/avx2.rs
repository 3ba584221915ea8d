//! The AVX2 kernels. They are `unsafe` for the intrinsics, and each has a safe twin in its caller.

use std::arch::x86_64::*;

use bytemuck::cast;
use outflank_game::simd::Avx2;

use super::{Pair, Tables, Vector};

macro_rules! lanewise {
    ($($name:ident: $intrinsic:ident,)*) => {$(
        #[inline(always)]
        pub fn $name(_: Avx2, a: Vector, b: Vector) -> Vector {
            // SAFETY: the token proves AVX2.
            cast(unsafe { $intrinsic(cast(a), cast(b)) })
        }
    )*};
}

lanewise! {
    add: _mm256_add_epi16,
    sub: _mm256_sub_epi16,
    max: _mm256_max_epi16,
    min: _mm256_min_epi16,
    mul: _mm256_mullo_epi16,
    mul_fraction: _mm256_mulhrs_epi16,
    shuffle: _mm256_shuffle_epi8,
}

#[inline(always)]
pub fn high_bytes(_: Avx2, a: Vector) -> Vector {
    // SAFETY: the token proves AVX2.
    cast(unsafe { _mm256_srai_epi16::<8>(cast(a)) })
}

#[inline(always)]
pub fn dot<const N: usize>(_: Avx2, left: &[Vector; N], right: &[Vector; N]) -> i32 {
    // SAFETY: the token proves AVX2.
    unsafe {
        let mut eight = _mm256_setzero_si256();
        for (&a, &b) in left.iter().zip(right) {
            eight = _mm256_add_epi32(eight, _mm256_madd_epi16(cast(a), cast(b)));
        }
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64::<32>(two)))
    }
}

/// Vectors for the addresses and plain loads for the weights, which beat gathers on AMD's
/// processors. Bounds are checked once and not for each load.
#[inline(always)]
pub fn sum(_: Avx2, tables: &Tables, pairs: &[Pair], indices: &[u16]) -> Pair {
    let pairs = &pairs[..tables.reach];
    let mut sums = [Pair::default(); 2];
    for (firsts, indices) in tables.firsts.iter().zip(indices.as_chunks::<{ Tables::GROUP }>().0) {
        let mut entries = [0_u32; Tables::GROUP];
        for lane in (0..Tables::GROUP).step_by(8) {
            // SAFETY: the token proves AVX2, and all three arrays have 8 more lanes from `lane`.
            unsafe {
                let indices =
                    _mm256_cvtepu16_epi32(_mm_loadu_si128(indices.as_ptr().add(lane).cast()));
                let firsts = _mm256_loadu_si256(firsts.as_ptr().add(lane).cast());
                _mm256_storeu_si256(
                    entries.as_mut_ptr().add(lane).cast(),
                    _mm256_add_epi32(firsts, indices),
                );
            }
        }
        for (lane, entry) in entries.iter().enumerate() {
            // SAFETY: an entry is a `first` plus a `u16`, so it is below `reach`. The reads are
            // volatile only to keep the compiler from shuffling lanes in and out of vectors.
            let pair = unsafe {
                pairs.as_ptr().add(std::ptr::read_volatile(entry) as usize).read_volatile()
            };
            sums[lane % 2] = sums[lane % 2] + pair;
        }
    }
    sums[0] + sums[1]
}
