//! Features, the pattern evaluator and the weights file.
//!
//! A [`Layout`] lists a game's patterns. [`Features`] turns positions into one index for each, and
//! the [`PatternEvaluator`] adds up the [`Weights`] at those indices.

mod derive;
mod deviation;
mod evaluator;
mod features;
mod kernel;
mod layout;
mod phase;
mod summary;
mod weights;
mod worth;

pub use deviation::{Deviation, Soundings};
pub use evaluator::PatternEvaluator;
pub use features::{Digits, Features};
pub use layout::{Folding, Layout};
pub use phase::{ANCHORS, Phase};
pub use summary::{Lesson, Summary};
pub use weights::{WEIGHTS, Weights};
