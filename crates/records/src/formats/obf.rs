//! OBF, and Egaroucid's training text: a position a line, with final margins.

use std::io::{self, Write};

use outflank_game::{Margin, Move, ParseMoveError};
use outflank_rules::{Board, DiagramError, IllegalMove, Rules, is_separator};
use outflank_text::parse_number;

use crate::ScoredPosition;

#[derive(Debug, thiserror::Error)]
pub(super) enum ObfError {
    #[error(transparent)]
    Diagram(#[from] DiagramError),
    #[error(transparent)]
    Move(#[from] ParseMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("{text:?} is not a score: write a number within ±{max}, as in g8:+4;")]
    Score { text: String, max: Margin },
    #[error("two numbers stand without a move; write a fraction with a point, as in +3.5")]
    TwoScores,
}

/// The position of a `diagram`, and the `items` after it: moves with their margins, or one score.
pub(super) fn parse(rules: &Rules, diagram: &str, items: &str) -> Result<ScoredPosition, ObfError> {
    let board = rules.parse_diagram(diagram)?;
    let (mut scores, mut alone) = (Vec::<(Move, f64)>::new(), None);
    let items = items.split(':').map(str::trim).collect::<Vec<_>>().join(":");
    for item in items.split(is_separator).filter(|item| !item.is_empty()) {
        match item.split_once(':') {
            // Edax fills a list up with this.
            Some(("--", "-127")) => {}
            Some((mv, text)) => {
                let (mv, margin) = (mv.parse()?, parse_score(text, rules)?);
                board.clone().play(mv)?;
                scores.push((mv, margin));
            }
            None if alone.is_some() => return Err(ObfError::TwoScores),
            None => alone = Some(parse_score(item, rules)?),
        }
    }
    let margins = scores.iter().map(|&(_, margin)| margin).chain(alone);
    let best = margins.clone().reduce(f64::max);
    // A fraction shows that the scores are estimates.
    let exact = best.is_some() && margins.clone().all(|margin| margin.fract() == 0.0);
    let scores = scores.into_iter().filter(|_| exact).map(|(mv, it)| (mv, it as Margin)).collect();
    Ok(ScoredPosition { scores, best, exact, ..board.into() })
}

/// A position of Egaroucid's, whose `X` is the side to move and so becomes Black.
pub(super) fn parse_labelled(
    rules: &Rules,
    cells: &str,
    label: &str,
) -> Result<ScoredPosition, ObfError> {
    let board = rules.parse_diagram(&format!("{cells} X"))?;
    Ok(ScoredPosition { best: Some(parse_score(label, rules)?), ..board.into() })
}

fn parse_score(text: &str, rules: &Rules) -> Result<f64, ObfError> {
    const QUOTED_CHARS: usize = 20;
    let max = rules.shape().max_margin;
    let margin = parse_number(text).filter(|&it| it.abs() <= max.into());
    let error = || ObfError::Score { text: text.chars().take(QUOTED_CHARS).collect(), max };
    margin.ok_or_else(error)
}

/// Writes the line of a position.
pub(crate) fn write(out: &mut dyn Write, position: &ScoredPosition) -> io::Result<()> {
    let ScoredPosition { board, scores, best, exact, .. } = position;
    let Some(best) = best.filter(|_| is_faithful(board)) else {
        return write_line(out, board, None, &[], *exact);
    };
    let moves: Vec<_> = scores.iter().map(|&(mv, margin)| (mv, f64::from(margin))).collect();
    let alone = moves.iter().all(|&(_, score)| score != best).then_some(best);
    write_line(out, board, alone, &moves, *exact)
}

/// Writes a position with a score that stands `alone`, and with those of some `moves`. The line
/// names its game unless that is Othello.
pub(crate) fn write_line(
    out: &mut dyn Write,
    board: &Board,
    alone: Option<f64>,
    moves: &[(Move, f64)],
    exact: bool,
) -> io::Result<()> {
    if !board.rules().is_othello() {
        write!(out, "{} ", board.rules())?;
    }
    write!(out, "{};", board.diagram())?;
    if let Some(score) = alone {
        write!(out, " {};", score_text(score, exact))?;
    }
    for &(mv, score) in moves {
        write!(out, " {}:{};", mv.to_string().to_uppercase(), score_text(score, exact))?;
    }
    writeln!(out)
}

/// A whole number is read as exact, so an estimate never looks whole. Nor is zero written as −0.
fn score_text(score: f64, exact: bool) -> String {
    let score = score + 0.0;
    match score.fract() == 0.0 && !exact {
        true => format!("{:+.3}", score - 0.001_f64.copysign(score)),
        false => format!("{score:+}"),
    }
}

/// A diagram does not say who has slid a panel, and so may be of a position with another score.
fn is_faithful(board: &Board) -> bool {
    let has_slid = board.moves().iter().rev().take(2).any(|mv| matches!(mv, Move::Shift { .. }));
    let is_same = |read: Board| read.position_key() == board.position_key();
    !has_slid || board.rules().parse_diagram(&board.diagram()).is_ok_and(is_same)
}
