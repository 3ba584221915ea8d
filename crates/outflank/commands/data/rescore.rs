//! `outflank rescore`.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use outflank_records::Dataset;
use outflank_selfplay::Rescoring;
use serde::Serialize;

use super::counted;
use crate::args::{GameArg, ThreadsArg, Usage};
use crate::engines::EngineArg;
use crate::interrupt;
use crate::output::JsonArg;
use crate::progress::Progress;

const LIMITS: &str = "depth=6,exact=14,prune=4";

#[derive(Args)]
#[command(mut_arg("engine", |arg| arg.help(format!("The search [default: default,{LIMITS}]"))))]
pub struct Rescore {
    /// Self-play folders, chunks or run folders. They are left as they are
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,

    /// The folder for the games with their new scores. Running again resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    engine: EngineArg,

    /// Only solve the endings, from the engine's exact=, and keep the earlier scores
    #[arg(long)]
    endings: bool,

    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    folder: PathBuf,
    games: u64,
    /// Those that this command has done.
    rescored: u64,
    seconds: f64,
}

impl Rescore {
    pub fn run(self) -> Result<()> {
        let began = Instant::now();
        self.threads.install()?;
        let absolute = std::path::absolute(&self.out)?;
        let out = absolute.ancestors().find_map(|place| place.canonicalize().ok());
        let holds_out = |data: &&PathBuf| {
            data.canonicalize()
                .is_ok_and(|data| out.as_ref().is_some_and(|out| out.starts_with(data)))
        };
        if let Some(data) = self.data.iter().find(holds_out) {
            return Err(Usage(format!("--out must lie outside {}", data.display())).into());
        }
        let data = Dataset::open(&self.data)?;
        let rules = self.game.confirm(data.rules(), &self.data[0])?;
        let (_, searcher) = self.engine.or_limits(LIMITS).searcher(Some(&rules))?;

        let rescoring = Rescoring { data: &data, searcher: &searcher, endings: self.endings };
        let mut progress = Progress::new("games");
        let show = |now: outflank_selfplay::Progress| progress.update(now.done(), now.total, "");
        let filled = rescoring.fill(&self.out, interrupt::flag()?, show)?;
        drop(progress);
        interrupt::check("the same command resumes")?;
        let (games, rescored) = (filled.total, filled.played);
        let seconds = began.elapsed().as_secs_f64();
        self.json.print(&Report { folder: self.out, games, rescored, seconds })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, games, rescored, seconds } = self;
        let [games, rescored] = [games, rescored].map(|&number| counted(number, "game"));
        write!(f, "{}: {games}; rescored {rescored} in {seconds:.1} s", folder.display())
    }
}
