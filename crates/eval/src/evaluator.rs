//! The pattern evaluator: a sum of table entries.

use std::sync::Arc;

use outflank_game::{CellSet, Evaluator, Game, Pages, Score};

use crate::deviation::Variances;
use crate::kernel::{Pair, Tables};
use crate::layout::MAX_ENTRIES;
use crate::{ANCHORS, Digits, Features, Phase, Weights};

/// Weights as the search reads them: for each span between two anchors, every entry's pair.
pub(crate) struct Unfolded {
    pairs: Pages<Pair>,
    /// The entries of one span, the last of which is zero.
    stride: usize,
}

impl Unfolded {
    pub fn new(weights: &Weights) -> Self {
        let folding = weights.layout().folding();
        let stride = folding.parameter.len() + 1;
        // With room for any index at all, one check covers a whole sum.
        let mut pairs = Pages::zeroed((ANCHORS - 1) * stride + MAX_ENTRIES);
        for (anchor, span) in pairs.chunks_mut(stride).take(ANCHORS - 1).enumerate() {
            let (late, early) = (weights.at_anchor(anchor), weights.at_anchor(anchor + 1));
            for (pair, &parameter) in span.iter_mut().zip(&folding.parameter) {
                *pair = Pair::new(late[parameter as usize], early[parameter as usize]);
            }
        }
        Self { pairs, stride }
    }
}

/// [`Weights`] bound to a game's bitboard.
pub struct PatternEvaluator<C: CellSet> {
    features: Features<C>,
    tables: Tables,
    unfolded: Arc<Unfolded>,
    /// For each stage, where its span begins and the shares of its two anchors.
    phases: Vec<(usize, [i32; 2])>,
    limit: Score,
    variances: Option<Variances>,
}

impl<C: CellSet> PatternEvaluator<C> {
    /// The evaluator of `weights`, which must serve `game`.
    pub fn new<G: Game<Cells = C>>(weights: &Weights, game: &G) -> Self {
        let (features, unfolded) = (Features::new(weights.layout(), game), weights.unfolded());
        let shape = weights.rules().shape();
        let phase = |stage| {
            let Phase { anchor, share } = Phase::new(stage, shape.stages);
            (
                usize::from(anchor) * unfolded.stride,
                [Phase::WHOLE as u8 - share, share].map(i32::from),
            )
        };
        Self {
            tables: Tables::new(&features.firsts, unfolded.stride as u32 - 1),
            phases: (0..=shape.stages).map(phase).collect(),
            limit: shape.scale().max() - 1,
            variances: weights.deviation().map(|deviation| deviation.variances(shape)),
            features,
            unfolded,
        }
    }
}

impl<G: Game> Evaluator<G> for PatternEvaluator<G::Cells> {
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
        let (first, shares) = self.phases[game.stage(position) as usize];
        let pairs = &self.unfolded.pairs[first..];
        let indices = self.features.indices(state, game.holes(position));
        let mut sum = self.tables.sum(game.simd(), pairs, indices.lanes());
        for entry in self.features.count_entries(game.counts(position)) {
            sum = sum + pairs[entry as usize];
        }
        let sum = sum.blend(shares);
        ((sum + Phase::WHOLE as i32 / 2) >> Phase::WHOLE.ilog2()).max(-self.limit).min(self.limit)
    }

    #[inline(always)]
    fn deviation(&self, stage: u32, shallow: u32, depth: u32) -> Option<f32> {
        Some(self.variances.as_ref()?.between(stage, shallow, depth).sqrt())
    }
}
