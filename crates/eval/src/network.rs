//! What a neural model adds to the pattern tables.
//!
//! Every table entry also has a *row* of numbers. The rows of a position's entries are summed and
//! rectified, and dense layers turn that into a correction of the pattern sum.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::PHASE_POINTS;

/// The numbers that a row may have. With the entry's pattern weights they fill half, one or two
/// cache lines.
pub const WIDTHS: [usize; 3] = [8, 24, 56];
/// The most units of the hidden layer.
pub const MAX_HIDDEN: usize = 64;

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
    /// Whether layers from a file have the sizes that they claim.
    pub fn is_valid(&self) -> bool {
        let &Self { width, hidden, .. } = self;
        WIDTHS.contains(&width)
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
    /// The dense layers. Their weights have [`Network::SHIFT`] binary places.
    #[serde(flatten)]
    pub layers: Layers<i16>,
    /// The integer that stands for 1 in a row. Only a trainer needs it.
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

    pub(crate) fn is_valid(&self) -> bool {
        self.layers.is_valid() && (1.0..1e6).contains(&self.row_scale)
    }
}
