//! `outflank learn`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};
use outflank_learn::{Generation, Goal, History, RUN_FOLDER, Run, Settings};
use outflank_rules::Rules;
use serde::Serialize;

use super::{ModelArgs, between, loss_text};
use crate::args::{GameArg, SeedArg, ThreadsArg};
use crate::output::{self, JsonArg, count};
use crate::{interrupt, progress::Progress};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const HEADINGS: &str =
    " gen       games depth   loss  games/s   seconds          Elo  over the best";

#[derive(Args)]
#[command(
    after_help = "--time, --generations and --games are totals: run the command again with a larger \
    one to go on. The first that is reached ends the run. A folder keeps the settings it was begun with."
)]
pub struct Learn {
    /// The run folder [default: runs/GAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How long to learn, such as 90s, 10m or 2h [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = outflank_protocol::parse_duration)]
    time: Option<Duration>,

    /// How many generations to make
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=9999))]
    generations: Option<u32>,

    /// How many games of self-play to learn from
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=outflank_records::MAX_GAMES))]
    games: Option<u64>,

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

impl Learn {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let mut run = self.open()?;
        let is_unbounded = self.generations.is_none() && self.games.is_none();
        let goal = Goal {
            time: self.time.or(is_unbounded.then_some(DEFAULT_TIME)),
            generations: self.generations.map(|generations| generations as usize),
            games: self.games,
        };

        // With --json, stdout is for the document alone.
        let say = |text: &str| {
            if self.json.json {
                output::note(text);
                return Ok(());
            }
            // A reader that has had enough is no reason to stop learning.
            output::line(text)
                .or_else(|it| if output::is_closed_pipe(&it) { Ok(()) } else { Err(it) })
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
            if !run.advance(goal, stop, &mut show)? {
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
        self.json.print(&Outcome::of(&run))
    }

    /// The run with the given settings, else those that it was begun with, else the usual ones.
    fn open(&self) -> Result<Run> {
        let read = |folder: &Path| RUN_FOLDER.read::<Settings>(folder);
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
        Ok(Run::open(&folder, settings, origin.as_deref())?)
    }
}

/// The latest generation, beside the one that was the `best` before it.
fn generation_line(history: &History, best: usize) -> String {
    let row = history.last();
    let gain = history.ratings(best)[row.generation];
    format!(
        "{:4} {:>11} {:5} {:>6} {:>8} {:9.1} {:>+6.0} ± {:<3.0} {:>+5.0} ± {:<3.0} {}",
        row.generation,
        count(row.games),
        row.depth,
        loss_text(row.validation_loss),
        row.games_per_second.map_or("n/a".to_owned(), |speed| count(speed as u64).to_string()),
        row.seconds,
        row.elo,
        row.elo_error,
        gain.elo,
        gain.error,
        if history.best() == row { "best" } else { "" },
    )
}

#[derive(Serialize)]
struct Outcome<'a> {
    /// The best weights.
    weights: PathBuf,
    report: PathBuf,
    generations: Vec<Row<'a>>,
    #[serde(skip)]
    best: &'a Generation,
    #[serde(skip)]
    zero: PathBuf,
}

#[derive(Serialize)]
struct Row<'a> {
    weights: PathBuf,
    #[serde(flatten)]
    figures: &'a Generation,
}

impl<'a> Outcome<'a> {
    fn of(run: &'a Run) -> Self {
        let row = |figures: &'a Generation| Row {
            weights: run.weights_path(figures.generation),
            figures,
        };
        let best = run.history().best();
        Self {
            weights: run.weights_path(best.generation),
            report: run.report_path(),
            generations: run.history().generations().iter().map(row).collect(),
            best,
            zero: run.weights_path(0),
        }
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Generation { elo, elo_error, .. } = self.best;
        writeln!(f, "\nBest:   {}, {elo:+.0} ± {elo_error:.0} Elo", self.weights.display())?;
        writeln!(f, "Zero:   {}, where the run began; intervals are 95%", self.zero.display())?;
        writeln!(f, "Report: {}", self.report.display())
    }
}
