//! The pattern weights in floating point, and their step of gradient descent.
//!
//! They are linear, so the gradient of the squared error is the error itself.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_eval::{GROUP, PHASE_POINTS, Phase};
use outflank_game::simd::{Simd, prefetch};

use crate::kernel::{Floats, Task};
use crate::rate;
use crate::samples::Batch;
use crate::step::{LOOKAHEAD, ROWS_AHEAD, Share};

/// One cache line: a weight for each phase point and one that all phases share, through which every
/// sample teaches the other phases too; and the rate of each.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Parameter {
    pub weights: Floats,
    pub rates: Floats,
}

/// How much each weight of a parameter counts.
#[inline(always)]
pub(crate) fn lane_shares(phase: Phase) -> Floats {
    const { assert!(GROUP == PHASE_POINTS + 1) };
    let shares = phase.shares();
    Floats(from_fn(|lane| *shares.get(lane).unwrap_or(&1.0)))
}

/// Gives each sample's sum of pattern weights.
pub(crate) struct Forward<'a> {
    pub parameters: &'a [Parameter],
    pub batch: Batch<'a>,
    pub outputs: &'a mut [f32],
}

impl Task for Forward<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        for (number, (sample, output)) in self.batch.iter().zip(self.outputs).enumerate() {
            self.batch.prefetch(number + LOOKAHEAD);
            let mut sum = Floats::default();
            for (feature, coming) in
                sample.features.iter().zip(self.batch.features(number + ROWS_AHEAD))
            {
                prefetch(self.parameters.as_ptr().wrapping_add(coming.slot()));
                sum = sum.add(simd, self.parameters[feature.slot()].weights);
            }
            *output = sum.mul(simd, lane_shares(sample.phase)).sum();
        }
    }
}

/// Moves the weights of some tables by each sample's error, times a `pace` and their rates.
pub(crate) struct Backward<'a> {
    pub share: Share<'a, Parameter>,
    pub batch: Batch<'a>,
    pub errors: &'a [f32],
    pub pace: f32,
}

impl Task for Backward<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let Share { features, first, values } = self.share;
        for (number, (sample, error)) in self.batch.iter().zip(self.errors).enumerate() {
            let coming = &self.batch.features(number + ROWS_AHEAD)[features.clone()];
            let shares = lane_shares(sample.phase);
            let push = shares.mul(simd, Floats::splat(self.pace * error));
            let wear = shares.mul(simd, Floats::splat(-rate::WEAR));
            for (feature, coming) in sample.features[features.clone()].iter().zip(coming) {
                prefetch(values.as_ptr().wrapping_add(coming.slot().wrapping_sub(first)));
                let Parameter { weights, rates } = &mut values[feature.slot() - first];
                *weights = weights.add_product(simd, *rates, push);
                *rates = rates.add_product(simd, rates.mul(simd, *rates), rates.mul(simd, wear));
            }
        }
    }
}

/// Lowers the rates as if the `batch` had been seen `times` times.
pub(crate) fn wear(parameters: &mut [Parameter], batch: Batch, times: f32) {
    for sample in batch.iter() {
        let shares = lane_shares(sample.phase).0;
        for feature in sample.features {
            let rates = &mut parameters[feature.slot()].rates.0;
            *rates = from_fn(|lane| rate::after_steps(rates[lane], shares[lane] * times));
        }
    }
}
