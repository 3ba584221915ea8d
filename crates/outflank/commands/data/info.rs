//! `outflank info`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use clap::Args;
use outflank_arena::{MATCH_FOLDER, Results};
use outflank_eval::{Summary, WEIGHTS, Weights};
use outflank_learn::{Folder, History, RUN_FOLDER};
use outflank_records::{CHUNK, Census, DATA_FOLDER, Dataset, Entry, Listing};
use outflank_rules::Rules;
use outflank_selfplay::Settings;
use outflank_store::{At, Format};
use outflank_train::CHECKPOINT;
use serde::{Deserialize, Serialize};

use super::{census_text, counted, take_census};
use crate::args::{GameArg, ThreadsArg};
use crate::output::{JsonArg, count};

#[derive(Args)]
pub struct Info {
    /// Weights, self-play data, run or match folders, lists of transcripts, or OBF files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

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
    Weights { weights: Summary },
    Run { generations: u64, games: u64, weights: Summary },
    Match { games: u64, players: Vec<String> },
    Checkpoint,
    Selfplay(Games),
    Chunk(Games),
    Transcripts { games: u64, unfinished: u64 },
    Obf { positions: u64, scored: u64 },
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
        let (game, contents) = if RUN_FOLDER.read::<outflank_learn::Settings>(path)?.is_some() {
            run_folder(path)?
        } else if let Some(settings) = MATCH_FOLDER.read(path)? {
            match_folder(path, settings)?
        } else if path.is_dir() || path.ends_with(DATA_FOLDER.file) {
            games(path, Contents::Selfplay)?
        } else if is(CHUNK, path) {
            games(path, Contents::Chunk)?
        } else if is(WEIGHTS, path) {
            let weights = Weights::load(path)?;
            (weights.rules().clone(), Contents::Weights { weights: weights.summary() })
        } else if is(CHECKPOINT, path) {
            let (Header { game }, _) = CHECKPOINT.unpack(&CHECKPOINT.read(path)?).at(path)?;
            (game, Contents::Checkpoint)
        } else {
            listing(path, self.game.game.clone())?
        };
        let game = self.game.confirm(&game, path)?;
        Ok(File { path: path.display().to_string(), game, contents })
    }
}

/// Whether a file has the magic of `format`, or its name, so that a lost magic is called that.
/// A pipe cannot be looked into without using it up.
fn is(format: Format, path: &Path) -> bool {
    path.extension().is_some_and(|end| end == format.name)
        || path.is_file() && format.recognises(path)
}

fn run_folder(folder: &Path) -> Result<(Rules, Contents)> {
    let last = History::read(&Folder(folder.to_owned()))?.last().clone();
    let (generations, games) = (last.generation as u64, last.games);
    let best = Weights::load(&outflank_protocol::weights_file(folder)?)?;
    Ok((best.rules().clone(), Contents::Run { generations, games, weights: best.summary() }))
}

fn match_folder(folder: &Path, settings: outflank_arena::Settings) -> Result<(Rules, Contents)> {
    let mut results = Results::default();
    results.read(folder)?;
    Ok((settings.game, Contents::Match { games: results.games(), players: settings.players }))
}

fn games(path: &Path, kind: fn(Games) -> Contents) -> Result<(Rules, Contents)> {
    let data = Dataset::open(&[path.to_owned()])?;
    let origin = Settings::read(path)?.map(|Settings { seed, engine, .. }| Origin { seed, engine });
    let census = take_census(&data, &AtomicBool::new(false))?;
    Ok((data.rules().clone(), kind(Games { census, unfinished: 0, origin })))
}

/// A file with any OBF line counts as OBF, its transcripts as positions without a score.
fn listing(path: &Path, game: Option<Rules>) -> Result<(Rules, Contents)> {
    let listing = Listing::read(path)?;
    let rules = game.or_else(|| listing.named_game()).unwrap_or_else(Rules::othello);
    let (mut games, mut unfinished, mut problems, mut scored) = (0, 0, 0, 0);
    for entry in listing.entries(&rules) {
        match entry?.1 {
            Entry::Transcript(board) => {
                games += 1;
                unfinished += u64::from(board.margin().is_none());
            }
            Entry::Problem(problem) => {
                problems += 1;
                scored += u64::from(problem.best.is_some());
            }
        }
    }
    let contents = match problems {
        0 => Contents::Transcripts { games, unfinished },
        _ => Contents::Obf { positions: games + problems, scored },
    };
    Ok((rules, contents))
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
            Self::Selfplay(games) => ("self-play games", games.to_string()),
            Self::Chunk(games) => ("a chunk of self-play games", games.to_string()),
            Self::Transcripts { games, unfinished } => {
                let games = counted(*games, "game");
                ("transcripts", format!("{games} ({} unfinished)", count(*unfinished)))
            }
            Self::Obf { positions, scored } => {
                let positions = counted(*positions, "position");
                ("OBF positions", format!("{positions} ({} with a score)", count(*scored)))
            }
        }
    }
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", census_text(&self.census))?;
        match &self.origin {
            Some(Origin { seed, engine }) => write!(f, "seed {seed}, engine {engine}"),
            None => Ok(()),
        }
    }
}
