//! Batches of self-play games.
//!
//! A [`Recipe`] and a number decide a game. [`Recipe::fill`] plays those of a range that a folder
//! lacks, on all threads, and a [`Table`] plays single games. A [`Rescoring`] gives stored games new
//! scores.

mod batch;
mod error;
mod recipe;
mod rescore;
mod runs;
mod shard;
mod shelf;
mod table;

pub use batch::Progress;
pub use error::SelfplayError;
pub use recipe::{Recipe, Settings, Variety};
pub use rescore::Rescoring;
pub use shard::{Shard, ShardError};
pub use table::Table;
