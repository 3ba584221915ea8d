//! Commands that speak to other programs.

mod check;
mod serve;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Be an engine that speaks GTP on stdin and stdout, for any game
    Gtp(serve::Gtp),
    /// Be an engine for the NBoard GUI, with hints and game analysis
    Nboard(serve::NBoard),
    /// Try a program's GTP or NBoard protocol, and say what is wrong with it
    CheckEngine(check::CheckEngine),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Gtp(command) => command.run(),
            Self::Nboard(command) => command.run(),
            Self::CheckEngine(command) => command.run(),
        }
    }
}
