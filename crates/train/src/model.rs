//! The pattern model in floating point, and its step of gradient descent.
//!
//! The model is linear, so the gradient of the squared error is the error itself, and a step
//! touches only the few dozen parameters of one position. That is written out here; the tests
//! hold it to burn's autodiff.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_eval::{ANCHORS, Layout, Lesson, Phase, Weights};
use outflank_game::Pages;
use outflank_game::simd::{Kernel, Portable, Simd, prefetch};
use outflank_rules::Rules;

use crate::Loss;
use crate::samples::{Sample, Samples};

/// A weight for each anchor and one that all phases share, through which every sample teaches the
/// other phases too. Together they fill one vector.
pub(crate) const LANES: usize = ANCHORS + 1;
pub(crate) type Lanes = [f32; LANES];

/// A weight that has been seen `n` times learns at `RATE / √n`, and at first at `FIRST_RATE`.
/// Three times that diverges.
const RATE: f32 = 0.12;
const FIRST_RATE: f32 = 0.005;
/// About the leverage of 8×8. A board with more symmetries would overshoot at the first rate.
const USUAL_LEVERAGE: f32 = 280.0;
/// The number of features for which those rates hold. More features take smaller steps.
const USUAL_FEATURES: f32 = 65.0;

/// The length of game for which they hold. The positions of one game push the same weights the
/// same way, so longer games take smaller steps too.
const USUAL_PLIES: f32 = 60.0;

/// How many samples ahead parameters are fetched.
const LOOKAHEAD: usize = 3;

/// One cache line.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Parameter {
    pub weights: Lanes,
    pub rates: Lanes,
}

/// Weights in training, with a learning rate for each.
#[derive(Clone)]
pub struct Model {
    pub(crate) rules: Rules,
    pub(crate) layout: Layout,
    /// By table entry, which spares the trainer a look-up that would miss the cache. Only the
    /// `used` ones are ever touched.
    pub(crate) parameters: Pages<Parameter>,
    /// The entry of each parameter of the weights file.
    pub(crate) used: Vec<u32>,
    /// Samples that the weights have learnt from but the rates know nothing of.
    pub(crate) unrated_samples: u64,
}

#[inline(always)]
pub(crate) fn lane_shares(phase: Phase) -> Lanes {
    let shares = phase.shares();
    from_fn(|lane| *shares.get(lane).unwrap_or(&1.0))
}

impl Model {
    /// A model that goes on from `weights`.
    pub fn new(weights: &Weights) -> Self {
        let anchors: [_; ANCHORS] = from_fn(|anchor| weights.at_anchor(anchor));
        let first_rate =
            FIRST_RATE * (USUAL_LEVERAGE / weights.layout().leverage() as f32).min(1.0);
        let parameter = |number: usize| Parameter {
            weights: from_fn(|lane| anchors.get(lane).map_or(0.0, |values| values[number].into())),
            rates: [first_rate; LANES],
        };
        let folding = weights.layout().folding();
        let (mut parameters, used) =
            (Pages::zeroed(folding.parameter.len()), folding.first_entries());
        used.iter()
            .enumerate()
            .for_each(|(number, &entry)| parameters[entry as usize] = parameter(number));
        Self {
            rules: weights.rules().clone(),
            layout: weights.layout().clone(),
            parameters,
            used,
            unrated_samples: weights
                .training()
                .iter()
                .fold(0, |sum, lesson| sum.saturating_add(lesson.samples)),
        }
    }

    /// The parameters in the order of the weights file.
    pub(crate) fn in_use(&self) -> impl Iterator<Item = &Parameter> {
        self.used.iter().map(|&entry| &self.parameters[entry as usize])
    }

    /// The weights for play, each rounded to a score unit, with the record of their `training`.
    pub fn weights(&self, training: Vec<Lesson>) -> Weights {
        let count = self.used.len();
        let mut values = vec![0; ANCHORS * count];
        for (number, Parameter { weights, .. }) in self.in_use().enumerate() {
            for anchor in 0..ANCHORS {
                let value = weights[anchor] + weights[ANCHORS];
                values[anchor * count + number] = (value + 0.5_f32.copysign(value)) as i16;
            }
        }
        Weights::new(&self.rules, self.layout.clone(), values, training)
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
        let (fours, rest) = sample.parameters.as_chunks::<4>();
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

    /// Adds the errors on `samples` to `loss`.
    pub(crate) fn measure(&self, samples: &Samples, loss: &mut Loss) {
        samples
            .iter()
            .for_each(|sample| loss.add(sample.phase, sample.target - self.predict(&sample)));
    }

    /// Takes a step for each sample at `pace` times its weights' rates, and adds the errors before
    /// the steps to `loss`.
    pub(crate) fn descend(&mut self, samples: &Samples, pace: f32, loss: &mut Loss) {
        let pace = pace * (USUAL_FEATURES / self.layout.active_features() as f32).min(1.0);
        let pace = pace * (USUAL_PLIES / self.rules.typical_plies() as f32).min(1.0);
        match self.rules.kernel() {
            Kernel::Avx2(simd) => self.descend_on(simd, samples, pace, loss),
            Kernel::Portable => self.descend_on(Portable, samples, pace, loss),
        }
    }

    fn descend_on(&mut self, simd: impl Simd, samples: &Samples, pace: f32, loss: &mut Loss) {
        simd.enter(
            #[inline(always)]
            || {
                let mut ahead = samples.iter().map(|sample| sample.parameters).skip(LOOKAHEAD);
                for sample in samples.iter() {
                    let error = sample.target - self.predict(&sample);
                    loss.add(sample.phase, error);
                    self.step(&sample, pace * error, ahead.next().unwrap_or(sample.parameters));
                }
            },
        );
    }

    /// The derivative of `RATE / √n` is `−rate³ / (2 RATE²)`, so the rates keep to that curve with
    /// no count, root or division. Meanwhile the parameters that are `coming` are fetched.
    #[inline(always)]
    pub(crate) fn step(&mut self, sample: &Sample, error: f32, coming: &[u32]) {
        let shares = lane_shares(sample.phase);
        let push: Lanes = from_fn(|lane| shares[lane] * error);
        let wear: Lanes = from_fn(|lane| shares[lane] / (2.0 * RATE * RATE));
        let parameters = &mut self.parameters[..];
        for (&number, &coming) in sample.parameters.iter().zip(coming) {
            prefetch(parameters.as_ptr().wrapping_add(coming as usize));
            let Parameter { weights, rates } = parameters[number as usize];
            parameters[number as usize] = Parameter {
                weights: from_fn(|lane| weights[lane] + rates[lane] * push[lane]),
                rates: from_fn(|lane| {
                    rates[lane] - (rates[lane] * rates[lane]) * (rates[lane] * wear[lane])
                }),
            };
        }
    }

    /// Lowers the rates as if `samples` had been seen `times` times. Weights from a file come
    /// without rates, and the first ones would soon undo what they know.
    pub(crate) fn wear(&mut self, samples: &Samples, times: f32) {
        for sample in samples.iter() {
            let seen = lane_shares(sample.phase).map(|share| share * times / (RATE * RATE));
            for &number in sample.parameters {
                let rates = &mut self.parameters[number as usize].rates;
                *rates = from_fn(|lane| {
                    rates[lane] / (1.0 + rates[lane] * rates[lane] * seen[lane]).sqrt()
                });
            }
        }
    }
}
