//! Between the trainer's floating point and the integers of a weights file.

use outflank_eval::{Activation, Layers, Network as Quantised, Phase};
use outflank_game::Scale;
use rayon::prelude::*;

use crate::UNIT;
use crate::model::SWEEP_PARAMETERS;
use crate::network::Network;
use crate::slice::{LANES, Line};

/// Under a relu, the steps of a row in which the output can move by 1. Rounding the rows then costs
/// about 0.06 of a disc; twice as many would halve that, and add a bit to each number in the file.
const STEPS: f32 = 20.0;

/// Under a square, the fewest steps of a row in 1. Weights are held to what the integers can then express.
const COARSEST_SCALE: f32 = 32.0;

/// The nearest `i16`. Unlike `round`, this needs no call where the processor lacks SSE4.
pub fn rounded(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

/// The integer that stands for 1 in the output weights.
fn output_scale(activation: Activation, row_scale: f32) -> f32 {
    let one = f32::from(1_u16 << Quantised::SHIFT) * UNIT / row_scale;
    match activation {
        Activation::Relu => one,
        Activation::Squared => one * Phase::WHOLE as f32 / row_scale,
    }
}

impl Network {
    /// Clips a squared network's numbers to those that play can have. In a long run a few rows would
    /// grow without end, and so would the output weights of lanes that are seldom active.
    pub(crate) fn clip(&mut self) {
        let Activation::Squared = self.settings.activation else { return };
        let most_row = f32::from(i8::MAX) / COARSEST_SCALE;
        let most_output = f32::from(i16::MAX) / output_scale(Activation::Squared, COARSEST_SCALE);
        let clip = |lines: &mut [Line], most: f32| {
            bytemuck::cast_slice_mut(lines)
                .iter_mut()
                .for_each(|it: &mut f32| *it = it.clamp(-most, most));
        };
        self.slices.par_iter_mut().for_each(|slice| {
            slice.rows.par_chunks_mut(SWEEP_PARAMETERS).for_each(|rows| clip(rows, most_row));
            clip(&mut slice.head.weights, most_output);
        });
    }

    /// The network for play, after so many `samples`.
    pub(crate) fn quantised(&self, slots: &[u32], scale: Scale, samples: u64) -> Quantised {
        let (Layers { width, output, .. }, activation) = (self.layers(), self.settings.activation);
        let (row_scale, limit) = match activation {
            Activation::Relu => {
                let squares = |weights: &[f32]| weights.iter().map(|it| it * it).sum::<f32>();
                let gain = output.chunks(width).map(squares).fold(1.0, f32::max).sqrt();
                (STEPS * gain * (UNIT / scale.score(1) as f32).max(1.0), i16::MAX)
            }
            Activation::Squared => {
                let size = |row: &Line| row.lanes().iter().fold(0.0, |most, it| it.abs().max(most));
                let sizes =
                    self.slices.par_iter().flat_map(|slice| slice.rows.par_iter().map(size));
                let finest = (f32::from(i8::MAX) / sizes.reduce(|| 0.0, f32::max)).floor();
                let scales = Quantised::SQUARED_SCALES;
                (finest.max(*scales.start()).min(*scales.end()), i8::MAX.into())
            }
        };
        let mut rows = vec![0; self.rates.len() * width];
        rows.par_chunks_mut(width).zip(slots).for_each(|(row, &slot)| {
            for (numbers, slice) in row.chunks_mut(LANES).zip(&self.slices) {
                let lanes = slice.rows[slot as usize]
                    .lanes()
                    .map(|it| rounded(it * row_scale).clamp(-limit, limit));
                numbers.copy_from_slice(&lanes[..numbers.len()]);
            }
        });
        let one = output_scale(activation, row_scale);
        let layers =
            Layers::without_hidden(width, output.iter().map(|it| rounded(it * one)).collect());
        Quantised { activation, layers, row_scale, samples, rows: rows.into() }
    }

    /// Takes over the numbers of a network of the same width and activation, less any hidden layer.
    pub(crate) fn adopt(&mut self, stored: &Quantised, slots: &[u32]) {
        let Quantised { activation, layers, row_scale, rows, .. } = stored;
        let one = output_scale(*activation, *row_scale);
        self.set_output(&Vec::from_iter(layers.output.iter().map(|&it| f32::from(it) / one)));
        for (row, &slot) in rows.chunks(layers.width).zip(slots) {
            self.set_row(slot as usize, row.iter().map(|&number| f32::from(number) / row_scale));
        }
    }
}
