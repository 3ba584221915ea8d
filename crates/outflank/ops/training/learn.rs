//! `learn`.

use std::sync::Arc;
use std::time::Duration;

use outflank_eval::Weights;
use outflank_job::{Goal, RUN_FOLDER};
use outflank_learn::{MAX_GENERATIONS, Run, Settings, State, Totals, suited_width};

use super::learn_report::{HEADINGS, LearnReport, generation_line};
use super::model::{Device, ModelConfig};
use crate::ops::RandomnessConfig;
use crate::ops::cluster::{Split, refuse_if_queued};
use crate::ops::prelude::*;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
pub const AT_ITS_GOAL: &str =
    "this run has reached its goal; a larger ‹time›, ‹generations› or ‹games› extends it";
const GIGABYTE: f64 = 1e9;

/// The settings of [`learn`].
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(
    after_help = "--time, --generations and --games are totals: run the command again with a larger \
    one to go on. The first that is reached ends the run. A folder keeps the settings it was begun with."
)]
#[serde(default)]
pub struct LearnConfig {
    /// The run folder [default: runs/GAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// How long to learn, such as 90s, 10m or 48h. A long run gets a wider network [default: 60s, if there is no other goal]
    #[arg(long, value_name = "TIME", value_parser = outflank_players::parse_duration)]
    pub time: Option<Duration>,
    /// How many generations to make
    #[arg(long, value_name = "N")]
    pub generations: Option<usize>,
    /// How many games of self-play to learn from
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Weights of any model that play the games, until the new model has passed them
    #[arg(long, value_name = "WEIGHTS")]
    #[serde(skip)]
    pub teacher: Option<PathBuf>,
    /// The most that the folder may take. Its oldest games are deleted to keep within that
    /// [default: as last given, else no limit, and nothing is deleted]
    #[arg(long, value_name = "GB")]
    pub disk: Option<f64>,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// The seed of all random choices [default: that of the work being resumed, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What trains. Games are always played on the CPU
    #[arg(long, value_enum, default_value_t)]
    pub device: Device,
    /// The model, and how it is trained.
    #[command(flatten)]
    #[serde(skip)]
    pub model: ModelConfig,
    /// What is not to change as the run grows.
    #[command(flatten)]
    #[serde(skip)]
    pub schedule: ScheduleConfig,
}

/// Settings of self-play and rating that a run otherwise chooses for each generation.
#[derive(Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Self-play and rating (by default these grow with the run)")]
pub struct ScheduleConfig {
    /// The depth of self-play [default: 1, and more as the run grows]
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Self-play solves positions with up to N empty cells [default: grows with the depth]
    #[arg(long, value_name = "N")]
    pub exact: Option<u32>,
    /// The games of each generation [default: a third as many as all earlier ones played]
    #[arg(long, value_name = "N")]
    pub generation_games: Option<u64>,
    /// The pairs of games in each rating match [default: grows with the generation]
    #[arg(long, value_name = "N")]
    pub rating_pairs: Option<u64>,
    /// The random moves of self-play.
    #[command(flatten)]
    pub randomness: RandomnessConfig,
}

/// The run that some settings mean.
pub struct RunPlan {
    pub folder: PathBuf,
    pub totals: Totals,
    /// In gigabytes.
    pub disk: Option<f64>,
    pub device: Device,
    settings: Settings,
    origin: Option<Arc<Weights>>,
}

/// Goes from no knowledge to strong weights: plays, trains, rates, and repeats.
pub fn learn(config: &LearnConfig, control: &Control) -> Result<LearnReport> {
    let plan = config.plan(control)?;
    refuse_if_queued(&plan.folder)?;
    let mut run = plan.open(control)?;
    run.job().set_goal(plan.goal())?;
    let (first, mut best) = (run.history().last().generation, run.history().best().generation);
    while run.advance(plan.totals, control)? {
        if run.history().last().generation == first + 1 {
            control.partial(HEADINGS);
        }
        control.partial(generation_line(run.history(), best));
        best = run.history().best().generation;
    }
    check_stop(control, "the same command resumes")?;
    plan.conclude(&run, control)?;
    if run.history().last().generation == first {
        control.note(AT_ITS_GOAL);
    }
    run.job().set_goal(Goal { ended: true, ..plan.goal() })?;
    LearnReport::read(&plan.folder)
}

