//! Files that are written whole and say what they are.
//!
//! Everything that touches a user's disk goes through here: [`write_whole`] for output,
//! [`Format`] for our binary files, [`Manifest`] for the settings that a folder was begun with,
//! and [`read_text`] for text as people save it.

mod disk;
mod error;
mod format;
mod manifest;
mod text;

pub use disk::{FolderLock, fingerprint, fingerprint_file, write_whole, write_whole_with};
pub use error::{At, FileError, Problem};
pub use format::Format;
pub use manifest::Manifest;
pub use text::{MAX_TEXT_BYTES, read_text};
