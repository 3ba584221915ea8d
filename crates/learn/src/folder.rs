//! Where things lie in a run folder.

use std::path::{Path, PathBuf};

/// A run folder.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub(crate) fn path(&self) -> &Path {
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

    pub(crate) fn best(&self) -> PathBuf {
        self.0.join("best.weights")
    }

    pub(crate) fn generations(&self) -> PathBuf {
        self.0.join("generations.csv")
    }

    pub(crate) fn matches(&self) -> PathBuf {
        self.0.join("matches.csv")
    }

    /// The trainer's settings, as a file to copy and change.
    pub(crate) fn training(&self) -> PathBuf {
        self.0.join("training.toml")
    }

    pub(crate) fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }
}
