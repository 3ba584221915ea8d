//! Games and positions in files.
//!
//! Self-play's [`GameRecord`]s are stored in [`Chunk`]s and read back as a [`Dataset`], which
//! [`Export`] writes as text. People's lists of transcripts and problems come in through
//! [`Listing`].

mod block;
mod census;
mod chunk;
mod dataset;
mod distinct;
mod export;
mod listing;
mod obf;
mod planes;
mod record;
mod select;

pub use block::Block;
pub use census::Census;
pub use chunk::{Batch, CHUNK, Chunk, MAX_GAMES};
pub use dataset::{DATA_FOLDER, Dataset};
pub use export::{Export, ExportError, PositionFormat};
pub use listing::{Entry, Listing, read_boards, read_problems};
pub use obf::Problem;
pub use record::{GameRecord, Ply, ReplayError};
pub use select::{Amount, AmountError, Sample};
