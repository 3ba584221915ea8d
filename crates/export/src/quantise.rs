//! From a network in floating point, in the game's own unit, to the integers of play.

use outflank_eval::{Activation, Network, Phase};

/// The largest size of some numbers.
fn largest(numbers: &[f64]) -> f64 {
    numbers.iter().fold(f64::MIN_POSITIVE, |most, number| most.max(number.abs()))
}

/// The integers that stand for 1 in the `rows` and in the `output`, or why none will do. `unit` is
/// the score of a margin of 1, and a position sums so many `features`.
pub fn scales(
    activation: Activation,
    rows: &[f64],
    output: &[f64],
    unit: f64,
    features: usize,
) -> Result<[f64; 2], String> {
    let (row, weight, most) = (largest(rows), largest(output), f64::from(i16::MAX));
    let one = unit * f64::from(1_u16 << Network::SHIFT);
    match activation {
        Activation::Squared => {
            let range = Network::SQUARED_SCALES;
            let scale = (f64::from(i8::MAX) / row).floor().min((*range.end()).into());
            let output_scale = one * f64::from(Phase::WHOLE) / scale.powi(2);
            if scale < (*range.start()).into() || weight * output_scale > most {
                let limit = most * 32.0 * 32.0 / one / f64::from(Phase::WHOLE);
                return Err(format!(
                    "`rows` reach {row:.2} and `output` {weight:.2}, which do not fit the integers of play; \
                     in training, keep them within ±3.9 and ±{:.2}",
                    0.98 * limit
                ));
            }
            Ok([scale, output_scale])
        }
        // Both get about as many steps, as far as the sum of the rows has room.
        Activation::Relu => {
            let scale =
                (one * weight / row).sqrt().min(most / row / features as f64).clamp(1.0, 1e5);
            Ok([scale, one / scale])
        }
    }
}

/// The `numbers` of the tensor of this `name`, times `scale`.
pub fn rounded(name: &str, numbers: &[f64], scale: f64) -> Result<Vec<i16>, String> {
    let limit = f64::from(i16::MAX) / scale;
    match numbers.iter().find(|number| number.abs() > limit + 1.0 / scale) {
        Some(number) => Err(format!("`{name}` holds {number}; play has room for ±{limit:.2}")),
        None => Ok(numbers.iter().map(|number| (number * scale).round() as i16).collect()),
    }
}
