//! Diagrams in SVG.

use std::collections::BTreeMap;

use maud::{Markup, html};
use outflank_game::{Cell, Color, Move};
use outflank_picture::SvgBoard;
use outflank_records::Record;
use outflank_rules::{Board, Content};

use crate::{Step, score_sheet, turns};

const PLAYED: &str = "#ff6a4d";
const BEST: &str = "#ffe14d";
const RING_RADIUS: f64 = 15.5;

/// The board with each disc numbered by the move that placed it, in that player's colour. If
/// pieces or panels have moved it is the last position, and a piece has the number of its last move.
pub fn kifu(game: &Record) -> Markup {
    let (board, svg_board) = (&game.board, SvgBoard::new(&game.board));
    let has_shifted = board.moves().iter().any(|mv| matches!(mv, Move::Shift { .. }));
    let (start, numbers) = (board.rewound(0), numbers(board));
    let color = |cell| match if has_shifted { board.at(cell) } else { start.at(cell) } {
        Content::Disc(color) => Some(color),
        _ => numbers.get(&cell).filter(|_| !has_shifted).map(|&(_, color)| color),
    };
    let content = html! {
        @for &cell in &board.rules().shape().cells {
            @if let Some(color) = color(cell) {
                (svg_board.disc(cell, color))
                @if let Some((number, _)) = numbers.get(&cell) {
                    @let at = svg_board.centre(cell);
                    text x=(at.x) y=(at.y) dy=".35em" font-weight="600"
                        font-size=(if *number < 100 { 16 } else { 12 })
                        fill=(if color == Color::Black { "#fff" } else { "#17191c" }) { (number) }
                }
            }
        }
    };
    let [black, white] =
        [Color::Black, Color::White].map(|side| score_sheet::name(&game.details, side));
    let mut caption = vec![score_sheet::standing(board)];
    if game.details.black.is_some() || game.details.white.is_some() {
        caption.insert(0, format!("● {} – ○ {}", shortened(&black), shortened(&white)));
    }
    svg_board.picture(&format!("{black} – {white}: the moves"), &caption, content)
}

/// A name of which two fit under a board.
fn shortened(name: &str) -> String {
    const LONGEST: usize = 20;
    match name.chars().count() > LONGEST {
        true => name.chars().take(LONGEST - 1).chain(['…']).collect(),
        false => name.to_owned(),
    }
}

/// The number and the player of the move that brought each disc to its cell.
fn numbers(board: &Board) -> BTreeMap<Cell, (u32, Color)> {
    let mut numbers = BTreeMap::new();
    for (turn, _) in turns(board) {
        let label = turn.number.map(|number| (number, turn.side));
        match turn.mv {
            Move::Shift { from, to } if board.rules().has_panels() => {
                for step in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    let carried = from.offset(step).and_then(|cell| numbers.remove(&cell));
                    numbers.extend(to.offset(step).zip(carried));
                }
            }
            Move::Place(to) | Move::Shift { to, .. } => {
                numbers.extend(label.map(|label| (to, label)))
            }
            Move::Pass => {}
        }
    }
    numbers
}

/// The position `before` a step, with a cross on the move played and a ring on the best one.
pub(crate) fn choice(before: &Board, step: &Step) -> Markup {
    let svg_board = SvgBoard::new(before);
    let mark = |mv: Move, stroke: &str, is_best: bool| {
        html! {
            @if let Some((from, to)) = svg_board.course(mv) {
                g fill="none" stroke=(stroke) stroke-width="4" {
                    @if let Some(from) = from {
                        @let end = to.towards(from, RING_RADIUS);
                        line x1=(from.x) y1=(from.y) x2=(end.x) y2=(end.y) {}
                    }
                    @if is_best {
                        circle cx=(to.x) cy=(to.y) r=(RING_RADIUS) {}
                    } @else {
                        path d={"M" (to.x) " " (to.y) "m-10-10 20 20m0-20-20 20"} {}
                    }
                }
            }
        }
    };
    let (played, best) = (step.turn.mv, step.verdict.best);
    let content =
        html! { (svg_board.discs()) (mark(played, PLAYED, false)) (mark(best, BEST, true)) };
    let caption = format!("✕ {played} was played · ○ {best} is better");
    svg_board.picture(&format!("Before {}", step.label()), &[caption], content)
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    fn numbered(game: &str, moves: &str) -> String {
        let board = game.parse::<Rules>().unwrap().parse_transcript(moves).unwrap();
        let numbers = numbers(&board);
        let on_discs =
            numbers.iter().filter(|(cell, _)| matches!(board.at(**cell), Content::Disc(_)));
        on_discs
            .map(|(cell, (number, side))| format!("{cell}={number}{} ", side.symbol()))
            .collect()
    }

    #[test]
    fn a_pass_takes_no_number_and_a_piece_keeps_its_last() {
        let passing = numbered("othello", "d3c3b3b2f5a3a1c1e3");
        assert!(passing.contains("c1=8O") && passing.contains("e3=9O"), "{passing}");
        assert_eq!(numbered("miracle-five", "a1 h8 a1-a2"), "a2=3X h8=2O ");
    }
}
