//! Files that are written whole and say what they are.
//!
//! [`write_whole`] is for output, [`Format`] for our binary files, and [`Manifest`] for the settings
//! that a folder was begun with. [`Text`] and [`Table`] read text and CSV as people save them.

mod aim;
mod cells;
mod disk;
mod error;
mod folders;
mod format;

mod lock;
mod manifest;
mod source;
mod stream;
mod table;
mod text;
mod zigzag;

pub use aim::{Aim, GOAL_FILE};
pub use cells::{guarded, parse_number, unguarded};
pub use disk::{
    fingerprint, fingerprint_file, fingerprint_number, folder_of, place_of, remove_if_present,
    sweep_drafts, visible_entries, write_whole, write_whole_with,
};
pub use error::{At, FileError, Problem};
pub use folders::{MATCH_FOLDER, MATCH_GAMES, RUN_FOLDER, RunFolder};
pub use format::Format;

pub use lock::{FileLock, FolderLock, LOCK_FILE};
pub use manifest::Manifest;
pub use source::{Bytes, GZIP_MAGIC, source, unpacked};
pub use stream::{COMMENT_MARKS, MAX_RECORD_BYTES, Text, is_comment, too_long};
pub use table::{PREAMBLE_LINES, Row, Table};
pub use text::{count_lines, open_text, printable, read_text};
pub use zigzag::{unzigzag, zigzag};
