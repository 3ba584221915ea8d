//! Where things lie in the folders that several crates look into.

use std::path::{Path, PathBuf};

use crate::Manifest;

/// The folder of a match or tournament. Its version covers [`MATCH_GAMES`] as well.
pub const MATCH_FOLDER: Manifest = Manifest { name: "match", file: "match.toml", version: 1 };
/// The table of games in such a folder.
pub const MATCH_GAMES: &str = "games.csv";

/// The folder of a tuning. It holds a match folder for each step.
pub const TUNE_FOLDER: Manifest = Manifest { name: "tune", file: "tune.toml", version: 1 };

/// The run folder. Its version covers the two CSV files as well.
pub const RUN_FOLDER: Manifest = Manifest { name: "run", file: "run.toml", version: 1 };

/// A run folder.
#[derive(Clone, Debug)]
pub struct RunFolder(pub PathBuf);

impl RunFolder {
    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What a generation's files are called.
    pub fn stem(generation: usize) -> String {
        format!("gen-{generation:04}")
    }

    /// The generation whose weights `file` is named for.
    pub fn generation_of(file: &Path) -> Option<usize> {
        file.file_name()?.to_str()?.strip_prefix("gen-")?.strip_suffix(".weights")?.parse().ok()
    }

    /// The weights of a generation.
    pub fn weights(&self, generation: usize) -> PathBuf {
        self.0.join(Self::stem(generation) + ".weights")
    }

    /// The folder above those of each generation's games.
    pub fn all_games(&self) -> PathBuf {
        self.0.join("games")
    }

    /// The games that were played to train a generation.
    pub fn games(&self, generation: usize) -> PathBuf {
        self.all_games().join(Self::stem(generation))
    }

    /// The trainer as it was after a generation. Only the latest is kept.
    pub fn checkpoint(&self, generation: usize) -> PathBuf {
        self.0.join(Self::stem(generation) + ".checkpoint")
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
    pub fn training(&self) -> PathBuf {
        self.0.join("training.toml")
    }

    /// The page that shows the run.
    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }
}
