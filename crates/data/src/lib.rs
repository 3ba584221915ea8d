//! Self-play games on disk.
//!
//! [`GameRecord`]s are stored in chunk files, and read back as a [`Dataset`] in [`Block`]s.

mod block;
mod chunk;
mod chunk_names;
mod dataset;
mod distinct;
mod inventory;
pub mod planes;
mod record;
mod summary;

pub use block::Block;
use chunk::Chunk;
pub use chunk::{Batch, CHUNK, MAX_GAMES};
pub use dataset::{DATA_FOLDER, Dataset, remove_batch};
pub use inventory::Inventory;
pub use record::{GameRecord, HELD_OUT_SHARE, Ply, ReplayError};
pub use summary::DataSummary;
