//! What `learn` prints.

use outflank_job::RunFolder;
use outflank_learn::{Generation, History};

use super::model::loss_text;
use crate::ops::prelude::*;

pub const HEADINGS: &str =
    " gen       games depth val.loss  games/s   seconds          Elo  vs best so far";

/// The latest generation, beside the one that was the `best` before it.
pub fn generation_line(history: &History, best: usize) -> String {
    let row = history.last();
    let gain = history.ratings(best)[row.generation];
    format!(
        "{:4} {:>11} {:5} {:>8} {:>8} {:9.1} {:>+6.0} ± {:<3.0} {:>+5.0} ± {:<3.0} {}",
        row.generation,
        count(row.games),
        row.depth,
        loss_text(row.validation_loss),
        row.games_per_second.map_or("n/a".to_owned(), |speed| count(speed as u64)),
        row.seconds,
        row.elo,
        row.elo_error,
        gain.elo,
        gain.error,
        if history.best() == row { "best" } else { "" },
    )
}

/// A run, as far as it has come.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LearnReport {
    /// The file of the best weights.
    pub weights: PathBuf,
    /// The page that charts the run.
    pub report: PathBuf,
    /// Every generation, from 0.
    pub generations: Vec<GenerationReport>,
    /// The number of the best.
    #[serde(skip)]
    pub best: usize,
}

/// One generation of a run.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GenerationReport {
    /// The file of its weights.
    pub weights: PathBuf,
    /// Its games, losses and rating.
    #[serde(flatten)]
    pub figures: Generation,
}

impl LearnReport {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let folder = RunFolder(folder.into());
        let history = History::read(&folder)?;
        let row = |it: &Generation| GenerationReport {
            weights: folder.weights(it.generation),
            figures: it.clone(),
        };
        let (generations, best) =
            (history.generations().iter().map(row).collect(), history.best().generation);
        Ok(Self { weights: folder.weights(best), report: folder.report(), generations, best })
    }
}

impl fmt::Display for LearnReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Generation { elo, elo_error, .. } = self.generations[self.best].figures;
        writeln!(f, "\nBest:   {}, {elo:+.0} ± {elo_error:.0} Elo", self.weights.display())?;
        writeln!(
            f,
            "Zero:   {}, where the run began; intervals are 95%",
            self.generations[0].weights.display()
        )?;
        writeln!(f, "Report: {}", self.report.display())
    }
}
