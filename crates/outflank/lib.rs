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
//! Games, moves and engines are written as on the command line. Each of its commands is a function
//! in [`ops`], which a [`Control`] watches and stops. [`selfplay`], [`play_match`] and `Training`
//! are short ways to call three of them. All run on rayon's current pool, and print nothing.
//!
//! The default feature `train` brings the trainer.

#![cfg_attr(
    not(feature = "train"),
    allow(dead_code, reason = "some shared code serves only `learn`")
)]

#[cfg(feature = "train")]
mod batches;
mod boards;
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod game;
pub mod ops;
mod shipped;
mod shortcuts;
#[cfg(feature = "train")]
mod training;
mod weights;

#[cfg(feature = "train")]
pub use batches::{Batch, Batches, BatchesConfig, batches};
pub use boards::Boards;
pub use engine::{Choice, Engine, EngineSpec};
pub use error::{Error, ErrorKind, Result};
pub use game::{Game, Position};
pub use outflank_eval::{Margins, Model};
pub use outflank_job::{Control, Event, Progress, Spelling};
pub use shortcuts::{MatchResult, play_match, selfplay};
#[cfg(feature = "train")]
pub use training::Training;
pub use weights::Weights;
