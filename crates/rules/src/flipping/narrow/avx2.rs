//! The 8×8 kernels with one axis in each of four lanes. `portable` is their safe twin; the only
//! reason for `unsafe` is that the compiler cannot see what the [`Avx2`] token proves.

use std::arch::x86_64::*;
use std::mem::transmute;

use outflank_game::simd::Avx2;

use super::stability::LANDINGS;
use super::{INNER_FILES, RAYS, STEPS};

#[inline(always)]
const fn lanes(words: [u64; 4]) -> __m256i {
    // SAFETY: both types are any 32 bytes.
    unsafe { transmute(words) }
}

const fn steps(times: u32) -> __m256i {
    let [a, b, c, d] = STEPS;
    lanes([(a * times) as u64, (b * times) as u64, (c * times) as u64, (d * times) as u64])
}

#[inline(always)]
fn union(_: Avx2, sets: __m256i) -> u64 {
    // SAFETY: the token proves AVX2.
    unsafe {
        let half = _mm_or_si128(_mm256_castsi256_si128(sets), _mm256_extracti128_si256(sets, 1));
        _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
    }
}

#[inline(always)]
pub fn run_ends(proof: Avx2, own: u64, other: u64) -> u64 {
    let (one, two) = const { (steps(1), steps(2)) };
    // SAFETY: the token proves AVX2.
    unsafe {
        let own = lanes([own; 4]);
        let unwrapped = lanes([INNER_FILES, u64::MAX, INNER_FILES, INNER_FILES]);
        let inner = _mm256_and_si256(lanes([other; 4]), unwrapped);
        let mut up = _mm256_and_si256(inner, _mm256_sllv_epi64(own, one));
        let mut down = _mm256_and_si256(inner, _mm256_srlv_epi64(own, one));
        up = _mm256_or_si256(up, _mm256_and_si256(inner, _mm256_sllv_epi64(up, one)));
        down = _mm256_or_si256(down, _mm256_and_si256(inner, _mm256_srlv_epi64(down, one)));
        let pairs_up = _mm256_and_si256(inner, _mm256_sllv_epi64(inner, one));
        let pairs_down = _mm256_srlv_epi64(pairs_up, one);
        for _ in 0..2 {
            up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, two)));
            down =
                _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, two)));
        }
        union(proof, _mm256_or_si256(_mm256_sllv_epi64(up, one), _mm256_srlv_epi64(down, one)))
    }
}

#[inline(always)]
pub fn flips(proof: Avx2, own: u64, other: u64, bit: usize) -> u64 {
    let rays = &RAYS[bit];
    // SAFETY: the token proves AVX2.
    unsafe {
        let (own, other) = (lanes([own; 4]), lanes([other; 4]));

        // Upwards, a borrow runs through the bits below the first stop.
        let ray = lanes(rays.up);
        let stops = _mm256_andnot_si256(other, ray);
        let reached = _mm256_xor_si256(stops, _mm256_add_epi64(stops, lanes([u64::MAX; 4])));
        let reached = _mm256_and_si256(reached, ray);
        let open = _mm256_cmpeq_epi64(_mm256_and_si256(reached, own), _mm256_setzero_si256());
        let up = _mm256_andnot_si256(open, _mm256_and_si256(reached, other));

        // Downwards, the first stop is the highest bit: it is an own disc if the own stops, as a
        // number, exceed the rest. Its shadow is smeared along the ray.
        let ray = lanes(rays.down);
        let stops = _mm256_andnot_si256(other, ray);
        let closed =
            _mm256_cmpgt_epi64(_mm256_and_si256(own, ray), _mm256_andnot_si256(own, stops));
        let mut shadow = stops;
        for step in const { [steps(1), steps(2), steps(4)] } {
            shadow = _mm256_or_si256(shadow, _mm256_srlv_epi64(shadow, step));
        }
        let down = _mm256_andnot_si256(shadow, _mm256_and_si256(ray, closed));

        union(proof, _mm256_or_si256(up, down))
    }
}

#[inline(always)]
pub fn stable(proof: Avx2, own: u64, empty: u64, between: [u64; 4]) -> u64 {
    let one = const { steps(1) };
    // SAFETY: the token proves AVX2.
    unsafe {
        let (mut not_first, mut not_last) = (lanes(LANDINGS[0]), lanes(LANDINGS[1]));
        let [mut up, mut down] = [lanes([empty; 4]); 2];
        for step in const { [steps(1), steps(2), steps(4)] } {
            up = _mm256_or_si256(up, _mm256_and_si256(not_first, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(down, _mm256_and_si256(not_last, _mm256_srlv_epi64(down, step)));
            not_first = _mm256_and_si256(not_first, _mm256_sllv_epi64(not_first, step));
            not_last = _mm256_and_si256(not_last, _mm256_srlv_epi64(not_last, step));
        }
        let exposed = _mm256_and_si256(lanes(between), _mm256_or_si256(up, down));
        let (mut stable, mut grown) = (0, own & !union(proof, exposed));
        while grown != stable {
            stable = grown;
            let seeds = lanes([stable; 4]);
            let beside =
                _mm256_or_si256(_mm256_sllv_epi64(seeds, one), _mm256_srlv_epi64(seeds, one));
            grown = own & !union(proof, _mm256_andnot_si256(beside, exposed));
        }
        stable
    }
}
