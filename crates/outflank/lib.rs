//! Self-play training, search and Elo matches for Othello and its relatives.
//!
//! ```
//! use outflank::{Engine, Game};
//!
//! let game: Game = "othello".parse()?;
//! let mut position = game.start();
//! position.play("f5d6c3")?;
//! let choice = Engine::new(&game, "default,depth=4")?.search(&position)?;
//! assert!(position.legal_moves().contains(&choice.mv));
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! Games, moves and engines are written as on the command line. [`selfplay`], [`play_match`] and
//! training run on rayon's current pool, and print nothing.
//!
//! The default feature `train` brings `Training`, and with it burn.

mod library {
    pub mod engine;
    pub mod error;
    pub mod game;
    pub mod play;
    #[cfg(feature = "train")]
    pub mod training;
    pub mod weights;
}
mod shipped;

pub use library::engine::{Choice, Engine};
pub use library::error::{Error, Result};
pub use library::game::{Game, Position};
pub use library::play::{MatchResult, play_match, selfplay};
#[cfg(feature = "train")]
pub use library::training::Training;
pub use library::weights::Weights;
