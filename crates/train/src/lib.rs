//! From games to weights.
//!
//! A [`TrainingPlan`] streams a data set's games, turns their positions into shuffled samples
//! with λ-return targets, and fits a [`Model`] to them by stochastic gradient descent. A model is
//! pattern weights and maybe a network; `step` shares its descent among the threads, or `gpu` hands
//! it to that [`Device`]. A [`Trainer`] is a training that ends in a weights file.

mod calibration;
mod checkpoint;
mod descent;
mod error;
#[cfg(feature = "gpu")]
mod gpu;
mod head;
mod kernel;
pub mod loader;
mod loss;
mod model;
mod network;
mod pattern_weights;
mod quantise;
mod rate;
mod samples;
mod settings;
mod shuffle_buffer;
mod slice;
mod slots;
mod step;
mod targets;
mod trainer;
mod training_plan;
mod whitening;
mod work;

pub use calibration::CalibrationSet;
pub use descent::Device;
pub use error::{SMALLER_RATE, TrainError};
pub use loss::{Loss, PHASES};
pub use model::Model;
pub use network::UNIT;
pub use settings::{NetworkSettings, Optimizer, Schedule, Training};
pub use targets::{targets, usual_lambda};
pub use trainer::Trainer;
pub use training_plan::{Advance, Epoch, TrainingPlan, TrainingState};
pub use work::Resumable;

#[cfg(test)]
mod tests;
