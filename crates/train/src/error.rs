//! Why training can fail.

use outflank_rules::Rules;
use outflank_store::FileError;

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
    /// There is nothing to train on.
    #[error("the data holds no positions to train on; `outflank selfplay` makes them")]
    NoGames,
    /// The error grew without bound.
    #[error("training diverged; give a smaller --rate")]
    Diverged,
}
