//! A player of ours, as an engine for other programs.

mod gtp;
mod nboard;
mod timer;

use std::io::{self, BufRead, Read};

pub use gtp::serve_gtp;
pub use nboard::serve_nboard;
use outflank_engine::{Fault, StartError};

/// What the engine calls itself.
const NAME: &str = "Outflank";
/// The longest command. The longest game, with a time for each move, takes a tenth of this.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Why a server ended before its input did.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The input or output failed.
    #[error("speaking the protocol")]
    Io(#[from] io::Error),
    /// The player does not start, or the protocol cannot carry the game.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The player is itself an outside program, and failed.
    #[error("the engine {0}")]
    Engine(Fault),
}

impl From<Fault> for ServeError {
    fn from(fault: Fault) -> Self {
        Self::Engine(fault)
    }
}

/// The next line, or `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    match input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 {
        0 => Ok(None),
        MAX_LINE_BYTES => Err(io::Error::other("a command is longer than the limit of 1 MB")),
        // A byte order mark comes with commands that are piped from a file saved on Windows.
        _ => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())),
    }
}
