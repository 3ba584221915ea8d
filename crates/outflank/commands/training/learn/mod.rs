//! `outflank learn`.

mod outcome;
mod spread;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};
use outflank_eval::Weights;
use outflank_learn::{Goal, History, Run, Settings, State};
use outflank_rules::Rules;
use outflank_store::{Aim, RUN_FOLDER, RunFolder};

use self::outcome::{HEADINGS, Outcome, deletion, generation_line};
use self::spread::Spread;
use super::{ModelArgs, between};
use crate::args::{GameArg, SeedArg, ThreadsArg};
use crate::cluster::{self, ClusterArgs, Errand};
use crate::output::{self, JsonArg};
use crate::{interrupt, progress::Progress};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const GIGABYTE: f64 = 1e9;

#[derive(Args)]
#[command(
    after_help = "--time, --generations and --games are totals: run the command again with a larger \
    one to go on. The first that is reached ends the run. A folder keeps the settings it was begun with."
)]
pub struct Learn {
    /// The run folder [default: runs/GAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How long to learn, such as 90s, 10m or 2h [default: 60s, if there is no other goal]
    #[arg(long, value_name = "TIME", value_parser = outflank_protocol::parse_duration)]
    time: Option<Duration>,

    /// How many generations to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=9999))]
    generations: Option<u32>,

    /// How many games of self-play to learn from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=outflank_records::MAX_GAMES))]
    games: Option<u64>,

    /// The most that the folder may take. Its oldest games are deleted to keep within that
    /// [default: as last given, else no limit, and nothing is deleted]
    #[arg(long, value_name = "GB", value_parser = between(0.001, 1e9))]
    disk: Option<f64>,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    schedule: ScheduleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(Args)]
#[command(next_help_heading = "In place of the schedule")]
struct ScheduleArgs {
    /// The depth of self-play [default: 1, and more as the run grows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=20))]
    depth: Option<u32>,

    /// The empty cells from which self-play is exact [default: grows with the depth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=30))]
    exact: Option<u32>,

    /// The games of each generation [default: a third of all before it]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    generation_games: Option<u64>,

    /// The pairs of games in each rating match [default: grows with the generation]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000))]
    rating_pairs: Option<u64>,

    /// The share of random moves in self-play [default: 0.04]
    #[arg(long, value_name = "X", value_parser = between(0.0, 1.0))]
    random_moves: Option<f64>,
}

/// The run that a command line means.
struct Plan {
    folder: PathBuf,
    settings: Settings,
    origin: Option<Arc<Weights>>,
    /// In gigabytes.
    disk: Option<f64>,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let plan = self.plan()?;
        let is_unbounded = self.generations.is_none() && self.games.is_none();
        let goal = Goal {
            time: self.time.or(is_unbounded.then_some(DEFAULT_TIME)),
            generations: self.generations.map(|generations| generations as usize),
            games: self.games,
        };

        let (generations, seconds) =
            (self.generations.map(u64::from), goal.time.map(|it| it.as_secs_f64()));
        let aim = Aim { games: self.games, generations, seconds, disk: plan.disk, ended: false };
        if self.cluster.is_local() {
            self.learn(&plan, goal, aim)?;
        } else {
            let errand =
                Errand { folder: &plan.folder, aim, threads: &self.threads, json: self.json };
            let mut spread = Spread { plan: &plan, goal, is_free: !self.cluster.has_tasks() };
            if self.cluster.run(errand, &mut spread)?.is_none() {
                return Ok(());
            }
        }
        let folder = RunFolder(plan.folder);
        self.json.print(&Outcome::of(&folder, &History::read(&folder)?))
    }

    fn learn(&self, plan: &Plan, goal: Goal, aim: Aim) -> Result<()> {
        cluster::refuse_if_queued(&plan.folder)?;
        let mut run = plan.open()?;
        aim.record(&plan.folder)?;
        // With --json, stdout is for the document alone.
        let say = |text: &str| {
            if self.json.json {
                output::note(text);
                return Ok(());
            }
            // A reader that has had enough is no reason to stop learning.
            output::unless_closed(output::line(text))
        };
        let (stop, mut progress) = (interrupt::flag()?, Progress::new("games"));
        let first = run.history().last().generation;
        loop {
            let best = run.history().best().generation;
            let mut show = |step: outflank_learn::Step| {
                progress.update(
                    step.done,
                    step.total,
                    &format!("generation {}: {}", step.generation, step.activity),
                );
            };
            let advanced = run.advance(goal, stop, &mut show);
            for games in run.take_deleted() {
                progress.aside(|| output::note(deletion(&games)));
            }
            if !advanced? {
                break;
            }
            if run.history().last().generation == first + 1 {
                progress.aside(|| say(HEADINGS))?;
            }
            progress.aside(|| say(&generation_line(run.history(), best)))?;
        }
        drop(progress);

        interrupt::check("the same command resumes")?;
        if run.history().last().generation == first {
            output::note(
                "this run has reached its goal; a larger --time, --generations or --games extends it",
            );
        }
        Ok(Aim { ended: true, ..aim }.record(&plan.folder)?)
    }

    /// The run with the given settings, else those that it was begun with, else the usual ones.
    fn plan(&self) -> Result<Plan> {
        let read = |folder: &Path| RUN_FOLDER.read::<Settings>(folder);
        // The files that a job's command line names may have changed since it was submitted.
        if let Some(folder) = self.cluster.folder_of_job()
            && let Some(settings) = read(&folder)?
        {
            return Ok(Plan { disk: State::disk_limit(&folder)?, folder, settings, origin: None });
        }
        let stored_game =
            self.out.as_deref().map(read).transpose()?.flatten().map(|stored| stored.game);
        let game = self.game.game.clone().or(stored_game);
        let origin = self.model.origin(game.as_ref())?;
        let game = game
            .or(origin.as_ref().map(|weights| weights.rules().clone()))
            .unwrap_or_else(Rules::othello);
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(game.slug()));

        let stored = read(&folder)?;
        let seed = self.seed.or(stored.as_ref().map(|stored| stored.seed))?;
        let base = stored.unwrap_or_else(|| Settings::usual(&game, origin.as_deref(), seed));
        let ScheduleArgs { depth, exact, generation_games, rating_pairs, random_moves } =
            self.schedule;
        let mut variety = base.variety;
        variety.random_moves = random_moves.unwrap_or(variety.random_moves);
        let settings = Settings {
            game,
            seed,
            from: origin.as_ref().map(|weights| weights.fingerprint().to_owned()).or(base.from),
            depth: depth.or(base.depth),
            exact: exact.or(base.exact),
            generation_games: generation_games.or(base.generation_games),
            rating_pairs: rating_pairs.or(base.rating_pairs),
            variety,
            training: self.model.training(base.training)?,
        };
        Ok(Plan { disk: self.disk.or(State::disk_limit(&folder)?), folder, settings, origin })
    }
}

impl Plan {
    fn state(&self) -> Result<State> {
        Ok(State::of(&self.folder, self.settings.clone(), self.origin.as_deref())?)
    }

    fn open(&self) -> Result<Run> {
        let run = Run::open(self.state()?, self.budget())?;
        self.disk.map_or(Ok(()), |disk| run.state().keep_disk_limit(disk))?;
        Ok(run)
    }

    fn budget(&self) -> Option<u64> {
        self.disk.map(|disk| (disk * GIGABYTE) as u64)
    }
}
