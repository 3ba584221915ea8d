//! Steps of the rows that move all directions of the lanes at one speed.
//!
//! A network's slopes are much the same in all positions. So a plain step mostly shifts a row along
//! the mean slope, which the pattern weights do anyway, and that one direction limits the rate. A
//! *whitened* step follows the slopes times the inverse of their mean outer product, as a natural
//! gradient does. The rows then learn what sets positions apart many times as fast, noise included.

use outflank_game::simd::Simd;

use crate::kernel::{Floats, Task};
use crate::slice::{Activity, LANES, Line};

/// This share of the mean square slope is added to that of each lane, so that directions which
/// hardly occur take bounded steps.
const DAMPING: f64 = 0.05;
/// The samples that share each load from the matrix.
const TOGETHER: usize = 4;

/// The matrix that turns slopes into the direction of a step.
#[derive(Clone)]
pub(crate) struct Whitening {
    /// Its rows, one after another. It is symmetric.
    pub matrix: Vec<Line>,
    /// The mean steepness of the samples that it was fitted to, which it leaves as it is.
    pub steepness: f32,
    /// The greatest steepness of the whole network that a step follows in full.
    pub steepest: f32,
}

impl Whitening {
    /// That of some samples' activities in each of the `slices`.
    pub fn fit(slices: &[&[Activity]]) -> Self {
        let (lanes, samples) = (LANES * slices.len(), slices[0].len());
        let mut products = vec![0.0; lanes * lanes];
        for sample in 0..samples {
            let slopes = slices.iter().flat_map(|slice| *slice[sample].slopes.lanes());
            let slopes = Vec::from_iter(slopes.map(f64::from));
            for (row, slope) in products.chunks_mut(lanes).zip(&slopes) {
                add_multiple(row, slope / samples as f64, &slopes);
            }
        }
        let steepness = products.iter().step_by(lanes + 1).sum::<f64>();

        // All slopes are zero if no lane is active.
        let damping = (DAMPING * steepness / lanes as f64).max(f32::MIN_POSITIVE.into());
        let mut inverse = products.clone();
        inverse.iter_mut().step_by(lanes + 1).for_each(|square| *square += damping);
        invert(&mut inverse, lanes);
        let whitened = inverse.iter().zip(&products).map(|(a, b)| a * b).sum::<f64>();
        let scale = steepness / whitened.max(f64::MIN_POSITIVE);
        let line = |numbers: &[f64; LANES]| bytemuck::cast(numbers.map(|it| (scale * it) as f32));
        let matrix = inverse.as_chunks().0.iter().map(line).collect();
        Self { matrix, steepness: steepness as f32, steepest: f32::INFINITY }
    }
}

fn add_multiple(sums: &mut [f64], factor: f64, numbers: &[f64]) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += factor * number);
}

/// Gauss-Jordan elimination in place, which needs no pivoting for a positive definite matrix. Unlike
/// a library's, it gives the same bits on every processor.
fn invert(matrix: &mut [f64], size: usize) {
    for step in 0..size {
        let mut pivot = matrix[step * size..][..size].to_vec();
        let divisor = std::mem::replace(&mut pivot[step], 1.0);
        pivot.iter_mut().for_each(|number| *number /= divisor);
        for row in matrix.chunks_mut(size) {
            let factor = std::mem::take(&mut row[step]);
            add_multiple(row, -factor, &pivot);
        }
        matrix[step * size..][..size].copy_from_slice(&pivot);
    }
}

/// Whitens the slopes of some samples in all `slices`, and shortens them where the steepness would
/// be above the `steepest`. Each slice is left with an equal share of that steepness.
pub(crate) struct Whiten<'a> {
    pub matrix: &'a [Line],
    pub steepest: f32,
    pub slices: Vec<&'a mut [Activity]>,
}

