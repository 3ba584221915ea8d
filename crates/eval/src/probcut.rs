//! How far a deeper search strays from a shallow one: the statistics of Multi-ProbCut.
//!
//! Each further ply changes a score by an independent step. The step's variance depends on the
//! phase that the ply reaches, and fades with the depth already searched. Eight numbers thus cover
//! every pair of depths, also those too deep to sample, up to the end of the game.

use outflank_game::{Family, Score, Shape};
use serde::{Deserialize, Serialize};

use crate::{PHASE_POINTS, Phase};

/// Steps beyond this depth are too faint to count.
const MAX_DEPTH: usize = 64;
/// The values of [`ProbCutModel::fading`] that a fit tries.
const FADINGS: [f32; 9] = [0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7, 1.0];
const FIT_ROUNDS: usize = 40;
/// No phase point's variance is less than the largest divided by this. Few positions tell about the
/// first moves, and a fit would take them for certain.
const MAX_RATIO: f32 = 25.0;
/// Fewer pairs of scores than this say too little.
const MIN_PAIRS: usize = 100;

/// One position's scores at depths 0, 1, 2 and so on.
#[derive(Clone, Debug)]
pub struct ScoresByDepth {
    /// The position's stage.
    pub stage: u32,
    /// The scores, by depth.
    pub scores: Vec<Score>,
}

/// The fitted model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbCutModel {
    /// The variance of the first step at each phase point, in squared score units.
    steps: [f32; PHASE_POINTS],
    /// The step after `d` plies has `1 / (1 + fading · d)` of that variance.
    fading: f32,
}

/// How much each phase point's variance counts in the step from `depth` to the next.
fn step_shares(shape: &Shape, fading: f32, stage: u32, depth: usize) -> [f32; PHASE_POINTS] {
    let advance = if shape.family == Family::Flipping { depth as u32 } else { 0 };
    let phase = Phase::new(stage.saturating_sub(advance), shape.stages);
    phase.shares().map(|share| share / (1.0 + fading * depth as f32))
}

fn dot(a: &[f32; PHASE_POINTS], b: &[f32; PHASE_POINTS]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl ProbCutModel {
    /// The likeliest model of the scores by depth, if there are enough.
    pub fn fit(shape: &Shape, scores_by_depth: &[ScoresByDepth]) -> Option<Self> {
        let fits = FADINGS
            .into_iter()
            .filter_map(|fading| Self::fit_steps(shape, scores_by_depth, fading));
        fits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(model, _)| model)
    }

    /// The likeliest steps for one fading, and their negative log-likelihood under normal errors.
    fn fit_steps(
        shape: &Shape,
        scores_by_depth: &[ScoresByDepth],
        fading: f32,
    ) -> Option<(Self, f32)> {
        // A shallow search that stands in for a deep one has the same parity.
        let mut pairs = Vec::new();
        // One wipe-out would outweigh all else, unless sudden wins are what the game is about.
        let max = shape.scale().max();
        let most = if shape.family == Family::Flipping { max / 4 } else { 2 * max };
        for ScoresByDepth { stage, scores } in scores_by_depth {
            for (shallow, first) in scores.iter().enumerate() {
                let mut shares = [0.0; PHASE_POINTS];
                for (depth, last) in scores.iter().enumerate().skip(shallow + 1) {
                    let step = step_shares(shape, fading, *stage, depth - 1);
                    shares = std::array::from_fn(|point| shares[point] + step[point]);
                    if (depth - shallow) % 2 == 0 && 2 * shallow <= depth {
                        pairs.push((shares, ((last - first).abs().min(most) as f32).powi(2) + 1.0));
                    }
                }
            }
        }
        if pairs.len() < MIN_PAIRS {
            return None;
        }
        // Each round scales a phase point by how far its squares exceed their variances. A phase point
        // without data keeps the mean.
        let mean = pairs.iter().map(|pair| pair.1).sum::<f32>() / pairs.len() as f32;
        let mut steps = [mean; PHASE_POINTS];
        for _ in 0..FIT_ROUNDS {
            let (mut seen, mut expected) =
                ([f32::MIN_POSITIVE; PHASE_POINTS], [f32::MIN_POSITIVE; PHASE_POINTS]);
            for (shares, square) in &pairs {
                let variance = dot(shares, &steps);
                for point in 0..PHASE_POINTS {
                    seen[point] += shares[point] * square / variance.powi(2);
                    expected[point] += shares[point] / variance;
                }
            }
            steps = std::array::from_fn(|point| {
                (steps[point] * seen[point] / expected[point]).max(1.0)
            });
        }
        let least = steps.into_iter().fold(0.0, f32::max) / MAX_RATIO;
        let steps = steps.map(|step| step.max(least));
        let cost =
            |(shares, square): &(_, f32)| dot(shares, &steps).ln() + square / dot(shares, &steps);
        Some((Self { steps, fading }, pairs.iter().map(cost).sum()))
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.steps.iter().chain([&self.fading]).all(|number| (0.0..1e10).contains(number))
    }

    pub(crate) fn variances(&self, shape: &Shape) -> Variances {
        let row = |stage| {
            let mut sums = [0.0; MAX_DEPTH + 1];
            for depth in 0..MAX_DEPTH {
                let step = dot(&step_shares(shape, self.fading, stage, depth), &self.steps);
                sums[depth + 1] = sums[depth] + step;
            }
            sums
        };
        Variances((0..=shape.stages).map(row).collect())
    }
}

/// For each stage and depth, the variance of all steps up to it.
pub(crate) struct Variances(Vec<[f32; MAX_DEPTH + 1]>);

impl Variances {
    #[inline(always)]
    pub fn between(&self, stage: u32, shallow: u32, depth: u32) -> f32 {
        let up_to = |depth: u32| self.0[stage as usize][MAX_DEPTH.min(depth as usize)];
        up_to(depth) - up_to(shallow)
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use outflank_rules::Rules;
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_fit_recovers_the_model_that_made_the_scores() {
        let rules = Rules::othello();
        let truth = ProbCutModel { steps: [1e4, 9e4, 9e4, 4e4, 4e4, 1e4, 1e4], fading: 0.2 };
        let variances = truth.variances(rules.shape());
        let mut random = stream(1, "test", 0);
        let searched = |number: u32| {
            let (stage, mut scores) = (8 + number % 52, vec![0]);
            for depth in 0..8 {
                let step = variances.between(stage, depth, depth + 1).sqrt() as Score;
                scores.push(scores[depth as usize] + if random.random() { step } else { -step });
            }
            ScoresByDepth { stage, scores }
        };
        let scores_by_depth: Vec<_> = (0..2000).map(searched).collect();
        let fitted =
            ProbCutModel::fit(rules.shape(), &scores_by_depth).unwrap().variances(rules.shape());
        for (stage, shallow, depth) in [(20, 2, 20), (30, 4, 10), (50, 1, 3)] {
            let ratio =
                fitted.between(stage, shallow, depth) / variances.between(stage, shallow, depth);
            assert!((0.8..1.25).contains(&ratio), "{stage} {shallow} {depth}: {ratio}");
        }
        assert_eq!(ProbCutModel::fit(rules.shape(), &scores_by_depth[..2]), None);
    }
}
