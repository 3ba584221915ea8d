//! Commands that make self-play data, and read games of any origin.

mod batch;
mod convert;
mod export;
mod info;
mod records;
mod rescore;
mod selfplay;

use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::Subcommand;
use outflank_records::{Census, Dataset};

pub use self::batch::Batch;
use crate::output::count;
use crate::progress::Progress;

#[derive(Subcommand)]
pub enum Command {
    /// Let an engine play itself, and store the games for training
    Selfplay(selfplay::Selfplay),
    /// Score stored games again, with a deeper search or exact endings
    Rescore(rescore::Rescore),
    /// Write games or positions in another format
    Convert(convert::Convert),
    /// Write weights as safetensors, with what another engine needs to use them
    Export(export::Export),
    /// Say what files and folders hold, and check them
    Info(info::Info),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Selfplay(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Rescore(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Info(command) => command.run(),
        }
    }
}

/// Counts and checks `data`, showing progress.
fn take_census(data: &Dataset, stop: &AtomicBool) -> Result<Census> {
    let (mut progress, total) = (Progress::new("games checked"), data.games());
    Ok(Census::take(data, stop, |games| progress.update(games, total, ""))?)
}

/// Such as "1,000 games (998 distinct), 60,312 positions".
fn census_text(census: &Census) -> String {
    let about = if census.distinct_is_estimate { "an estimated " } else { "" };
    let (games, positions) = (counted(census.games, "game"), counted(census.positions, "position"));
    format!("{games} ({about}{} distinct), {positions}", count(census.distinct_games))
}

/// Lines on the duplicates, the results and the phases.
fn census_details(census: &Census) -> String {
    let share = |games: u64| {
        format!("{} ({:.1}%)", count(games), 100.0 * games as f64 / census.games.max(1) as f64)
    };
    let about = if census.distinct_is_estimate { "an estimated " } else { "" };
    let [repeats, black, draws, white] =
        [census.duplicate_games, census.black_wins, census.draws, census.white_wins].map(share);
    let phases = census.positions_by_phase.map(|positions| count(positions).to_string());
    format!(
        "duplicates: {about}{repeats}\n\
         results: Black won {black}, drawn {draws}, White won {white}\n\
         positions by phase, from the opening to the end: {}",
        phases.join(" | ")
    )
}

/// A number with its noun, such as "1 game" or "1,000 games".
fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}
