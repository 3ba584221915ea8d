//! The loop.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use cpu_time::ProcessTime;
use outflank_engine::Searcher;
use outflank_eval::{Lesson, Weights};
use outflank_game::random::stream;
use outflank_records::Dataset;
use outflank_selfplay::Recipe;
use outflank_store::{At, FileError, FolderLock, Problem, write_whole};
use outflank_train::{Course, Model, Progress, Specimens, Standing, TrainError};
use rand::Rng;

use crate::folder::Folder;
use crate::history::rounded;
use crate::rating::Rater;
use crate::schedule::{Plan, plan};
use crate::{Generation, Goal, History, LearnError, RUN_FOLDER, Settings, report};

/// The nodes spent on a generation's pruning statistics, for each of its games and at most.
const FIT_NODES: (u64, u64) = (40, 30_000_000);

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
    folder: Folder,
    settings: Settings,
    history: History,
    /// How generation 0 was trained.
    origin: Vec<Lesson>,
    latest: Arc<Weights>,
    /// The trainer as it was after the latest generation, if that is at hand.
    model: Option<Model>,
    rater: Rater,
    _lock: FolderLock,
}

impl Run {
    /// Begins a run or takes one up again. `from` is generation 0 if [`Settings::from`] names one;
    /// a run that has begun does not need it again.
    pub fn open(
        path: &Path,
        settings: Settings,
        from: Option<&Weights>,
    ) -> Result<Self, LearnError> {
        if !settings.are_possible() {
            let why = "a setting is out of range; restore the file, or choose another folder";
            return Err(Problem::Other(why.into()).at(&path.join(RUN_FOLDER.file)).into());
        }
        // Settings that cannot work must not be pinned.
        let is_known = from.is_some() || settings.from.is_none();
        let zero = is_known.then(|| settings.training.origin(&settings.game, from)).transpose()?;
        RUN_FOLDER.pin(path, &settings)?;
        let (_lock, folder) = (FolderLock::acquire(path)?, Folder(path.to_owned()));
        if !folder.weights(0).exists() {
            let missing = || Problem::Other("is missing; give --from again".into());
            write_whole(
                &folder.weights(0),
                &zero.ok_or_else(missing).at(&folder.weights(0))?.to_bytes(),
            )?;
        }
        if !folder.training().exists() {
            write_whole(&folder.training(), settings.training.to_file().as_bytes())?;
        }
        let history = History::read(&folder)?;
        let origin = Weights::load(&folder.weights(0))?.training().to_vec();
        let latest = Arc::new(Weights::load(&folder.weights(history.last().generation))?);
        let run = Self {
            folder,
            settings,
            history,
            origin,
            latest,
            model: None,
            rater: Rater::default(),
            _lock,
        };
        run.publish_best()?;
        Ok(run)
    }

    /// The generations so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The file of a generation's weights.
    pub fn weights_path(&self, generation: usize) -> PathBuf {
        self.folder.weights(generation)
    }

    /// The page that shows the run.
    pub fn report_path(&self) -> PathBuf {
        self.folder.report()
    }

    /// Makes one more generation. It says `false`, having saved any games, if the goal is reached
    /// or `stop` is raised.
    pub fn advance(
        &mut self,
        goal: Goal,
        stop: &AtomicBool,
        on_step: &mut (dyn FnMut(Step) + Send),
    ) -> Result<bool, LearnError> {
        let earlier_games =
            self.origin.iter().fold(0_u64, |sum, lesson| sum.saturating_add(lesson.games));
        let Some(plan) = plan(&self.settings, &self.history, earlier_games, goal) else {
            return Ok(false);
        };
        let (began, before) = (Instant::now(), self.history.last().clone());
        let (generation, processor) = (before.generation + 1, ProcessTime::now());
        let mut tell = |activity, done, total| on_step(Step { generation, activity, done, total });

        // 1. Play.
        let played = self.play(&plan, stop, &mut tell)?;
        let (playing, playing_cpu) =
            (began.elapsed().as_secs_f64(), processor.elapsed().as_secs_f64());
        if stop.load(Ordering::Relaxed) {
            return Ok(false);
        }
        // An earlier attempt may have had time for more than this one planned.
        let new_games = Dataset::open(&[self.folder.games(generation)])?;

        // 2. Train.
        let mut model = self.model.take().map_or_else(|| self.restore_model(), Ok)?;
        let Some(standing) = self.train(&mut model, &plan, new_games.games(), stop, &mut tell)?
        else {
            return Ok(false);
        };
        let training = began.elapsed().as_secs_f64() - playing;
        let (games, samples) =
            (before.games + new_games.games(), before.samples + standing.samples());

        // 3. Rate, and meanwhile save the trainer.
        tell("rating", 0, 2 * plan.rating_pairs);
        let checkpoint = self.folder.checkpoint(generation);
        let save = || model.save(&checkpoint, &());
        let examine = || -> Result<_, LearnError> {
            let specimens = Specimens::of(&new_games)?;
            let nodes = (FIT_NODES.0 * new_games.games() * u64::from(plan.depth)).min(FIT_NODES.1);
            let weights = Arc::new(
                specimens.fit_pruning(model.weights(self.lessons(games, samples, &plan)), nodes),
            );
            write_whole(&self.folder.weights(generation), &weights.to_bytes())?;
            let pairs = (plan.rating_pairs, self.seed("rating", generation));
            let matches = self.rater.play((&self.folder, &self.history), &weights, pairs, stop)?;
            Ok((specimens, weights, matches))
        };
        let (examined, saved) = rayon::join(examine, save);
        let (specimens, weights, matches) = saved.map_err(LearnError::from).and(examined)?;
        if stop.load(Ordering::Relaxed) {
            // A tournament would take it for a finished generation.
            fs::remove_file(self.folder.weights(generation)).at(self.folder.path())?;
            return Ok(false);
        }

        // 4. Commit.
        let scale = self.settings.game.scale();
        let epoch = standing.epochs.first().copied().unwrap_or_default();
        // Games that an earlier attempt saved are charged at today's speed, which plans rely on.
        let saved =
            (new_games.games() as f64 / played.max(1) as f64 - 1.0) * f64::from(played >= 100);
        let cpu_seconds = saved * playing_cpu + processor.elapsed().as_secs_f64();
        let row = Generation {
            generation,
            games,
            samples,
            seconds: rounded(before.seconds + saved * playing + began.elapsed().as_secs_f64(), 3),
            cpu_seconds: rounded(before.cpu_seconds + cpu_seconds, 3),
            depth: plan.depth,
            train_loss: epoch.train.overall(scale).map(|loss| rounded(loss, 3)),
            validation_loss: epoch.validation.overall(scale).map(|loss| rounded(loss, 3)),
            games_per_second: (played > 0).then(|| rounded(played as f64 / playing, 0)),
            samples_per_second: Some(rounded(standing.samples() as f64 / training, 0)),
            ..Generation::default()
        };
        self.history.push(row, matches);
        (self.latest, self.model) = (weights, Some(model));
        self.commit(&specimens)?;
        Ok(true)
    }

