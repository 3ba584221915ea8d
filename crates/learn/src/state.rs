//! A run as its folder has it. Any process may look, also while another works on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outflank_engine::{Player, SearchPlayer};
use outflank_eval::{PHASE_POINTS, TrainingRecord, Weights};
use outflank_game::random::stream;
use outflank_job::{Goal, RUN_FOLDER, RunFolder};
use outflank_selfplay::BatchConfig;
use outflank_store::{At, FileError, Problem, write_whole};
use outflank_train::Model;
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::schedule::{Plan, plan};
use crate::{Generation, History, LearnError, Settings, Totals};

/// A run up to its latest generation.
pub struct State {
    pub(crate) folder: RunFolder,
    pub(crate) settings: Settings,
    pub(crate) history: History,
    /// How generation 0 was trained.
    pub(crate) origin: Vec<TrainingRecord>,
    pub(crate) latest: Arc<Weights>,
}

/// A run's settings, with the one that may change.
#[derive(Serialize, Deserialize)]
struct Limited<T> {
    disk: Option<f64>,
    #[serde(flatten)]
    settings: T,
}

/// The games that a generation is to learn from.
pub struct GenerationPlan {
    /// The generation.
    pub generation: usize,
    /// Where they belong.
    pub folder: PathBuf,
    pub(crate) plan: Plan,
    player: SearchPlayer,
    settings: Settings,
}

impl State {
    /// A run as it is or would begin; this writes nothing. `from` is generation 0 if
    /// [`Settings::from`] names one. A run that has begun does not need it again.
    pub fn of(path: &Path, settings: Settings, from: Option<&Weights>) -> Result<Self, LearnError> {
        if !settings.are_possible() {
            let why = "a setting is out of range; restore the file, or choose another folder";
            return Err(Problem::Other(why.into()).at(&path.join(RUN_FOLDER.file)).into());
        }
        let folder = RunFolder(path.to_owned());
        RUN_FOLDER.confirm(path, &settings)?;
        let history = History::read(&folder)?;
        let generation = history.last().generation;
        let file = folder.weights(generation);
        let latest = Arc::new(if generation > 0 || file.exists() {
            Weights::load(&file)?
        } else if from.is_some() || settings.from.is_none() {
            settings.training.origin(&settings.game, from)?
        } else {
            return Err(Problem::Other("is missing; give ‹from› again".into()).at(&file).into());
        });
        // Every generation after 0 has the same training records, and then the run's own.
        let mut origin = latest.training().to_vec();
        origin.pop_if(|_| generation > 0);
        Ok(Self { folder, settings, history, origin, latest })
    }

    /// Makes the folder with its settings and generation 0, as far as they are not there.
    pub fn begin(&self) -> Result<(), FileError> {
        let Self { folder, settings, .. } = self;
        RUN_FOLDER.pin(folder.path(), settings)?;
        if self.history.last().generation == 0 && !folder.weights(0).exists() {
            write_whole(&folder.weights(0), &self.latest.to_bytes())?;
        }
        if !folder.training().exists() {
            write_whole(&folder.training(), settings.training.to_file().as_bytes())?;
        }
        Ok(())
    }

    /// The gigabytes that the run at `path` may take, if it was ever given a limit.
    pub fn disk_limit(path: &Path) -> Result<Option<f64>, FileError> {
        let kept = RUN_FOLDER.read::<Limited<()>>(path)?.and_then(|stored| stored.disk);
        kept.map_or_else(|| Ok(Goal::read(path)?.disk), |disk| Ok(Some(disk)))
    }

    /// Keeps that limit with the settings of a run that has begun.
    pub fn keep_disk_limit(&self, disk: f64) -> Result<(), FileError> {
        RUN_FOLDER
            .replace(self.folder.path(), &Limited { disk: Some(disk), settings: &self.settings })
    }

    /// The generations so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The next generation's games, unless the goal is reached.
    pub fn planned(&self, goal: Totals) -> Option<GenerationPlan> {
        self.planned_after(&self.history, goal)
    }

    /// The games of all coming generations, as if the latest weights played them. How far a goal in
    /// time leads is not known, so with no other goal this is the next generation alone.
    pub fn outlook(&self, goal: Totals) -> impl Iterator<Item = GenerationPlan> {
        let (mut history, mut next) = (self.history.clone(), self.planned(goal));
        let has_end = goal.games.is_some() || goal.generations.is_some();
        std::iter::from_fn(move || {
            let planned = next.take()?;
            let (generation, games) = (planned.generation, history.last().games + planned.games());
            history.suppose(Generation { generation, games, ..Generation::default() });
            next = self.planned_after(&history, Totals { time: None, ..goal }).filter(|_| has_end);
            Some(planned)
        })
    }

    /// About what a generation's weights take on disk, at a byte a number.
    pub fn weights_bytes(&self) -> u64 {
        let width = self.settings.training.network.map_or(0, |network| network.width);
        (self.latest.at_phase_point(0).len() * (PHASE_POINTS + width)) as u64
    }

    /// The most that a checkpoint takes.
    pub fn checkpoint_bytes(&self) -> u64 {
        Model::checkpoint_bytes(&self.latest, self.settings.training.network)
    }

    fn planned_after(&self, history: &History, goal: Totals) -> Option<GenerationPlan> {
        let earlier_games = self
            .origin
            .iter()
            .fold(0_u64, |sum, training_record| sum.saturating_add(training_record.games));
        let plan = plan(&self.settings, history, earlier_games, goal)?;
        let (weights, settings) = (self.latest.clone(), plan.search.clone());
        let generation = history.generations().len();
        Some(GenerationPlan {
            generation,
            folder: self.folder.games(generation),
            plan,
            player: SearchPlayer { name: "self-play".into(), weights, settings },
            settings: self.settings.clone(),
        })
    }
}

impl GenerationPlan {
    /// How many there are.
    pub fn games(&self) -> u64 {
        self.plan.games
    }

    /// The depth of their search.
    pub fn depth(&self) -> u32 {
        self.plan.depth
    }

    /// How they are played.
    pub fn config(&self) -> BatchConfig<'_> {
        let Settings { game, randomness, .. } = &self.settings;
        BatchConfig {
            rules: game,
            player: &self.player,
            seed: self.seed("games"),
            randomness: *randomness,
        }
    }

    /// A seed for one purpose in this generation, within what TOML can hold.
    pub(crate) fn seed(&self, purpose: &'static str) -> u64 {
        stream(self.settings.seed, purpose, self.generation as u64).next_u64() >> 1
    }

    /// Makes their folder ready.
    pub(crate) fn begin(&self) -> Result<(), LearnError> {
        // Extending a run can change the plan of a generation that was begun but not finished.
        let begun = outflank_selfplay::Settings::read(&self.folder)?;
        if begun.is_some_and(|begun| begun.engine != self.player.identity()) {
            let mut names =
                (1..).map(|number| self.folder.with_extension(format!("unused-{number}")));
            let aside = names.find(|name| !name.exists()).expect("the numbers do not end");
            fs::rename(&self.folder, aside).at(&self.folder)?;
        }
        Ok(self.config().set_goal(&self.folder, self.games())?)
    }
}
