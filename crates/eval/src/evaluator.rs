//! Weights as an evaluator for the search.

use std::sync::Arc;

use outflank_game::{CellSet, Evaluator, Game, Score};

use crate::pattern::PatternSum;
use crate::probcut::Variances;
use crate::relu::ReluSum;
use crate::squared::SquaredSum;
use crate::{Activation, Digits, Features, Weights};

/// Weights as the search reads them. All models have the same features, so a branch that is
/// always predicted spares a second copy of the search.
pub(crate) enum Unfolded {
    Pattern(PatternSum),
    Relu(ReluSum),
    Squared(SquaredSum),
}

impl Unfolded {
    pub fn new(weights: &Weights) -> Self {
        match weights.network() {
            None => Self::Pattern(PatternSum::new(weights)),
            Some(network) => match network.activation {
                Activation::Relu => Self::Relu(ReluSum::new(weights, network)),
                Activation::Squared => Self::Squared(SquaredSum::new(weights, network)),
            },
        }
    }
}

/// [`Weights`] bound to a game's bitboard.
pub struct ModelEvaluator<C: CellSet> {
    features: Features<C>,
    unfolded: Arc<Unfolded>,
    limit: Score,
    variances: Option<Variances>,
}

impl<C: CellSet> ModelEvaluator<C> {
    /// The evaluator of `weights`, which must serve `game`.
    pub fn new<G: Game<Cells = C>>(weights: &Weights, game: &G) -> Self {
        let shape = weights.rules().shape();
        Self {
            features: Features::new(weights.layout(), game),
            unfolded: weights.unfolded(),
            limit: shape.scale().max() - 1,
            variances: weights.deviation().map(|deviation| deviation.variances(shape)),
        }
    }
}

impl<G: Game> Evaluator<G> for ModelEvaluator<G::Cells> {
    type State = Digits<G::Cells>;

    #[inline(always)]
    fn refresh(&self, game: &G, position: &G::Position) -> Self::State {
        self.features.refresh(game, position)
    }

    #[inline(always)]
    fn update(
        &self,
        game: &G,
        state: &Self::State,
        parent: &G::Position,
        child: &G::Position,
    ) -> Self::State {
        self.features.update(game, state, parent, child)
    }

    #[inline(always)]
    fn evaluate(&self, game: &G, state: &Self::State, position: &G::Position) -> Score {
        let (simd, stage) = (game.simd(), game.stage(position));
        let indices = self.features.indices(state, game.holes(position));
        let counts = self.features.count_entries(game.counts(position));
        let score = match &*self.unfolded {
            Unfolded::Pattern(sum) => sum.evaluate(simd, stage, indices.lanes(), counts),
            Unfolded::Relu(sum) => sum.evaluate(simd, stage, indices.lanes(), counts),
            Unfolded::Squared(sum) => sum.evaluate(simd, stage, indices.lanes(), counts),
        };
        score.max(-self.limit).min(self.limit)
    }

    #[inline(always)]
    fn deviation(&self, stage: u32, shallow: u32, depth: u32) -> Option<f32> {
        Some(self.variances.as_ref()?.between(stage, shallow, depth).sqrt())
    }
}
