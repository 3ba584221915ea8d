//! `outflank book show`.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use outflank_book::{Book, BookMove, Counts};
use outflank_game::Move;
use serde::Serialize;

use crate::args::{GameArg, PositionArgs};
use crate::output::{JsonArg, count};

#[derive(Args)]
#[command(after_help = "Scores and results are for the side to move.")]
pub struct Show {
    /// The book
    #[arg(value_name = "FILE")]
    book: PathBuf,

    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Page {
    side: String,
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
    /// All 0 for the move that leaves the book.
    #[serde(flatten)]
    counts: Counts,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let book = Book::load(&self.book)?;
        let rules = self.game.confirm(&book.summary().game, &self.book)?;
        let (board, scale) = (self.position.board(&rules)?, rules.scale());
        let (score, counts) = book.position(&board).unzip();
        let row = |BookMove { mv, score, counts }| Row {
            mv: mv.to_string(),
            score: scale.margin(score),
            counts: counts.unwrap_or_default(),
        };
        self.json.print(&Page {
            side: board.side().to_string(),
            score: score.map(|score| scale.margin(score)),
            counts: counts.unwrap_or_default(),
            moves: book.moves(&board).into_iter().map(row).collect(),
            line: book.line(&board).iter().map(Move::to_string).collect(),
        })
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(score) = self.score else { return write!(f, "this position is not in the book") };
        writeln!(
            f,
            "{} to move      score      games        won      drawn       lost",
            self.side
        )?;
        writeln!(f, "{:14} {score:+9.2}{}", "this position", columns(self.counts))?;
        for Row { mv, score, counts } in &self.moves {
            let rest =
                if counts.games > 0 { columns(*counts) } else { "      leaves the book".into() };
            writeln!(f, "  {mv:12} {score:+9.2}{rest}")?;
        }
        if self.line.is_empty() { Ok(()) } else { write!(f, "best line: {}", self.line.join(" ")) }
    }
}

fn columns(Counts { games, wins, draws, losses }: Counts) -> String {
    [games, wins, draws, losses].map(|number| format!(" {:>10}", count(number.into()))).concat()
}
