//! The learning loop, its run folder and its report.
//!
//! A [`Run`] goes round one generation at a time: the latest weights play themselves, the trainer
//! learns from the recent games, and the new weights are rated against earlier ones.

mod compare;
mod error;
mod folder;
mod history;
mod rating;
mod report;
mod run;
mod schedule;
mod settings;

pub use compare::{Comparison, Entrant, Trial};
pub use error::LearnError;
pub use folder::Folder;
pub use history::{Generation, History};
pub use run::{Run, Step};
pub use schedule::Goal;
pub use settings::{RUN_FOLDER, Settings};
