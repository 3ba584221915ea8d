//! Weights as an evaluator for the search.

use std::sync::Arc;

use outflank_game::simd::Simd;
use outflank_game::{COUNTS, CellSet, Evaluator, Game, Score};

use crate::foreign::Client;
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

    #[inline(always)]
    fn evaluate(
        &self,
        simd: impl Simd,
        stage: u32,
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> Score {
        match self {
            Self::Pattern(sum) => sum.evaluate(simd, stage, indices, counts),
            Self::Relu(sum) => sum.evaluate(simd, stage, indices, counts),
            Self::Squared(sum) => sum.evaluate(simd, stage, indices, counts),
        }
    }
}

/// [`Weights`] bound to a game's bitboard.
pub struct ModelEvaluator<C: CellSet> {
    features: Features<C>,
    unfolded: Arc<Unfolded>,
    foreign: Option<Client<C>>,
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
            foreign: weights.foreign.clone().map(Client::new),
            limit: shape.scale().max() - 1,
            variances: weights.deviation().map(|model| model.variances(shape)),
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
        if let Some(client) = &self.foreign {
            return client.evaluate(game, position);
        }
        let (simd, stage) = (game.simd(), game.stage(position));
        let indices = self.features.indices(state, game.holes(position));
        let counts = self.features.count_entries(game.counts(position));
        let score = self.unfolded.evaluate(simd, stage, indices.lanes(), counts);
        score.max(-self.limit).min(self.limit)
    }

    #[inline(always)]
    fn takes_batches(&self) -> bool {
        self.foreign.is_some()
    }

    fn prepare(&self, game: &G, positions: &[G::Position]) -> bool {
        self.foreign.as_ref().is_none_or(|client| {
            if !positions.is_empty() {
                client.prepare(game, positions);
            }
            client.model.check().is_ok()
        })
    }

    #[inline(always)]
    fn deviation(&self, stage: u32, shallow: u32, depth: u32) -> Option<f32> {
        Some(self.variances.as_ref()?.between(stage, shallow, depth).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use outflank_game::simd::{EmulatedAvx512, Kernel, Portable};
    use outflank_game::with_simd;
    use outflank_rules::Rules;
    use rand::RngExt;

    use super::*;
    use crate::{Layers, Layout, Network, PHASE_POINTS};

    #[test]
    fn every_kernel_evaluates_every_model_alike() {
        let rules: Rules = "othello,size=4".parse().unwrap();
        let (layout, mut random) = (Layout::for_network(rules.shape()), stream(1, "test", 0));
        let parameters = layout.folding().parameters;
        let relu = [8, 24, 56].map(|width| Some((Activation::Relu, width)));
        let squared = [16, 48, 112, 120].map(|width| Some((Activation::Squared, width)));
        for model in [None].into_iter().chain(relu).chain(squared) {
            let mut noise =
                |count| Vec::from_iter((0..count).map(|_| random.random_range(-127..=127)));
            let values = noise(PHASE_POINTS * parameters);
            let mut weights = Weights::new(&rules, layout.clone(), values, Vec::new());
            if let Some((activation, width)) = model {
                let layers = Layers::without_hidden(width, noise(PHASE_POINTS * width));
                let (rows, row_scale) = (noise(parameters * width).into(), 32.0);
                weights = weights.with_network(Network {
                    activation,
                    layers,
                    row_scale,
                    samples: 0,
                    rows,
                });
            }
            let unfolded = Unfolded::new(&weights);
            for _ in 0..200 {
                let mut indices = [0; 256];
                for (index, (cells, _)) in indices.iter_mut().zip(layout.instances()) {
                    *index = random.random_range(0..3_u16.pow(cells.len() as u32));
                }
                let counts = layout.count_tables().map(|at| at as u32 + random.random_range(0..16));
                let stage = random.random_range(0..=16);
                let due = unfolded.evaluate(Portable, stage, &indices, counts);
                assert_eq!(
                    unfolded.evaluate(EmulatedAvx512, stage, &indices, counts),
                    due,
                    "{model:?}"
                );
                for kernel in Kernel::available() {
                    let found =
                        with_simd!(kernel, |simd| unfolded.evaluate(simd, stage, &indices, counts));
                    assert_eq!(found, due, "{model:?} on {kernel}");
                }
            }
        }
    }
}
