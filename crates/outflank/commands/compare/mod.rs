//! Commands that compare engines.

mod figures;
mod r#match;
mod openings;
mod play;
mod rate;
mod source;
mod spread;
mod sprt;
mod stats;
mod summary;
mod tournament;
mod watch;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Play two engines against each other, and say which is stronger and how surely
    Match(Box<r#match::MatchArgs>),
    /// Play many engines against each other, and rate them
    Tournament(Box<tournament::TournamentArgs>),
    /// Rate the players of results files
    Rate(Box<rate::RateArgs>),
    /// Work out Elo and a sequential test from counts of results
    Stats(Box<stats::StatsArgs>),
    /// Make balanced openings, distinct under symmetry
    Openings(Box<openings::OpeningsArgs>),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Match(args) => args.run(),
            Self::Tournament(args) => args.run(),
            Self::Rate(args) => args.run(),
            Self::Stats(args) => args.run(),
            Self::Openings(args) => args.run(),
        }
    }
}

/// Exactly `N` numbers with commas between them, as a flag's value.
fn numbers<T: std::str::FromStr, const N: usize>(text: &str, like: &str) -> Result<[T; N], String> {
    let parsed: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers = parsed.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them, such as {like}"))
}
