//! Features, the pattern and neural evaluators, and the weights file.
//!
//! A [`Layout`] lists a game's patterns. [`Features`] turns positions into one index for each, and
//! the [`ModelEvaluator`] adds up the [`Weights`] at those indices, and passes what a [`Network`]
//! has there through its dense layers.

mod derive;
mod equivariance;
mod evaluator;
mod features;
mod foreign;
mod kernel;
mod layout;
mod network;
mod pattern;
mod payload;
mod phase;
mod probcut;
mod relu;
mod selection;
mod slopes;
mod squared;
mod summary;
mod weights;
mod worth;

pub use equivariance::{Equivariance, GROUP, Orbits, Permutation};
pub use evaluator::ModelEvaluator;
pub use features::{Digits, Features};
pub use foreign::{Margins, Model};
pub use layout::{Folding, Layout};
pub use network::{Activation, Layers, Network};
pub use phase::{PHASE_POINTS, Phase};
pub use probcut::{ProbCutModel, ScoresByDepth};
pub use selection::PatternError;
pub use slopes::MeanSlopes;
pub use summary::{Summary, TrainingRecord};
pub use weights::{CHECKPOINT, Kind, WEIGHTS, Weights};
