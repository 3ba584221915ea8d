//! The output weights of a slice, and their optimiser.

use outflank_eval::{Orbits, PHASE_POINTS};
use outflank_game::simd::Simd;

use crate::kernel::{Floats, Task};
use crate::samples::Batch;
use crate::slice::{Activity, LANES, Line, blend};
use crate::{NetworkSettings, Optimizer, UNIT};

/// Adam's usual constants.
pub(crate) const BETAS: [f32; 2] = [0.9, 0.999];
pub(crate) const EPSILON: f32 = 1e-5;

type Matrix = [Line; PHASE_POINTS];

#[derive(Clone, Default)]
pub(crate) struct Head {
    pub weights: Matrix,
    /// The errors times the activations, summed over the samples since the last step.
    sums: Matrix,
    samples: u32,
    /// Adam's running means of the gradient and of its square.
    moments: [Matrix; 2],
    steps: i32,
}

impl Head {
    /// Forgets all but the weights. Checkpoints are taken where this is done, and hold no more.
    pub fn restart(&mut self) {
        *self = Self { weights: self.weights, ..Self::default() };
    }

    /// Descends on the mean squared error of the samples so far.
    pub fn step(&mut self, optimizer: Optimizer, rate: f32, orbits: Orbits) {
        self.steps += 1;
        let corrections = BETAS.map(|beta| 1.0 - beta.powi(self.steps));
        let (factor, [means, squares]) =
            (-2.0 / (UNIT * self.samples.max(1) as f32), &mut self.moments);
        for (point, mut sums) in std::mem::take(&mut self.sums).into_iter().enumerate() {
            // Weights that are equal stay so.
            sums.0[1].0 = orbits.average(sums.0[1].0);
            for lane in 0..LANES {
                let gradient = factor * sums.lanes()[lane];
                let (mean, square) =
                    (&mut means[point].lanes_mut()[lane], &mut squares[point].lanes_mut()[lane]);
                *mean += (1.0 - BETAS[0]) * (gradient - *mean);
                *square += (1.0 - BETAS[1]) * (gradient * gradient - *square);
                let direction = match optimizer {
                    Optimizer::Adam => {
                        *mean / corrections[0] / ((*square / corrections[1]).sqrt() + EPSILON)
                    }
                    Optimizer::Sgd => gradient,
                };
                self.weights[point].lanes_mut()[lane] -= rate * direction;
            }
        }
        self.samples = 0;
    }
}

/// Adds a batch to the gradient, and takes a step whenever that has enough samples.
pub(crate) struct Backward<'a> {
    pub head: &'a mut Head,
    pub settings: &'a NetworkSettings,
    pub orbits: Orbits,
    pub batch: Batch<'a>,
    pub activities: &'a [Activity],
    pub errors: &'a [f32],
    pub pace: f32,
}

impl Task for Backward<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let Self { head, settings, .. } = self;
        for ((sample, activity), &error) in self.batch.iter().zip(self.activities).zip(self.errors)
        {
            let (point, shares) = blend(sample.phase);
            for (sums, share) in head.sums[point..].iter_mut().zip(shares) {
                let share = share.mul(simd, Floats::splat(error));
                for (sum, value) in sums.0.iter_mut().zip(activity.activations.0) {
                    *sum = sum.add_product(simd, share, value);
                }
            }
            head.samples += 1;
            if head.samples >= settings.batch {
                head.step(settings.optimizer, settings.dense_rate as f32 * self.pace, self.orbits);
            }
        }
    }
}
