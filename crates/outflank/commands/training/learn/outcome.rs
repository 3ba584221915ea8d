//! What `learn` prints.

use std::fmt;
use std::path::{Path, PathBuf};

use outflank_learn::{Generation, History};
use outflank_store::RunFolder;
use serde::Serialize;

use crate::commands::training::loss_text;
use crate::output::count;

pub const HEADINGS: &str =
    " gen       games depth   loss  games/s   seconds          Elo  over the best";

pub fn deletion(games: &Path) -> String {
    format!("deleted {}, to keep within --disk", games.display())
}

/// The latest generation, beside the one that was the `best` before it.
pub fn generation_line(history: &History, best: usize) -> String {
    let row = history.last();
    let gain = history.ratings(best)[row.generation];
    format!(
        "{:4} {:>11} {:5} {:>6} {:>8} {:9.1} {:>+6.0} ± {:<3.0} {:>+5.0} ± {:<3.0} {}",
        row.generation,
        count(row.games),
        row.depth,
        loss_text(row.validation_loss),
        row.games_per_second.map_or("n/a".to_owned(), |speed| count(speed as u64).to_string()),
        row.seconds,
        row.elo,
        row.elo_error,
        gain.elo,
        gain.error,
        if history.best() == row { "best" } else { "" },
    )
}

#[derive(Serialize)]
pub struct Outcome<'a> {
    /// The best weights.
    weights: PathBuf,
    report: PathBuf,
    generations: Vec<Row<'a>>,
    #[serde(skip)]
    best: &'a Generation,
    #[serde(skip)]
    zero: PathBuf,
}

#[derive(Serialize)]
struct Row<'a> {
    weights: PathBuf,
    #[serde(flatten)]
    figures: &'a Generation,
}

impl<'a> Outcome<'a> {
    pub fn of(folder: &RunFolder, history: &'a History) -> Self {
        let row =
            |figures: &'a Generation| Row { weights: folder.weights(figures.generation), figures };
        let best = history.best();
        Self {
            weights: folder.weights(best.generation),
            report: folder.report(),
            generations: history.generations().iter().map(row).collect(),
            best,
            zero: folder.weights(0),
        }
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Generation { elo, elo_error, .. } = self.best;
        writeln!(f, "\nBest:   {}, {elo:+.0} ± {elo_error:.0} Elo", self.weights.display())?;
        writeln!(f, "Zero:   {}, where the run began; intervals are 95%", self.zero.display())?;
        writeln!(f, "Report: {}", self.report.display())
    }
}
