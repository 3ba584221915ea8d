//! What a picture of a board must know of its game.

use outflank_game::{Cell, Move};

use crate::spec::{Figure, Layout, Spec, grid};
use crate::{Board, Rules, five};

/// The kind of board on which a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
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
    /// The kind of board.
    pub fn look(&self) -> Look {
        match self.spec() {
            Spec::Flipping { layout: Layout::Figure(Figure::Nip), .. } => Look::Round,
            Spec::Flipping { .. } | Spec::Reversi { .. } => Look::Cloth,
            Spec::Revolution { .. } => Look::Panels,
            Spec::MingMang { .. } => Look::Wood,
            Spec::MiracleFive { .. } => Look::Zoned,
        }
    }

    /// The cells and the holes among them, in reading order: all that a picture shows.
    pub fn places(&self) -> Vec<Cell> {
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
    pub fn is_special(&self, cell: Cell) -> bool {
        match self.look() {
            Look::Zoned => five::is_blue(cell),
            _ => self.shape().lines.iter().any(|line| line.closed && line.cells.contains(&cell)),
        }
    }
}

impl Board {
    /// The cells to point out as open to the player to move. Where pieces roam they often reach
    /// every cell, which is not worth showing.
    pub fn hints(&self) -> Vec<Cell> {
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
    pub fn last_change(&self) -> Option<Move> {
        self.moves().iter().copied().rfind(|&mv| mv != Move::Pass)
    }
}
