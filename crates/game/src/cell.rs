//! Cells and colours.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use crate::ParseMoveError;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Written `X`. Margins outside the search are seen from this side.
    Black,
    /// Written `O`.
    White,
}

impl Color {
    /// The factor that turns Black's margin into this player's, and back.
    #[inline]
    pub const fn sign(self) -> i32 {
        match self {
            Self::Black => 1,
            Self::White => -1,
        }
    }

    /// `Black` or `White`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Black => "Black",
            Self::White => "White",
        }
    }

    /// `X` or `O`.
    #[inline]
    pub const fn symbol(self) -> char {
        match self {
            Self::Black => 'X',
            Self::White => 'O',
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

/// A place on a grid of up to 16×16, with `a1` at the top left. Cells sort in reading order.
///
/// ```
/// # use outflank_game::Cell;
/// let cell: Cell = "J10".parse().unwrap();
/// assert_eq!((cell.column(), cell.row(), cell.to_string()), (9, 9, "j10".into()));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The longest side of any board.
    pub const MAX_SIDE: u8 = 16;

    /// The cell in a column and row counted from 0, or `None` off the 16×16 grid.
    #[inline]
    pub const fn new(column: i32, row: i32) -> Option<Self> {
        let side = Self::MAX_SIDE as i32;
        if 0 <= column && column < side && 0 <= row && row < side {
            Some(Self((row * side + column) as u8))
        } else {
            None
        }
    }

    /// The inverse of [`Cell::byte`].
    #[inline]
    pub const fn from_byte(byte: u8) -> Self {
        Self(byte)
    }

    /// `16 · row + column`, as files store it.
    #[inline]
    pub const fn byte(self) -> u8 {
        self.0
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> i32 {
        (self.0 % Self::MAX_SIDE) as i32
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn row(self) -> i32 {
        (self.0 / Self::MAX_SIDE) as i32
    }

    /// The cell so many columns to the right and rows down.
    #[inline]
    pub const fn offset(self, (columns, rows): (i32, i32)) -> Option<Self> {
        Self::new(self.column() + columns, self.row() + rows)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column() as u8), self.row() + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let digit = |byte: &u8| i32::from(byte - b'0');
        let place = match text.as_bytes() {
            [letter, ones @ b'1'..=b'9'] => Some((letter, digit(ones))),
            [letter, b'1', ones @ b'0'..=b'9'] => Some((letter, 10 + digit(ones))),
            _ => None,
        };
        let column = |letter: &u8| i32::from(letter.to_ascii_lowercase()) - i32::from(b'a');
        place
            .and_then(|(letter, row)| Self::new(column(letter), row - 1))
            .ok_or_else(|| ParseMoveError::new(text))
    }
}
