//! Why self-play fails.

use outflank_engine::{Fault, StartError};
use outflank_rules::IllegalMove;
use outflank_store::FileError;

/// What ended a batch early. The games that were finished are saved, if the disk allows it.
#[derive(Debug, thiserror::Error)]
pub enum SelfplayError {
    /// The folder or one of its files.
    #[error(transparent)]
    File(#[from] FileError),
    /// The engine did not start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The engine failed in the game with this number.
    #[error("game {0}: the engine {1}")]
    Fault(u64, Fault),
    /// The engine broke the rules in the game with this number.
    #[error("game {0}: the engine's move {1}")]
    Illegal(u64, IllegalMove),
}
