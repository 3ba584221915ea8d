//! Features, the pattern and neural evaluators, and the weights file.
//!
//! A [`Layout`] lists a game's patterns. [`Features`] turns positions into one index for each, and
//! the [`ModelEvaluator`] adds up the [`Weights`] at those indices, and passes what a [`Network`]
//! has there through its dense layers.

mod derive;
mod deviation;
mod evaluator;
mod features;
mod kernel;
mod layout;
mod network;
mod neural;
mod pattern;
mod payload;
mod phase;
mod selection;
mod summary;
mod weights;
mod worth;

pub use deviation::{Deviation, Soundings};
pub use evaluator::ModelEvaluator;
pub use features::{Digits, Features};
pub use layout::{Folding, Layout};
pub use network::{Layers, MAX_HIDDEN, Network, WIDTHS};
pub use phase::{ANCHORS, Phase};
pub use selection::PatternError;
pub use summary::{Lesson, Summary};
pub use weights::{CHECKPOINT, Kind, WEIGHTS, Weights};
