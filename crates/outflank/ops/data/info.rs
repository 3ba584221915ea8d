//! `info`.

use outflank_arena::Results;
use outflank_book::{BOOK, Book};
use outflank_data::{CHUNK, DataSummary, Dataset};
use outflank_eval::{CHECKPOINT, Summary, WEIGHTS, Weights};
use outflank_job::{MATCH_FOLDER, RUN_FOLDER, RunFolder, TUNE_FOLDER};
use outflank_learn::History;
use outflank_records::{ReadOptions, Reader, Sources};
use outflank_selfplay::Settings;
use outflank_store::At;
use outflank_tune::TuneFolder;
use serde::de::IgnoredAny;

use super::info_records::Records;
use super::{summary_details, summary_text};
use crate::ops::book::build::describe;
use crate::ops::prelude::*;
use crate::ops::tune::tuning;

/// The settings of [`info`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = input::HELP)]
pub struct InfoConfig {
    /// Weights or default, books, run, match or tuning folders, or games and positions in any format
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
}

/// What some files hold.
#[derive(Serialize)]
pub struct InfoReport {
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
    Tune {
        engine: String,
        steps: u64,
        planned_steps: u64,
        games: u64,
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
    summary: DataSummary,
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

/// Says what files and folders hold, and checks them.
pub fn info(config: &InfoConfig, control: &Control) -> Result<InfoReport> {
    let files = config.files.iter().map(|path| config.examine(path, control));
    Ok(InfoReport { files: files.collect::<Result<_>>()? })
}

impl InfoConfig {
    fn examine(&self, path: &Path, control: &Control) -> Result<File> {
        let (game, contents) = if !self.records.filter().is_empty() {
            self.records(path, control)?
        } else if path == "default" && !path.exists() {
            let weights = shipped::weights(&self.game.or_othello())?;
            (self.game.or_othello(), Contents::Weights { weights: weights.summary() })
        } else if RUN_FOLDER.read::<IgnoredAny>(path)?.is_some() {
            run_folder(path)?
        } else if let Some(settings) = MATCH_FOLDER.read(path)? {
            match_folder(path, settings)?
        } else if let Some(settings) = TUNE_FOLDER.read(path)? {
            tuning_folder(path, settings)?
        } else if CHUNK.claims(path) {
            games(path, Contents::Chunk, control)?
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
            self.records(path, control)?
        };
        let game = self.game.confirm(&game, path)?;
        Ok(File { path: path.display().to_string(), game, contents })
    }

    fn records(&self, path: &Path, control: &Control) -> Result<(Rules, Contents)> {
        let sources = Sources::find(&[path])?;
        if !sources.selfplay.is_empty()
            && !sources.has_other_files()
            && self.records.filter().is_empty()
        {
            return games(path, Contents::Selfplay, control);
        }
        let (game, records) =
            Records::examine(path, sources, self.records.options(self.game.rules(), control))?;
        Ok((game, Contents::Records(records)))
    }
}

fn run_folder(folder: &Path) -> Result<(Rules, Contents)> {
    let last = History::read(&RunFolder(folder.to_owned()))?.last().clone();
    let (generations, games) = (last.generation as u64, last.games);
    let best = Weights::load(&outflank_players::weights_file(folder)?)?;
    Ok((best.rules().clone(), Contents::Run { generations, games, weights: best.summary() }))
}

fn match_folder(folder: &Path, settings: outflank_arena::Settings) -> Result<(Rules, Contents)> {
    let options = ReadOptions { results_only: true, ..ReadOptions::default() };
    let results = Results::read(&mut Reader::open(&[folder], options)?.or_nothing())?;
    Ok((settings.game, Contents::Match { games: results.games(), players: settings.players }))
}

fn tuning_folder(folder: &Path, settings: tuning::Settings) -> Result<(Rules, Contents)> {
    let tuning::Settings { game, engine, plan, .. } = settings;
    let steps = TuneFolder(folder).course(&plan)?.steps();
    Ok((
        game,
        Contents::Tune { engine, steps, planned_steps: plan.steps, games: plan.games(steps) },
    ))
}

fn games(path: &Path, kind: fn(Games) -> Contents, control: &Control) -> Result<(Rules, Contents)> {
    let data = Dataset::open(&[path.to_owned()])?;
    let origin = Settings::read(path)?.map(|Settings { seed, engine, .. }| Origin { seed, engine });
    let summary = DataSummary::take(&data, control)?;
    check_stop(control, "the games were not all counted")?;
    Ok((data.rules().clone(), kind(Games { summary, unfinished: 0, origin })))
}

impl fmt::Display for InfoReport {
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
            Self::Tune { engine, steps, planned_steps, games } => {
                let (planned, games) = (counted(*planned_steps, "step"), counted(*games, "game"));
                ("a tuning", format!("{steps} of {planned}, {games}\nengine {engine}"))
            }
            Self::Checkpoint => ("a checkpoint", "the state of a trainer, for resuming".into()),
            Self::Book { book, .. } => {
                ("an opening book", format!("{}\nsearched by {}", describe(book), book.engine))
            }
            Self::Selfplay(games) => ("self-play games", games.to_string()),
            Self::Chunk(games) => ("a chunk of self-play games", games.to_string()),
            Self::Records(records) => (records.noun(), records.to_string()),
        }
    }
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", summary_text(&self.summary), summary_details(&self.summary))?;
        match &self.origin {
            Some(Origin { seed, engine }) => write!(f, "seed {seed}, engine {engine}"),
            None => Ok(()),
        }
    }
}
