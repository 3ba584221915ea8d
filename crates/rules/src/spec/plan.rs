//! A board with its start, and the one word that defines it.

use std::fmt;

use outflank_game::{Cell, Lattice};

const MAX_SIDE: u8 = Cell::MAX_SIDE;

/// The cells of a board and the discs at the start, each in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub lattice: Lattice,
    pub cells: Vec<Cell>,
    pub black: Vec<Cell>,
    pub white: Vec<Cell>,
}

/// What a drawing has in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    Missing,
    Empty,
    Black,
    White,
}

impl Plan {
    /// The name under which a spec holds a board of each lattice.
    pub const KEYS: [(&str, Lattice); 2] =
        [("board", Lattice::Square), ("hex-board", Lattice::Hexagonal)];

    /// The board with the given spots at `(column, row)`, which come in reading order.
    pub fn new(
        lattice: Lattice,
        spots: impl IntoIterator<Item = ((i32, i32), Spot)>,
    ) -> Result<Self, String> {
        let mut plan = Self { lattice, cells: Vec::new(), black: Vec::new(), white: Vec::new() };
        for ((column, row), spot) in spots.into_iter().filter(|&(_, spot)| spot != Spot::Missing) {
            let too_large =
                || format!("a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns");
            let cell = Cell::new(column, row).ok_or_else(too_large)?;
            plan.cells.push(cell);
            plan.black.extend((spot == Spot::Black).then_some(cell));
            plan.white.extend((spot == Spot::White).then_some(cell));
        }
        if plan.cells.is_empty() {
            return Err("the board has no cells".to_owned());
        }
        Ok(plan)
    }

    /// Reads what follows the `=` in the form that `Display` writes.
    pub fn parse(lattice: Lattice, text: &str) -> Result<Self, String> {
        let mut spots = Vec::new();
        for (row, mut rest) in (0..).zip(text.split('/')) {
            let mut column = 0;
            while let Some(symbol) = rest.chars().next() {
                let digits =
                    rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
                let (spot, times) = match (
                    symbol.to_ascii_lowercase(),
                    rest[..digits].parse::<u8>(),
                ) {
                    (_, Ok(times @ 1..=MAX_SIDE)) => (Spot::Empty, times),
                    ('x', _) => (Spot::Black, 1),
                    ('o', _) => (Spot::White, 1),
                    ('_', _) => (Spot::Missing, 1),
                    _ => {
                        return Err(format!(
                            "row {} may hold only X, O, _ for no cell, and 1 to {MAX_SIDE} for empty cells",
                            row + 1
                        ));
                    }
                };
                spots.extend((column..).take(times.into()).map(|column| ((column, row), spot)));
                column += i32::from(times);
                rest = &rest[digits.max(1)..];
            }
        }
        Self::new(lattice, spots)
    }

    /// The columns and rows of the grid that holds the board.
    pub fn size(&self) -> (i32, i32) {
        let extent = |of: fn(Cell) -> i32| self.cells.iter().map(|&cell| of(cell) + 1).max();
        (extent(Cell::column).unwrap_or(0), extent(Cell::row).unwrap_or(0))
    }

    fn symbol(&self, cell: Cell) -> char {
        let sets = [(&self.black, 'X'), (&self.white, 'O'), (&self.cells, '.')];
        sets.iter().find(|(set, _)| set.contains(&cell)).map_or('_', |&(_, symbol)| symbol)
    }
}

/// As `board=_2/1OX1/1XO1/_2`: rows as in chess's FEN, with `_` where there is no cell.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.size();
        let row = |row: i32| {
            let cells = (0..width).filter_map(|column| Cell::new(column, row));
            let symbols: String = cells.map(|cell| self.symbol(cell)).collect();
            (1..=width as usize)
                .rev()
                .fold(symbols.trim_end_matches('_').to_owned(), |text, run| {
                    text.replace(&".".repeat(run), &run.to_string())
                })
        };
        let (key, _) = Self::KEYS[usize::from(self.lattice == Lattice::Hexagonal)];
        write!(f, "{key}={}", (0..height).map(row).collect::<Vec<_>>().join("/"))
    }
}
