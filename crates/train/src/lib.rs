//! From games to weights.
//!
//! A [`Course`] streams a data set's games, turns their positions into samples with λ-return
//! targets, and fits a [`Model`] to them by stochastic gradient descent.

mod checkpoint;
mod course;
mod error;
mod loss;
mod model;
mod samples;
mod specimens;
mod targets;

pub use checkpoint::CHECKPOINT;
pub use course::{Course, Epoch, Progress, Standing};
pub use error::TrainError;
pub use loss::{Loss, PHASES};
pub use model::Model;
pub use specimens::Specimens;
pub use targets::usual_lambda;

#[cfg(test)]
mod tests;
