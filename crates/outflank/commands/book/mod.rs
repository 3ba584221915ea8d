//! `outflank book`.

mod build;
mod show;

use anyhow::Result;
use clap::Subcommand;
use outflank_book::Summary;

use crate::output::count;

#[derive(Subcommand)]
pub enum Command {
    /// Make a book of the openings of some games, and score it by search
    Build(build::Build),
    /// List a book's moves in a position, with their scores and results
    Show(show::Show),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Show(command) => command.run(),
        }
    }
}

/// A book's size and origin in a line.
pub fn describe(Summary { positions, games, plies, min_games, .. }: &Summary) -> String {
    let (positions, games) = (count(*positions as u64), count(*games));
    format!(
        "{positions} positions up to ply {plies}, each in at least {min_games} of {games} games"
    )
}
