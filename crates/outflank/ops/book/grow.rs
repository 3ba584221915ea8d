//! `book grow`.

use std::time::Duration;

use outflank_book::Book;
use outflank_engine::Player;
use outflank_players::parse_duration;
use outflank_store::At;

use super::build::BookReport;
use crate::ops::prelude::*;

/// A round of searches lasts about this long at most, which is what a kill can lose.
const ROUND: Duration = Duration::from_secs(20);
/// A round adds at most one position in so many, so that the next round can choose again.
const SHARE: usize = 16;

/// The settings of [`grow_book`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = "The book is saved after each round of searches, so a stop loses little.")]
pub struct GrowBookConfig {
    /// The book
    #[arg(value_name = "FILE")]
    pub book: PathBuf,
    /// How long to search, such as 90s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time: Duration,
    /// The weights that scored the book. Others, or other limits, score all of it anew [default: default, with the book's limits]
    #[arg(long, value_name = "ENGINE")]
    pub engine: Option<EngineSpec>,
    /// The book to write [default: the same file]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Overwrite the output if it exists
    #[arg(long)]
    pub force: bool,
}

/// Adds the most promising positions that a book lacks, for a given time.
pub fn grow_book(config: &GrowBookConfig, control: &Control) -> Result<BookReport> {
    let (began, out) = (Instant::now(), config.out.as_ref().unwrap_or(&config.book));
    ensure!(out != "-" && out != "", Usage, "a book is binary; give ‹out› a file");
    let _output = output::claim([out], config.force || config.out.is_none())?;
    let mut book = Book::load(&config.book)?;
    // An engine's identity is its weights and then its limits.
    let limits = book.summary().engine.split_once(',').and_then(|(_, limits)| limits.parse().ok());
    let spec = engines::spec(&config.engine).or_limits(&limits.unwrap_or_default());
    let searcher = engines::analysing(engines::one(&spec, Some(&book.summary().game))?.1)?;
    let round = |book: &Book, leaves| {
        let bytes = book.grown(leaves, &searcher, control)?;
        engines::check_model(&searcher)?;
        let Some(bytes) = bytes else { bail!(Stopped, "interrupted; finished rounds are saved") };
        output::save(Some(out), || &bytes)?;
        Ok(Book::from_bytes(&bytes).at(out)?)
    };
    if !book.is_scored_by(&searcher) {
        ensure!(
            config.out.is_some(),
            Usage,
            "the book was scored by `{}`, not `{}`; name those weights in ‹engine›, without limits, or give ‹out› for a copy that is scored anew",
            book.summary().engine,
            searcher.identity()
        );
        control.note("Another engine scored this book, so all of it is searched first.");
        book = round(&book, 0)?;
    }

    let (growing, threads) = (Instant::now(), rayon::current_num_threads());
    let mut leaves = threads;
    loop {
        let (before, round_began) = (book.summary().positions, Instant::now());
        book = round(&book, leaves)?;
        let (positions, left) =
            (book.summary().positions, config.time.saturating_sub(growing.elapsed()));
        let detail = format!("{} positions", count(positions as u64));
        control.progress("seconds", growing.elapsed().as_secs(), config.time.as_secs(), detail);
        if positions <= before {
            control.note("The book can grow no further.");
        }
        if positions <= before || left.is_zero() {
            return Ok(BookReport::new(out, &book, began));
        }
        // A large book takes long to write, so its rounds must not shrink to nothing.
        let fitting = left.min(ROUND).div_duration_f64(round_began.elapsed()) * leaves as f64;
        leaves =
            (fitting as usize).max(positions / SHARE.pow(3)).min(positions / SHARE).max(threads);
    }
}
