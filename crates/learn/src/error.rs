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
    /// The loss of this generation grew without bound. The best weights are in that file.
    #[error(
        "training diverged in generation {0}. The last good weights are in {path}: go on --from \
         them in a new folder, with a smaller --rate",
        path = .1.display()
    )]
    Diverged(usize, std::path::PathBuf),
    /// This generation needs so many bytes, which is more than the folder may take.
    #[error(
        "generation {0} needs {gigabytes:.3} GB on disk without any older games; give a larger --disk",
        gigabytes = (.1.div_ceil(1_000_000)) as f64 / 1e3
    )]
    NoRoom(usize, u64),
    /// While rating.
    #[error(transparent)]
    Arena(#[from] ArenaError),
}
