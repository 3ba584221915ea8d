//! `outflank selfplay`.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use outflank_records::{Census, Dataset, MAX_GAMES};
use outflank_rules::Rules;
use outflank_selfplay::{Recipe, Settings, Shard, Variety};
use serde::Serialize;

use super::{census_text, counted, take_census};
use crate::args::{GameArg, SeedArg, ThreadsArg, Usage};
use crate::engines::EngineArg;
use crate::interrupt;
use crate::output::{JsonArg, count};
use crate::progress::Progress;

const LIMITS: &str = "depth=2,exact=8";

#[derive(Args)]
#[command(mut_arg("engine", |arg| arg.help(format!("Who plays both sides [default: default,{LIMITS}]"))))]
pub struct Selfplay {
    /// The games of the whole batch, those that are already in the folder included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,

    /// The folder for the games. Running again resumes or extends it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    engine: EngineArg,

    /// Play only part I of N, with I from 0. Shards may write to one folder at the same time
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    rules: Rules,
    seed: u64,
    #[serde(flatten)]
    census: Census,
    played: u64,
    seconds: f64,
}

impl Selfplay {
    pub fn run(self) -> Result<()> {
        if self.out.as_os_str() == "-" || self.out.is_file() {
            let why =
                "--out must be a folder; `outflank convert` then writes its games as one file";
            return Err(Usage(why.to_owned()).into());
        }
        let began = Instant::now();
        self.threads.install()?;
        let stored = Settings::read(&self.out)?;
        let game = match &stored {
            Some(stored) => Some(self.game.confirm(&stored.game, &self.out)?),
            None => self.game.game.clone(),
        };
        let (rules, player) = self.engine.or_limits(LIMITS).player(game.as_ref())?;
        let seed = self.seed.or(stored.as_ref().map(|stored| stored.seed))?;
        let variety = Variety::usual(&rules);
        let numbers = self.shard.map_or(0..self.games, |shard| shard.of(self.games));

        let stop = interrupt::flag()?;
        let recipe = Recipe { rules: &rules, player: &*player, seed, variety };
        let played = self.play(recipe, numbers.clone(), stop)?;
        let data = Dataset::open_range(std::slice::from_ref(&self.out), numbers)?;
        let census = take_census(&data, stop)?;
        let saved = counted(data.games(), "game");
        interrupt::check(&format!("{saved} saved; run the same command to go on"))?;
        let seconds = began.elapsed().as_secs_f64();
        self.json.print(&Report { folder: self.out, rules, seed, census, played, seconds })
    }

    /// Fills the folder, and gives the number of games that this took.
    fn play(&self, recipe: Recipe, numbers: Range<u64>, stop: &AtomicBool) -> Result<u64> {
        let (began, mut progress) = (Instant::now(), Progress::new("games"));
        let filled = recipe.fill(&self.out, numbers, stop, |now| {
            let speed = speed(now.played, began.elapsed().as_secs_f64());
            progress.update(now.done(), now.total, &format!("({speed})"));
        })?;
        Ok(filled.played)
    }
}

fn speed(games: u64, seconds: f64) -> String {
    match games as f64 / seconds {
        rate if rate < 100.0 => format!("{rate:.2} games a second"),
        rate => format!("{} games a second", count(rate as u64)),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, rules, seed, census, played, seconds } = self;
        writeln!(f, "{}: {rules}, seed {seed}: {}", folder.display(), census_text(census))?;
        if *played == 0 {
            return write!(f, "nothing was left to play; a larger --games extends the batch");
        }
        let (games, speed) = (counted(*played, "game"), speed(*played, *seconds));
        write!(f, "played {games} in {seconds:.1} s ({speed})")
    }
}