    /// A seed for one purpose in one generation, within what TOML can hold.
    fn seed(&self, purpose: &'static str, generation: usize) -> u64 {
        stream(self.settings.seed, purpose, generation as u64).next_u64() >> 1
    }

    /// Plays the next generation's games, and says how many were not there before.
    fn play(
        &self,
        plan: &Plan,
        stop: &AtomicBool,
        tell: &mut (impl FnMut(&'static str, u64, u64) + Send),
    ) -> Result<u64, LearnError> {
        let generation = self.history.generations().len();
        let player = Searcher {
            name: "self-play".into(),
            weights: self.latest.clone(),
            settings: plan.search.clone(),
        };
        let (rules, variety) = (&self.settings.game, self.settings.variety);
        let recipe =
            Recipe { rules, player: &player, seed: self.seed("games", generation), variety };
        let folder = self.folder.games(generation);
        // Extending a run can change the plan of a generation that was begun but not finished.
        if outflank_selfplay::Settings::read(&folder)?
            .is_some_and(|begun| begun.engine != outflank_engine::Player::identity(&player))
        {
            fs::remove_dir_all(&folder).at(&folder)?;
        }
        let report = |progress: outflank_selfplay::Progress| {
            tell("playing", progress.done(), progress.total)
        };
        Ok(recipe.fill(&folder, 0..plan.games, stop, report)?.played)
    }

    /// Without its checkpoint a run goes on from the latest weights, which loses little.
    fn restore_model(&self) -> Result<Model, FileError> {
        let checkpoint = self.folder.checkpoint(self.history.last().generation);
        let network = self.settings.training.network;
        if !checkpoint.exists() {
            return Ok(Model::new(&self.latest, network, self.settings.seed));
        }
        Model::load(&checkpoint, &self.latest, network).map(|(model, ())| model)
    }

    fn train(
        &self,
        model: &mut Model,
        plan: &Plan,
        new_games: u64,
        stop: &AtomicBool,
        tell: &mut impl FnMut(&'static str, u64, u64),
    ) -> Result<Option<Standing>, LearnError> {
        let generation = self.history.generations().len();
        // Old games may have been deleted to make room.
        let window: Vec<_> = (plan.oldest..=generation)
            .map(|g| self.folder.games(g))
            .filter(|path| path.exists())
            .collect();
        let data = Dataset::open(&window)?;
        let games = (plan.replay * new_games.min(data.games().div_ceil(2)) as f64).ceil() as u64;
        let usual = Course::new(&self.settings.training, self.seed("training", generation), games);
        let course = Course { lambda: plan.lambda, ..usual };
        let mut standing = Standing::default();
        while !stop.load(Ordering::Relaxed) {
            tell("training", standing.games, games);
            match course.advance(model, &data, &mut standing) {
                Ok(Progress::Ongoing) => {}
                Ok(Progress::Finished) => return Ok(Some(standing)),
                Err(TrainError::Diverged(_)) => {
                    return Err(LearnError::Diverged(generation, self.folder.best()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(None)
    }

    fn lessons(&self, games: u64, samples: u64, plan: &Plan) -> Vec<Lesson> {
        let (seed, training) = (self.settings.seed, &self.settings.training);
        let generation = self.history.generations().len();
        let settings =
            format!("generation {generation}, {training}, last played with {}", plan.search);
        [&self.origin[..], &[Lesson { command: "learn".into(), seed, games, samples, settings }]]
            .concat()
    }

    fn commit(&mut self, specimens: &Specimens) -> Result<(), FileError> {
        let page = report::page(&self.settings, &self.history, &specimens.cell_worth(&self.latest));
        write_whole(&self.folder.report(), page.as_bytes())?;
        self.history.write(&self.folder)?;
        self.publish_best()?;
        // One that cannot be removed only takes up room.
        let _ = fs::remove_file(self.folder.checkpoint(self.history.last().generation - 1));
        Ok(())
    }

    fn publish_best(&self) -> Result<(), FileError> {
        let source = self.folder.weights(self.history.best().generation);
        write_whole(&self.folder.best(), &fs::read(&source).at(&source)?)
    }
}
