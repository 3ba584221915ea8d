//! What a reader is told, and how it fails.

use outflank_job::Control;
use outflank_rules::Rules;
use outflank_store::FileError;

use crate::Filter;

/// How to read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The game of records that name none. Without it they are of Othello.
    pub game: Option<Rules>,
    /// Whether a record is invalid unless it is of `game`, or without that of the first one's game.
    pub one_game: bool,
    /// Whether invalid records are left out and counted, and do not end the reading.
    pub skip_invalid: bool,
    /// Which games to take.
    pub filter: Filter,
    /// Whether only players and results matter. A table then needs no moves, or legal ones, and its
    /// margins may be in any unit.
    pub results_only: bool,
    /// Hears how many records have been read, and can end the reading.
    pub control: Control,
}

/// Why reading ended early.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// A record is wrong, and [`ReadOptions::skip_invalid`] would go on.
    #[error(transparent)]
    Invalid(FileError),
    /// It was stopped.
    #[error("interrupted")]
    Stopped,
    /// A file cannot be read, or no further.
    #[error(transparent)]
    File(#[from] FileError),
}
