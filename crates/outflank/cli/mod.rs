//! The command line. It parses arguments into an operation's settings, calls it, and prints.
//!
//! It is part of the library so that the Python package can carry it too.

mod call;
mod commands;
mod help;
#[cfg(test)]
mod manual;
mod signals;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::ErrorKind;

/// Self-play training, search and Elo matches for Othello and its relatives.
#[derive(Parser)]
#[command(name = "outflank", version = version(), max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The release, and the kernel that this machine gets.
fn version() -> &'static str {
    let kernel = outflank_game::simd::Kernel::chosen();
    format!("{} ({kernel} kernel)", env!("CARGO_PKG_VERSION")).leak()
}

/// Why a command failed, and the exit status that says so.
struct Failure(u8, String);

impl<E: Into<crate::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let status = match error.kind() {
            ErrorKind::ClosedPipe => 0,
            ErrorKind::Usage => 2,
            _ => 1,
        };
        Self(status, error.spelled(terminal::flag))
    }
}

/// Runs the command of some `arguments`, and gives its exit status. `program` is what jobs on a
/// cluster are to run.
pub fn main(arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
    signals::survive_file_limit();
    let matches = help::grouped(Cli::command()).get_matches_from(arguments);
    let Cli { command } = Cli::from_arg_matches(&matches).unwrap_or_else(|why| why.exit());
    match command.run(&program.unwrap_or_else(|| "outflank".into())) {
        Ok(()) | Err(Failure(0, _)) => 0,
        Err(Failure(status, why)) => {
            terminal::note(format_args!("error: {why}"));
            status
        }
    }
}
