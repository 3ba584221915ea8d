//! `learn`.

use std::sync::Arc;
use std::time::Duration;

use outflank_eval::Weights;
use outflank_job::{Goal, RUN_FOLDER};
use outflank_learn::{Run, Settings, State, Totals};

use super::learn_report::{HEADINGS, LearnReport, generation_line};
use super::model::ModelConfig;
use crate::ops::cluster::{Split, refuse_if_queued};
use crate::ops::prelude::*;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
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
    /// How long to learn, such as 90s, 10m or 2h [default: 60s, if there is no other goal]
    #[arg(long, value_name = "TIME", value_parser = outflank_players::parse_duration)]
    pub time: Option<Duration>,
    /// How many generations to make
    #[arg(long, value_name = "N")]
    pub generations: Option<usize>,
    /// How many games of self-play to learn from
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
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
    /// The share of random moves in self-play [default: 0.04]
    #[arg(long, value_name = "X")]
    pub random_moves: Option<f64>,
}

/// The run that some settings mean.
pub struct RunPlan {
    pub folder: PathBuf,
    pub totals: Totals,
    /// In gigabytes.
    pub disk: Option<f64>,
    settings: Settings,
    origin: Option<Arc<Weights>>,
}

/// Goes from no knowledge to strong weights: plays, trains, rates, and repeats.
pub fn learn(config: &LearnConfig, control: &Control) -> Result<LearnReport> {
    let plan = config.plan(control)?;
    refuse_if_queued(&plan.folder)?;
    let mut run = plan.open()?;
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
    if run.history().last().generation == first {
        control.note(
            "this run has reached its goal; a larger ‹time›, ‹generations› or ‹games› extends it",
        );
    }
    run.job().set_goal(Goal { ended: true, ..plan.goal() })?;
    LearnReport::read(&plan.folder)
}

impl LearnConfig {
    /// The run with the given settings, else those that it was begun with, else the usual ones.
    pub(crate) fn plan(&self, control: &Control) -> Result<RunPlan> {
        let ScheduleConfig { depth, exact, generation_games, rating_pairs, random_moves } =
            self.schedule;
        within("generations", self.generations, 1..=9999)?;
        within("games", self.games, 1..=outflank_data::MAX_GAMES)?;
        within("disk", self.disk, 0.001..=1e9)?;
        within("depth", depth, 1..=20)?;
        within("exact", exact, 0..=30)?;
        within("generation_games", generation_games, 1..=1_000_000_000)?;
        within("rating_pairs", rating_pairs, 1..=100_000)?;
        within("random_moves", random_moves, 0.0..=1.0)?;

        let read = |folder: &Path| RUN_FOLDER.read::<Settings>(folder);
        let stored_game =
            self.out.as_deref().map(read).transpose()?.flatten().map(|stored| stored.game);
        let game = self.game.rules().cloned().or(stored_game);
        let origin = self.model.origin(game.as_ref())?;
        let game = game
            .or(origin.as_ref().map(|weights| weights.rules().clone()))
            .unwrap_or_else(Rules::othello);
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(game.slug()));
        let stored = read(&folder)?;
        let seed = seed_or(self.seed, stored.as_ref().map(|stored| stored.seed), control)?;
        let base = stored.unwrap_or_else(|| Settings::usual(&game, origin.as_deref(), seed));
        let mut randomness = base.randomness;
        randomness.random_moves = random_moves.unwrap_or(randomness.random_moves);
        let settings = Settings {
            game,
            seed,
            from: origin.as_ref().map(|weights| weights.fingerprint().to_owned()).or(base.from),
            depth: depth.or(base.depth),
            exact: exact.or(base.exact),
            generation_games: generation_games.or(base.generation_games),
            rating_pairs: rating_pairs.or(base.rating_pairs),
            randomness,
            training: self.model.training(base.training, control)?,
        };
        let Self { time, generations, games, .. } = *self;
        let time = time.or((generations.is_none() && games.is_none()).then_some(DEFAULT_TIME));
        let disk = self.disk.or(State::disk_limit(&folder)?);
        Ok(RunPlan { folder, totals: Totals { time, generations, games }, disk, settings, origin })
    }
}

impl RunPlan {
    pub fn state(&self) -> Result<State> {
        Ok(State::of(&self.folder, self.settings.clone(), self.origin.as_deref())?)
    }

    pub fn open(&self) -> Result<Run> {
        let run = Run::open(self.state()?, self.budget())?;
        self.disk.map_or(Ok(()), |disk| run.state().keep_disk_limit(disk))?;
        Ok(run)
    }

    pub fn budget(&self) -> Option<u64> {
        self.disk.map(|disk| (disk * GIGABYTE) as u64)
    }
}
