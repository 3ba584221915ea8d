//! `outflank rescore`.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use outflank_records::Entry;
use outflank_selfplay::Rescoring;
use outflank_store::place_of;
use serde::Serialize;

use super::counted;
use crate::args::{GameArg, ThreadsArg, Usage};
use crate::engines::EngineArg;
use crate::input::{self, SkipArg};
use crate::interrupt;
use crate::output::{self, JsonArg};
use crate::progress::Progress;

const LIMITS: &str = "depth=6,exact=14,prune=4";

#[derive(Args)]
#[command(mut_arg("engine", |arg| arg.help(format!("The search [default: default,{LIMITS}]"))))]
pub struct Rescore {
    /// Self-play data or run folders, or whole games in any other format. They are left as they are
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
    skip: SkipArg,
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
        if let Some(data) =
            self.data.iter().find(|data| place_of(&self.out).starts_with(place_of(data)))
        {
            return Err(Usage(format!("--out must lie outside {}", data.display())).into());
        }
        let mut left_out = 0;
        let is_whole = |entry: &Entry| {
            let is_whole = entry.board().margin().is_some() && !entry.board().is_set_up();
            left_out += u64::from(!is_whole);
            is_whole
        };
        let corpus = input::corpus(&self.data, &self.game, self.skip, 0, is_whole)?;
        let data = corpus.games();
        if left_out > 0 {
            let why = "a data folder holds only games from the usual start to the end";
            ensure!(
                data.games() > 0,
                "{}: {why}; `outflank analyze --csv` scores any others",
                self.data[0].display()
            );
            output::note(format_args!("left out {}: {why}", counted(left_out, "record")));
        }
        let (_, searcher) = self.engine.or_limits(LIMITS).searcher(Some(data.rules()))?;

        let rescoring = Rescoring { data, searcher: &searcher, endings: self.endings };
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
