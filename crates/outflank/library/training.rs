//! From games to weights.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use outflank_eval::Kind;
use outflank_records::Dataset;
use outflank_train::Job;

use crate::{Error, Result, Weights};

/// A training, as `outflank train` does it. Without more ado it is two epochs of the pattern model
/// from zero, with seed 0.
///
/// ```no_run
/// let weights = outflank::Training::new(["runs/games"]).neural().epochs(3).run("mine.weights")?;
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Training {
    data: Vec<PathBuf>,
    from: Option<Weights>,
    is_neural: bool,
    settings: Option<PathBuf>,
    epochs: u16,
    seed: u64,
}

impl Training {
    /// A training on self-play folders, chunks or run folders.
    pub fn new(data: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let data = data.into_iter().map(Into::into).collect();
        Self { data, from: None, is_neural: false, settings: None, epochs: 2, seed: 0 }
    }

    /// Goes on from these weights, with their model.
    pub fn starting_from(self, weights: &Weights) -> Self {
        Self { from: Some(weights.clone()), ..self }
    }

    /// Trains the neural model.
    pub fn neural(self) -> Self {
        Self { is_neural: true, ..self }
    }

    /// Takes the trainer's settings from a file, such as a run's `training.toml`.
    pub fn settings(self, file: impl Into<PathBuf>) -> Self {
        Self { settings: Some(file.into()), ..self }
    }

    /// Sets the passes over the data.
    pub fn epochs(self, epochs: u16) -> Self {
        Self { epochs, ..self }
    }

    /// Sets the seed of all random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Trains, and writes the weights to `out`, which must not exist. If the process ends before
    /// that, the same call resumes from a checkpoint beside it.
    pub fn run(&self, out: impl AsRef<Path>) -> Result<Weights> {
        self.train(out.as_ref()).map_err(Error::new)
    }

    fn train(&self, out: &Path) -> anyhow::Result<Weights> {
        anyhow::ensure!(!self.data.is_empty(), "a training needs at least one folder or chunk");
        anyhow::ensure!(self.epochs > 0, "a training needs at least one epoch");
        let (_lock, checkpoint) = (outflank_store::FileLock::acquire(out)?, Job::checkpoint(out));
        let foreign = Job::stored_seed(out)?.is_none().then_some(&*checkpoint);
        if let Some(taken) = [out].into_iter().chain(foreign).find(|path| path.exists()) {
            anyhow::bail!("{} exists; remove it, or choose another name", taken.display());
        }
        let (data, from) =
            (Dataset::open(&self.data)?, self.from.as_ref().map(|weights| &*weights.0));
        let mut training = outflank_train::Training::usual(data.rules(), from);
        if let Some(file) = &self.settings {
            training = training.with_file(file)?;
        }
        if self.is_neural {
            training = training.with_model(Kind::Neural);
        }
        let (epochs, seed) = (self.epochs.into(), self.seed);
        let job = Job { data: &data.into(), from, training: &training, epochs, seed, out };
        let (weights, _) =
            job.run(false, &AtomicBool::new(false), |_| {})?.expect("nothing stops it");
        Ok(Weights(weights.into()))
    }
}
