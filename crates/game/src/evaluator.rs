//! What the search needs from an evaluator.

use crate::{Game, Score};

/// A static evaluation whose work can be carried from a position to its children.
pub trait Evaluator<G: Game>: Send + Sync {
    /// What is known about one position and updated move by move.
    type State: Clone + Send + Sync;

    /// The state of a position, from scratch.
    fn refresh(&self, game: &G, position: &G::Position) -> Self::State;

    /// The state of `child`, which follows one move or pass after `parent`.
    fn update(
        &self,
        game: &G,
        state: &Self::State,
        parent: &G::Position,
        child: &G::Position,
    ) -> Self::State;

    /// The expected result for the side to move, strictly between the worst and the best possible.
    fn evaluate(&self, game: &G, state: &Self::State, position: &G::Position) -> Score;

    /// Whether it is much faster for several positions at once.
    #[inline(always)]
    fn takes_batches(&self) -> bool {
        false
    }

    /// Evaluates together the `positions` that will be asked for next. Says `false` if the
    /// evaluator has failed, so that there is no point in searching on.
    fn prepare(&self, _game: &G, _positions: &[G::Position]) -> bool {
        true
    }

    /// The standard deviation of a search to `depth` from one to `shallow`, at a [`Game::stage`].
    /// Without it the search does not prune.
    fn deviation(&self, _stage: u32, _shallow: u32, _depth: u32) -> Option<f32> {
        None
    }
}
