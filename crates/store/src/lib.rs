//! Files that are written whole and say what they are.
//!
//! [`write_whole`] is for any output, and [`Format`] for our binary files.

mod disk;
mod error;
mod format;
mod zigzag;

pub use disk::{
    draft, fingerprint, fingerprint_file, fingerprint_number, folder_of, place_of,
    remove_if_present, sweep_drafts, visible_entries, write_whole, write_whole_with,
};
pub use error::{At, FileError, Problem};
pub use format::Format;
pub use zigzag::{unzigzag, zigzag};