impl Task for Whiten<'_> {
    #[inline(always)]
    fn run(mut self, simd: impl Simd) {
        let (count, samples) = (self.slices.len(), self.slices[0].len());
        let mut slopes = vec![[0.0; TOGETHER]; LANES * count];
        for first in (0..samples).step_by(TOGETHER) {
            let some = first..samples.min(first + TOGETHER);
            for (slice, slopes) in self.slices.iter().zip(slopes.chunks_mut(LANES)) {
                for (sample, activity) in slice[some.clone()].iter().enumerate() {
                    let lanes = slopes.iter_mut().zip(activity.slopes.lanes());
                    lanes.for_each(|(slopes, &slope)| slopes[sample] = slope);
                }
            }

            let mut steepnesses = [Floats::default(); TOGETHER];
            for (number, slice) in self.slices.iter_mut().enumerate() {
                let mut sums = [Line::default(); TOGETHER];
                for (row, slopes) in self.matrix.chunks(count).zip(&slopes) {
                    for (sum, &slope) in sums.iter_mut().zip(slopes) {
                        for (sum, weights) in sum.0.iter_mut().zip(row[number].0) {
                            *sum = sum.add_product(simd, weights, Floats::splat(slope));
                        }
                    }
                }
                let results = sums.into_iter().zip(&mut steepnesses);
                for (activity, (sum, steepness)) in slice[some.clone()].iter_mut().zip(results) {
                    for (plain, whitened) in activity.slopes.0.iter_mut().zip(sum.0) {
                        *steepness = steepness.add_product(simd, *plain, whitened);
                        *plain = whitened;
                    }
                }
            }

            for (sample, steepness) in some.zip(steepnesses.map(Floats::sum)) {
                let factor =
                    if steepness > self.steepest { self.steepest / steepness } else { 1.0 };
                for activity in self.slices.iter_mut().map(|slice| &mut slice[sample]) {
                    activity.steepness = factor * steepness / count as f32;
                    for group in &mut activity.slopes.0 {
                        *group = group.mul(simd, Floats::splat(factor));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use outflank_game::simd::Portable;
    use rand::RngExt;

    use super::*;

    type Slices = [Vec<Activity>; 2];

    /// Slopes of 1 in each lane, give or take 1.
    fn alike() -> Slices {
        let mut random = stream(1, "test", 0);
        let mut activity = || {
            let lanes: [f32; LANES] = std::array::from_fn(|_| random.random_range(0.0..2.0));
            Activity { slopes: bytemuck::cast(lanes), ..Activity::default() }
        };
        [(); 2].map(|()| Vec::from_iter((0..2001).map(|_| activity())))
    }

    fn whitened(plain: &Slices, steepest: f32) -> Slices {
        let Whitening { matrix, .. } = &Whitening::fit(&plain.each_ref().map(Vec::as_slice));
        let mut all = plain.clone();
        Whiten { matrix, steepest, slices: all.each_mut().map(Vec::as_mut_slice).into() }
            .run(Portable);
        all
    }

    /// How far each sample's output moves by a step along the slopes of the sample `ahead` of it.
    fn effects(plain: &Slices, steps: &Slices, ahead: usize) -> Vec<f32> {
        let lanes =
            |all: &Slices, at: usize| all.each_ref().map(|it| *it[at].slopes.lanes()).concat();
        let effect = |at: usize| {
            lanes(plain, at).iter().zip(lanes(steps, at + ahead)).map(|(a, b)| a * b).sum()
        };
        (0..plain[0].len() - ahead).map(effect).collect()
    }

    fn mean(numbers: Vec<f32>) -> f32 {
        numbers.iter().sum::<f32>() / numbers.len() as f32
    }

    #[test]
    fn a_step_moves_its_own_sample_as_far_as_before_and_others_hardly() {
        let plain = alike();
        let steps = whitened(&plain, f32::INFINITY);
        let ratio =
            |ahead| mean(effects(&plain, &steps, ahead)) / mean(effects(&plain, &plain, ahead));
        assert!((ratio(0) - 1.0).abs() < 1e-3, "{}", ratio(0));
        assert!(ratio(1).abs() < 0.1, "{}", ratio(1));
    }

    #[test]
    fn only_steep_steps_are_shortened() {
        let (plain, steepest) = (alike(), 42.0);
        let [full, short] =
            [f32::INFINITY, steepest].map(|it| effects(&plain, &whitened(&plain, it), 0));
        assert!((500..1500).contains(&full.iter().filter(|&&it| it > steepest).count()));
        assert!(
            full.iter().zip(short).all(|(full, short)| (full.min(steepest) - short).abs() < 1e-3)
        );
    }

    #[test]
    fn no_slopes_make_no_step() {
        let flat = [(); 2].map(|()| vec![Activity::default(); 3]);
        assert!(whitened(&flat, 1.0).concat().iter().all(|it| it.slopes == Line::default()));
    }
}
