//! `outflank selfplay`.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use outflank_records::{Census, Dataset, MAX_GAMES};
use outflank_rules::Rules;
use outflank_selfplay::{Recipe, Settings, Shard, Variety};
use outflank_store::Aim;
use serde::Serialize;

use super::{Batch, census_text, counted, take_census};
use crate::args::{GameArg, SeedArg, ThreadsArg, Usage};
use crate::cluster::{ClusterArgs, Errand};
use crate::engines::EngineArg;
use crate::interrupt;
use crate::output::{self, JsonArg, count};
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
    #[arg(long, value_name = "I/N", requires = "seed", conflicts_with_all = ["cluster", "dry_run"])]
    shard: Option<Shard>,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
    #[command(flatten)]
    cluster: ClusterArgs,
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
        let recipe = Recipe { rules: &rules, player: &*player, seed, variety };

        let done = if self.cluster.is_local() {
            Some(self.play(recipe)?)
        } else {
            self.submit(recipe, Aim { games: Some(self.games), ..Aim::default() })?
        };
        let Some((census, played)) = done else { return Ok(()) };
        let seconds = began.elapsed().as_secs_f64();
        self.json.print(&Report { folder: self.out, rules, seed, census, played, seconds })
    }

    /// Fills the folder. Gives its counts, and the number of games that this took.
    fn play(&self, recipe: Recipe) -> Result<(Census, u64)> {
        let stop = interrupt::flag()?;
        recipe.aim_at(&self.out, self.games)?;
        let numbers = self.shard.map_or(0..self.games, |shard| shard.of(self.games));
        let (began, mut progress) = (Instant::now(), Progress::new("games"));
        let filled = recipe.fill(&self.out, numbers.clone(), stop, |now| {
            let speed = speed(now.played, began.elapsed().as_secs_f64());
            progress.update(now.done(), now.total, &format!("({speed})"));
        })?;
        drop(progress);
        if filled.damaged > 0 {
            let chunks = counted(filled.damaged, "damaged chunk");
            output::note(format_args!("warning: removed {chunks}, to play those games again"));
        }
        let data = Dataset::open_range(std::slice::from_ref(&self.out), numbers)?;
        let census = take_census(&data, stop)?;
        let saved = counted(data.games(), "game");
        interrupt::check(&format!("{saved} saved; run the same command to go on"))?;
        Ok((census, filled.played))
    }

    /// As [`Self::play`] by jobs, if this process is the one to report them.
    fn submit(&self, recipe: Recipe, aim: Aim) -> Result<Option<(Census, u64)>> {
        let mut batch = Batch { recipe, folder: &self.out, games: self.games };
        let missing = batch.by_name()?.lacking(&(0..self.games));
        let errand = Errand { folder: &self.out, aim, threads: &self.threads, json: self.json };
        let Some(census) = self.cluster.run(errand, &mut batch)? else { return Ok(None) };
        Ok(Some((serde_json::from_str(&census)?, missing)))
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
