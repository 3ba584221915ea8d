//! Where things lie in a run folder.

use std::path::{Path, PathBuf};

use outflank_store::Manifest;

/// The run folder. Its version covers the two CSV files as well.
pub const RUN_FOLDER: Manifest = Manifest { name: "run", file: "run.toml", version: 1 };

/// A run folder.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The weights of a generation.
    pub fn weights(&self, generation: usize) -> PathBuf {
        self.0.join(format!("gen-{generation:04}.weights"))
    }

    /// The games that were played to train a generation.
    pub fn games(&self, generation: usize) -> PathBuf {
        self.0.join("games").join(format!("gen-{generation:04}"))
    }

    /// The trainer as it was after a generation. Only the latest is kept.
    pub(crate) fn checkpoint(&self, generation: usize) -> PathBuf {
        self.0.join(format!("gen-{generation:04}.checkpoint"))
    }

    /// The copy of the best weights.
    pub fn best(&self) -> PathBuf {
        self.0.join("best.weights")
    }

    /// The table of generations.
    pub fn generations(&self) -> PathBuf {
        self.0.join("generations.csv")
    }

    /// The table of rating matches.
    pub fn matches(&self) -> PathBuf {
        self.0.join("matches.csv")
    }

    /// The trainer's settings, as a file to copy and change.
    pub(crate) fn training(&self) -> PathBuf {
        self.0.join("training.toml")
    }

    /// The page that shows the run.
    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }
}
