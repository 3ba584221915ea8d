//! The latest evaluations.
//!
//! Ranking, pruning and the leaves of the pass before all ask for the same ones, and transpositions
//! near the leaves are in no other table.

use outflank_game::{Score, hash_words};

/// A slot is a position's hash with its score in place of these bits.
const SCORE_BITS: u64 = 0xFFFF;

/// A direct-mapped cache that is small enough for a core's own cache.
pub struct Recent {
    slots: Box<[u64]>,
    /// Mixed into every hash, so that a new one empties the cache.
    salt: u64,
}

impl Recent {
    /// A cache to go with a transposition table of `table_bytes`.
    pub fn new(table_bytes: usize) -> Self {
        let count = (table_bytes / 128).next_power_of_two().clamp(1 << 11, 1 << 13);
        Self { slots: vec![0; count].into(), salt: 0 }
    }

    pub fn clear(&mut self) {
        self.salt = hash_words([self.salt]);
    }

    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<Score> {
        let slot = self.slots[hash as usize & (self.slots.len() - 1)];
        ((slot ^ hash ^ self.salt) <= SCORE_BITS).then_some((slot as i16).into())
    }

    #[inline(always)]
    pub fn put(&mut self, hash: u64, score: Score) {
        let place = hash as usize & (self.slots.len() - 1);
        self.slots[place] = (hash ^ self.salt) & !SCORE_BITS | u64::from(score as u16);
    }
}
