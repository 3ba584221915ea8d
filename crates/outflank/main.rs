//! The command line: arguments in, a call, output out.

#![cfg_attr(
    not(feature = "train"),
    allow(dead_code, reason = "some shared code serves only `learn`")
)]

mod args;
mod cluster;
mod commands;
mod engines;
mod input;
mod interrupt;
#[cfg(test)]
mod manual;
mod output;
mod progress;
mod shipped;
mod status;

use std::process::ExitCode;

use clap::Parser;

/// Self-play training, search and Elo matches for Othello and its relatives.
#[derive(Parser)]
#[command(version = version(), max_term_width = 100, after_help = "Begin with `outflank learn`.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The release, and the kernel that this machine gets.
fn version() -> &'static str {
    let kernel = outflank_game::simd::Kernel::chosen();
    format!("{} ({kernel} kernel)", env!("CARGO_PKG_VERSION")).leak()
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
