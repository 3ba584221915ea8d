//! The sum with vectors for the addresses and plain loads for the weights, which beat gathers on
//! AMD's processors. It is `unsafe` to check bounds once and not for each load; `portable_sum` is
//! its safe twin.

use std::arch::x86_64::*;

use outflank_game::simd::Avx2;

use super::{Pair, Tables};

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
