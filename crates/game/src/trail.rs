//! The positions that a game has gone through.

use crate::{Action, Game, Repetition};

/// The hashes of a game's positions, for the rules of repetition. The players alternate, so every
/// second entry has the same side to move.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    hashes: Vec<u64>,
    /// How many hashes end in each slot number. Nearly all look-ups stop at a zero here.
    filter: Vec<u16>,
}

impl Trail {
    const FILTER_SLOTS: usize = 4096;

    fn slot(hash: u64) -> usize {
        hash as usize % Self::FILTER_SLOTS
    }

    /// Adds the position that was just reached.
    #[inline]
    pub fn push(&mut self, hash: u64) {
        self.filter.resize(Self::FILTER_SLOTS, 0);
        self.filter[Self::slot(hash)] += 1;
        self.hashes.push(hash);
    }

    /// Takes back the latest position.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(hash) = self.hashes.pop() {
            self.filter[Self::slot(hash)] -= 1;
        }
    }

    /// Whether reaching the position with this hash ends a game of `G` in a draw.
    #[inline(always)]
    pub fn draws<G: Game>(&self, hash: u64) -> bool {
        G::REPETITION == Repetition::ThirdDraws && self.times_seen(hash) >= 2
    }

    /// Whether the rule on repetition allows an `action`, which leads to the `child`.
    #[inline(always)]
    pub fn allows<G: Game>(
        &self,
        game: &G,
        action: Action,
        child: impl FnOnce() -> G::Position,
    ) -> bool {
        G::REPETITION != Repetition::Forbidden
            || action == Action::PASS
            || self.times_seen(game.hash(&child())) == 0
    }

    /// How often the position that would be pushed next has stood before, with its side to move.
    #[inline]
    fn times_seen(&self, hash: u64) -> usize {
        if self.filter.get(Self::slot(hash)).is_none_or(|&count| count == 0) {
            return 0;
        }
        self.hashes.iter().rev().skip(1).step_by(2).filter(|&&seen| seen == hash).count()
    }
}
