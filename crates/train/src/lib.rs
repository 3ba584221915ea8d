//! From games to weights.
//!
//! A [`Course`] streams a data set's games, turns their positions into [`Samples`] with λ-return
//! targets, and fits a [`Model`] to them by stochastic gradient descent. A model is a [`Table`] of
//! pattern weights and maybe a [`Network`]. A [`Job`] is a course that ends in a weights file.
//!
//! `examples/own_network.rs` puts a table and a network to work with another feature and [`Head`].

mod bag;
mod checkpoint;
mod course;
mod dense;
mod error;
mod job;
mod loss;
mod model;
mod network;
mod quantise;
mod rate;
mod rows;
mod samples;
mod settings;
mod specimens;
mod table;
mod targets;
mod work;

pub use bag::Sourced;
pub use course::{Course, Epoch, Progress, Standing};
pub use dense::Dense;
pub use error::{SMALLER_RATE, TrainError};
pub use job::Job;
pub use loss::{Loss, PHASES};
pub use model::Model;
pub use network::{Head, Network, UNIT, matrix};
pub use samples::{Sample, Sampler, Samples};
pub use settings::{NetworkSettings, Optimizer, Schedule, Training};
pub use specimens::Specimens;
pub use table::Table;
pub use targets::targets;
pub use work::Work;

#[cfg(test)]
mod tests;
