//! What stops a match.

use outflank_engine::{Fault, StartError};
use outflank_store::FileError;

/// Why a match cannot go on. An engine that misbehaves in a game only loses that game.
#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    /// An engine could not be started.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The engine that judges openings failed.
    #[error("the judge of the openings {0}")]
    Judge(Fault),
    /// The model of the named player failed.
    #[error("{0}: {1}")]
    Model(String, Fault),
    /// There is nothing to play from.
    #[error("there is no opening from which the game goes on")]
    NoOpenings,
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}
