//! Files that are written whole and say what they are.
//!
//! Everything that touches a user's disk goes through here: [`write_whole`] for output,
//! [`Format`] for our binary files, [`Manifest`] for the settings that a folder was begun with,
//! and [`read_text`] for text as people save it.

mod aim;
mod cells;
mod disk;
mod error;
mod folders;
mod format;
mod lock;
mod manifest;
mod text;

pub use aim::Aim;
pub use cells::{guarded, unguarded};
pub use disk::{
    fingerprint, fingerprint_file, fingerprint_number, folder_of, remove_if_present, sweep_drafts,
    visible_entries, write_whole, write_whole_with,
};
pub use error::{At, FileError, Problem};
pub use folders::{MATCH_FOLDER, MATCH_GAMES, RUN_FOLDER, RunFolder};
pub use format::Format;
pub use lock::FolderLock;
pub use manifest::Manifest;
pub use text::{MAX_TEXT_BYTES, count_lines, read_text};
