//! What can be wrong with a file.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A problem, and the file or folder that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a file or folder. Each message gives the cause and, if there is one, a remedy.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The system refused.
    #[error("{}{}", .0, remedy(.0))]
    Io(io::Error),
    /// It is some other kind of file.
    #[error("not an Outflank {0} file")]
    Foreign(&'static str),
    /// A later release wrote it.
    #[error(
        "this {kind} file has format version {found}, and this Outflank reads up to {known}; \
         upgrade Outflank"
    )]
    Newer {
        /// The kind of file.
        kind: &'static str,
        /// Its version.
        found: u32,
        /// The latest version that this release reads.
        known: u32,
    },
    /// Its end is missing.
    #[error("this {0} file is cut off; copy it again, or make it anew")]
    CutOff(&'static str),
    /// Its checksum or its contents are wrong.
    #[error("this {0} file is damaged ({1}); copy it again, or make it anew")]
    Damaged(&'static str, String),
    /// It is past a stated limit, in bytes.
    #[error("larger than the limit of {} MB; split it", .0 >> 20)]
    TooLarge(u64),
    /// A line of a text file is wrong.
    #[error("line {0}: {1}")]
    Line(usize, String),
    /// A setting differs from the one that the folder was begun with.
    #[error("this folder was begun {}, or choose another folder", contradiction(key, stored.as_deref(), given.as_deref()))]
    Contradicts {
        /// The setting's name.
        key: String,
        /// Its value in the folder, if it has one.
        stored: Option<String>,
        /// Its value now, likewise.
        given: Option<String>,
    },
    /// Another process holds its lock.
    #[error("another Outflank is working in this folder; wait for it, or choose another folder")]
    Busy,
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl FileError {
    /// Whether the file is not there, or no longer.
    pub fn is_gone(&self) -> bool {
        let gone = [ErrorKind::NotFound, ErrorKind::StaleNetworkFileHandle];
        matches!(&self.problem, Problem::Io(error) if gone.contains(&error.kind()))
    }

    /// Whether the file could be read, and is not what was written.
    pub fn is_damage(&self) -> bool {
        matches!(self.problem, Problem::Foreign(_) | Problem::CutOff(_) | Problem::Damaged(..))
    }
}

fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "; make room on the disk, and run the same command again"
        }
        ErrorKind::ReadOnlyFilesystem => "; choose a place that can be written",
        _ => "",
    }
}

impl Problem {
    /// This problem in the file at `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Adds a path to an error.
pub trait At<T> {
    /// Says that a failure concerns `path`.
    fn at(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Into<Problem>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|error| error.into().at(path))
    }
}

fn contradiction(key: &str, stored: Option<&str>, given: Option<&str>) -> String {
    match (stored, given) {
        (Some(stored), Some(given)) => {
            format!("with {key} = {stored}, not {given}; repeat that setting or leave it out")
        }
        (Some(stored), None) => format!("with {key} = {stored}; give that setting as you did then"),
        (None, _) => format!("without {key}; leave that setting out"),
    }
}
