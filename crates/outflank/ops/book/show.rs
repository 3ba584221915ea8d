//! `book show`.

use outflank_analysis::opening;
use outflank_book::{Book, BookMove, Counts};
use outflank_game::Move;

use crate::ops::BoardConfig;
use crate::ops::prelude::*;

/// The settings of [`show_book`].
#[derive(Args, Clone, Debug, Default)]
#[command(after_help = "Scores and results are for the side to move.")]
pub struct ShowBookConfig {
    /// The book
    #[arg(value_name = "FILE")]
    pub book: PathBuf,
    /// The position.
    #[command(flatten)]
    pub board: BoardConfig,
}

/// What a book knows of a position.
#[derive(Serialize)]
pub struct ShowBookReport {
    side: String,
    opening: Option<&'static str>,
    /// None if the book lacks the position.
    score: Option<f64>,
    #[serde(flatten)]
    counts: Counts,
    moves: Vec<Row>,
    line: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    #[serde(rename = "move")]
    mv: String,
    score: f64,
    leaves_book: bool,
    /// The opening that it begins, if it begins one.
    opening: Option<&'static str>,
    /// All 0 for the move that leaves the book, and for those that a search has added.
    #[serde(flatten)]
    counts: Counts,
}

/// Lists a book's moves in a position, with their scores and results.
pub fn show_book(config: &ShowBookConfig, _: &Control) -> Result<ShowBookReport> {
    let book = Book::load(&config.book)?;
    let rules = config.board.game.confirm(&book.summary().game, &config.book)?;
    let (board, scale) = (config.board.board(&rules)?, rules.scale());
    let (score, counts) = book.position(&board).unzip();
    let begun = |mv| {
        let mut child = board.clone();
        child.play(mv).ok().and_then(|()| opening(&child)).filter(|&it| Some(it) != opening(&board))
    };
    let row = |BookMove { mv, score, counts }| Row {
        mv: mv.to_string(),
        leaves_book: counts.is_none(),
        opening: begun(mv),
        score: scale.margin(score),
        counts: counts.unwrap_or_default(),
    };
    Ok(ShowBookReport {
        side: board.side().to_string(),
        opening: opening(&board),
        score: score.map(|score| scale.margin(score)),
        counts: counts.unwrap_or_default(),
        moves: book.moves(&board).into_iter().map(row).collect(),
        line: book.line(&board).iter().map(Move::to_string).collect(),
    })
}

impl fmt::Display for ShowBookReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(score) = self.score else { return write!(f, "this position is not in the book") };
        writeln!(
            f,
            "{} to move      score      games        won      drawn       lost",
            self.side
        )?;
        let mut row = |name: &str, score: f64, rest: String, opening: Option<&str>| {
            let line = format!("{name:14} {score:+9.2}{rest:44}  {}", opening.unwrap_or(""));
            writeln!(f, "{}", line.trim_end())
        };
        row("this position", score, columns(self.counts), self.opening)?;
        for Row { mv, score, leaves_book, opening, counts } in &self.moves {
            let rest = if *leaves_book { "      leaves the book".into() } else { columns(*counts) };
            row(&format!("  {mv}"), *score, rest, *opening)?;
        }
        if self.line.is_empty() { Ok(()) } else { write!(f, "best line: {}", self.line.join(" ")) }
    }
}

fn columns(Counts { games, wins, draws, losses }: Counts) -> String {
    [games, wins, draws, losses].map(|number| format!(" {:>10}", count(number.into()))).concat()
}
