//! Moves as people and files know them.

use std::fmt;
use std::str::FromStr;

use crate::Cell;

/// A move of any game.
///
/// ```
/// # use outflank_game::Move;
/// assert_eq!("A2-C2".parse::<Move>().unwrap().to_string(), "a2-c2");
/// assert_eq!("PA".parse(), Ok(Move::Pass));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A new disc or piece.
    Place(Cell),
    /// A piece that moves, or a panel named by its top-left cell.
    Shift {
        /// Where it stood.
        from: Cell,
        /// Where it goes.
        to: Cell,
    },
    /// A pass, forced or not.
    Pass,
}

impl Move {
    /// The ways in which programs write a pass, longest first.
    pub const PASS_WORDS: [&str; 5] = ["pass", "@@@@", "pa", "ps", "--"];
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(cell) => write!(f, "{cell}"),
            Self::Shift { from, to } => write!(f, "{from}-{to}"),
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        if Self::PASS_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(Self::Pass);
        }
        let cell = |part: &str| part.parse().map_err(|_| ParseMoveError::new(text));
        match text.split_once('-') {
            Some((from, to)) => Ok(Self::Shift { from: cell(from)?, to: cell(to)? }),
            None => cell(text).map(Self::Place),
        }
    }
}

/// Text that is neither a cell nor a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a move: write a cell like f5, a piece move like a2-c2, or pass")]
pub struct ParseMoveError(String);

impl ParseMoveError {
    /// The error for `text`, of which it quotes the beginning.
    pub fn new(text: &str) -> Self {
        const QUOTED_CHARS: usize = 20;
        Self(text.chars().take(QUOTED_CHARS).collect())
    }
}
