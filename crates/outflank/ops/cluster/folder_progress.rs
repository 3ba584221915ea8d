//! How far a folder is, by names and counts alone.

use outflank_data::{DATA_FOLDER, Inventory, MAX_GAMES};
use outflank_job::{Goal, MATCH_FOLDER, RUN_FOLDER, RunFolder, TUNE_FOLDER};
use outflank_learn::History;
use outflank_store::{At, FileError};

use crate::ops::prelude::*;

#[derive(Debug, Default, Serialize)]
pub struct FolderProgress {
    /// As `info` calls it.
    pub format: &'static str,
    games: u64,
    goal_games: Option<u64>,
    #[serde(flatten)]
    run: Option<Run>,
    #[serde(skip)]
    pub is_finished: bool,
}

/// What only `learn` has.
#[derive(Debug, Serialize)]
struct Run {
    generations: u64,
    goal_generations: Option<u64>,
    seconds: f64,
    goal_seconds: Option<f64>,
    /// The games of the generation that is being made: those played, and all.
    #[serde(skip)]
    next: Option<(u64, u64)>,
}

impl FolderProgress {
    pub fn of(folder: &Path) -> Result<Self> {
        folder.metadata().at(folder)?;
        let goal = Goal::read(folder)?;
        let base = Self { goal_games: goal.games, is_finished: goal.ended, ..Self::default() };
        if DATA_FOLDER.recognises(folder) {
            let games = stored_games(folder, goal)?;
            Ok(Self { format: "selfplay", games, is_finished: Some(games) == goal.games, ..base })
        } else if let Some(settings) = MATCH_FOLDER.read::<outflank_arena::Settings>(folder)? {
            let games = outflank_arena::Folder::count(folder)?;
            let is_finished = goal.ended && games >= settings.needed(goal.games);
            let goal_games = goal.games.map(|goal| goal.max(games));
            Ok(Self { format: "match", games, goal_games, is_finished, ..base })
        } else if TUNE_FOLDER.recognises(folder) {
            let matches = outflank_tune::TuneFolder(folder).match_folders();
            let games =
                matches.map(|it| outflank_arena::Folder::count(&it)).sum::<Result<_, _>>()?;
            Ok(Self { format: "tune", games, ..base })
        } else if RUN_FOLDER.recognises(folder) {
            let (games, run) = Run::of(folder, goal)?;
            Ok(Self { format: "run", games, run: Some(run), ..base })
        } else {
            bail!(
                Input,
                "{} is no folder of selfplay, match, tournament, tune or learn",
                folder.display()
            )
        }
    }

    /// The games that a progress bar shows as done and in all, and any words to begin its remark.
    pub fn bar(&self) -> (u64, u64, String) {
        match &self.run {
            Some(Run { generations, next, .. }) => {
                let (done, total) = next.unwrap_or_default();
                (done, total, format!("generation {}; ", generations + 1))
            }
            None => (self.games, self.goal_games.unwrap_or(0).max(self.games), String::new()),
        }
    }
}

impl Run {
    /// The games of a run's finished generations, and the rest.
    fn of(folder: &Path, goal: Goal) -> Result<(u64, Self), FileError> {
        let folder = RunFolder(folder.to_owned());
        let last = History::read(&folder)?.last().clone();
        let games = folder.games(last.generation + 1);
        let planned = Goal::read(&games)?;
        let next = planned.games.and_then(|all| Some((stored_games(&games, planned).ok()?, all)));
        let run = Self {
            generations: last.generation as u64,
            goal_generations: goal.generations,
            seconds: last.seconds,
            goal_seconds: goal.seconds,
            next,
        };
        Ok((last.games, run))
    }
}

fn stored_games(folder: &Path, goal: Goal) -> Result<u64, FileError> {
    let wanted = goal.games.unwrap_or(MAX_GAMES);
    Ok(wanted - Inventory::by_name(folder)?.lacking(&(0..wanted)))
}

/// Such as "250 of 1,000 (25%)".
fn share(done: u64, goal: Option<u64>) -> String {
    match goal.filter(|&goal| goal > 0) {
        Some(goal) => {
            let percent = (100 * u128::from(done) / u128::from(goal)).min(100);
            format!("{} of {} ({percent}%)", count(done), count(goal))
        }
        None => count(done).to_string(),
    }
}

impl fmt::Display for FolderProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Games:       {}", share(self.games, self.goal_games))?;
        let Some(run) = &self.run else { return Ok(()) };
        writeln!(f, "Generations: {}", share(run.generations, run.goal_generations))?;
        let goal_seconds = run.goal_seconds.map(|seconds| seconds.ceil() as u64);
        writeln!(f, "Seconds:     {}", share(run.seconds as u64, goal_seconds))?;
        match run.next {
            Some((done, all)) => {
                writeln!(f, "Next:        {} games played", share(done, Some(all)))
            }
            None => Ok(()),
        }
    }
}
