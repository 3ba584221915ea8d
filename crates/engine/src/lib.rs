//! Game, evaluator and search bound into an engine.
//!
//! All generic code is instantiated here, so the crates above see only [`Engine`] and its kin.

mod baseline;
mod engine;

pub use baseline::Baseline;
pub use engine::{Choice, Clock, Engine, Fault, Player, StartError};
