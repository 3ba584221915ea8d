//! The loop.

use std::fs;
use std::sync::Arc;

use outflank_data::{DATA_FOLDER, Dataset};
use outflank_eval::TrainingRecord;
use outflank_job::{Control, Job, RUN_FOLDER};
use outflank_store::{At, FileError, remove_if_present, write_whole};
use outflank_train::{CalibrationSet, Device, Model};
use serde::de::IgnoredAny;

use crate::budget::make_room;
use crate::cost::{Cost, Meter};
use crate::history::rounded;
use crate::rating::Rater;
use crate::{
    AgainstDefault, Generation, GenerationPlan, History, LearnError, State, Totals, Yardstick,
    report,
};

/// The nodes spent on a generation's pruning statistics, for each of its games and each ply of depth.
const FIT_NODES_PER_GAME: u64 = 40;
const MAX_FIT_NODES: u64 = 30_000_000;
/// The time of fewer games says little about their speed.
const MIN_TIMED_GAMES: u64 = 100;

/// A run folder that this process has to itself.
pub struct Run {
    state: State,
    /// The bytes that the folder may take. Without a limit, no game is ever deleted.
    budget: Option<u64>,
    /// The trainer as it was after the latest generation, if that is at hand.
    model: Option<Model>,
    device: Device,
    rater: Rater,
    job: Job,
}

impl Run {
    /// Begins a run or takes one up again, in a folder that may take `budget` bytes.
    pub fn open(mut state: State, budget: Option<u64>) -> Result<Self, LearnError> {
        state.begin()?;
        let job = Job::open(RUN_FOLDER, state.folder.path(), &state.settings)?;
        // Whoever had the lock may have added a generation since the state was read.
        if History::read(&state.folder)? != state.history {
            state = State::of(&state.folder.0, state.settings, None)?;
        }
        let run =
            Self { state, budget, model: None, device: Device::Cpu, rater: Rater::default(), job };
        run.publish_best()?;
        Ok(run)
    }

