//! From games to weights.
//!
//! A [`TrainingPlan`] streams a data set's games, turns their positions into [`Samples`] with λ-return
//! targets, and fits a [`Model`] to them by stochastic gradient descent. A model is a [`PatternWeights`] of
//! pattern weights and maybe a [`Network`]. A [`Trainer`] is a training that ends in a weights file.
//!
//! `examples/own_network.rs` puts a table and a network to work with another feature and [`Head`].

mod calibration;
mod checkpoint;
mod dense;
mod error;
mod loss;
mod model;
mod network;
mod pattern_weights;
mod quantise;
mod rate;
mod rows;
mod samples;
mod settings;
mod shuffle_buffer;
mod targets;
mod trainer;
mod training_plan;
mod work;

pub use calibration::CalibrationSet;
pub use dense::Dense;
pub use error::{SMALLER_RATE, TrainError};
pub use loss::{Loss, PHASES};
pub use model::Model;
pub use network::{Head, Network, UNIT, matrix};
pub use pattern_weights::PatternWeights;
pub use samples::{Sample, Sampler, Samples};
pub use settings::{NetworkSettings, Optimizer, Schedule, Training};
pub use shuffle_buffer::TrainingItem;
pub use targets::targets;
pub use trainer::Trainer;
pub use training_plan::{Advance, Epoch, TrainingPlan, TrainingState};
pub use work::Resumable;

#[cfg(test)]
mod tests;
