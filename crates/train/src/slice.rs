//! Sixteen lanes of a network: their part of every row, and their output weights.
//!
//! A network's output is a sum over its lanes, so slices share nothing but a sample's error. Each
//! has its own memory, and stays in the cache of the core that works on it.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_eval::{Activation, GROUP, Network, PHASE_POINTS, Phase};
use outflank_game::Pages;
use outflank_game::simd::{Simd, prefetch};

use crate::head::Head;
use crate::kernel::{Floats, Shuffle, Task};
use crate::samples::{Batch, SYMMETRIES};
use crate::step::{LOOKAHEAD, ROWS_AHEAD, Share};

/// The lanes of a slice.
pub(crate) const LANES: usize = 2 * GROUP;

/// One cache line: a group of lanes that stay in place, and one that the symmetries move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [Floats; 2]);

impl Line {
    pub fn lanes(&self) -> &[f32; LANES] {
        bytemuck::cast_ref(self)
    }

    pub fn lanes_mut(&mut self) -> &mut [f32; LANES] {
        bytemuck::cast_mut(self)
    }
}

/// A shuffle for each symmetry.
pub(crate) type Shuffles = [Shuffle; SYMMETRIES];

#[derive(Clone)]
pub(crate) struct Slice {
    pub rows: Pages<Line>,
    pub head: Head,
}

/// What a sample's step needs to know of the way forward.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    /// The gradient of the output by the summed rows.
    pub slopes: Line,
    /// That by the output weights.
    pub activations: Line,
    /// How far the output moves when the sums move by the slopes.
    pub steepness: f32,
}

/// Gives what the slice adds to each sample's evaluation, in units.
pub(crate) struct Forward<'a> {
    pub rows: &'a [Line],
    pub output: &'a [Line; PHASE_POINTS],
    pub activation: Activation,
    pub steepest: f32,
    /// From a row to the sum.
    pub shuffles: &'a Shuffles,
    pub batch: Batch<'a>,
    pub outputs: &'a mut [f32],
    pub activities: &'a mut [Activity],
}

impl Task for Forward<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let results = self.outputs.iter_mut().zip(self.activities);
        for (number, (sample, (output, activity))) in self.batch.iter().zip(results).enumerate() {
            self.batch.prefetch(number + LOOKAHEAD);
            let mut sums = [Floats::default(); 2];
            for (feature, coming) in
                sample.features.iter().zip(self.batch.features(number + ROWS_AHEAD))
            {
                prefetch(self.rows.as_ptr().wrapping_add(coming.slot()));
                let Line([still, moving]) = self.rows[feature.slot()];
                let moved = moving.shuffle(simd, self.shuffles[feature.symmetry()]);
                sums = [sums[0].add(simd, still), sums[1].add(simd, moved)];
            }

            let (point, [late, early]) = blend(sample.phase);
            let mut total = Floats::default();
            for (group, sum) in sums.into_iter().enumerate() {
                let weights = self.output[point].0[group].mul(simd, late);
                let weights = weights.add_product(simd, self.output[point + 1].0[group], early);
                let (value, slope) = activate(simd, self.activation, sum);
                total = total.add_product(simd, weights, value);
                (activity.activations.0[group], activity.slopes.0[group]) =
                    (value, slope.mul(simd, weights));
            }
            *output = total.sum();
            let Line([still, moving]) = activity.slopes;
            activity.steepness = still.mul(simd, still).add_product(simd, moving, moving).sum();
            if activity.steepness > self.steepest {
                let factor = Floats::splat(self.steepest / activity.steepness);
                (activity.slopes.0, activity.steepness) =
                    ([still.mul(simd, factor), moving.mul(simd, factor)], self.steepest);
            }
        }
    }
}

/// The first of a phase's two points, and the shares of both.
#[inline(always)]
pub(crate) fn blend(phase: Phase) -> (usize, [Floats; 2]) {
    let early = f32::from(phase.share) / Phase::WHOLE as f32;
    (phase.point.into(), [Floats::splat(1.0 - early), Floats::splat(early)])
}

/// The activation's value and its derivative.
#[inline(always)]
fn activate(simd: impl Simd, activation: Activation, sum: Floats) -> (Floats, Floats) {
    let positive = sum.max(simd, Floats::default());
    match activation {
        Activation::Relu => (positive, Floats(from_fn(|lane| f32::from(sum.0[lane] > 0.0)))),
        Activation::Squared => {
            let clamped = positive.min(simd, Floats::splat(Network::CEILING));
            let factor = from_fn(|lane| if sum.0[lane] < Network::CEILING { 2.0 } else { 0.0 });
            (clamped.mul(simd, clamped), clamped.mul(simd, Floats(factor)))
        }
    }
}

/// Moves the rows of some tables along each sample's slopes, by its error times a `pace` and their `rates`.
pub(crate) struct Backward<'a> {
    pub share: Share<'a, Line>,
    pub rates: &'a [f32],
    /// From the sum to a row, for each of the board's symmetries.
    pub shuffles: &'a [Shuffle],
    pub batch: Batch<'a>,
    pub activities: &'a [Activity],
    pub errors: &'a [f32],
    pub pace: f32,
}

impl Task for Backward<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let Share { features, first, values } = self.share;
        let (shuffles, rates) = (self.shuffles, &self.rates[first..][..values.len()]);
        let mut moved = [Floats::default(); SYMMETRIES];
        let samples = self.batch.iter().zip(self.activities).zip(self.errors);
        for (number, ((sample, activity), error)) in samples.enumerate() {
            let coming = &self.batch.features(number + ROWS_AHEAD)[features.clone()];
            let (Line([still, moving]), step) = (activity.slopes, Floats::splat(self.pace * error));
            let (push, moving) = (still.mul(simd, step), moving.mul(simd, step));
            moved
                .iter_mut()
                .zip(shuffles)
                .for_each(|(it, &shuffle)| *it = moving.shuffle(simd, shuffle));
            for (feature, coming) in sample.features[features.clone()].iter().zip(coming) {
                prefetch(values.as_ptr().wrapping_add(coming.slot().wrapping_sub(first)));
                let place = feature.slot() - first;
                let (Line([still, moving]), rate) =
                    (&mut values[place], Floats::splat(rates[place]));
                *still = still.add_product(simd, rate, push);
                *moving = moving.add_product(simd, rate, moved[feature.symmetry()]);
            }
        }
    }
}
