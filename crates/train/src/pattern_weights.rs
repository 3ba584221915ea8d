//! The pattern weights in floating point, and their step of gradient descent.
//!
//! They are linear, so the gradient of the squared error is the error itself, and a step touches
//! only the few dozen parameters of one position. That is written out here; the tests hold it to
//! burn's autodiff.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_eval::{Layout, PHASE_POINTS, Phase};
use outflank_game::Pages;
use outflank_game::simd::{Kernel, Portable, Simd, prefetch};
use outflank_rules::Rules;

use crate::Loss;
use crate::rate::{self, LANES, Lanes};
use crate::samples::{Sample, Samples};

/// The number of features for which the rates hold. More features take smaller steps.
const USUAL_FEATURES: f32 = 65.0;
/// The length of game for which they hold. The positions of one game push the same weights the
/// same way, so longer games take smaller steps too.
const USUAL_PLIES: f32 = 60.0;
/// How many samples ahead parameters are fetched.
const LOOKAHEAD: usize = 3;

/// One cache line: a weight for each phase point and one that all phases share, through which every
/// sample teaches the other phases too; and the rate of each.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Parameter {
    pub weights: Lanes,
    pub rates: Lanes,
}

/// Pattern weights in training.
#[derive(Clone)]
pub struct PatternWeights {
    /// By table entry, which spares the trainer a look-up that would miss the cache. Of entries
    /// that are mirror images, only the least is ever touched.
    pub(crate) parameters: Pages<Parameter>,
    pub(crate) first_rate: f32,
    /// The factor on all sparse steps that suits the game.
    pub(crate) caution: f32,
    pub(crate) kernel: Kernel,
}

#[inline(always)]
pub(crate) fn lane_shares(phase: Phase) -> Lanes {
    const { assert!(LANES == PHASE_POINTS + 1) };
    let shares = phase.shares();
    from_fn(|lane| *shares.get(lane).unwrap_or(&1.0))
}

impl PatternWeights {
    /// Zeros for the entries of a layout, and for `more` entries after them.
    pub fn new(rules: &Rules, layout: &Layout, more: usize) -> Self {
        let first_rate = rate::first(layout);
        let mut parameters = Pages::zeroed(layout.table_sizes().sum::<usize>() + more);
        parameters.fill(Parameter { weights: [0.0; LANES], rates: [first_rate; LANES] });
        let caution = (USUAL_FEATURES / layout.active_features() as f32).min(1.0)
            * (USUAL_PLIES / rules.typical_plies() as f32).min(1.0);
        Self { parameters, first_rate, caution, kernel: rules.kernel() }
    }

    /// The evaluation in score units. The sums are in a fixed order, so all kernels agree exactly.
    #[inline(always)]
    pub(crate) fn predict(&self, sample: &Sample) -> f32 {
        let parameters = &self.parameters[..];
        let add = |sum: Lanes, number: u32| -> Lanes {
            let weights = &parameters[number as usize].weights;
            from_fn(|lane| sum[lane] + weights[lane])
        };
        // Four sums at once hide the time that an addition takes.
        let (fours, rest) = sample.entries.as_chunks::<4>();
        let mut sums = [[0.0; LANES]; 4];
        for four in fours {
            sums = [
                add(sums[0], four[0]),
                add(sums[1], four[1]),
                add(sums[2], four[2]),
                add(sums[3], four[3]),
            ];
        }
        for &number in rest {
            sums[0] = add(sums[0], number);
        }
        // Hidden from the optimiser, which would otherwise take the vectors above apart.
        let ([a, b, c, d], shares) = (std::hint::black_box(sums), lane_shares(sample.phase));
        let terms: Lanes =
            from_fn(|lane| shares[lane] * ((a[lane] + b[lane]) + (c[lane] + d[lane])));
        terms.iter().sum()
    }

    /// Takes a step for each sample at `pace` times its weights' rates, and adds the errors before
    /// the steps to `loss`.
    pub(crate) fn descend(&mut self, samples: &Samples, pace: f32, loss: &mut Loss) {
        let pace = pace * self.caution;
        match self.kernel {
            Kernel::Avx2(simd) => self.descend_on(simd, samples, pace, loss),
            Kernel::Portable => self.descend_on(Portable, samples, pace, loss),
        }
    }

    fn descend_on(&mut self, simd: impl Simd, samples: &Samples, pace: f32, loss: &mut Loss) {
        simd.enter(
            #[inline(always)]
            || {
                let mut ahead = samples.iter().map(|sample| sample.entries).skip(LOOKAHEAD);
                for sample in samples.iter() {
                    let error = sample.target - self.predict(&sample);
                    loss.add(sample.phase, error);
                    self.step(&sample, pace * error, ahead.next().unwrap_or(sample.entries));
                }
            },
        );
    }

    /// Moves the weights of a sample, and meanwhile fetches those that are `coming`.
    #[inline(always)]
    pub(crate) fn step(&mut self, sample: &Sample, error: f32, coming: &[u32]) {
        let shares = lane_shares(sample.phase);
        let push: Lanes = from_fn(|lane| shares[lane] * error);
        let wear: Lanes = from_fn(|lane| shares[lane] * rate::WEAR);
        let parameters = &mut self.parameters[..];
        for (&entry, &coming) in sample.entries.iter().zip(coming) {
            prefetch(parameters.as_ptr().wrapping_add(coming as usize));
            let Parameter { weights, rates } = parameters[entry as usize];
            parameters[entry as usize] = Parameter {
                weights: from_fn(|lane| weights[lane] + rates[lane] * push[lane]),
                rates: rate::after_step(rates, wear),
            };
        }
    }

    /// Lowers the rates as if `samples` had been seen `times` times.
    pub(crate) fn wear(&mut self, samples: &Samples, times: f32) {
        for sample in samples.iter() {
            let seen = lane_shares(sample.phase).map(|share| share * times);
            for &entry in sample.entries {
                let rates = &mut self.parameters[entry as usize].rates;
                *rates = rate::after_steps(*rates, seen);
            }
        }
    }
}
