//! The command line: arguments in, a call, output out.

mod args;
mod cluster;
mod commands;
mod engines;
mod input;
mod interrupt;
mod output;
mod progress;
mod shipped;
mod status;

use std::process::ExitCode;

use clap::Parser;

/// Self-play training, search and Elo matches for Othello and its relatives.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Begin with `outflank learn`.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    interrupt::survive_file_limit();
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<args::Usage>() { 2 } else { 1 })
        }
    }
}