    /// Has this `device` train.
    pub fn on(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// The run as it stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The generations so far.
    pub fn history(&self) -> &History {
        &self.state.history
    }

    /// The folder as a job.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Makes one more generation. It says `false`, having saved any games, if the goal is reached
    /// or it is stopped.
    pub fn advance(&mut self, goal: Totals, control: &Control) -> Result<bool, LearnError> {
        self.assign(goal, control)?.map_or(Ok(false), |planned| self.play(&planned, control))
    }

    /// The rest of [`Self::advance`], once the generation is `planned`.
    pub fn play(
        &mut self,
        planned: &GenerationPlan,
        control: &Control,
    ) -> Result<bool, LearnError> {
        let meter = Meter::start();
        let (total, step) = (
            planned.games(),
            control.step(format_args!("generation {}: playing", planned.generation)),
        );
        let played = planned.config().fill(&planned.folder, 0..total, &step)?.played;
        // Games that an earlier attempt saved are charged at today's speed, which plans rely on.
        let factor = if played >= MIN_TIMED_GAMES { total as f64 / played as f64 } else { 1.0 };
        let has_speed = played >= MIN_TIMED_GAMES.min(total);
        self.finish(planned, meter.read() * factor, has_speed, control)
    }

    /// Makes room and a folder for the next generation's games, unless the goal is reached.
    pub fn assign(
        &mut self,
        goal: Totals,
        control: &Control,
    ) -> Result<Option<GenerationPlan>, LearnError> {
        let Some(planned) = self.state.planned(goal) else { return Ok(None) };
        if let Some(budget) = self.budget {
            for games in make_room(&self.state, &planned, budget)? {
                control.note(format_args!("deleted {}, to keep within ‹disk›", games.display()));
            }
        }
        planned.begin()?;
        Ok(Some(planned))
    }

    /// The rest of [`Self::play`], once others have played the `planned` games at this `cost`.
    pub fn learn(
        &mut self,
        planned: &GenerationPlan,
        cost: Cost,
        control: &Control,
    ) -> Result<bool, LearnError> {
        self.finish(planned, cost, true, control)
    }

    /// Trains, rates and commits a generation. `has_speed` says whether `playing` timed enough games.
    fn finish(
        &mut self,
        planned: &GenerationPlan,
        playing: Cost,
        has_speed: bool,
        control: &Control,
    ) -> Result<bool, LearnError> {
        if control.is_stopped() {
            return Ok(false);
        }
        let (generation, plan) = (planned.generation, &planned.plan);
        let step = |name| control.step(format_args!("generation {generation}: {name}"));
        let mut model = self.take_model()?;
        let State { folder, history, settings, .. } = &self.state;
        let before = history.last();
        // An earlier attempt may have had time for more than this one planned.
        let new_games = Dataset::open(std::slice::from_ref(&planned.folder))?;

        // 1. Train.
        let training = self.state.train(
            planned,
            new_games.games(),
            &mut model,
            &self.device,
            &step("training"),
        )?;
        let Some(training) = training else { return Ok(false) };
        let (standing, meter) = (&training.standing, Meter::start());
        let (games, samples) =
            (before.games + new_games.games(), before.samples + standing.samples());

        // 2. Rate, and meanwhile save the trainer.
        step("rating").progress("games", 0, 2 * plan.rating_pairs, "");
        let training_records = self.training_records(games, samples, planned);
        let save = || model.save(&folder.checkpoint(generation), &training);
        let examine = || -> Result<_, LearnError> {
            let calibration = CalibrationSet::of(&new_games)?;
            let nodes = FIT_NODES_PER_GAME * new_games.games() * u64::from(plan.depth);
            let weights = calibration.weights(&model, training_records, nodes.min(MAX_FIT_NODES));
            let weights = Arc::new(weights.map_err(|error| self.state.explain(error))?);
            write_whole(&folder.weights(generation), &weights.to_bytes())?;
            let matches = self.rater.play((folder, history), &weights, planned, control)?;
            Ok((calibration, weights, matches))
        };
        let (examined, saved) = rayon::join(examine, save);
        let (calibration, weights, matches) = saved.map_err(LearnError::from).and(examined)?;
        if control.is_stopped() {
            // A tournament would take it for a finished generation.
            fs::remove_file(folder.weights(generation)).at(folder.path())?;
            return Ok(false);
        }

        // 3. Commit.
        let scale = settings.game.scale();
        let epoch = standing.epochs.first().copied().unwrap_or_default();
        let cost = playing + training.more.cost + meter.read();
        let speed = planned.games() as f64 / playing.seconds;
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
                standing.samples() as f64 / training.more.cost.seconds,
                0,
            )),
            ..Generation::default()
        };
        self.state.history.push(row, matches);
        (self.state.latest, self.model) = (weights, Some(model));
        self.commit(&calibration)?;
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

    fn training_records(
        &self,
        games: u64,
        samples: u64,
        planned: &GenerationPlan,
    ) -> Vec<TrainingRecord> {
        let State { settings, origin, .. } = &self.state;
        let (seed, training, search) = (settings.seed, &settings.training, &planned.plan.search);
        let teacher =
            settings.teacher.iter().map(|it| format!(", taught by {it}")).collect::<String>();
        let settings = format!(
            "generation {}, {training}, last played with {search}{teacher}",
            planned.generation
        );
        [&origin[..], &[TrainingRecord { command: "learn".into(), seed, games, samples, settings }]]
            .concat()
    }

    /// Ends a run that has reached its goal: its best generation plays the shipped weights.
    pub fn conclude(&self, yardstick: &Yardstick, control: &Control) -> Result<(), LearnError> {
        AgainstDefault::play(
            &self.state,
            yardstick,
            &control.step("against the shipped weights:"),
        )?;
        let games = self.state.folder.games(self.history().last().generation);
        // The report needs the last games, which the user may have removed.
        if DATA_FOLDER.recognises(&games)
            && let data = Dataset::open(&[games])?
            && data.games() > 0
        {
            self.write_report(&CalibrationSet::of(&data)?)?;
        }
        Ok(())
    }

    fn write_report(&self, calibration: &CalibrationSet) -> Result<(), FileError> {
        let State { folder, history, settings, latest, .. } = &self.state;
        let against = AgainstDefault::read(folder, history).ok().flatten();
        let page =
            report::page(settings, history, &calibration.cell_worth(latest), against.as_ref());
        write_whole(&folder.report(), page.as_bytes())
    }

    fn commit(&self, calibration: &CalibrationSet) -> Result<(), FileError> {
        let State { folder, history, .. } = &self.state;
        self.write_report(calibration)?;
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
