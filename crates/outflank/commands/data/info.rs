//! `outflank info`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::Args;
use outflank_arena::Results;
use outflank_book::{BOOK, Book};
use outflank_eval::{CHECKPOINT, Summary, WEIGHTS, Weights};
use outflank_learn::History;
use outflank_records::{CHUNK, Census, Dataset, ReadOptions, Reader, Sources};
use outflank_rules::Rules;
use outflank_selfplay::Settings;
use outflank_store::{At, MATCH_FOLDER, RUN_FOLDER, RunFolder};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::records::Records;
use super::{census_details, census_text, counted, take_census};
use crate::args::{GameArg, ThreadsArg};
use crate::commands::book;
use crate::input::{self, SkipArg};
use crate::output::JsonArg;
use crate::shipped;

#[derive(Args)]
#[command(after_help = input::HELP)]
pub struct Info {
    /// Weights or default, books, run or match folders, or games and positions in any format
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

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
    files: Vec<File>,
}

#[derive(Serialize)]
struct File {
    path: String,
    game: Rules,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Serialize)]
#[serde(tag = "format", rename_all = "lowercase")]
enum Contents {
    Weights {
        weights: Summary,
    },
    Run {
        generations: u64,
        games: u64,
        weights: Summary,
    },
    Match {
        games: u64,
        players: Vec<String>,
    },
    Checkpoint,
    Book {
        positions: usize,
        games: u64,
        book: outflank_book::Summary,
    },
    Selfplay(Games),
    Chunk(Games),
    #[serde(untagged)]
    Records(Records),
}

#[derive(Serialize)]
struct Games {
    #[serde(flatten)]
    census: Census,
    /// Always 0, as self-play stores only finished games; all kinds of records have the field.
    unfinished: u64,
    #[serde(flatten)]
    origin: Option<Origin>,
}

#[derive(Serialize)]
struct Origin {
    seed: u64,
    engine: String,
}

/// What the header of every binary file has.
#[derive(Deserialize)]
struct Header {
    game: Rules,
}

impl Info {
    pub fn run(self) -> Result<()> {
        self.threads.install()?;
        let files = self.files.iter().map(|path| self.examine(path)).collect::<Result<_>>()?;
        self.json.print(&Report { files })
    }

    fn examine(&self, path: &Path) -> Result<File> {
        let (game, contents) = if path == "default" && !path.exists() {
            let weights = shipped::weights(&self.game.or_othello())?;
            (self.game.or_othello(), Contents::Weights { weights: weights.summary() })
        } else if RUN_FOLDER.read::<IgnoredAny>(path)?.is_some() {
            run_folder(path)?
        } else if let Some(settings) = MATCH_FOLDER.read(path)? {
            match_folder(path, settings)?
        } else if CHUNK.claims(path) {
            games(path, Contents::Chunk)?
        } else if BOOK.claims(path) {
            let book = Book::load(path)?.summary().clone();
            (
                book.game.clone(),
                Contents::Book { positions: book.positions, games: book.games, book },
            )
        } else if WEIGHTS.claims(path) {
            let weights = Weights::load(path)?;
            (weights.rules().clone(), Contents::Weights { weights: weights.summary() })
        } else if CHECKPOINT.claims(path) {
            let (Header { game }, _) = CHECKPOINT.unpack(&CHECKPOINT.read(path)?).at(path)?;
            (game, Contents::Checkpoint)
        } else {
            self.records(path)?
        };
        let game = self.game.confirm(&game, path)?;
        Ok(File { path: path.display().to_string(), game, contents })
    }

    fn records(&self, path: &Path) -> Result<(Rules, Contents)> {
        let sources = Sources::find(&[path])?;
        if !sources.selfplay.is_empty() && !sources.has_other_files() {
            return games(path, Contents::Selfplay);
        }
        let (game, records) =
            Records::examine(path, sources, self.skip.options(self.game.game.as_ref()))?;
        Ok((game, Contents::Records(records)))
    }
}

fn run_folder(folder: &Path) -> Result<(Rules, Contents)> {
    let last = History::read(&RunFolder(folder.to_owned()))?.last().clone();
    let (generations, games) = (last.generation as u64, last.games);
    let best = Weights::load(&outflank_protocol::weights_file(folder)?)?;
    Ok((best.rules().clone(), Contents::Run { generations, games, weights: best.summary() }))
}

fn match_folder(folder: &Path, settings: outflank_arena::Settings) -> Result<(Rules, Contents)> {
    let options = ReadOptions { results_only: true, ..ReadOptions::default() };
    let results = Results::read(&mut Reader::open(&[folder], options)?.or_nothing())?;
    Ok((settings.game, Contents::Match { games: results.games(), players: settings.players }))
}

fn games(path: &Path, kind: fn(Games) -> Contents) -> Result<(Rules, Contents)> {
    let data = Dataset::open(&[path.to_owned()])?;
    let origin = Settings::read(path)?.map(|Settings { seed, engine, .. }| Origin { seed, engine });
    let census = take_census(&data, &AtomicBool::new(false))?;
    Ok((data.rules().clone(), kind(Games { census, unfinished: 0, origin })))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for File { path, game, contents } in &self.files {
            let (kind, details) = contents.describe();
            writeln!(f, "{path}: {kind} of {game}")?;
            details.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}

impl Contents {
    /// What it is, and lines about it.
    fn describe(&self) -> (&'static str, String) {
        match self {
            Self::Weights { weights } => ("weights", weights.to_string()),
            Self::Run { generations, games, weights } => {
                let counts = [counted(*generations, "generation"), counted(*games, "game")];
                ("a learning run", format!("{}\nbest: {weights}", counts.join(", ")))
            }
            Self::Match { games, players } => (
                "match games",
                format!("{} between {}", counted(*games, "game"), players.join(", ")),
            ),
            Self::Checkpoint => ("a checkpoint", "the state of a trainer, for resuming".into()),
            Self::Book { book, .. } => (
                "an opening book",
                format!("{}\nsearched by {}", book::describe(book), book.engine),
            ),
            Self::Selfplay(games) => ("self-play games", games.to_string()),
            Self::Chunk(games) => ("a chunk of self-play games", games.to_string()),
            Self::Records(records) => (records.noun(), records.to_string()),
        }
    }
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", census_text(&self.census), census_details(&self.census))?;
        match &self.origin {
            Some(Origin { seed, engine }) => write!(f, "seed {seed}, engine {engine}"),
            None => Ok(()),
        }
    }
}
