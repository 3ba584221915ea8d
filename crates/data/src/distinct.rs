//! Counting distinct hashes in bounded memory.

use std::collections::HashSet;

/// Wegman's adaptive sampling: a set of hashes that, whenever it outgrows its limit, keeps only
/// those with one more zero in their low bits. The count is exact until then, and afterwards has a
/// standard error of about 1.2/√limit. It does not depend on the order of the hashes.
pub(crate) struct Distinct {
    sample: HashSet<u64>,
    zero_bits: u32,
    limit: usize,
}

impl Distinct {
    pub fn new(limit: usize) -> Self {
        Self { sample: HashSet::new(), zero_bits: 0, limit }
    }

    pub fn insert(&mut self, hash: u64) {
        // Low bits, as a key that is the least of several hashes leans towards high zeros.
        if hash.trailing_zeros() >= self.zero_bits {
            self.sample.insert(hash);
        }
        while self.sample.len() > self.limit {
            self.zero_bits += 1;
            self.sample.retain(|hash| hash.trailing_zeros() >= self.zero_bits);
        }
    }

    pub fn count(&self) -> u64 {
        (self.sample.len() as u64) << self.zero_bits
    }

    pub fn is_estimate(&self) -> bool {
        self.zero_bits > 0
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::hash_words;

    use super::*;

    /// Counts `keys` twice over, each the least of four hashes as a game's key is.
    fn count(keys: u64) -> Distinct {
        let mut distinct = Distinct::new(10_000);
        for key in (0..keys).chain(0..keys) {
            distinct.insert((0..4).map(|form| hash_words([key, form])).min().unwrap());
        }
        distinct
    }

    #[test]
    fn the_count_is_exact_up_to_the_limit_and_close_beyond() {
        let (few, many) = (count(10_000), count(300_000));
        assert_eq!((few.count(), few.is_estimate()), (10_000, false));
        assert!(many.is_estimate() && many.sample.len() <= 10_000);
        assert!(many.count().abs_diff(300_000) < 12_000, "{}", many.count());
    }
}
