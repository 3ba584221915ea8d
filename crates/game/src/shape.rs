//! A board's geometry, from which features and symmetries are derived.

use crate::{Cell, Margin, Move, Scale};

/// How cells lie next to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    /// Squares.
    Square,
    /// Hexagons, stored so that rows, columns and the `a1`–`b2` diagonal are their three axes.
    Hexagonal,
}

impl Lattice {
    /// The steps `(columns, rows)` along each axis, one way.
    pub const fn axes(self) -> &'static [(i32, i32)] {
        match self {
            Self::Square => &[(1, 0), (0, 1), (1, 1), (-1, 1)],
            Self::Hexagonal => &[(1, 0), (0, 1), (1, 1)],
        }
    }

    /// The images of a step under all the lattice's rotations and reflections, itself first.
    pub fn images(self, step: (i32, i32)) -> Vec<(i32, i32)> {
        let (turns, turn): (usize, fn(&(i32, i32)) -> _) = match self {
            Self::Square => (4, |&(x, y)| Some((-y, x))),
            Self::Hexagonal => (6, |&(x, y)| Some((x - y, x))),
        };
        let rotations = std::iter::successors(Some(step), turn).take(turns);
        rotations.flat_map(|(x, y)| [(x, y), (y, x)]).collect()
    }
}

/// What a game is about, which decides the patterns worth learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Discs are placed and turned: corners and edges count.
    Flipping,
    /// Pieces move and capture by enclosing.
    Capturing,
    /// Pieces form a row.
    Aligning,
}

/// Cells in a row, along which the rules act.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The cells in order.
    pub cells: Vec<Cell>,
    /// Whether the last cell is followed by the first.
    pub closed: bool,
}

/// A rotation or reflection that maps a board onto itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry([Cell; 256]);

impl Symmetry {
    /// The image of a cell of the board.
    #[inline]
    pub fn cell(&self, cell: Cell) -> Cell {
        self.0[usize::from(cell.byte())]
    }

    /// The image of a move whose cells map one by one, as a panel's name does not.
    #[inline]
    pub fn piece_move(&self, mv: Move) -> Move {
        match mv {
            Move::Place(cell) => Move::Place(self.cell(cell)),
            Move::Shift { from, to } => Move::Shift { from: self.cell(from), to: self.cell(to) },
            Move::Pass => Move::Pass,
        }
    }

    /// All symmetries of a set of cells, which is sorted and not empty; the identity comes first.
    fn all_of(lattice: Lattice, cells: &[Cell]) -> Vec<Self> {
        let images: Vec<_> =
            cells.iter().map(|cell| lattice.images((cell.column(), cell.row()))).collect();
        let fit = |turn: usize| {
            // Turning about the origin moves the board; slide it back by its first cell.
            let (top, left) = images.iter().map(|image| (image[turn].1, image[turn].0)).min()?;
            let mut map = std::array::from_fn(|byte| Cell::from_byte(byte as u8));
            for (cell, image) in cells.iter().zip(&images) {
                let target = cells[0].offset((image[turn].0 - left, image[turn].1 - top))?;
                cells.binary_search(&target).ok()?;
                map[usize::from(cell.byte())] = target;
            }
            Some(Self(map))
        };
        (0..images[0].len()).filter_map(fit).collect()
    }
}

/// A game's board, and the few facts about the game that its evaluator is built from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How the cells lie.
    pub lattice: Lattice,
    /// What the game is about.
    pub family: Family,
    /// The cells in reading order, without fixed holes.
    pub cells: Vec<Cell>,
    /// The lines along which the rules act.
    pub lines: Vec<Line>,
    /// The symmetries that commute with play, whatever the start; the identity comes first.
    pub symmetries: Vec<Symmetry>,
    /// Whether cells are missing in places that change between games or moves.
    pub roaming_holes: bool,
    /// The largest [`Game::stage`](crate::Game::stage).
    pub stages: u32,
    /// The largest margin.
    pub max_margin: Margin,
}

impl Shape {
    /// The shape of a game of flipping on `cells`, with all its straight lines and symmetries.
    /// Other games change some of the fields.
    pub fn new(lattice: Lattice, mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        let step = |cell: Cell, by| cell.offset(by).filter(|to| cells.binary_search(to).is_ok());
        let mut lines = Vec::new();
        for &(x, y) in lattice.axes() {
            for &first in cells.iter().filter(|&&cell| step(cell, (-x, -y)).is_none()) {
                let run = std::iter::successors(Some(first), |&cell| step(cell, (x, y)));
                lines.push(Line { cells: run.collect(), closed: false });
            }
        }
        lines.retain(|line| line.cells.len() > 1);
        Self {
            lattice,
            family: Family::Flipping,
            lines,
            symmetries: Symmetry::all_of(lattice, &cells),
            roaming_holes: false,
            stages: cells.len() as u32,
            max_margin: cells.len() as Margin,
            cells,
        }
    }

    /// Whether a cell is on the board.
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    /// The number of columns of the grid that holds the board.
    pub fn width(&self) -> i32 {
        self.cells.iter().map(|cell| cell.column() + 1).max().unwrap_or(0)
    }

    /// The number of rows of the grid that holds the board.
    pub fn height(&self) -> i32 {
        self.cells.last().map_or(0, |cell| cell.row() + 1)
    }

    /// The number of lines along which a disc on `cell` can be enclosed: none in a corner.
    pub fn exposure(&self, cell: Cell) -> usize {
        let encloses = |line: &&Line| match line.cells.as_slice() {
            [_, inner @ .., _] if !line.closed => inner.contains(&cell),
            all => line.closed && all.contains(&cell),
        };
        self.lines.iter().filter(encloses).count()
    }

    /// The fixed point of the game's scores.
    pub const fn scale(&self) -> Scale {
        Scale::new(self.max_margin)
    }
}
