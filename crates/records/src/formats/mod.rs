//! A module for each format, with its reader and its writer.

pub mod ggf;
pub(crate) mod listing;
pub(crate) mod npy;
pub(crate) mod obf;
pub(crate) mod pgn;
pub(crate) mod positions;
pub(crate) mod sgf;
pub(crate) mod table;
pub(crate) mod tagged;
pub(crate) mod wthor;

use outflank_game::{Color, Margin, Move};
use outflank_rules::{Board, IllegalMove, Rules, TranscriptError};
use outflank_store::Problem;

use crate::read::{Games, Square};
use crate::{Entry, Outcome, Record};

/// The records of one file.
pub(crate) trait Parser: Send {
    /// The next record. An error is one after which the file cannot be read on.
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem>;
}

/// A record, or what is wrong with it.
pub(crate) struct Parsed {
    pub line: Option<usize>,
    pub entry: Result<Entry, String>,
}

/// A game that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{format} cannot hold {what}; write PGN or transcripts, which hold any game")]
pub struct Unfit {
    format: &'static str,
    what: String,
}

impl Unfit {
    fn game(format: &'static str, rules: &Rules) -> Self {
        Self { format, what: format!("a game of {rules}") }
    }

    pub(crate) fn unless_square(format: &'static str, rules: &Rules) -> Result<Square, Self> {
        Square::of(rules).ok_or_else(|| Self::game(format, rules))
    }
}

/// Plays a move of a record, which may leave out forced passes, and may close with needless ones.
/// If the record says whose move it is, that is checked.
fn play(board: &mut Board, mv: Move, by: Option<Color>) -> Result<(), String> {
    if mv == Move::Pass && board.margin().is_some() {
        return Ok(());
    }
    let side = board.side();
    if let Some(by) = by.filter(|&by| by != side && board.margin().is_none())
        && (mv == Move::Pass || !board.must_pass())
    {
        return Err(format!("{mv} is given to {by}, but it is {side}'s turn"));
    }
    // Most moves follow no pass, and need not look for one.
    board.play(mv).or_else(|_| board.play_past_pass(mv)).map_err(|why| why.to_string())
}

/// The game that `parse` makes of `text`, where that may close with passes after the end.
fn without_last_passes(
    text: &str,
    parse: impl Fn(&str) -> Result<Board, TranscriptError>,
) -> Result<Board, String> {
    let board = parse(text).or_else(|error| {
        let TranscriptError::Illegal(_, IllegalMove::GameOver(Move::Pass)) = error else {
            return Err(error);
        };
        // The last move that is no pass ends in the last digit that follows a letter.
        let is_cell = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
        let at = text.as_bytes().windows(2).rposition(is_cell).ok_or(error)? + 1;
        let rest = text[at..].trim_start_matches(|c: char| c.is_ascii_digit());
        parse(&text[..text.len() - rest.len()])
    });
    board.map_err(|why| why.to_string())
}

/// The result of `34-30`, `1-0` or `1/2-1/2`, with Black first.
fn parse_score(text: &str, rules: &Rules) -> Option<Outcome> {
    let (black, white) = text.split_once(['-', '–', ':'])?;
    match (black.trim(), white.trim()) {
        ("1", "0") => Some(Outcome::Winner(Color::Black)),
        ("0", "1") => Some(Outcome::Winner(Color::White)),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") | ("0,5", "0,5") => Some(Outcome::Margin(0)),
        (black, white) => {
            let [black, white] =
                [black.parse::<u16>().ok()?, white.parse().ok()?].map(Margin::from);
            let sign = if Square::of(rules).is_some_and(|square| square.anti) { -1 } else { 1 };
            margin_within(f64::from(sign * (black - white)), rules).filter(|_| black + white > 0)
        }
    }
}

/// Black's margin as a result, if the game can end so.
fn margin_within(margin: f64, rules: &Rules) -> Option<Outcome> {
    let possible = margin.abs() <= f64::from(rules.shape().max_margin);
    // Half a disc is no draw.
    let whole = if margin.abs() < 0.5 && margin != 0.0 { margin.signum() } else { margin.round() };
    possible.then_some(Outcome::Margin(whole as Margin))
}

/// Refuses a table's game whose margin is the opposite of its board's. That is how a game of
/// anti-Othello reads as one of Othello.
fn check_sign(record: &Record) -> Result<(), String> {
    match (record.board.margin(), record.stated) {
        (Some(played), Some(Outcome::Margin(stated))) if played != 0 && stated == -played => {
            Err(format!(
                "in {} these moves end with a margin of {played} for Black, not {stated}; if they are of \
             another game, such as anti, name it with ‹game›",
                record.board.rules()
            ))
        }
        _ => Ok(()),
    }
}

/// Each move with the player who made it.
fn turns(board: &Board) -> impl Iterator<Item = (Color, Move)> {
    let first = if board.moves().len().is_multiple_of(2) { board.side() } else { !board.side() };
    [first, !first].into_iter().cycle().zip(board.moves().iter().copied())
}

/// Appends a move, without the cost of formatting where that is easy.
fn push_move(text: &mut String, mv: Move) {
    match mv {
        Move::Place(cell) if cell.row() < 9 => {
            text.push(char::from(b'a' + cell.column() as u8));
            text.push(char::from(b'1' + cell.row() as u8));
        }
        _ => *text += &mv.to_string(),
    }
}
