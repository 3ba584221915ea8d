//! Games and positions in files.
//!
//! Self-play's [`GameRecord`]s are stored in [`Chunk`]s and read back as a [`Dataset`]. A
//! [`Reader`] gives the [`Entry`]s of files in any format, ours or another program's, and
//! [`Export`] writes them in any other. [`Record::to_text`] writes a single game, and a
//! [`Corpus`] lays any of them out for training.

mod block;
mod census;
mod chunk;
mod chunk_names;
mod corpus;
mod course;
mod dataset;
mod distinct;
mod entry;
mod export;
mod formats;
mod inventory;
mod planes;
mod read;
mod record;
mod select;
mod skipped;
mod spool;
mod survey;
mod write;

pub use block::Block;
pub use census::Census;
use chunk::Chunk;
pub use chunk::{Batch, CHUNK, MAX_GAMES};
pub use corpus::{Bundle, Corpus, LeftOut, Sheet};
pub use course::Stop;
pub use dataset::{DATA_FOLDER, Dataset, remove_batch};
pub use entry::{Details, Entry, Origin, Outcome, Problem, Record, Theory};
pub use export::{Export, ExportError, Exported};
pub use formats::wthor::{NAME_FILES, NameFile, count_names};
pub use formats::{Unfit, ggf};
pub use inventory::Inventory;
pub use read::{Kind, ReadError, ReadOptions, Reader, Sources, Square};
pub use record::{GameRecord, Ply, ReplayError};
pub use select::{Amount, AmountError, Sample};
pub use skipped::Skipped;
pub use survey::Survey;
pub use write::{Notation, Target};
