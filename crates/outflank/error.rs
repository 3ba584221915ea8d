//! The library's one error.

use std::{fmt, io};

use outflank_arena::ArenaError;
use outflank_book::BookError;
use outflank_cluster::ClusterError;
use outflank_job::{Spelling, spell};
use outflank_players::ResolveError;
use outflank_records::{ExportError, ReadError};
use outflank_selfplay::SelfplayError;

/// Why a call failed. Its text names the file or the input, the cause and, if there is one, a remedy.
pub struct Error {
    kind: ErrorKind,
    /// With the names of settings marked for [`spell`].
    message: String,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting is wrong as it stands, whatever the files hold.
    Usage,
    /// Games, positions or other input cannot be used.
    Input,
    /// A file or folder cannot be read or written, or was begun with other settings.
    File,
    /// Whoever reads the output has had enough.
    ClosedPipe,
    /// An engine did not start, or failed.
    Engine,
    /// Training diverged, or cannot go on from what it was given.
    Training,
    /// Jobs cannot be submitted, or gave up.
    Cluster,
    /// The cluster did not answer, and may later.
    Unavailable,
    /// It was stopped by its [`Control`](crate::Control).
    Stopped,
}

/// A result with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, why: impl fmt::Display) -> Self {
        Self { kind, message: why.to_string() }
    }

    pub(crate) fn usage(why: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, why)
    }

    /// The same error, about `what`.
    pub(crate) fn about(self, what: impl fmt::Display) -> Self {
        Self { message: format!("{what}: {}", self.message), ..self }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Its text, with the names of settings as a front end spells them.
    pub fn spelled(&self, spelling: Spelling) -> String {
        spell(&self.message, Some(spelling))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(&self.message, None))
    }
}

/// The same text, as that is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an error of a kind, with a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*)))
    };
}

/// The same, unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($error:tt)*) => {
        if !$holds {
            $crate::error::bail!($($error)*);
        }
    };
}

pub(crate) use {bail, ensure};

/// Converts the errors of the crates below. The variants that are listed hold an error that says
/// more, and any other is of the one kind.
macro_rules! conversions {
    ($($(#[$condition:meta])? $error:ty => $kind:ident $([$($inner:path),*])?;)*) => {$(
        $(#[$condition])?
        #[doc(hidden)]
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                match error {
                    $($($inner(inner) => inner.into(),)*)?
                    error => Self::new(ErrorKind::$kind, error),
                }
            }
        }
    )*};
}

conversions! {
    outflank_players::SpecError => Usage;
    outflank_rules::RulesError => Input;
    outflank_rules::DiagramError => Input;
    outflank_rules::TranscriptError => Input;
    outflank_rules::IllegalMove => Input;
    outflank_records::Unfit => Input;
    serde_json::Error => File;
    outflank_store::FileError => File;
    outflank_engine::StartError => Engine;
    outflank_engine::Fault => Engine;
    outflank_protocol::ServeError => Engine [outflank_protocol::ServeError::Io];
    ResolveError => Engine [ResolveError::Spec, ResolveError::File];
    ArenaError => Engine [ArenaError::File];
    SelfplayError => Engine [SelfplayError::File];
    BookError => Input [BookError::Read, BookError::File];
    ExportError => Input [ExportError::Read, ExportError::Write];
    #[cfg(feature = "train")]
    outflank_train::TrainError => Training [outflank_train::TrainError::File];
    #[cfg(feature = "train")]
    outflank_learn::LearnError => Training [outflank_learn::LearnError::File, outflank_learn::LearnError::Train];
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
        Self::new(if is_closed { ErrorKind::ClosedPipe } else { ErrorKind::File }, error)
    }
}

#[doc(hidden)]
impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Invalid(why) => Self::new(
                ErrorKind::Input,
                format_args!("{why} (‹skip_invalid› leaves such records out)"),
            ),
            ReadError::Stopped => {
                Self::new(ErrorKind::Stopped, "interrupted while the input was being read")
            }
            ReadError::File(why) => why.into(),
        }
    }
}

#[doc(hidden)]
impl From<ClusterError> for Error {
    fn from(error: ClusterError) -> Self {
        Self::new(if error.may_pass() { ErrorKind::Unavailable } else { ErrorKind::Cluster }, error)
    }
}
