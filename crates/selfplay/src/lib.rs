//! Batches of self-play games.
//!
//! A [`Recipe`] and a number decide a game. [`Recipe::fill`] plays those of a range that a folder
//! lacks, on all threads, and a [`Table`] plays single games. A [`Rescoring`] gives stored games new
//! scores.

mod batch;
mod error;
mod post;
mod recipe;
mod rescore;
mod runs;
mod shard;
mod shelf;
mod table;

pub use error::SelfplayError;
pub use post::Progress;
pub use recipe::{Recipe, Settings, Variety};
pub use rescore::Rescoring;
pub use shard::{Shard, ShardError};
pub use table::Table;
