//! `book build`.

use outflank_book::{Book, PartialBook, PositionCounts, Summary, Tree};
use outflank_engine::Player;
use outflank_records::{ReadOptions, Reader};
use outflank_store::At;

use crate::ops::prelude::*;

/// The settings of [`build_book`].
#[derive(Args, Clone, Debug, SmartDefault)]
#[command(
    after_help = "In each position the engine searches the best move that leaves the book, and those \
    scores are negamaxed to the start. If it is stopped, the same command resumes from FILE.partial."
)]
pub struct BuildBookConfig {
    /// Files or folders with games in any format, self-play data included
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// How many plies of each game to take
    #[arg(long, value_name = "N", default_value_t = Self::default().plies)]
    #[default(20)]
    pub plies: usize,
    /// Keep the positions that occur in at least N games
    #[arg(long, value_name = "N", default_value_t = Self::default().min_games)]
    #[default(2)]
    pub min_games: u32,
    /// The search that scores them [default: default,depth=8]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// Which records to take.
    #[command(flatten)]
    pub records: RecordsConfig,
    /// The game: a name from `outflank games` with options, or a board file [default: what the files say, else othello]
    #[arg(long, value_name = "SPEC")]
    pub game: Option<Game>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// A book that was written.
#[derive(Serialize)]
pub struct BookReport {
    book: String,
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
}

impl BookReport {
    pub(super) fn new(path: &Path, book: &Book, began: Instant) -> Self {
        let (summary, seconds) = (book.summary().clone(), began.elapsed().as_secs_f64());
        Self { book: path.display().to_string(), summary, seconds }
    }
}

/// Makes a book of the openings of some games, and scores it by search.
pub fn build_book(config: &BuildBookConfig, control: &Control) -> Result<BookReport> {
    let (began, out, spec) =
        (Instant::now(), &config.out, engines::spec_or(&config.engine, "depth=8"));
    within("plies", config.plies, 1..=256)?;
    within("min_games", config.min_games, 1..=u32::MAX)?;
    ensure!(out != "-" && out != "", Usage, "a book is binary; give ‹out› a file");
    let _output = output::claim([out], config.force)?;

    let game = engines::stated_game(&spec, config.game.rules())?;
    let options = ReadOptions { one_game: true, ..config.records.options(game.as_ref(), control) };
    let mut reader = Reader::open(&config.files, options)?;
    let counts = PositionCounts::gather(reader.by_ref(), config.plies);
    input::report(reader.skipped(), control);
    let counts = counts?;
    if counts.left_out() > 0 {
        control.note(format_args!(
            "records left out as no games from the usual start: {}",
            count(counts.left_out())
        ));
    }

    let searcher = engines::analysing(engines::one(&spec, Some(counts.rules()))?.1)?;
    let tree = Tree::of_games(counts, config.min_games)?;
    let partial = PartialBook::open(out, tree.fingerprint(), searcher.identity(), config.force)?;
    let Some(bytes) = tree.score(&searcher, &partial, control)? else {
        engines::check_model(&searcher)?;
        bail!(Stopped, "interrupted; the same command resumes");
    };
    let book = Book::from_bytes(&bytes).at(out)?;
    output::save(Some(out), || bytes)?;
    partial.remove()?;
    Ok(BookReport::new(out, &book, began))
}

/// A book's size and origin in a line.
pub fn describe(Summary { positions, games, plies, min_games, grown, .. }: &Summary) -> String {
    let (played, games) = (count(positions.saturating_sub(*grown) as u64), count(*games));
    let more = format!(", and {} found by search", count(*grown as u64));
    let more = if *grown > 0 { &more } else { "" };
    format!(
        "{played} positions up to ply {plies}, each in at least {min_games} of {games} games{more}"
    )
}

impl fmt::Display for BookReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ({:.1} s)", self.book, describe(&self.summary), self.seconds)
    }
}
