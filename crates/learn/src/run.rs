//! The loop.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use outflank_eval::Lesson;
use outflank_records::Dataset;
use outflank_store::{At, FileError, FolderLock, remove_if_present, write_whole};
use outflank_train::{Model, Specimens};
use serde::de::IgnoredAny;

use crate::budget::make_room;
use crate::cost::{Cost, Meter};
use crate::history::rounded;
use crate::rating::Rater;
use crate::{Generation, Goal, History, Homework, LearnError, State, report};

/// The nodes spent on a generation's pruning statistics, for each of its games and at most.
const FIT_NODES: (u64, u64) = (40, 30_000_000);
/// From so many games on, their time tells their speed.
const TELLING_GAMES: u64 = 100;

/// What a run is doing.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The generation that is being made.
    pub generation: usize,
    /// `playing`, `training` or `rating`.
    pub activity: &'static str,
    /// The games done in this activity.
    pub done: u64,
    /// The games that it has.
    pub total: u64,
}

/// A run folder that this process has to itself.
pub struct Run {
    state: State,
    /// The bytes that the folder may take. Without a limit, no game is ever deleted.
    budget: Option<u64>,
    deleted: Vec<PathBuf>,
    /// The trainer as it was after the latest generation, if that is at hand.
    model: Option<Model>,
    rater: Rater,
    _lock: FolderLock,
}

impl Run {
    /// Begins a run or takes one up again, in a folder that may take `budget` bytes.
    pub fn open(mut state: State, budget: Option<u64>) -> Result<Self, LearnError> {
        state.begin()?;
        let _lock = FolderLock::acquire(state.folder.path())?;
        // Whoever had the lock may have added a generation since the state was read.
        if History::read(&state.folder)? != state.history {
            state = State::of(&state.folder.0, state.settings, None)?;
        }
        let run = Self {
            state,
            budget,
            deleted: Vec::new(),
            model: None,
            rater: Rater::default(),
            _lock,
        };
        run.publish_best()?;
        Ok(run)
    }

    /// The run as it stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The generations so far.
    pub fn history(&self) -> &History {
        &self.state.history
    }

