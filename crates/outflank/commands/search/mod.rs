//! Commands that search positions.

mod accuracy;
mod bench;
mod solve;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Find the result of perfect play
    Solve(solve::Solve),
    /// Measure an engine's errors on solved positions
    Accuracy(accuracy::Accuracy),
    /// Search fixed positions: the node count signs the search, the time measures the machine
    Bench(bench::Bench),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Accuracy(command) => command.run(),
            Self::Bench(command) => command.run(),
        }
    }
}
