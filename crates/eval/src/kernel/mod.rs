//! The sum of many looked-up weights.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;

use outflank_game::simd::Simd;

use crate::layout::MAX_ENTRIES;

/// An entry's weights at two neighbouring anchors. One load brings both.
pub type Pair = [i16; 2];

/// Where each instance's table begins, padded to whole vectors.
pub struct Tables {
    firsts: Vec<[u32; Self::LANES]>,
    /// No index can reach beyond this many pairs.
    reach: usize,
}

impl Tables {
    const LANES: usize = 8;

    /// The padding points at `blank`, an entry that is zero.
    pub fn new(firsts: &[u32], blank: u32) -> Self {
        let vector = |some: &[u32]| std::array::from_fn(|lane| *some.get(lane).unwrap_or(&blank));
        let reach =
            firsts.iter().fold(blank, |most, &first| most.max(first)) as usize + MAX_ENTRIES;
        Self { firsts: firsts.chunks(Self::LANES).map(vector).collect(), reach }
    }

    /// The sum over all instances of `pairs[first + index]`, each blended by `shares`.
    #[inline(always)]
    pub fn sum(&self, simd: impl Simd, pairs: &[Pair], indices: &[u16], shares: Pair) -> i32 {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => avx2::sum(proof, self, pairs, indices, shares),
            _ => portable_sum(self, pairs, indices, shares),
        }
    }
}

/// A pair's weights, each times its share.
#[inline(always)]
pub fn blend(pair: [i32; 2], shares: Pair) -> i32 {
    pair[0] * i32::from(shares[0]) + pair[1] * i32::from(shares[1])
}

#[inline(always)]
fn portable_sum(tables: &Tables, pairs: &[Pair], indices: &[u16], shares: Pair) -> i32 {
    let pairs = &pairs[..tables.reach];
    let mut sums = [0; 2];
    for (&first, &index) in tables.firsts.as_flattened().iter().zip(indices) {
        let [late, early] = pairs[first as usize + usize::from(index)];
        sums = [sums[0] + i32::from(late), sums[1] + i32::from(early)];
    }
    blend(sums, shares)
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use outflank_game::simd::Kernel;
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_kernel_gives_the_plain_sum() {
        let mut random = stream(1, "test", 0);
        let pairs: Vec<Pair> = (0..2 * MAX_ENTRIES).map(|_| random.random()).collect();
        let firsts: Vec<u32> = (0..256).map(|_| random.random::<u16>().into()).collect();
        let indices: Vec<u16> = (0..256).map(|_| random.random()).collect();
        let pair = |lane: usize| pairs[firsts[lane] as usize + usize::from(indices[lane])];
        let plain: i32 = (0..256).map(|lane| blend(pair(lane).map(i32::from), [23, 41])).sum();
        let tables = Tables::new(&firsts, 0);
        for kernel in Kernel::available() {
            let sum = match kernel {
                Kernel::Avx2(simd) => tables.sum(simd, &pairs, &indices, [23, 41]),
                Kernel::Portable => portable_sum(&tables, &pairs, &indices, [23, 41]),
            };
            assert_eq!(sum, plain, "{kernel}");
        }
    }
}
