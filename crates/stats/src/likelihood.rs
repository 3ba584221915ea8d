//! The likeliest distribution that meets a hypothesis: the step that all sequential tests share.

use crate::samples::moments;

/// What a value that has not occurred counts, as in fishtest, so that it stays possible.
const UNSEEN: f64 = 0.001;

/// Below this frequency, a root lies closer to a pole than an `f64` can tell.
const LEAST_FREQUENCY: f64 = 1e-10;

/// Rounds of the fixed-point iteration for a normalised bound, as in fishtest.
const ROUNDS: usize = 10;

/// Enough for bisection alone to exhaust an `f64`. Newton's method takes about five.
const ROOT_STEPS: usize = 100;

/// Observed values and their frequencies.
pub(crate) struct Observed {
    values: Vec<f64>,
    frequencies: Vec<f64>,
    samples: f64,
}

impl Observed {
    /// Takes the possible values with their counts.
    pub(crate) fn new(counted: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (values, counts): (Vec<_>, Vec<_>) =
            counted.into_iter().map(|(value, count)| (value, count.max(UNSEEN))).unzip();
        let samples: f64 = counts.iter().sum();
        let frequency = |count: &f64| (count / samples).max(LEAST_FREQUENCY);
        Self { values, frequencies: counts.iter().map(frequency).collect(), samples }
    }

    /// The log-likelihood ratio of the second distribution to the first.
    pub(crate) fn llr(&self, [null, alternative]: [Vec<f64>; 2]) -> f64 {
        let terms = self.frequencies.iter().zip(null).zip(alternative);
        self.samples * terms.map(|((p, q0), q1)| p * libm::log(q1 / q0)).sum::<f64>()
    }

    /// The likeliest distribution with the given mean.
    pub(crate) fn with_mean(&self, mean: f64) -> Vec<f64> {
        let mut likeliest = self.frequencies.clone();
        let offsets: Vec<_> = self.values.iter().map(|value| value - mean).collect();
        self.tilt(&offsets, &mut likeliest);
        likeliest
    }

    /// The likeliest distribution whose mean lies `lead` of its standard deviations above ½.
    pub(crate) fn with_lead(&self, lead: f64) -> Vec<f64> {
        let mut likeliest = vec![1.0 / self.values.len() as f64; self.values.len()];
        let mut offsets = self.values.clone();
        for _ in 0..ROUNDS {
            let (mean, variance) =
                moments(self.values.iter().copied().zip(likeliest.iter().copied()));
            let half_lead = 0.5 * lead * variance.sqrt();
            for (offset, value) in offsets.iter_mut().zip(&self.values) {
                *offset = value - 0.5 - half_lead * (1.0 + (value - mean).powi(2) / variance);
            }
            self.tilt(&offsets, &mut likeliest);
        }
        likeliest
    }

    /// Finds the likeliest distribution under which `offsets` have mean 0. If there is none,
    /// `likeliest` stays as it is.
    fn tilt(&self, offsets: &[f64], likeliest: &mut [f64]) {
        let Some(theta) = self.multiplier(offsets) else { return };
        for ((q, p), offset) in likeliest.iter_mut().zip(&self.frequencies).zip(offsets) {
            *q = p / (1.0 + theta * offset).max(*p);
        }
    }

    /// The root θ of Σ p·d/(1 + θd), which falls from +∞ to −∞ between its two poles.
    fn multiplier(&self, offsets: &[f64]) -> Option<f64> {
        let least = offsets.iter().copied().fold(0.0, f64::min);
        let most = offsets.iter().copied().fold(0.0, f64::max);
        if !least.is_normal() || !most.is_normal() {
            return None;
        }
        let (mut low, mut high, mut theta) = (-1.0 / most, -1.0 / least, 0.0);
        let tolerance = 4.0 * f64::EPSILON / most.max(-least);
        for _ in 0..ROOT_STEPS {
            let tilted = |offset: f64| offset / (1.0 + theta * offset).max(f64::EPSILON);
            let (mut sum, mut slope) = (0.0, 0.0);
            for (p, &offset) in self.frequencies.iter().zip(offsets) {
                let term = tilted(offset);
                sum += p * term;
                slope -= p * term * term;
            }
            *(if sum > 0.0 { &mut low } else { &mut high }) = theta;
            // Newton's step on the sum times (1 + θ·least)(1 + θ·most), which has the same root
            // and no poles. Bisection takes over when it leaves the bracket.
            let next = theta - sum / (slope + sum * (tilted(least) + tilted(most)));
            if (next - theta).abs().min(high - low) <= tolerance {
                break;
            }
            theta = if low < next && next < high { next } else { low.midpoint(high) };
        }
        Some(theta)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_distribution_has_the_mean_that_was_asked_for() {
        for counts in [[5., 9., 2.], [0., 0., 4e3], [0., 7., 0.], [1e19, 0., 1.], [0., 1e19, 0.]] {
            let observed = Observed::new([0.0, 0.5, 1.0].into_iter().zip(counts));
            for mean in [0.25, 0.499, 0.5, 0.75] {
                let q = observed.with_mean(mean);
                assert!((q.iter().sum::<f64>() - 1.0).abs() < 1e-4, "{counts:?} {mean}: {q:?}");
                assert!((q[1] / 2.0 + q[2] - mean).abs() < 1e-4, "{counts:?} {mean}: {q:?}");
            }
        }
    }
}
