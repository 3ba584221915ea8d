//! Writing PGN.

use std::fmt::Write;

use outflank_rules::Board;

use crate::entry::detail;
use crate::formats::push_move;
use crate::read::Square;
use crate::{Details, Outcome, Record};

/// Lines of moves end at the first move number after this many characters.
const LINE_CHARS: usize = 66;

/// A game of any kind, and the empty line after it.
pub(crate) fn write(record: &Record) -> String {
    let (board, Details { black, white, event, site, date, engines, key }) =
        (&record.board, &record.details);
    let square = Square::of(board.rules());
    let (mut text, result) = (String::new(), result(record, square));
    let mut tag = |name: &str, value: &str| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"");
        writeln!(text, "[{name} \"{value}\"]").expect("a string takes any text");
    };
    for (name, value) in
        [("Event", event), ("Site", site), ("Date", date), ("Black", black), ("White", white)]
    {
        tag(name, value.as_deref().and_then(detail).as_deref().unwrap_or("?"));
    }
    tag("Result", &result);
    let is_othello = square == Some(Square { size: 8, anti: false });
    if !is_othello {
        tag("Rules", &board.resolved_spec());
    }
    match board.is_set_up() {
        true if is_othello => tag("FEN", &fen(&board.rewound(0))),
        true => tag("Position", &board.rewound(0).diagram()),
        false => {}
    }
    if record.imposed > 0 {
        tag("OpeningPlies", &record.imposed.to_string());
    }
    if record.is_overruled() {
        tag("Termination", "adjudication");
    }
    for (name, value) in [("BlackId", &engines[0]), ("WhiteId", &engines[1]), ("GameKey", key)] {
        value.iter().for_each(|value| tag(name, value));
    }
    text.push('\n');
    let mut line_start = text.len();
    for (number, pair) in (1..).zip(board.moves().chunks(2)) {
        if text.len() - line_start > LINE_CHARS {
            text.pop();
            text.push('\n');
            line_start = text.len();
        }
        write!(text, "{number}. ").expect("a string takes any text");
        for &mv in pair {
            push_move(&mut text, mv);
            text.push(' ');
        }
    }
    text + &result + "\n"
}

/// The discs of Black and White where the margin tells them, else only who won.
fn result(record: &Record, square: Option<Square>) -> String {
    let cells = square.filter(|square| !square.anti).map(|square| square.size.pow(2));
    match (record.outcome(), cells) {
        (None, _) => "*".to_owned(),
        (Some(Outcome::Margin(margin)), Some(cells)) if margin % 2 == 0 => {
            format!("{}-{}", (cells + margin) / 2, (cells - margin) / 2)
        }
        (Some(outcome), _) => ["0-1", "1/2-1/2", "1-0"][(outcome.sign() + 1) as usize].to_owned(),
    }
}

fn fen(start: &Board) -> String {
    let cells = start.cell_symbols().replace('X', "p").replace('O', "P");
    let rows: Vec<_> = (0..8).rev().map(|row| &cells[8 * row..][..8]).collect();
    let count = |rows: String, run: usize| rows.replace(&"-".repeat(run), &run.to_string());
    let side = if start.side().sign() > 0 { 'b' } else { 'w' };
    format!("{} {side} - - 0 1", (1..=8).rev().fold(rows.join("/"), count))
}
