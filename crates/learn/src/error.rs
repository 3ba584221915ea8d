//! Why a run can fail.

use outflank_arena::ArenaError;
use outflank_selfplay::SelfplayError;
use outflank_store::FileError;
use outflank_train::TrainError;

/// Why a run failed. Its finished generations are safe.
#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    /// In the run folder.
    #[error(transparent)]
    File(#[from] FileError),
    /// While playing games to learn from.
    #[error(transparent)]
    Selfplay(#[from] SelfplayError),
    /// While training.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// While rating.
    #[error(transparent)]
    Arena(#[from] ArenaError),
}
