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
use outflank_train::{Model, TrainingPlan};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::schedule::{Plan, plan};
use crate::{History, LearnError, Settings, Totals};

/// A run up to its latest generation.
pub struct State {
    pub(crate) folder: RunFolder,
    pub(crate) settings: Settings,
    pub(crate) history: History,
    /// How generation 0 was trained.
    pub(crate) origin: Vec<TrainingRecord>,
    /// The weights that are being trained, which are not generation 0 if that is a teacher.
    pub(crate) latest: Arc<Weights>,
    teacher: Option<Arc<Weights>>,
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
    /// the settings name one. A run that has begun does not need it again.
    pub fn of(path: &Path, settings: Settings, from: Option<&Weights>) -> Result<Self, LearnError> {
        if !settings.are_possible() {
            let why = "a setting is out of range; restore the file, or choose another folder";
            return Err(Problem::Other(why.into()).at(&path.join(RUN_FOLDER.file)).into());
        }
        let folder = RunFolder(path.to_owned());
        RUN_FOLDER.confirm(path, &settings)?;
        let history = History::read(&folder)?;
        let generation = history.last().generation;
        let first = || -> Result<Weights, LearnError> {
            let (file, setting) =
                (folder.weights(0), if settings.teacher.is_some() { "teacher" } else { "from" });
            match from {
                _ if file.exists() => Ok(Weights::load(&file)?),
                Some(teacher) if settings.teacher.is_some() => Ok(teacher.clone()),
                None if settings.from.is_some() || settings.teacher.is_some() => {
                    Err(Problem::Other(format!("is missing; give ‹{setting}› again"))
                        .at(&file)
                        .into())
                }
                _ => Ok(settings.training.origin(&settings.game, from)?),
            }
        };
        let teacher = settings.teacher.is_some().then(first).transpose()?.map(Arc::new);
        let latest = Arc::new(match generation {
            0 if teacher.is_some() => settings.training.origin(&settings.game, None)?,
            0 => first()?,
            _ => Weights::load(&folder.weights(generation))?,
        });
        // Every generation after 0 has the same training records, and then the run's own.
        let mut origin = latest.training().to_vec();
        origin.pop_if(|_| generation > 0);
        Ok(Self { folder, settings, history, origin, latest, teacher })
    }

    /// Makes the folder with its settings and generation 0, as far as they are not there.
    pub fn begin(&self) -> Result<(), FileError> {
        let Self { folder, settings, .. } = self;
        RUN_FOLDER.pin(folder.path(), settings)?;
        if self.history.last().generation == 0 && !folder.weights(0).exists() {
            write_whole(
                &folder.weights(0),
                &self.teacher.as_ref().unwrap_or(&self.latest).to_bytes(),
            )?;
        }
        if !folder.training().exists() {
            write_whole(&folder.training(), settings.training.to_file().as_bytes())?;
        }
        Ok(())
    }

    /// The gigabytes that the run at `path` may take, if it was ever given a limit.
    pub fn disk_limit(path: &Path) -> Result<Option<f64>, FileError> {
        let kept = RUN_FOLDER.read::<Limited<()>>(path)?.and_then(|stored| stored.disk);
        // Some stored runs have it only in their goal.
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

    /// The settings that it was begun with.
    pub fn settings(&self) -> &Settings {
        &self.settings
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

    pub(crate) fn planned_after(&self, history: &History, goal: Totals) -> Option<GenerationPlan> {
        let earlier_games = TrainingPlan::known_games(&self.origin, &self.settings.game);
        let plan = plan(&self.settings, history, earlier_games, goal)?;
        // A teacher plays until a generation has passed it.
        let teacher = self.teacher.as_ref().filter(|_| history.best().generation == 0);
        let (weights, settings) = (teacher.unwrap_or(&self.latest).clone(), plan.search.clone());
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
            openings: &[],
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
