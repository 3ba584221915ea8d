//! What `learn` prints.

use outflank_job::RunFolder;
use outflank_learn::{AgainstDefault, Generation, History, RecentGain};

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
    /// Their match against the shipped weights, if the game has any.
    pub against_default: Option<AgainstDefault>,
    /// Whether the run still gains.
    pub recent_gain: Option<RecentGain>,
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
        Ok(Self {
            weights: folder.weights(best),
            report: folder.report(),
            against_default: AgainstDefault::read(&folder, &history)?,
            recent_gain: RecentGain::of(&history),
            generations,
            best,
        })
    }
}

impl fmt::Display for LearnReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nBest:     {}", self.weights.display())?;
        if let (0, [_, .., GenerationReport { weights, figures }]) =
            (self.best, &self.generations[..])
        {
            writeln!(
                f,
                "          No generation has passed these weights yet, which the run began with."
            )?;
            writeln!(
                f,
                "Latest:   {}, {:+.0} ± {:.0} Elo against them",
                weights.display(),
                figures.elo,
                figures.elo_error
            )?;
        }
        if let Some(against) = &self.against_default {
            writeln!(f, "Strength: {against}")?;
        }
        if let Some(gain) = &self.recent_gain {
            writeln!(f, "Trend:    {gain}")?;
        }
        let zero = self.generations[0].weights.display();
        writeln!(f, "Zero:     {zero}, where the run began; intervals are 95%")?;
        writeln!(f, "Report:   {}", self.report.display())
    }
}
