//! The head that the engine can run: an output layer by phase, and maybe a hidden layer before it.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use outflank_eval::{Layers, PHASE_POINTS};
use outflank_game::random::stream;
use rand::RngExt;

use crate::network::{matrix, numbers};
use crate::{Head, NetworkSettings};

/// The greatest length of a phase point's output weights. Rows learn ever more slowly, and the head
/// makes up for that by growing without end, above all in the opening. Rows must then be rounded
/// ever more finely, until their sums overflow.
const MAX_LENGTH: f32 = 25.0;

/// [`Layers`] as a burn module.
#[derive(Module, Debug)]
pub struct Dense {
    output: Param<Tensor<2>>,
    hidden: Option<Hidden>,
}

#[derive(Module, Debug)]
struct Hidden {
    weights: Param<Tensor<2>>,
    biases: Param<Tensor<2>>,
    output: Param<Tensor<2>>,
}

impl Head for Dense {
    fn forward(&self, sums: Tensor<2>, phases: Tensor<2>) -> Tensor<2> {
        let active = relu(sums);
        let mut by_anchor = active.clone().matmul(self.output.val().transpose());
        if let Some(Hidden { weights, biases, output }) = &self.hidden {
            let units =
                active.matmul(weights.val().transpose()) + phases.clone().matmul(biases.val());
            by_anchor = by_anchor + relu(units).matmul(output.val().transpose());
        }
        (by_anchor * phases).sum_dim(1)
    }
}

impl Dense {
    /// A head that has learnt nothing. Half its lanes count for the mover and half against, in all
    /// phases alike, and the hidden layer adds nothing yet.
    pub fn fresh(&NetworkSettings { width, hidden, .. }: &NetworkSettings, seed: u64) -> Self {
        let (size, mut random) = ((2.0 / width as f32).sqrt(), stream(seed, "dense", 0));
        Self::of(&Layers {
            width,
            hidden,
            output: [size, -size].repeat(PHASE_POINTS * width / 2),
            hidden_weights: (0..hidden * width).map(|_| random.random_range(-size..size)).collect(),
            hidden_biases: vec![0.0; PHASE_POINTS * hidden],
            hidden_output: vec![0.0; PHASE_POINTS * hidden],
        })
    }

    /// The head of valid `layers`.
    pub fn of(layers: &Layers<f32>) -> Self {
        let parameter =
            |values: &[f32], columns| Param::from_tensor(matrix(values.into(), columns));
        let hidden = (layers.hidden > 0).then(|| Hidden {
            weights: parameter(&layers.hidden_weights, layers.width),
            biases: parameter(&layers.hidden_biases, layers.hidden),
            output: parameter(&layers.hidden_output, layers.hidden),
        });
        Self { output: parameter(&layers.output, layers.width), hidden }
    }

    /// The same head with no phase point's output weights longer than they may be.
    pub(crate) fn bounded(&self) -> Self {
        let mut layers = self.layers();
        for weights in layers.output.chunks_mut(layers.width) {
            let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
            weights.iter_mut().for_each(|weight| *weight *= (MAX_LENGTH / length).min(1.0));
        }
        Self::of(&layers)
    }

    /// Its numbers.
    pub fn layers(&self) -> Layers<f32> {
        let of_hidden = |part: fn(&Hidden) -> &Param<Tensor<2>>| {
            self.hidden.as_ref().map_or_else(Vec::new, |hidden| numbers(part(hidden).val()))
        };
        let (output, hidden_biases) =
            (numbers(self.output.val()), of_hidden(|layer| &layer.biases));
        Layers {
            width: output.len() / PHASE_POINTS,
            hidden: hidden_biases.len() / PHASE_POINTS,
            output,
            hidden_weights: of_hidden(|layer| &layer.weights),
            hidden_biases,
            hidden_output: of_hidden(|layer| &layer.output),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_anchor_that_has_outgrown_its_bound_is_shortened() {
        let mut layers = Dense::fresh(&NetworkSettings::default(), 1).layers();
        layers.output[..layers.width].fill(0.0);
        let mut expected = layers.clone();
        layers.output[..2].copy_from_slice(&[30.0, -40.0]);
        expected.output[..2].copy_from_slice(&[15.0, -20.0]);
        assert_eq!(Dense::of(&layers).bounded().layers(), expected);
    }
}
