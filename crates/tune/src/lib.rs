//! Tuning an engine's parameters by games: simultaneous perturbation stochastic approximation (SPSA).
//!
//! This crate chooses the values to try and learns from the results. It plays no games.
//!
//! ```
//! # use outflank_tune::{Course, Plan};
//! let plan = Plan::new(vec!["x=2.0,0,10".parse().unwrap()], 20_000, None, 1);
//! let mut course = Course::new(&plan);
//! while !course.is_finished(&plan) {
//!     let strength = |values: &[f64]| -(values[0] - 7.0).abs();
//!     let trials = course.trials(&plan);
//!     let leads: Vec<_> = trials.iter().map(|[a, b]| strength(a) - strength(b)).collect();
//!     course.advance(&plan, &leads);
//! }
//! assert!((course.estimate(&plan)[0] - 7.0).abs() < 0.5);
//! ```

mod folder;
mod page;
mod parameter;
mod spsa;

pub use folder::TuneFolder;
pub use parameter::{Parameter, check_template, fill};
pub use spsa::{Course, Plan, TRIALS};
