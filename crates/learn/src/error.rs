//! Why a run can fail.

use std::path::{Path, PathBuf};

use outflank_arena::ArenaError;
use outflank_selfplay::SelfplayError;
use outflank_store::FileError;
use outflank_train::{SMALLER_RATE, TrainError};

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
    /// This generation's training diverged. The best weights, unless untrained, are in that file.
    #[error(
        "training diverged in generation {0}. {remedy} with {SMALLER_RATE}",
        remedy = remedy(.1.as_deref())
    )]
    Diverged(usize, Option<PathBuf>),
    /// This generation needs so many bytes, which is more than the folder may take.
    #[error(
        "generation {0} needs {gigabytes:.3} GB on disk without any older games; give a larger ‹disk›",
        gigabytes = (.1.div_ceil(1_000_000)) as f64 / 1e3
    )]
    NoRoom(usize, u64),
    /// While rating.
    #[error(transparent)]
    Arena(#[from] ArenaError),
}

fn remedy(kept: Option<&Path>) -> String {
    let Some(path) = kept else { return "Begin again in a new folder,".into() };
    format!("The last good weights are in {}: go on ‹from› them in a new folder,", path.display())
}
