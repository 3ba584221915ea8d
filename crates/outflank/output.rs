//! Results on stdout, remarks on stderr. Nothing here panics on a closed pipe, as `println!` does.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::Result;
use clap::Args;
use outflank_store::{folder_of, sweep_drafts, write_whole, write_whole_with};
use serde::Serialize;

#[derive(Args, Clone, Copy)]
pub struct JsonArg {
    /// Print one JSON document instead of the text
    #[arg(long)]
    pub json: bool,
}

impl JsonArg {
    /// Prints a command's result in the form that was asked for.
    pub fn print(self, result: &(impl Serialize + Display)) -> Result<()> {
        if self.json { line(serde_json::to_string_pretty(result)?) } else { line(result) }
    }
}

/// Prints a line of results.
pub fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", text.to_string().trim_end())?)
}

/// Prints a line to stderr.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes a file whole, and clears away what killed commands left beside it.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    sweep_drafts(folder_of(path));
    Ok(write_whole(path, bytes)?)
}

/// As [`save`], for contents that are produced as they are written. `-` is stdout.
pub fn to_file<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if path != "-" {
        sweep_drafts(folder_of(path));
        return write_whole_with(path, fill);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let value = fill(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Whether the error is only that the reader, such as `head`, has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

/// The `result` of printing, for a command that has more to do even if the reader has had enough.
pub fn unless_closed(result: Result<()>) -> Result<()> {
    result.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// A count with thousands separators.
pub fn count(number: u64) -> impl Display {
    indicatif::HumanCount(number).to_string()
}

/// A number of bytes, such as "1.20 GB".
pub fn size(bytes: u64) -> impl Display {
    indicatif::DecimalBytes(bytes)
}
