//! The pattern model as the search reads it: a sum of table entries.

use outflank_game::simd::Simd;
use outflank_game::{COUNTS, Pages, Score};

use crate::kernel::{Pair, Tables};
use crate::layout::MAX_ENTRIES;
use crate::{PHASE_POINTS, Phase, Weights};

/// For each span between two phase points, every entry's pair of weights.
pub struct PatternSum {
    pairs: Pages<Pair>,
    tables: Tables,
    /// For each stage, where its span begins and the shares of its two phase points.
    phases: Vec<(usize, [i32; 2])>,
}

impl PatternSum {
    pub fn new(weights: &Weights) -> Self {
        let folding = weights.layout().folding();
        // The last entry of a span is zero.
        let stride = folding.parameter.len() + 1;
        // With room for any index at all, one check covers a whole sum.
        let mut pairs = Pages::zeroed((PHASE_POINTS - 1) * stride + MAX_ENTRIES);
        for (point, span) in pairs.chunks_mut(stride).take(PHASE_POINTS - 1).enumerate() {
            let (late, early) = (weights.at_phase_point(point), weights.at_phase_point(point + 1));
            for (pair, &parameter) in span.iter_mut().zip(&folding.parameter) {
                *pair = Pair::new(late[parameter as usize], early[parameter as usize]);
            }
        }
        let stages = weights.rules().shape().stages;
        let phase = |stage| {
            let phase = Phase::new(stage, stages);
            (usize::from(phase.point) * stride, phase.pair())
        };
        Self {
            pairs,
            tables: Tables::new(&weights.layout().firsts(), stride as u32 - 1),
            phases: (0..=stages).map(phase).collect(),
        }
    }

    /// The evaluation of the instances' `indices` and the entries of the `counts`.
    #[inline(always)]
    pub fn evaluate(
        &self,
        simd: impl Simd,
        stage: u32,
        indices: &[u16],
        counts: [u32; COUNTS],
    ) -> Score {
        let (first, shares) = self.phases[stage as usize];
        let pairs = &self.pairs[first..];
        let mut sum = self.tables.sum(simd, pairs, indices);
        for entry in counts {
            sum = sum + pairs[entry as usize];
        }
        (sum.blend(shares) + Phase::WHOLE as i32 / 2) >> Phase::WHOLE.ilog2()
    }
}
