//! The commands, in groups.

mod analysis;
mod board;
mod book;
mod compare;
mod completions;
mod data;
mod folders;
mod protocol;
mod search;
#[cfg_attr(not(feature = "train"), path = "no_training.rs")]
mod training;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    #[command(flatten)]
    Training(training::Command),
    #[command(flatten)]
    Data(data::Command),
    #[command(flatten)]
    Compare(compare::Command),
    #[command(flatten)]
    Folders(folders::Command),
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Search(search::Command),
    /// Build an opening book from games, or look into one
    #[command(subcommand)]
    Book(book::Command),
    #[command(flatten)]
    Board(board::Command),
    #[command(flatten)]
    Protocol(protocol::Command),
    /// Print a script that lets a shell complete commands and flags
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Training(command) => command.run(),
            Self::Data(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Folders(command) => command.run(),
            Self::Analysis(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Book(command) => command.run(),
            Self::Board(command) => command.run(),
            Self::Protocol(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