impl LearnConfig {
    /// The run with the given settings, else those that it was begun with, else the usual ones.
    pub(crate) fn plan(&self, control: &Control) -> Result<RunPlan> {
        let ScheduleConfig { depth, exact, generation_games, rating_pairs, randomness } =
            self.schedule;
        within("generations", self.generations, 1..=MAX_GENERATIONS)?;
        within("games", self.games, 1..=outflank_data::MAX_GAMES)?;
        within("disk", self.disk, 0.001..=1e9)?;
        within("depth", depth, Settings::DEPTH)?;
        within("exact", exact, Settings::EXACT)?;
        within("generation_games", generation_games, Settings::GENERATION_GAMES)?;
        within("rating_pairs", rating_pairs, Settings::RATING_PAIRS)?;

        let read = |folder: &Path| RUN_FOLDER.read::<Settings>(folder);
        let stored_game =
            self.out.as_deref().map(read).transpose()?.flatten().map(|stored| stored.game);
        let game = self.game.rules().cloned().or(stored_game);
        let origin = self.model.origin(game.as_ref())?;
        ensure!(
            origin.is_none() || self.teacher.is_none(),
            Usage,
            "give ‹from› to go on training weights, or ‹teacher› to have them teach new ones, but not both"
        );
        let teacher =
            self.teacher.as_ref().map(|path| engines::weights(path, game.as_ref())).transpose()?;
        if let Some((weights, path)) = teacher.as_ref().zip(self.teacher.as_ref()) {
            game.clone().map(Game).confirm(weights.rules(), path)?;
        }
        let game = game
            .or(origin.as_ref().or(teacher.as_ref()).map(|weights| weights.rules().clone()))
            .unwrap_or_else(Rules::othello);
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(game.slug()));
        let stored = read(&folder)?;
        let seed = seed_or(self.seed, stored.as_ref().map(|stored| stored.seed), control)?;
        let begun = stored.as_ref().map(|stored| stored.training.clone());
        // With another goal, the time is only a limit, and the weights must not depend on the cores.
        let width = self
            .time
            .filter(|_| self.generations.is_none() && self.games.is_none())
            .and_then(|time| suited_width(time, rayon::current_num_threads()));
        let training = self.model.training(begun, &game, origin.as_deref(), width, control)?;
        if let (Some(suited), Some(network), None) = (width, training.network, &self.model.settings)
            && network.width < suited
        {
            control.note(format_args!(
                "so long a run could fill a network of width {suited}, but these weights have {}; \
                 to widen them, give them as ‹teacher› to a run in a new folder",
                network.width
            ));
        }
        let base = stored.unwrap_or_else(|| Settings::usual(&game, origin.as_deref(), seed));
        let randomness = randomness.over(base.randomness)?;
        if randomness.opening_plies[1] == 0 && randomness.random_moves == 0.0 {
            control.warn("with no ‹opening_plies› and no ‹random_moves›, all games of a generation are the same");
        } else if randomness.opening_plies[0] >= game.typical_plies() {
            control.warn("‹opening_plies› is as long as a game, and the opening is not trained on");
        }
        let settings = Settings {
            game,
            seed,
            from: origin.as_ref().map(|weights| weights.fingerprint().to_owned()).or(base.from),
            teacher: teacher
                .as_ref()
                .map(|weights| weights.fingerprint().to_owned())
                .or(base.teacher),
            depth: depth.or(base.depth),
            exact: exact.or(base.exact),
            generation_games: generation_games.or(base.generation_games),
            rating_pairs: rating_pairs.or(base.rating_pairs),
            randomness,
            training,
        };
        let Self { time, generations, games, .. } = *self;
        let time = time.or((generations.is_none() && games.is_none()).then_some(DEFAULT_TIME));
        let disk = self.disk.or(State::disk_limit(&folder)?);
        Ok(RunPlan {
            folder,
            totals: Totals { time, generations, games },
            disk,
            device: self.device,
            settings,
            origin: origin.or(teacher),
        })
    }
}

impl RunPlan {
    pub fn state(&self) -> Result<State> {
        Ok(State::of(&self.folder, self.settings.clone(), self.origin.as_deref())?)
    }

    pub fn open(&self, control: &Control) -> Result<Run> {
        let device = self.device.open(control)?;
        let run = Run::open(self.state()?, self.budget())?.on(device);
        self.disk.map_or(Ok(()), |disk| run.state().keep_disk_limit(disk))?;
        Ok(run)
    }

    /// Measures a `run` that has reached its goal against the shipped weights, if there are any.
    pub fn conclude(&self, run: &Run, control: &Control) -> Result<()> {
        if let Some(yardstick) = shipped::yardstick(&self.settings.game) {
            run.conclude(&yardstick, control)?;
        }
        check_stop(control, "the same command resumes")
    }

    pub fn budget(&self) -> Option<u64> {
        self.disk.map(|disk| (disk * GIGABYTE) as u64)
    }
}
