//! A short way to call [`ops::train`].

use std::path::{Path, PathBuf};

use crate::ops::{self, Model, TrainConfig};
use crate::{Control, Result, Weights};

/// A training, as `outflank train` does it. By default it is two epochs of the game's usual
/// model from zero, with seed 0.
///
/// ```no_run
/// let weights = outflank::Training::new(["runs/games"]).neural().epochs(3).run("mine.weights")?;
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Training(TrainConfig);

impl Training {
    /// A training on self-play data, run folders, or games and positions in any other format.
    pub fn new(data: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let data = data.into_iter().map(Into::into).collect();
        Self(TrainConfig { data, seed: Some(0), ..Default::default() })
    }

    /// Goes on from these weights, with their model.
    pub fn starting_from(mut self, weights: &Weights) -> Self {
        self.0.model.from_weights = Some(weights.clone());
        self
    }

    /// Trains the neural model.
    pub fn neural(mut self) -> Self {
        self.0.model.model = Some(Model::Neural);
        self
    }

    /// Takes the trainer's settings from a file, such as a run's `training.toml`.
    pub fn settings(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.model.settings = Some(file.into());
        self
    }

    /// Sets the passes over the data.
    pub fn epochs(self, epochs: u16) -> Self {
        Self(TrainConfig { epochs: epochs.into(), ..self.0 })
    }

    /// Sets the seed of all random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self(TrainConfig { seed: Some(seed), ..self.0 })
    }

    /// Trains, and writes the weights to `out`, which must not exist. If the process ends before
    /// that, the same call resumes from a checkpoint beside it.
    pub fn run(&self, out: impl AsRef<Path>) -> Result<Weights> {
        let config = TrainConfig { out: out.as_ref().into(), ..self.0.clone() };
        Weights::load(ops::train(&config, &Control::new())?.weights)
    }
}
