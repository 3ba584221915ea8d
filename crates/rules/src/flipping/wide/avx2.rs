//! The 11×11 kernels with one axis in each of four lanes. `portable` is their safe twin.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr};

use outflank_game::simd::Avx2;

use super::Rays;
use crate::plane::{Plane, Shift, run_ends};

/// Four sets of 128 bits, as their low and their high words. Making one takes an [`Avx2`] token,
/// so holding one proves as much.
#[derive(Clone, Copy)]
struct Sets {
    low: __m256i,
    high: __m256i,
}

#[inline(always)]
fn lanes(words: [u64; 4]) -> __m256i {
    // SAFETY: both types are any 32 bytes.
    unsafe { transmute(words) }
}

/// The bits that so many `cells` are along each axis, and what that leaves of a word.
#[inline(always)]
fn distances(cells: u32) -> (__m256i, __m256i) {
    let [a, b, c, d] = u128::STEPS;
    let [a, b, c, d] =
        [(a * cells).into(), (b * cells).into(), (c * cells).into(), (d * cells).into()];
    let rest = |bits: u64| 64_u64.wrapping_sub(bits);
    (lanes([a, b, c, d]), lanes([rest(a), rest(b), rest(c), rest(d)]))
}

impl Sets {
    #[inline(always)]
    fn new(_: Avx2, [low, high]: [[u64; 4]; 2]) -> Self {
        Self { low: lanes(low), high: lanes(high) }
    }

    #[inline(always)]
    fn splat(proof: Avx2, set: u128) -> Self {
        Self::new(proof, [[set as u64; 4], [(set >> 64) as u64; 4]])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = _mm256_andnot_si256(other.low, self.low);
            Self { low, high: _mm256_andnot_si256(other.high, self.high) }
        }
    }

    /// These sets, emptied where `condition` is empty.
    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        let none = unsafe {
            _mm256_cmpeq_epi64(_mm256_or_si256(condition.low, condition.high), lanes([0; 4]))
        };
        self.without(Self { low: none, high: none })
    }

    /// The bits up to and with the lowest: those through which a borrow runs.
    #[inline(always)]
    fn up_to_first(self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = _mm256_add_epi64(self.low, lanes([u64::MAX; 4]));
            let high = _mm256_add_epi64(self.high, _mm256_cmpeq_epi64(self.low, lanes([0; 4])));
            Self { low: _mm256_xor_si256(low, self.low), high: _mm256_xor_si256(high, self.high) }
        }
    }

    /// The highest bit of a ray, and at least the ray's bits below it.
    #[inline(always)]
    fn down_from_last(self) -> Self {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let Self { mut low, mut high } = self;
            for cells in [1, 2, 4, 8] {
                low = _mm256_or_si256(low, _mm256_srlv_epi64(low, distances(cells).0));
                high = _mm256_or_si256(high, _mm256_srlv_epi64(high, distances(cells).0));
            }
            // The grid ends at bit 120, so a high word is never negative.
            Self { low: _mm256_or_si256(low, _mm256_cmpgt_epi64(self.high, lanes([0; 4]))), high }
        }
    }

    #[inline(always)]
    fn union(self) -> u128 {
        // SAFETY: `self` proves AVX2, and both types of the transmutation are any 16 bytes.
        unsafe {
            let even = _mm256_unpacklo_epi64(self.low, self.high);
            let two = _mm256_or_si256(even, _mm256_unpackhi_epi64(self.low, self.high));
            transmute(_mm_or_si128(_mm256_castsi256_si128(two), _mm256_extracti128_si256(two, 1)))
        }
    }
}

macro_rules! lanewise {
    ($trait:ident, $method:ident, $intrinsic:ident) => {
        impl $trait for Sets {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves AVX2.
                unsafe {
                    let low = $intrinsic(self.low, other.low);
                    Self { low, high: $intrinsic(self.high, other.high) }
                }
            }
        }
    };
}

lanewise!(BitAnd, bitand, _mm256_and_si256);
lanewise!(BitOr, bitor, _mm256_or_si256);

/// Each lane has its own step. A shift must stay below 64 bits, which four cells do.
impl Shift for Sets {
    type Step = ();

    #[inline(always)]
    fn up(self, (): (), cells: u32) -> Self {
        let (bits, rest) = distances(cells);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let carry = _mm256_srlv_epi64(self.low, rest);
            let high = _mm256_or_si256(_mm256_sllv_epi64(self.high, bits), carry);
            Self { low: _mm256_sllv_epi64(self.low, bits), high }
        }
    }

    #[inline(always)]
    fn down(self, (): (), cells: u32) -> Self {
        let (bits, rest) = distances(cells);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let carry = _mm256_sllv_epi64(self.high, rest);
            let low = _mm256_or_si256(_mm256_srlv_epi64(self.low, bits), carry);
            Self { low, high: _mm256_srlv_epi64(self.high, bits) }
        }
    }
}

#[inline(always)]
pub fn ends(proof: Avx2, inner: &[[u64; 4]; 2], own: u128, other: u128) -> u128 {
    let inner = Sets::splat(proof, other) & Sets::new(proof, *inner);
    run_ends::<_, false>(Sets::splat(proof, own), inner, ()).union()
}

#[inline(always)]
pub fn flips(proof: Avx2, inner: &[[u64; 4]; 2], own: u128, other: u128, rays: &Rays) -> u128 {
    let own = Sets::splat(proof, own);
    let inner = Sets::splat(proof, other) & Sets::new(proof, *inner);

    let ray = Sets::new(proof, rays.up);
    let reached = ray & ray.without(inner).up_to_first();
    let up = (reached & inner).only_if(reached & own);

    let ray = Sets::new(proof, rays.down);
    let run = ray.without(ray.without(inner).down_from_last());
    let down = run.only_if(run.down((), 1) & own);

    (up | down).union()
}
