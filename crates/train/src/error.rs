//! Why training can fail.

use std::path::PathBuf;

use outflank_eval::PatternError;
use outflank_rules::Rules;
use outflank_store::FileError;

/// The remedy when training diverges.
pub const SMALLER_RATE: &str =
    "a smaller ‹rate›, or a smaller dense_rate or row_rate in ‹settings›";

/// Why training failed.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// The data cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The model and the data are of different games.
    #[error("the weights are for {weights}, but the games are of {data}")]
    OtherGame {
        /// The model's game.
        weights: Rules,
        /// The data's game.
        data: Rules,
    },
    /// The GPU cannot train.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] outflank_gpu::GpuError),
    /// A GPU was asked for.
    #[cfg(not(feature = "gpu"))]
    #[error(
        "this program was built without GPU support; install it again with `cargo install --locked --path . --features gpu`, or leave out ‹device›"
    )]
    BuiltWithoutGpu,
    /// There is nothing to train on.
    #[error("the data holds no positions to train on; `outflank selfplay` makes them")]
    NoGames,
    /// The patterns of the settings are no layout.
    #[error(transparent)]
    Patterns(#[from] PatternError),
    /// The weights to go on from have these settings, and others were asked for.
    #[error(
        "the weights to go on from have {0}; keep to that, or train from zero, which `learn` does best with them as its teacher"
    )]
    OtherShape(String),
    /// This checkpoint was begun with something else.
    #[error("{} was begun with {}; repeat that command, or to begin anew remove it or add ‹force›", .0.display(), .1)]
    OtherJob(PathBuf, &'static str),
    /// The error or the weights grew without bound. The last good weights, if any, are in this file.
    #[error("training diverged; give {SMALLER_RATE}{}", kept(.0.as_ref()))]
    Diverged(Option<PathBuf>),
}

fn kept(path: Option<&PathBuf>) -> String {
    path.map(|path| format!(". The last good weights are in {}", path.display()))
        .unwrap_or_default()
}
