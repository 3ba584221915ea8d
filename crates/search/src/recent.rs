//! The latest evaluations.
//!
//! The leaves under the move that is played are the moves that the next search must rank, and a
//! deeper pass ranks what the one before it evaluated. In a shallow search that is a quarter of
//! all evaluations.

use outflank_game::{Game, Score};

/// Few enough to stay in the fastest cache.
const SLOTS: usize = 256;

type Slot<G> = Option<(<G as Game>::Position, Score)>;

/// A direct-mapped cache. It keeps whole positions, so it can change no result.
pub struct Recent<G: Game>(Box<[Slot<G>; SLOTS]>);

impl<G: Game> Recent<G> {
    pub fn new() -> Self {
        Self(Box::new([None; SLOTS]))
    }

    pub fn clear(&mut self) {
        self.0.fill(None);
    }

    #[inline(always)]
    pub fn get(&self, game: &G, position: &G::Position) -> Option<Score> {
        let (kept, score) = self.0[game.hash(position) as usize % SLOTS]?;
        (kept == *position).then_some(score)
    }

    #[inline(always)]
    pub fn put(&mut self, game: &G, position: &G::Position, score: Score) {
        self.0[game.hash(position) as usize % SLOTS] = Some((*position, score));
    }
}
