//! Batches of self-play games.
//!
//! A [`BatchConfig`] and a number decide a game. [`BatchConfig::fill`] plays those of a range that
//! a folder lacks, on all threads, and a [`Worker`] plays single games. A [`Rescoring`] gives
//! stored games new scores.

mod batch;
mod chunk_store;
mod config;
mod error;
mod rescore;
mod runs;
mod shard;
mod worker;
mod writer;

pub use config::{BatchConfig, Randomness, Settings};
pub use error::SelfplayError;
pub use rescore::Rescoring;
pub use shard::{Shard, ShardError};
pub use worker::Worker;
pub use writer::Filled;