    /// The folders of games that were deleted to make room, since this was last asked.
    pub fn take_deleted(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.deleted)
    }

    /// Makes one more generation. It says `false`, having saved any games, if the goal is reached
    /// or `stop` is raised.
    pub fn advance(
        &mut self,
        goal: Goal,
        stop: &AtomicBool,
        on_step: &mut (dyn FnMut(Step) + Send),
    ) -> Result<bool, LearnError> {
        self.assign(goal)?.map_or(Ok(false), |homework| self.play(&homework, stop, on_step))
    }

    /// The rest of [`Self::advance`], once the `homework` is assigned.
    pub fn play(
        &mut self,
        homework: &Homework,
        stop: &AtomicBool,
        on_step: &mut (dyn FnMut(Step) + Send),
    ) -> Result<bool, LearnError> {
        let meter = Meter::start();
        let (generation, activity, total) = (homework.generation, "playing", homework.games());
        let report = |progress: outflank_selfplay::Progress| {
            on_step(Step { generation, activity, done: progress.done(), total })
        };
        let played = homework.recipe().fill(&homework.folder, 0..total, stop, report)?.played;
        // Games that an earlier attempt saved are charged at today's speed, which plans rely on.
        let factor = if played >= TELLING_GAMES { total as f64 / played as f64 } else { 1.0 };
        let has_speed = played >= TELLING_GAMES.min(total);
        self.finish(homework, meter.read() * factor, has_speed, stop, on_step)
    }

    /// Makes room and a folder for the next generation's games, unless the goal is reached.
    pub fn assign(&mut self, goal: Goal) -> Result<Option<Homework>, LearnError> {
        let Some(homework) = self.state.homework(goal) else { return Ok(None) };
        if let Some(budget) = self.budget {
            self.deleted.extend(make_room(&self.state, &homework, budget)?);
        }
        homework.begin()?;
        Ok(Some(homework))
    }

    /// The rest of [`Self::play`], once others have played the `homework` at this `cost`.
    pub fn learn(
        &mut self,
        homework: &Homework,
        cost: Cost,
        stop: &AtomicBool,
    ) -> Result<bool, LearnError> {
        self.finish(homework, cost, true, stop, &mut |_| {})
    }

    fn finish(
        &mut self,
        homework: &Homework,
        playing: Cost,
        has_speed: bool,
        stop: &AtomicBool,
        on_step: &mut (dyn FnMut(Step) + Send),
    ) -> Result<bool, LearnError> {
        if stop.load(Ordering::Relaxed) {
            return Ok(false);
        }
        let (generation, plan) = (homework.generation, &homework.plan);
        let mut tell = |activity, done, total| on_step(Step { generation, activity, done, total });
        let mut model = self.take_model()?;
        let State { folder, history, settings, .. } = &self.state;
        let before = history.last();
        // An earlier attempt may have had time for more than this one planned.
        let new_games = Dataset::open(std::slice::from_ref(&homework.folder))?;

        // 1. Train.
        let show = |done, total| tell("training", done, total);
        let study = self.state.study(homework, new_games.games(), &mut model, stop, show)?;
        let Some(study) = study else { return Ok(false) };
        let (standing, meter) = (&study.standing, Meter::start());
        let (games, samples) =
            (before.games + new_games.games(), before.samples + standing.samples());

        // 2. Rate, and meanwhile save the trainer.
        tell("rating", 0, 2 * plan.rating_pairs);
        let lessons = self.lessons(games, samples, homework);
        let save = || model.save(&folder.checkpoint(generation), &study);
        let examine = || -> Result<_, LearnError> {
            let specimens = Specimens::of(&new_games)?;
            let nodes = (FIT_NODES.0 * new_games.games() * u64::from(plan.depth)).min(FIT_NODES.1);
            let weights = specimens.weights(&model, lessons, nodes);
            let weights = Arc::new(weights.map_err(|error| self.state.explain(error))?);
            write_whole(&folder.weights(generation), &weights.to_bytes())?;
            let matches = self.rater.play((folder, history), &weights, homework, stop)?;
            Ok((specimens, weights, matches))
        };
        let (examined, saved) = rayon::join(examine, save);
        let (specimens, weights, matches) = saved.map_err(LearnError::from).and(examined)?;
        if stop.load(Ordering::Relaxed) {
            // A tournament would take it for a finished generation.
            fs::remove_file(folder.weights(generation)).at(folder.path())?;
            return Ok(false);
        }

        // 3. Commit.
        let scale = settings.game.scale();
        let epoch = standing.epochs.first().copied().unwrap_or_default();
        let cost = playing + study.more.cost + meter.read();
        let speed = homework.games() as f64 / playing.seconds;
        let row = Generation {
            generation,
            games,
            samples,
            seconds: rounded(before.seconds + cost.seconds, 3),
            cpu_seconds: rounded(before.cpu_seconds + cost.cpu_seconds, 3),
            depth: plan.depth,
            train_loss: epoch.train.overall(scale).map(|loss| rounded(loss, 3)),
            validation_loss: epoch.validation.overall(scale).map(|loss| rounded(loss, 3)),
            games_per_second: (has_speed && speed.is_finite()).then(|| rounded(speed, 0)),
            samples_per_second: Some(rounded(
                standing.samples() as f64 / study.more.cost.seconds,
                0,
            )),
            ..Generation::default()
        };
        self.state.history.push(row, matches);
        (self.state.latest, self.model) = (weights, Some(model));
        self.commit(&specimens)?;
        Ok(true)
    }

    /// Without its checkpoint a run goes on from the latest weights, which loses little.
    fn take_model(&mut self) -> Result<Model, FileError> {
        let State { folder, history, settings, latest, .. } = &self.state;
        let checkpoint = folder.checkpoint(history.last().generation);
        let network = settings.training.network;
        match self.model.take() {
            Some(model) => Ok(model),
            None if !checkpoint.exists() => Ok(Model::new(latest, network, settings.seed)),
            None => Model::load(&checkpoint, latest, network).map(|(model, IgnoredAny)| model),
        }
    }

    fn lessons(&self, games: u64, samples: u64, homework: &Homework) -> Vec<Lesson> {
        let State { settings, origin, .. } = &self.state;
        let (seed, training, search) = (settings.seed, &settings.training, &homework.plan.search);
        let settings =
            format!("generation {}, {training}, last played with {search}", homework.generation);
        [&origin[..], &[Lesson { command: "learn".into(), seed, games, samples, settings }]]
            .concat()
    }

    fn commit(&self, specimens: &Specimens) -> Result<(), FileError> {
        let State { folder, history, settings, latest, .. } = &self.state;
        let page = report::page(settings, history, &specimens.cell_worth(latest));
        write_whole(&folder.report(), page.as_bytes())?;
        history.write(folder)?;
        self.publish_best()?;
        remove_if_present(&folder.checkpoint(history.last().generation - 1))?;
        Rater::forget(folder)
    }

    fn publish_best(&self) -> Result<(), FileError> {
        let folder = &self.state.folder;
        let source = folder.weights(self.history().best().generation);
        write_whole(&folder.best(), &fs::read(&source).at(&source)?)
    }
}
