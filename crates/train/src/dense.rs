//! The head that the engine can run: an output layer by phase, and maybe a hidden layer before it.

use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use outflank_eval::{ANCHORS, Layers};
use outflank_game::random::stream;
use rand::RngExt;

use crate::network::{matrix, numbers};
use crate::{Head, NetworkSettings};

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
            output: [size, -size].repeat(ANCHORS * width / 2),
            hidden_weights: (0..hidden * width).map(|_| random.random_range(-size..size)).collect(),
            hidden_biases: vec![0.0; ANCHORS * hidden],
            hidden_output: vec![0.0; ANCHORS * hidden],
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

    /// Its numbers.
    pub fn layers(&self) -> Layers<f32> {
        let of_hidden = |part: fn(&Hidden) -> &Param<Tensor<2>>| {
            self.hidden.as_ref().map_or_else(Vec::new, |hidden| numbers(part(hidden).val()))
        };
        let (output, hidden_biases) =
            (numbers(self.output.val()), of_hidden(|layer| &layer.biases));
        Layers {
            width: output.len() / ANCHORS,
            hidden: hidden_biases.len() / ANCHORS,
            output,
            hidden_weights: of_hidden(|layer| &layer.weights),
            hidden_biases,
            hidden_output: of_hidden(|layer| &layer.output),
        }
    }
}
