//! OBF: a position a line, with the final margins of its moves.

use outflank_game::{Margin, Move, ParseMoveError};
use outflank_rules::{Board, DiagramError, IllegalMove, Rules};

/// A position, and what its file says about it. Margins are for the side to move.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The position.
    pub board: Board,
    /// Legal moves and their margins, in the file's order. They need not be all.
    pub scores: Vec<(Move, Margin)>,
    /// The position's margin: the best of `scores`, or a score that stands alone.
    pub best: Option<Margin>,
    /// Its line in the file, from 1.
    pub line: usize,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ObfError {
    #[error(transparent)]
    Diagram(#[from] DiagramError),
    #[error(transparent)]
    Move(#[from] ParseMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("\"{text:.20}\" is not a score: write a whole number within ±{max}, as in g8:+4;")]
    Score { text: String, max: Margin },
}

impl Problem {
    pub(crate) fn parse(rules: &Rules, text: &str, line: usize) -> Result<Self, ObfError> {
        let mut items = text.split(';').map(str::trim);
        let board = rules.parse_diagram(items.next().unwrap_or_default())?;
        let (mut scores, mut best) = (Vec::new(), None);
        for item in items.filter(|item| !item.is_empty()) {
            let (mv, score) = item.split_once(':').unzip();
            let margin = parse_margin(score.unwrap_or(item).trim(), rules.shape().max_margin)?;
            if let Some(mv) = mv {
                let mv = mv.trim().parse()?;
                board.clone().play(mv)?;
                scores.push((mv, margin));
            }
            best = best.max(Some(margin));
        }
        Ok(Self { board, scores, best, line })
    }
}

fn parse_margin(text: &str, max: Margin) -> Result<Margin, ObfError> {
    // Word processors and web pages write a true minus sign.
    let margin = text.replace('−', "-").parse().ok();
    let error = || ObfError::Score { text: text.to_owned(), max };
    margin.filter(|margin| (-max..=max).contains(margin)).ok_or_else(error)
}
