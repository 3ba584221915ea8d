//! A position in a terminal. Cells are two characters apart, which makes them about square.

use std::collections::BTreeMap;

use outflank_game::{Cell, Color, Lattice, Move};
use outflank_rules::{Board, Content, Look};

// Colours of the 256 that terminals share.
const BLACK: u8 = 16;
const WHITE: u8 = 231;
const GREEN: u8 = 29;
const LIGHT_GREEN: u8 = 35;
const WOOD: u8 = 137;
const DARK_WOOD: u8 = 94;
const BLUE: u8 = 68;
const HOLE: u8 = 235;
const FAINT: u8 = 238;
const YELLOW: u8 = 226;
const RED: u8 = 167;

/// The characters from the left edge to the first cell.
const INDENT: i32 = 4;

/// Pieces of text by line and column. Each is as wide as it says, whatever its colours.
#[derive(Default)]
struct Canvas(BTreeMap<(i32, i32), (String, i32)>);

impl Canvas {
    fn put(&mut self, (line, column): (i32, i32), text: impl ToString) {
        let text = text.to_string();
        let width = text.chars().count() as i32;
        self.0.insert((line, column), (text, width));
    }

    fn paint(&mut self, at: (i32, i32), symbol: char, ink: u8, paper: u8) {
        self.0.insert(at, (format!("\x1b[38;5;{ink};48;5;{paper}m{symbol} \x1b[0m"), 2));
    }

    fn finish(self) -> String {
        let mut text = String::new();
        let mut cursor = (self.0.keys().next().map_or(0, |at| at.0), 0);
        for ((line, column), (piece, width)) in self.0 {
            if line > cursor.0 {
                text += &"\n".repeat((line - cursor.0) as usize);
                cursor.1 = 0;
            }
            text += &" ".repeat((column - cursor.1).max(0) as usize);
            text += &piece;
            cursor = (line, column + width);
        }
        text
    }
}

struct Sketch<'a> {
    board: &'a Board,
    look: Look,
    hexagonal: bool,
    places: Vec<Cell>,
    hints: Vec<Cell>,
    /// The cell that was last taken.
    last: Option<Cell>,
    /// The column at which the leftmost cell would be without an indent.
    left: i32,
}

/// The position for a terminal, in plain ASCII with a key below it, or in `colour`.
pub fn sketch(board: &Board, colour: bool) -> String {
    let sketch = Sketch::new(board);
    let mut canvas = Canvas::default();
    sketch.labels(&mut canvas);
    if sketch.look == Look::Panels && !colour {
        sketch.seams(&mut canvas);
    }
    for &cell in &sketch.places {
        if colour { sketch.paint(cell, &mut canvas) } else { sketch.write(cell, &mut canvas) }
    }
    let key = if colour { Vec::new() } else { sketch.key() };
    canvas.finish() + if key.is_empty() { "" } else { "\n\n" } + &key.join("   ")
}

impl<'a> Sketch<'a> {
    fn new(board: &'a Board) -> Self {
        let rules = board.rules();
        let (look, places) = (rules.look(), rules.places());
        let hexagonal = rules.shape().lattice == Lattice::Hexagonal;
        let last = match board.last_change() {
            Some(Move::Place(cell)) => Some(cell),
            Some(Move::Shift { to, .. }) if look != Look::Panels => Some(to),
            _ => None,
        };
        let columns =
            places.iter().map(|cell| 2 * cell.column() - i32::from(hexagonal) * cell.row());
        let left = columns.min().unwrap_or(0);
        Self { board, look, hexagonal, places, hints: board.hints(), last, left }
    }

    /// The line and the column of a place on the lattice.
    fn at(&self, column: i32, row: i32) -> (i32, i32) {
        let across = INDENT + 2 * column - self.left;
        match self.look {
            _ if self.hexagonal => (row, across - row),
            Look::Panels => (row + row / 2, across + 2 * (column / 2)),
            _ => (row, across),
        }
    }

    fn labels(&self, canvas: &mut Canvas) {
        for n in 0..i32::from(Cell::MAX_SIDE) {
            if let Some(top) = self.places.iter().find(|cell| cell.column() == n) {
                let row = if self.hexagonal { top.row() } else { self.places[0].row() };
                canvas.put(self.at(n, row - 1), &top.to_string()[..1]);
            }
            if let Some(left) = self.places.iter().find(|cell| cell.row() == n) {
                let (line, column) = self.at(left.column(), n);
                canvas.put(
                    (line, if self.hexagonal { column - INDENT } else { 0 }),
                    format!("{:2}", n + 1),
                );
            }
        }
    }

    /// The lines between panels.
    fn seams(&self, canvas: &mut Canvas) {
        for row in 0..8 {
            for column in [2, 4, 6] {
                let (line, column) = self.at(column, row);
                canvas.put((line, column - 2), '|');
            }
        }
        for row in [2, 4, 6] {
            let (line, column) = self.at(0, row);
            canvas.put((line - 1, column), "----+-----+-----+----");
        }
    }

    fn symbol(&self, cell: Cell) -> char {
        match self.board.at(cell) {
            Content::Empty if self.hints.contains(&cell) => '+',
            Content::Empty if self.board.rules().is_special(cell) => '~',
            Content::Empty => '.',
            _ => self.board.symbol(cell),
        }
    }

    fn write(&self, cell: Cell, canvas: &mut Canvas) {
        let (line, column) = self.at(cell.column(), cell.row());
        match self.last == Some(cell) {
            true => canvas.put((line, column - 1), format!("({})", self.symbol(cell))),
            false => canvas.put((line, column), self.symbol(cell)),
        }
    }

    fn paint(&self, cell: Cell, canvas: &mut Canvas) {
        let (symbol, ink) = match self.board.at(cell) {
            Content::Disc(color) => {
                let ink = if color == Color::Black { BLACK } else { WHITE };
                (if self.board.is_marked(cell) { '◆' } else { '●' }, ink)
            }
            Content::Empty if self.hints.contains(&cell) => ('+', YELLOW),
            Content::Empty => ('·', FAINT),
            Content::Hole => (' ', HOLE),
        };
        let paper = match (self.look, self.board.rules().is_special(cell)) {
            _ if self.board.at(cell) == Content::Hole => HOLE,
            _ if self.last == Some(cell) => RED,
            (Look::Zoned, true) => BLUE,
            (Look::Wood, true) => DARK_WOOD,
            (Look::Zoned | Look::Wood, false) => WOOD,
            (_, true) => LIGHT_GREEN,
            (_, false) => GREEN,
        };
        canvas.paint(self.at(cell.column(), cell.row()), symbol, ink, paper);
    }

    /// What the less obvious symbols in this position mean.
    fn key(&self) -> Vec<&'static str> {
        let shown: String = self.places.iter().map(|&cell| self.symbol(cell)).collect();
        let meanings = [
            "+ legal",
            if self.look == Look::Panels { "# gap" } else { "# hole" },
            if self.look == Look::Zoned { "~ blue zone" } else { "~ rim" },
            "Y marked X",
            "Q marked O",
        ];
        let used = meanings.into_iter().filter(|meaning| shown.contains(&meaning[..1]));
        used.chain(self.last.map(|_| "( ) last move")).collect()
    }
}
