//! What a neural model adds to the pattern tables.
//!
//! Every table entry also has a *row* of numbers. The rows of a position's entries are summed and
//! activated, and dense layers turn that into a correction of the pattern sum.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{GROUP, PHASE_POINTS};

/// The most units of the hidden layer.
const MAX_HIDDEN: usize = 64;
/// The most numbers in a row.
const MAX_WIDTH: usize = 512;

/// What becomes of the summed rows. The rest of the architecture goes with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// max(x, 0), with 16-bit rows, and maybe a hidden layer. A file that names none means this.
    #[default]
    Relu,
    /// clamp(x, 0, [`Network::CEILING`])², with 8-bit rows of which half the lanes are
    /// [equivariant](crate::Equivariance).
    Squared,
}

impl Activation {
    /// Says which widths there are, if this is none of them.
    pub fn check_width(self, width: usize) -> Result<(), String> {
        match self {
            Self::Relu if ![8, 24, 56].contains(&width) => {
                Err("with the relu activation, width must be 8, 24 or 56".into())
            }
            _ if width == 0 || width > MAX_WIDTH || !width.is_multiple_of(GROUP) => {
                Err(format!("width must be a multiple of {GROUP}, up to {MAX_WIDTH}"))
            }
            _ => Ok(()),
        }
    }

    fn is_relu(&self) -> bool {
        *self == Self::Relu
    }
}

/// The dense layers. Each matrix lies row after row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layers<T> {
    /// The numbers in a row.
    pub width: usize,
    /// The units of the hidden layer, which may be none.
    pub hidden: usize,
    /// For each phase point, the output's weights on the summed rows.
    pub output: Vec<T>,
    /// For each hidden unit, its weights on the summed rows.
    pub hidden_weights: Vec<T>,
    /// For each phase point, the biases of the hidden units.
    pub hidden_biases: Vec<T>,
    /// For each phase point, the output's weights on the hidden units.
    pub hidden_output: Vec<T>,
}

impl<T> Layers<T> {
    /// An output layer alone.
    pub fn without_hidden(width: usize, output: Vec<T>) -> Self {
        Self {
            width,
            hidden: 0,
            output,
            hidden_weights: Vec::new(),
            hidden_biases: Vec::new(),
            hidden_output: Vec::new(),
        }
    }

    /// Whether layers from a file have the sizes that they claim.
    pub fn is_valid(&self) -> bool {
        let &Self { width, hidden, .. } = self;
        width <= MAX_WIDTH
            && hidden <= MAX_HIDDEN
            && self.output.len() == PHASE_POINTS * width
            && self.hidden_weights.len() == hidden * width
            && self.hidden_biases.len() == PHASE_POINTS * hidden
            && self.hidden_output.len() == PHASE_POINTS * hidden
    }
}

/// A quantised network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// Its activation.
    #[serde(default, skip_serializing_if = "Activation::is_relu")]
    pub activation: Activation,
    /// The dense layers. Their weights have [`Network::SHIFT`] binary places.
    #[serde(flatten)]
    pub layers: Layers<i16>,
    /// The integer that stands for 1 in a row.
    pub row_scale: f32,
    /// The samples that the rows have learnt from. Only a trainer needs it.
    pub samples: u64,
    /// The row of each parameter in turn. In a file they are part of the payload.
    #[serde(skip)]
    pub rows: Arc<[i16]>,
}

impl Network {
    /// How far a layer's sum of products is shifted to the right.
    pub const SHIFT: u32 = 10;

    /// The largest sum that is squared.
    pub const CEILING: f32 = 16.0;
    /// The row scales with which that fits [`Network::SHIFT`] bits.
    pub const SQUARED_SCALES: RangeInclusive<f32> = 16.0..=63.0;

    /// The ceiling in the integers of the rows.
    pub fn ceiling(&self) -> i16 {
        (Self::CEILING * self.row_scale) as i16
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Self { activation, layers, row_scale, rows, .. } = self;
        let fits = match activation {
            Activation::Relu => (1.0..1e6).contains(row_scale),
            Activation::Squared => {
                let are_bytes = rows.iter().all(|&number| i8::try_from(number).is_ok());
                layers.hidden == 0 && Self::SQUARED_SCALES.contains(row_scale) && are_bytes
            }
        };
        fits && layers.is_valid() && activation.check_width(layers.width).is_ok()
    }
}
