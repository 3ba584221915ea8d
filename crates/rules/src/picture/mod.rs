//! Boards as they really look, in SVG and in a terminal.

mod backdrop;
mod easel;
mod geometry;
mod heat;
mod svg;
mod text;

pub use easel::Easel;
pub use geometry::Point;
use outflank_game::{Cell, Color, Move};

use crate::spec::{Figure, Layout, Spec, grid};
use crate::{Board, Content, Rules, five};

/// The kind of board on which a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    /// Green squares or hexagons.
    Cloth,
    /// Squares of four that slide in a tray.
    Panels,
    /// Points on the lines of a round board.
    Round,
    /// Points on the lines of a square board.
    Wood,
    /// Squares, some of them blue.
    Zoned,
}

impl Rules {
    /// Whether a [`Move::Shift`] slides a panel of four cells, and not a piece.
    pub fn has_panels(&self) -> bool {
        self.look() == Look::Panels
    }

    fn look(&self) -> Look {
        match self.spec() {
            Spec::Flipping { layout: Layout::Figure(Figure::Nip), .. } => Look::Round,
            Spec::Flipping { .. } | Spec::Reversi { .. } => Look::Cloth,
            Spec::Revolution { .. } => Look::Panels,
            Spec::MingMang { .. } => Look::Wood,
            Spec::MiracleFive { .. } => Look::Zoned,
        }
    }

    /// The cells and the holes among them, in reading order: all that a picture shows.
    fn places(&self) -> Vec<Cell> {
        if let Some(rectangle) = self.spec().rectangle() {
            return rectangle.grid().collect();
        }
        let shape = self.shape();
        let meets_board = |cell: Cell, by| {
            let mut ray = std::iter::successors(Some(cell), |cell| cell.offset(by));
            ray.any(|cell| shape.contains(cell))
        };
        let surrounded = |&cell: &Cell| {
            [(1, 0), (0, 1), (-1, 0), (0, -1)].iter().all(|&by| meets_board(cell, by))
        };
        grid(shape.width(), shape.height()).filter(surrounded).collect()
    }

    /// Whether a cell has rules of its own: it is in the blue zone, or on a closed line.
    fn is_special(&self, cell: Cell) -> bool {
        match self.look() {
            Look::Zoned => five::is_blue(cell),
            _ => self.shape().lines.iter().any(|line| line.closed && line.cells.contains(&cell)),
        }
    }
}

impl Board {
    /// The cells to point out as open to the player to move. Where pieces roam they often reach
    /// every cell, which is not worth showing.
    fn hints(&self) -> Vec<Cell> {
        let look = self.rules().look();
        let target = |mv| match mv {
            Move::Place(cell) => Some(cell),
            Move::Shift { to, .. } if look != Look::Panels => Some(to),
            _ => None,
        };
        let mut cells: Vec<_> = self.legal().into_iter().filter_map(target).collect();
        cells.sort_unstable();
        cells.dedup();
        if matches!(look, Look::Wood | Look::Zoned) && cells.len() == self.empties() as usize {
            cells.clear();
        }
        cells
    }

    /// The latest move that changed the board.
    fn last_change(&self) -> Option<Move> {
        self.moves().iter().copied().rfind(|&mv| mv != Move::Pass)
    }

    /// The discs or pieces that a player has on the board.
    pub fn count(&self, color: Color) -> usize {
        let cells = self.rules().shape().cells.iter();
        cells.filter(|&&cell| self.at(cell) == Content::Disc(color)).count()
    }

    /// Whose turn it is, or who has won, as a short sentence without its full stop.
    pub fn status(&self) -> String {
        let name = |color| if color == Color::Black { "Black" } else { "White" };
        match self.margin() {
            None if self.must_pass() => format!("{} must pass", name(self.side())),
            None => format!("{} to move", name(self.side())),
            Some(0) => "Draw".to_owned(),
            Some(margin) => {
                let winner = name(if margin > 0 { Color::Black } else { Color::White });
                match self.rules().shape().max_margin {
                    1 => format!("{winner} wins"),
                    _ => format!("{winner} wins by {}", margin.abs()),
                }
            }
        }
    }
}
