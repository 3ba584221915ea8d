//! The sum by gathers, which cannot check bounds one by one. `portable_sum` is its safe twin.

use std::arch::x86_64::*;

use outflank_game::simd::Avx2;

use super::{Pair, Tables};

#[inline(always)]
pub fn sum(_: Avx2, tables: &Tables, pairs: &[Pair], indices: &[u16], shares: Pair) -> i32 {
    let pairs = &pairs[..tables.reach];
    // SAFETY: the token proves AVX2. The loads read whole arrays of their own size. A gather reads
    // the pairs at a `first` plus a `u16`, which is below `reach`, the length of `pairs`.
    unsafe {
        let shares = _mm256_set1_epi32(i32::from(shares[0]) | i32::from(shares[1]) << 16);
        let mut sums = _mm256_setzero_si256();
        for (firsts, indices) in tables.firsts.iter().zip(indices.as_chunks::<8>().0) {
            let indices = _mm256_cvtepu16_epi32(_mm_loadu_si128(indices.as_ptr().cast()));
            let entries = _mm256_add_epi32(indices, _mm256_loadu_si256(firsts.as_ptr().cast()));
            let found = _mm256_i32gather_epi32::<4>(pairs.as_ptr().cast(), entries);
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(found, shares));
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)))
    }
}
