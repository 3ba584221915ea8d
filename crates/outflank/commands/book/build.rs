//! `outflank book build`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::{Args, value_parser};
use outflank_book::{Book, BookError, Draft, Harvest, Summary};
use outflank_records::{ReadOptions, Reader};
use outflank_rules::Rules;
use outflank_store::At;
use serde::Serialize;

use crate::args::{ForceArg, GameArg, ThreadsArg, Usage};
use crate::engines::EngineArg;
use crate::input::{self, SkipArg};
use crate::output::{self, JsonArg, count};
use crate::progress::Progress;

const LIMITS: &str = "depth=8";

#[derive(Args)]
#[command(
    about,
    long_about = "Make a book of the openings of some games, and score it by search.\n\n\
    In each position the engine searches the best move that leaves the book, and those scores are \
    negamaxed to the start. Without a limit of its own, the engine searches at depth=8."
)]
pub struct Build {
    /// Files or folders with games in any format, self-play data included
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The book to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// How many plies of each game to take
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..=256))]
    plies: u16,

    /// Keep the positions that occur in at least N games
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    min_games: u32,

    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    skip: SkipArg,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Report {
    book: String,
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
}

impl Build {
    pub fn run(self) -> Result<()> {
        if self.out == Path::new("-") {
            return Err(Usage("a book is binary; give --out a file".into()).into());
        }
        let _output = self.force.claim([&self.out], false)?;
        self.threads.install()?;
        let (began, engine) = (Instant::now(), self.engine.or_limits(LIMITS));
        let harvest = self.harvest(engine.stated_game(self.game.game.as_ref())?.as_ref())?;
        let (_, searcher) = engine.searcher(Some(harvest.rules()))?;
        let mut progress = Progress::new("positions searched");
        let draft = Draft::new(harvest, self.min_games)?;
        let bytes = draft.score(&searcher, |done, all| progress.update(done, all, ""));
        drop(progress);
        let summary = Book::from_bytes(&bytes).at(&self.out)?.summary().clone();
        output::save(&self.out, &bytes)?;
        let (book, seconds) = (self.out.display().to_string(), began.elapsed().as_secs_f64());
        self.json.print(&Report { book, summary, seconds })
    }

    fn harvest(&self, game: Option<&Rules>) -> Result<Harvest> {
        let options = ReadOptions { one_game: true, ..self.skip.options(game) };
        let mut reader = Reader::open(&self.files, options)?;
        let mut progress = Progress::open_ended("games read");
        let harvest =
            Harvest::gather(reader.by_ref().inspect(|_| progress.step()), self.plies.into());
        drop(progress);
        input::report(reader.skipped());
        let harvest = harvest.map_err(|error| match error {
            BookError::Read(why) => input::explained(why),
            other => other.into(),
        })?;
        if harvest.left_out() > 0 {
            let records = count(harvest.left_out());
            output::note(format_args!(
                "records left out as no games from the usual start: {records}"
            ));
        }
        Ok(harvest)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ({:.1} s)", self.book, super::describe(&self.summary), self.seconds)
    }
}
