//! Choosing among a stream of games or positions, without holding them.

use std::collections::HashSet;
use std::str::FromStr;

use outflank_game::random::{Stream, stream};
use rand::RngExt;

use crate::ExportError;

/// The keys of this many items take up to a gigabyte.
pub(crate) const MAX_UNIQUE: usize = 50_000_000;

/// How much a sample holds.
///
/// ```
/// # use outflank_records::Amount;
/// assert_eq!("1000".parse::<Amount>().unwrap(), Amount::Count(1000));
/// assert_eq!("0.25".parse::<Amount>().unwrap(), Amount::Share(0.25));
/// assert!("0".parse::<Amount>().is_err() && "1.0".parse::<Amount>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// Exactly so many, or all if there are fewer.
    Count(u64),
    /// Each item with this probability.
    Share(f64),
}

/// Text that is not an [`Amount`].
#[derive(Debug, thiserror::Error)]
#[error("write a count such as 1000, or a share between 0 and 1 such as 0.01")]
pub struct AmountError;

impl FromStr for Amount {
    type Err = AmountError;

    fn from_str(text: &str) -> Result<Self, AmountError> {
        match (text.parse(), text.parse()) {
            (Ok(count @ 1..), _) => Ok(Self::Count(count)),
            (_, Ok(share)) if 0.0 < share && share < 1.0 => Ok(Self::Share(share)),
            _ => Err(AmountError),
        }
    }
}

/// A uniform random part of the items, which keep their order.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// How many.
    pub amount: Amount,
    /// The seed of the choice.
    pub seed: u64,
}

/// Decides on each item in turn: duplicates go first, and the sample is drawn from the rest.
pub(crate) struct Selector {
    seen: Option<HashSet<u64>>,
    draw: Option<Draw>,
}

struct Draw {
    /// A count is of the items that are still wanted.
    amount: Amount,
    /// The items still to come; only a count needs it.
    left: u64,
    random: Stream,
}

impl Selector {
    /// A selector that draws no sample.
    pub fn new(unique: bool) -> Self {
        Self { seen: unique.then(HashSet::new), draw: None }
    }

    /// Draws `sample` out of the `total` items that this selector would keep.
    pub fn sampling(self, Sample { amount, seed }: Sample, total: u64) -> Self {
        Self { draw: Some(Draw { amount, left: total, random: stream(seed, "sample", 0) }), ..self }
    }

    /// Whether the next item is kept. Its `key` is computed only if duplicates are dropped.
    pub fn keeps(&mut self, key: impl FnOnce() -> u64) -> Result<bool, ExportError> {
        if let Some(seen) = &mut self.seen {
            if !seen.insert(key()) {
                return Ok(false);
            }
            if seen.len() > MAX_UNIQUE {
                return Err(ExportError::TooManyUnique);
            }
        }
        Ok(self.draw.as_mut().is_none_or(Draw::takes))
    }
}

impl Draw {
    fn takes(&mut self) -> bool {
        match &mut self.amount {
            Amount::Share(share) => self.random.random_bool(*share),
            // Selection sampling (Knuth's Algorithm S).
            Amount::Count(wanted) => {
                let taken = self.random.random_range(0..self.left.max(1)) < *wanted;
                self.left = self.left.saturating_sub(1);
                *wanted -= u64::from(taken);
                taken
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counted_sample_has_its_size_and_favours_no_item() {
        let mut times_taken = [0_u32; 10];
        for seed in 0..2000 {
            let sample = Sample { amount: Amount::Count(3), seed };
            let mut selector = Selector::new(true).sampling(sample, 10);
            let twice = (0..20).map(|item| item / 2);
            let kept: Vec<_> = twice.filter(|&item| selector.keeps(|| item).unwrap()).collect();
            assert_eq!(kept.len(), 3);
            kept.iter().for_each(|&item| times_taken[item as usize] += 1);
        }
        assert!(times_taken.iter().all(|times| times.abs_diff(600) < 80), "{times_taken:?}");
    }
}
