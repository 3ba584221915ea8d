//! Between the trainer's floating point and the integers of a weights file.

use outflank_eval::{Layers, Network as Quantised, PHASE_POINTS};
use outflank_game::Scale;

use crate::dense::Dense;
use crate::{Network, UNIT};

/// The steps of a row in which the output can move by 1. Rounding the rows then costs about 0.06
/// of a disc; twice as many would halve that, and add a bit to each number in the file.
const STEPS: f32 = 20.0;

/// The nearest `i16`. Unlike `round`, this needs no call where the processor lacks SSE4.
pub fn rounded(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

/// The same layers with each number turned by `convert`, which is given the integer that stands
/// for 1 there.
fn converted<A: Copy, B>(
    layers: &Layers<A>,
    row_scale: f32,
    convert: fn(A, f32) -> B,
) -> Layers<B> {
    let all = |values: &[A], one| values.iter().map(|&value| convert(value, one)).collect();
    let weight = f32::from(1_u16 << Quantised::SHIFT);
    let output = weight * UNIT / row_scale;
    Layers {
        width: layers.width,
        hidden: layers.hidden,
        output: all(&layers.output, output),
        hidden_weights: all(&layers.hidden_weights, weight),
        hidden_biases: all(&layers.hidden_biases, row_scale),
        hidden_output: all(&layers.hidden_output, output),
    }
}

/// The most that the output can move when a sum moves by a vector of length 1, roughly.
fn gain(layers: &Layers<f32>) -> f32 {
    let squares = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>();
    let at = |point: usize| {
        let direct = squares(&layers.output[point * layers.width..][..layers.width]);
        let outputs = &layers.hidden_output[point * layers.hidden..];
        let units = layers.hidden_weights.chunks(layers.width).zip(outputs);
        direct
            + units
                .map(|(weights, output)| output * output * squares(weights).max(1.0))
                .sum::<f32>()
    };
    (0..PHASE_POINTS).map(at).fold(1.0, f32::max).sqrt()
}

impl Network<Dense> {
    /// The network for play, with the rows at the `used` entries, after so many `samples`.
    pub(crate) fn quantised(&self, used: &[u32], scale: Scale, samples: u64) -> Quantised {
        let layers = self.head.layers();
        let row_scale = STEPS * gain(&layers) * (UNIT / scale.score(1) as f32).max(1.0);
        let mut rows = Vec::with_capacity(used.len() * layers.width);
        for &entry in used {
            let row = &self.rows.get(entry)[..layers.width];
            rows.extend(row.iter().map(|number| rounded(number * row_scale)));
        }
        let layers = converted(&layers, row_scale, |value, one| rounded(value * one));
        Quantised { layers, row_scale, samples, rows: rows.into() }
    }

    /// Takes over the numbers of a network of the same sizes.
    pub(crate) fn adopt(&mut self, stored: &Quantised, used: &[u32]) {
        let Quantised { layers, row_scale, rows, .. } = stored;
        self.head = Dense::of(&converted(layers, *row_scale, |value, one| f32::from(value) / one));
        for (&entry, row) in used.iter().zip(rows.chunks(layers.width)) {
            self.rows.set(entry, row.iter().map(|&number| f32::from(number) / row_scale));
        }
    }
}
