//! The learning loop, its run folder and its report.
//!
//! A [`Run`] goes round one generation at a time: the latest weights play themselves, the trainer
//! learns from the recent games, and the new weights are rated against earlier ones.
//! Without the feature `train`, run folders can only be read.

#![cfg_attr(not(feature = "train"), allow(dead_code, reason = "only a run writes its folder"))]

mod history;
mod strength;

pub use history::{Generation, History};
pub use strength::{AgainstDefault, KnownEngine, RecentGain};

#[cfg(feature = "train")]
mod budget;
#[cfg(feature = "train")]
mod compare;
#[cfg(feature = "train")]
mod cost;
#[cfg(feature = "train")]
mod error;
#[cfg(feature = "train")]
mod outlook;
#[cfg(feature = "train")]
mod rating;
#[cfg(feature = "train")]
mod report;
#[cfg(feature = "train")]
mod run;
#[cfg(feature = "train")]
mod schedule;
#[cfg(feature = "train")]
mod settings;
#[cfg(feature = "train")]
mod state;
#[cfg(feature = "train")]
mod training;
#[cfg(feature = "train")]
mod yardstick;

#[cfg(feature = "train")]
pub use {
    compare::{ComparedRun, Comparison, ComparisonPlan},
    cost::Cost,
    error::LearnError,
    outlook::Expected,
    run::Run,
    schedule::{MAX_GENERATIONS, Totals, suited_width},
    settings::Settings,
    state::{GenerationPlan, State},
    yardstick::Yardstick,
};
