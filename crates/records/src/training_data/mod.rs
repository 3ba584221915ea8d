//! Games and positions of any format, laid out for the trainer.
//!
//! Training reads its data many times and in shuffled blocks, which neither a pipe nor gzip
//! allows. So other formats are read once, into a temporary folder: whole games as chunks, and
//! positions with their scores as [`PositionFile`]s.

mod held_out;
mod import;
mod position_file;

use import::Importer;
use outflank_data::Dataset;
use outflank_rules::Rules;
use outflank_store::fingerprint;
pub use position_file::{PositionFile, PositionGroup};
use tempfile::TempDir;

use crate::{Entry, ReadError};

/// All that there is to train on.
#[derive(Debug)]
pub struct TrainingData {
    games: Dataset,
    position_files: Vec<PositionFile>,
    left_out: LeftOut,
    _folder: Option<TempDir>,
}

/// The records that say nothing about what a position is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// Games that stop early. Only positions with a stored score are taken from them.
    pub unfinished: u64,
    /// Positions without a score.
    pub unscored: u64,
}

impl From<Dataset> for TrainingData {
    fn from(games: Dataset) -> Self {
        Self { games, position_files: Vec::new(), left_out: LeftOut::default(), _folder: None }
    }
}

impl TrainingData {
    /// Any `selfplay` data and the `entries`, which are all of the same `rules`. The first
    /// `opening_plies` of their games count as imposed.
    pub fn gather(
        rules: &Rules,
        selfplay: Option<Dataset>,
        entries: impl Iterator<Item = Result<Entry, ReadError>>,
        opening_plies: usize,
    ) -> Result<Self, ReadError> {
        let mut importer = Importer::new(rules, opening_plies)?;
        for entry in entries {
            importer.add(entry?)?;
        }
        Ok(importer.finish(selfplay)?)
    }

    /// The games that are played from the usual start to the end.
    pub fn games(&self) -> &Dataset {
        &self.games
    }

    /// All other positions whose worth is known.
    pub fn position_files(&self) -> &[PositionFile] {
        &self.position_files
    }

    /// The number of those positions.
    pub fn positions(&self) -> u64 {
        self.position_files.iter().map(PositionFile::positions).sum()
    }

    /// The games and the [`PositionGroup`]s, each of which counts as a game in a pass over the data.
    pub fn size(&self) -> u64 {
        self.games.games() + self.position_files.iter().map(PositionFile::groups).sum::<u64>()
    }

    /// What was of no use.
    pub fn left_out(&self) -> LeftOut {
        self.left_out
    }

    /// A name for all this in this order, whatever the files were.
    pub fn fingerprint(&self) -> String {
        let add = |all: String, file: &PositionFile| {
            fingerprint(format!("{all} {}", file.id()).as_bytes())
        };
        self.position_files.iter().fold(self.games.fingerprint(), add)
    }
}
