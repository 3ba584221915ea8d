//! Where things lie in a run folder.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn weights(&self, generation: usize) -> PathBuf {
        self.0.join(format!("gen-{generation:04}.weights"))
    }

    /// The games that were played to train a generation.
    pub fn games(&self, generation: usize) -> PathBuf {
        self.0.join("games").join(format!("gen-{generation:04}"))
    }

    /// The trainer as it was after a generation. Only the latest is kept.
    pub fn checkpoint(&self, generation: usize) -> PathBuf {
        self.0.join(format!("gen-{generation:04}.checkpoint"))
    }

    pub fn best(&self) -> PathBuf {
        self.0.join("best.weights")
    }

    pub fn generations(&self) -> PathBuf {
        self.0.join("generations.csv")
    }

    pub fn matches(&self) -> PathBuf {
        self.0.join("matches.csv")
    }

    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }
}
