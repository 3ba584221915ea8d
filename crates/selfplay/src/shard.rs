//! One process's share of a batch.

use std::ops::Range;
use std::str::FromStr;

/// Part `I` of `N`, counted from 0. The parts are consecutive, and differ by at most one game.
///
/// ```
/// # use outflank_selfplay::Shard;
/// assert_eq!("2/3".parse::<Shard>().unwrap().of(10), 6..10);
/// assert!("3/3".parse::<Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Text that is not a shard.
#[derive(Debug, thiserror::Error)]
#[error("write I/N with I from 0 to N-1: three shards are 0/3, 1/3 and 2/3")]
pub struct ShardError;

impl Shard {
    /// The numbers of this shard's games in a batch of `games`.
    pub fn of(self, games: u64) -> Range<u64> {
        let edge = |index| (u128::from(games) * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, count) = text.split_once('/').ok_or(ShardError)?;
        match (index.trim().parse(), count.trim().parse()) {
            (Ok(index), Ok(count)) if index < count => Ok(Self { index, count }),
            _ => Err(ShardError),
        }
    }
}
