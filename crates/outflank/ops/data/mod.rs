//! Operations that make self-play data, and read games of any origin.

mod batch;
pub mod convert;
pub mod export;
pub mod import;
pub mod info;
mod info_records;
pub mod label;
mod label_journal;
pub mod randomness;
pub mod rescore;
pub mod selfplay;
pub mod verify;

use outflank_data::DataSummary;

use crate::ops::prelude::*;

#[cfg(feature = "train")]
pub use self::batch::Batch;

/// Such as "1,000 games (998 distinct), 60,312 positions".
fn summary_text(summary: &DataSummary) -> String {
    let about = if summary.distinct_is_estimate { "an estimated " } else { "" };
    let (games, positions) =
        (counted(summary.games, "game"), counted(summary.positions, "position"));
    format!("{games} ({about}{} distinct), {positions}", count(summary.distinct_games))
}

/// Lines on the duplicates, the results and the phases.
fn summary_details(summary: &DataSummary) -> String {
    let share = |games: u64| {
        format!("{} ({:.1}%)", count(games), 100.0 * games as f64 / summary.games.max(1) as f64)
    };
    let about = if summary.distinct_is_estimate { "an estimated " } else { "" };
    let [repeats, black, draws, white] =
        [summary.duplicate_games, summary.black_wins, summary.draws, summary.white_wins].map(share);
    let phases = summary.positions_by_phase.map(count);
    format!(
        "duplicates: {about}{repeats}\n\
         results: Black won {black}, drawn {draws}, White won {white}\n\
         positions by phase, from the opening to the end: {}",
        phases.join(" | ")
    )
}
