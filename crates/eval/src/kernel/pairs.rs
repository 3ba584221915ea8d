//! The sum of many looked-up weights.

use std::ops::Add;

use bytemuck::{Pod, Zeroable};
use outflank_game::simd::Simd;

use crate::layout::MAX_ENTRIES;

/// An entry's weights at two neighbouring phase points, as `late + 2¹⁶ · early`. One load brings both
/// and one addition sums both, as long as each sum fits an `i16`: four times the largest margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Pair(i32);

impl Pair {
    #[inline(always)]
    pub fn new(late: i16, early: i16) -> Self {
        Self(late.into()) + Self(i32::from(early) << 16)
    }

    /// The two weights, each times its share.
    #[inline(always)]
    pub fn blend(self, shares: [i32; 2]) -> i32 {
        let late = i32::from(self.0 as i16);
        late * shares[0] + (self.0.wrapping_sub(late) >> 16) * shares[1]
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// Where each instance's table begins, padded to whole groups.
pub struct Tables {
    pub(super) firsts: Vec<[u32; Self::GROUP]>,
    /// No index can reach beyond this many pairs.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "it guards AVX2's reads"))]
    pub(super) reach: usize,
}

impl Tables {
    pub(super) const GROUP: usize = 32;

    /// The padding points at `blank`, an entry that is zero.
    pub fn new(firsts: &[u32], blank: u32) -> Self {
        let group = |some: &[u32]| std::array::from_fn(|lane| *some.get(lane).unwrap_or(&blank));
        let reach =
            firsts.iter().fold(blank, |most, &first| most.max(first)) as usize + MAX_ENTRIES;
        Self { firsts: firsts.chunks(Self::GROUP).map(group).collect(), reach }
    }

    /// The sum over all instances of `pairs[first + index]`.
    #[inline(always)]
    pub fn sum(&self, simd: impl Simd, pairs: &[Pair], indices: &[u16]) -> Pair {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => super::avx2::sum(proof, self, pairs, indices),
            _ => portable_sum(self, pairs, indices),
        }
    }
}

#[inline(always)]
fn portable_sum(tables: &Tables, pairs: &[Pair], indices: &[u16]) -> Pair {
    let lanes = tables.firsts.as_flattened().iter().zip(indices);
    lanes.fold(Pair::default(), |sum, (&first, &index)| {
        sum + pairs[first as usize + usize::from(index)]
    })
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
        let mut weight = || random.random_range(-500..500_i16);
        let weights: Vec<_> = (0..2 * MAX_ENTRIES).map(|_| (weight(), weight())).collect();
        let pairs: Vec<_> = weights.iter().map(|&(late, early)| Pair::new(late, early)).collect();
        for _ in 0..20 {
            let firsts: Vec<u32> = (0..256).map(|_| random.random::<u16>().into()).collect();
            let indices: Vec<u16> = (0..256).map(|_| random.random()).collect();
            let found =
                (0..256).map(|lane| weights[firsts[lane] as usize + usize::from(indices[lane])]);
            let plain: i32 =
                found.map(|(late, early)| 23 * i32::from(late) + 41 * i32::from(early)).sum();
            let tables = Tables::new(&firsts, 0);
            for kernel in Kernel::available() {
                let sum =
                    outflank_game::with_simd!(kernel, |simd| tables.sum(simd, &pairs, &indices));
                assert_eq!(sum.blend([23, 41]), plain, "{kernel}");
            }
        }
    }
}
