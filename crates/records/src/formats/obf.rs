//! OBF, and Egaroucid's training text: a position a line, with final margins.

use std::io::{self, Write};

use outflank_game::{Margin, Move, ParseMoveError};
use outflank_rules::{Board, DiagramError, IllegalMove, Rules};
use outflank_store::parse_number;

use crate::Problem;

#[derive(Debug, thiserror::Error)]
pub(super) enum ObfError {
    #[error(transparent)]
    Diagram(#[from] DiagramError),
    #[error(transparent)]
    Move(#[from] ParseMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("{text:?} is not a score: write a whole number within ±{max}, as in g8:+4;")]
    Score { text: String, max: Margin },
}

pub(super) fn parse(rules: &Rules, text: &str) -> Result<Problem, ObfError> {
    let mut items = text.split(';').map(|item| item.trim().trim_matches('"'));
    let board = rules.parse_diagram(items.next().unwrap_or_default())?;
    let (mut scores, mut best) = (Vec::new(), None);
    for item in items.filter(|item| !item.is_empty()) {
        let (mv, score) = item.split_once(':').unzip();
        let margin = parse_margin(score.unwrap_or(item).trim(), rules)?;
        if let Some(mv) = mv {
            let mv = mv.trim().parse()?;
            board.clone().play(mv)?;
            scores.push((mv, margin));
        }
        best = best.max(Some(margin));
    }
    Ok(Problem { scores, best, exact: best.is_some(), ..board.into() })
}

/// A position of Egaroucid's, whose `X` is the side to move and so becomes Black.
pub(super) fn parse_labelled(rules: &Rules, cells: &str, label: &str) -> Result<Problem, ObfError> {
    let board = rules.parse_diagram(&format!("{cells} X"))?;
    Ok(Problem { best: Some(parse_margin(label, rules)?), ..board.into() })
}

fn parse_margin(text: &str, rules: &Rules) -> Result<Margin, ObfError> {
    const QUOTED_CHARS: usize = 20;
    let max = rules.shape().max_margin;
    let margin = parse_number(text).filter(|it| it.fract() == 0.0 && it.abs() <= max.into());
    let error = || ObfError::Score { text: text.chars().take(QUOTED_CHARS).collect(), max };
    margin.map(|margin| margin as Margin).ok_or_else(error)
}

/// Writes the line of a position, which names its game unless that is the `plain` one.
pub(crate) fn write(out: &mut dyn Write, problem: &Problem, plain: &Rules) -> io::Result<()> {
    let Problem { board, scores, best, .. } = problem;
    if board.rules() != plain {
        write!(out, "{} ", board.rules())?;
    }
    write!(out, "{};", board.diagram())?;
    if let Some(best) = best.filter(|_| is_faithful(board)) {
        if scores.iter().all(|&(_, margin)| margin != best) {
            write!(out, " {best:+};")?;
        }
        for (mv, margin) in scores {
            write!(out, " {}:{margin:+};", mv.to_string().to_uppercase())?;
        }
    }
    writeln!(out)
}

/// A diagram does not say who has slid a panel, and so may be of a position with another score.
fn is_faithful(board: &Board) -> bool {
    let has_slid = board.moves().iter().rev().take(2).any(|mv| matches!(mv, Move::Shift { .. }));
    let is_same = |read: Board| read.position_key() == board.position_key();
    !has_slid || board.rules().parse_diagram(&board.diagram()).is_ok_and(is_same)
}
