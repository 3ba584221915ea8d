//! Positions as an array of fixed-width records in NumPy's `.npy` format.
//!
//! `docs/formats.md` gives the fields.

use std::io::{self, Write};

use outflank_game::{Cell, Margin, Move};
use outflank_rules::{Board, Content, Rules};

use crate::Visit;
use crate::spool::Spool;

/// The magic, and version 1.0 of NumPy's format.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The data begins at a multiple of this.
const ALIGNMENT: usize = 64;

/// The fields before `board`, widest first, so that each is aligned if the record is.
const FIELDS: &str = "('game', '<u8'), ('score', '<f4'), ('result', '<f4'), ('ply', '<u2'), \
    ('move', '<i2'), ('source', '<i2'), ('empties', '<u2'), ('side', '|i1'), ('random', '|b1'), \
    ('exact', '|b1')";

const NO_CELL: i16 = -1;
const NO_MOVE: i16 = -2;
const MARKED: i8 = 2;
const HOLE: i8 = 3;

/// Positions of one game on their way into an array, whose header must count them.
pub(crate) struct Array {
    width: i32,
    height: i32,
    length: u64,
    records: Spool,
    record: Vec<u8>,
}

impl Array {
    pub fn new(rules: &Rules) -> Self {
        let (width, height) = (rules.shape().width(), rules.shape().height());
        Self { width, height, length: 0, records: Spool::new(), record: Vec::new() }
    }

    /// Adds a position of a `game` that ended with Black's `margin`.
    pub fn add(&mut self, stop: &Visit, game: u64, margin: Option<Margin>) -> io::Result<()> {
        let (board, side, width) = (stop.board, stop.board.side().sign(), self.width);
        let index = |cell: Cell| (cell.row() * width + cell.column()) as i16;
        let (to, from) = match stop.mv {
            Some(Move::Place(cell)) => (index(cell), NO_CELL),
            Some(Move::Shift { from, to }) => (index(to), index(from)),
            Some(Move::Pass) => (NO_CELL, NO_CELL),
            None => (NO_MOVE, NO_CELL),
        };
        let scores = [stop.score, margin.map(|margin| f64::from(margin * side))];
        let counts = [board.moves().len() as i16, to, from, board.empties() as i16];
        let record = &mut self.record;
        record.clear();
        record.extend(game.to_le_bytes());
        record.extend(
            scores.map(|it| it.map_or(f32::NAN, |it| it as f32).to_le_bytes()).as_flattened(),
        );
        record.extend(counts.map(i16::to_le_bytes).as_flattened());
        record.extend([side as u8, stop.random.into(), stop.exact.into()]);
        let grid = (0..width * self.height).filter_map(|at| Cell::new(at % width, at / width));
        record.extend(grid.map(|cell| code(board, cell) as u8));
        self.length += 1;
        self.records.write_all(record)
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { width, height, length, .. } = self;
        let fields = format!("[{FIELDS}, ('board', '|i1', ({height}, {width}))]");
        let header =
            format!("{{'descr': {fields}, 'fortran_order': False, 'shape': ({length},), }}");
        let prefix = MAGIC.len() + size_of::<u16>();
        let padded = (prefix + header.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
        out.write_all(MAGIC)?;
        out.write_all(&(padded as u16).to_le_bytes())?;
        writeln!(out, "{header:0$}", padded - 1)?;
        io::copy(&mut self.records.into_reader()?, out).map(drop)
    }
}

/// What is on a cell, as the player to move sees it.
fn code(board: &Board, cell: Cell) -> i8 {
    match board.at(cell) {
        Content::Empty => 0,
        Content::Hole => HOLE,
        Content::Disc(color) => {
            let size = if board.is_marked(cell) { MARKED } else { 1 };
            if color == board.side() { size } else { -size }
        }
    }
}
