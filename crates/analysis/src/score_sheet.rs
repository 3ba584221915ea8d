//! What a score sheet says: who played, where, and the numbered moves.

use outflank_game::{Color, Family, Move};
use outflank_records::{Details, Origin, Outcome, Record};
use outflank_rules::Board;
use serde::Serialize;

use crate::spell;

/// A ply as a score sheet has it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Turn {
    /// Its number, from 1. A forced pass has none.
    pub number: Option<u32>,
    /// Who moved.
    #[serde(serialize_with = "spell::one")]
    pub side: Color,
    /// The move.
    #[serde(rename = "move", serialize_with = "spell::one")]
    pub mv: Move,
}

/// Each ply of a game, with the position before it.
pub fn turns(game: &Board) -> impl Iterator<Item = (Turn, Board)> {
    let (mut board, mut count) = (game.rewound(0), 0);
    game.moves().iter().map(move |&mv| {
        let before = board.clone();
        board.play(mv).expect("the move was legal before");
        let counts = mv != Move::Pass || !before.must_pass();
        count += u32::from(counts);
        (Turn { number: counts.then_some(count), side: before.side(), mv }, before)
    })
}

/// A player's name, or else the colour.
pub(crate) fn name(details: &Details, side: Color) -> String {
    let name = if side == Color::Black { &details.black } else { &details.white };
    name.clone().unwrap_or_else(|| side.name().to_owned())
}

/// How a game stands, with the discs unless they do not count.
pub(crate) fn standing(board: &Board) -> String {
    let [black, white] = [Color::Black, Color::White].map(|side| board.count(side));
    match board.rules().shape().family {
        Family::Aligning => board.status(),
        _ => format!("{}, {black}–{white} on the board", board.status()),
    }
}

/// The result that a game's file states, such as `a win for White`, unless the board shows it too.
pub fn recorded(game: &Record) -> Option<String> {
    let (stated, played) = (game.stated?, game.board.margin());
    let winner = if stated.sign() > 0 { Color::Black } else { Color::White }.name();
    match stated {
        Outcome::Margin(margin) if played == Some(margin) => None,
        Outcome::Winner(side) if played.is_some_and(|it| it.signum() == side.sign()) => None,
        Outcome::Margin(0) => Some("a draw".into()),
        Outcome::Margin(margin) if played.is_some() => {
            Some(format!("a win for {winner} by {}", margin.abs()))
        }
        _ => Some(format!("a win for {winner}")),
    }
}

/// Where a game was played and where it was read, as far as that is known.
pub(crate) fn source(record: &Record) -> Option<String> {
    let Origin { path, number, line, .. } = &record.origin;
    // Self-play numbers its games from 0 and through all the chunks of a folder.
    let (path, number) = match path.as_deref() {
        Some(chunk) if !record.plies.is_empty() && line.is_none() => {
            (chunk.parent().filter(|folder| *folder != ""), number.map(|number| number + 1))
        }
        path => (path, *number),
    };
    let place = number.map(|number| format!("game {number} of "));
    let place = place.or(line.map(|line| format!("line {line} of "))).unwrap_or_default();
    let file = path.map(|path| format!("{place}{}", path.display()));
    let Details { event, site, date, .. } = record.details.clone();
    let parts: Vec<_> = [event.or(site), date, file].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
