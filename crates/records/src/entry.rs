//! What is read from a file, whatever its format.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use outflank_data::Ply;
use outflank_game::{Color, Margin, Move};
use outflank_rules::Board;
use outflank_store::{FileError, Problem};
use outflank_text::printable;

/// Names and other details are cut to this length.
const MAX_DETAIL_CHARS: usize = 200;

/// A game or a position.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "entries pass through one at a time")]
pub enum Entry {
    /// A game, played as far as it is written.
    Game(Record),
    /// A position that stands alone.
    Position(ScoredPosition),
}

/// A game from any file. Every move has been checked, but it may stop early.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its last position, which knows the game, the start and the moves, every pass included.
    pub board: Board,
    /// Who played it, where and when.
    pub details: Details,
    /// The result that the file states, which need not be the board's.
    pub stated: Option<Outcome>,
    /// Whether that result stands even if the board is finished and has another winner.
    pub awarded: bool,
    /// How many of the first plies the players did not choose, as in XOT.
    pub imposed: usize,
    /// What self-play knew at each ply; empty for other games. See [`Record::ply`].
    pub plies: Vec<Ply>,
    /// WTHOR's theoretical score.
    pub theory: Option<Theory>,
    /// Where it was read.
    pub origin: Origin,
}

/// Users' text about a game. Each is one line, without control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// Black's name.
    pub black: Option<String>,
    /// White's name.
    pub white: Option<String>,
    /// The tournament, or a name for the game.
    pub event: Option<String>,
    /// The place or server.
    pub site: Option<String>,
    /// The date, as the file spells it.
    pub date: Option<String>,
    /// What tells Black's and White's engines from others of the same name.
    pub engines: [Option<String>; 2],
    /// What tells the game from others of its match, if its moves do not.
    pub key: Option<String>,
}

/// A result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Black's margin; 0 is a draw.
    Margin(Margin),
    /// Only the winner is known.
    Winner(Color),
}

/// The result of perfect play from one position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theory {
    /// The empty cells of that position.
    pub empties: u32,
    /// Black's margin.
    pub margin: Margin,
}

/// A position, and what its file says about it. Margins are for the side to move.
#[derive(Clone, Debug)]
pub struct ScoredPosition {
    /// The position.
    pub board: Board,
    /// Legal moves and their margins, in the file's order. They need not be all.
    pub scores: Vec<(Move, Margin)>,
    /// Its margin: the best of `scores`, or a score that stands alone and may be an estimate.
    pub best: Option<f64>,
    /// Whether the margins are those of perfect play, and not estimates.
    pub exact: bool,
    /// Where it was read.
    pub origin: Origin,
}

/// The place of an entry.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Its file, unless it was made here.
    pub path: Option<Arc<Path>>,
    /// Its number in the file, from 1; none in a file with an entry on each line. A game of
    /// self-play has its number in the batch, from 0, by which chunks are named.
    pub number: Option<u64>,
    /// Its first line, in a text file.
    pub line: Option<usize>,
    /// Its number among all that were read together, from 0. Self-play games keep their own.
    pub serial: u64,
}

impl Origin {
    /// The error that names this place.
    pub fn error(&self, why: impl Display) -> FileError {
        let problem = match (self.number, self.line) {
            (Some(number), Some(line)) => {
                Problem::Other(format!("game {number}, line {line}: {why}"))
            }
            (Some(number), None) => Problem::Other(format!("game {number}: {why}")),
            (None, Some(line)) => Problem::Line(line, why.to_string()),
            (None, None) => Problem::Other(why.to_string()),
        };
        problem.at(self.path.as_deref().unwrap_or(Path::new("-")))
    }
}

impl Outcome {
    /// 1 if Black won, −1 if White did, and 0 for a draw.
    pub fn sign(self) -> i32 {
        match self {
            Self::Margin(margin) => margin.signum(),
            Self::Winner(color) => color.sign(),
        }
    }

    /// Black's margin. As in a forfeit, a bare win has the `largest`.
    pub fn margin_or(self, largest: Margin) -> Margin {
        match self {
            Self::Margin(margin) => margin,
            Self::Winner(color) => color.sign() * largest,
        }
    }
}

impl Entry {
    /// The position, which for a game is its last.
    pub fn board(&self) -> &Board {
        match self {
            Self::Game(Record { board, .. }) | Self::Position(ScoredPosition { board, .. }) => {
                board
            }
        }
    }

    /// Where it was read.
    pub fn origin(&self) -> &Origin {
        match self {
            Self::Game(Record { origin, .. }) | Self::Position(ScoredPosition { origin, .. }) => {
                origin
            }
        }
    }

    pub(crate) fn at(self, origin: Origin) -> Self {
        match self {
            Self::Game(record) => Self::Game(Record { origin, ..record }),
            Self::Position(position) => Self::Position(ScoredPosition { origin, ..position }),
        }
    }

    /// The game, or a game without moves that begins at the position.
    pub fn into_record(self) -> Record {
        match self {
            Self::Game(record) => record,
            Self::Position(ScoredPosition { board, origin, .. }) => {
                Record { origin, ..board.into() }
            }
        }
    }

    /// The position. For a game that is the first whose exact score is stored, else the last.
    pub fn into_position(self) -> ScoredPosition {
        match self {
            Self::Position(position) => position,
            Self::Game(game) => game
                .first_solved()
                .unwrap_or_else(|| ScoredPosition { origin: game.origin, ..game.board.into() }),
        }
    }
}

impl From<Board> for Record {
    fn from(board: Board) -> Self {
        Self {
            board,
            details: Details::default(),
            stated: None,
            awarded: false,
            imposed: 0,
            plies: Vec::new(),
            theory: None,
            origin: Origin::default(),
        }
    }
}

impl From<Board> for ScoredPosition {
    fn from(board: Board) -> Self {
        Self { board, scores: Vec::new(), best: None, exact: false, origin: Origin::default() }
    }
}

/// `text` as one of the [`Details`], unless it only says that nothing is known.
pub(crate) fn detail(text: &str) -> Option<String> {
    let text = printable(&text.trim().chars().take(MAX_DETAIL_CHARS).collect::<String>());
    text.contains(|c| !matches!(c, '?' | '.' | ' ')).then(|| text.trim().to_owned())
}
