//! Games and positions in the formats of the field.
//!
//! A [`Reader`] gives the [`Entry`]s of files in any format, ours or another program's, and
//! [`Export`] writes them in any other. [`Record::to_text`] writes a single game, and
//! [`TrainingData`] lays any of them out for training.

mod entry;
mod export;
mod filter;
mod formats;
mod labelled;
mod period;
mod read;
mod replay;
mod select;
mod skipped;
mod spool;
mod summary;
mod training_data;
mod write;

pub use entry::{Details, Entry, Origin, Outcome, Record, ScoredPosition, Theory};
pub use export::{Export, ExportError, Exported};
pub use filter::Filter;
pub use formats::wthor::{NAME_FILES, NameFile, count_names, numbered_names};
pub use formats::{Unfit, ggf};
pub use labelled::{Labelled, write_labelled};
pub use period::{Period, PeriodError};
pub use read::{Kind, ReadError, ReadOptions, Reader, Sources, Square};
pub use replay::Visit;
pub use select::{Amount, AmountError, Sample};
pub use skipped::Skipped;
pub use summary::RecordSummary;
pub use training_data::{LeftOut, PositionFile, PositionGroup, TrainingData};
pub use write::{Notation, Target};
