//! Positions as an array of fixed-width records in NumPy's `.npy` format.
//!
//! `docs/formats.md` gives the fields.

use std::io::{self, BufReader, Read, Write};

use outflank_game::{Cell, Margin, Move};
use outflank_rules::{Board, Content, Rules};
use outflank_store::Problem;
use outflank_text::Bytes;

use super::{Parsed, Parser};
use crate::read::Games;
use crate::spool::Spool;
use crate::{Entry, ScoredPosition, Visit};

/// The magic, and version 1.0 of NumPy's format.
pub(crate) const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The data begins at a multiple of this.
const ALIGNMENT: usize = 64;

/// The fields before `board`, widest first, so that each is aligned if the record is.
const FIELDS: &str = "('game', '<u8'), ('score', '<f4'), ('result', '<f4'), ('ply', '<u2'), \
    ('move', '<i2'), ('source', '<i2'), ('empties', '<u2'), ('side', '|i1'), ('random', '|b1'), \
    ('exact', '|b1')";

/// Their bytes.
const FIELD_BYTES: usize = 27;
/// Where those begin that are read back.
const SCORE_AT: usize = 8;
const RESULT_AT: usize = 12;
const SIDE_AT: usize = 24;
const EXACT_AT: usize = 26;

const NO_CELL: i16 = -1;
const NO_MOVE: i16 = -2;
const MARKED: i8 = 2;
const HOLE: i8 = 3;

/// Positions of one game on their way into an array, whose header must count them.
pub(crate) struct Array {
    width: i32,
    height: i32,
    /// The game, unless it is Othello. NumPy takes it for a comment.
    remark: String,
    has_move_scores: bool,
    length: u64,
    records: Spool,
    record: Vec<u8>,
}

impl Array {
    pub fn new(rules: &Rules) -> Self {
        let (width, height) = (rules.shape().width(), rules.shape().height());
        let remark = if rules.is_othello() { String::new() } else { format!(" # {rules}") };
        let (records, record) = (Spool::new(), Vec::new());
        Self { width, height, remark, has_move_scores: false, length: 0, records, record }
    }

    /// The same with or without a score for each cell and for the pass.
    pub fn with_move_scores(self, has_move_scores: bool) -> Self {
        Self { has_move_scores, ..self }
    }

    /// Adds the position at a `ply` of a `game` that ended with Black's `margin`.
    pub fn add(
        &mut self,
        visit: &Visit,
        [game, ply]: [u64; 2],
        margin: Option<Margin>,
        moves: &[(Move, f64)],
    ) -> io::Result<()> {
        let (board, side, width) = (visit.board, visit.board.side().sign(), self.width);
        let index = |cell: Cell| (cell.row() * width + cell.column()) as i16;
        let (to, from) = match visit.mv {
            Some(Move::Place(cell)) => (index(cell), NO_CELL),
            Some(Move::Shift { from, to }) => (index(to), index(from)),
            Some(Move::Pass) => (NO_CELL, NO_CELL),
            None => (NO_MOVE, NO_CELL),
        };
        let scores = [visit.score, margin.map(|margin| f64::from(margin * side))];
        let counts = [ply as i16, to, from, board.empties() as i16];
        let record = &mut self.record;
        record.clear();
        record.extend(game.to_le_bytes());
        record.extend(
            scores.map(|it| it.map_or(f32::NAN, |it| it as f32).to_le_bytes()).as_flattened(),
        );
        record.extend(counts.map(i16::to_le_bytes).as_flattened());
        record.extend([side as u8, visit.random.into(), visit.exact.into()]);
        let grid = (0..width * self.height).filter_map(|at| Cell::new(at % width, at / width));
        record.extend(grid.map(|cell| code(board, cell) as u8));
        if self.has_move_scores {
            let mut scores = vec![f32::NAN; (width * self.height) as usize + 1];
            for &(mv, score) in moves {
                let place = if let Move::Place(cell) = mv {
                    index(cell) as usize
                } else {
                    scores.len() - 1
                };
                scores[place] = score as f32;
            }
            record.extend(scores.iter().flat_map(|score| score.to_le_bytes()));
        }
        self.length += 1;
        self.records.write_all(record)
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { width, height, length, remark, .. } = &self;
        let fields = fields(*width, *height, self.has_move_scores);
        let header = format!(
            "{{'descr': {fields}, 'fortran_order': False, 'shape': ({length},), }}{remark}"
        );
        let prefix = MAGIC.len() + size_of::<u16>();
        let padded = (prefix + header.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
        out.write_all(MAGIC)?;
        out.write_all(&(padded as u16).to_le_bytes())?;
        writeln!(out, "{header:0$}", padded - 1)?;
        io::copy(&mut self.records.into_reader()?, out).map(drop)
    }
}

fn fields(width: i32, height: i32, has_move_scores: bool) -> String {
    let scores = format!(", ('move_scores', '<f4', ({},))", width * height + 1);
    format!(
        "[{FIELDS}, ('board', '|i1', ({height}, {width})){}]",
        if has_move_scores { &scores } else { "" }
    )
}

/// The records of such an array, each as a position with its score, or else with its game's result.
pub(crate) struct Records {
    source: BufReader<Bytes>,
    rules: Rules,
    left: u64,
    record: Vec<u8>,
}

impl Records {
    /// Reads the header. It gives `None` for an array of other fields or of another board.
    pub fn new(source: Bytes, games: &mut Games) -> Result<Option<Self>, Problem> {
        let (mut source, mut prefix) = (BufReader::new(source), [0; MAGIC.len() + 2]);
        source.read_exact(&mut prefix).map_err(cut_short)?;
        let mut header = vec![0; u16::from_le_bytes([prefix[8], prefix[9]]).into()];
        source.read_exact(&mut header).map_err(cut_short)?;
        let header = String::from_utf8_lossy(&header);
        let (header, remark) = header.split_once('#').unwrap_or((&header, ""));
        let rules = games.of_spec(remark.trim()).map_err(Problem::Other)?;
        let (width, height) = (rules.shape().width(), rules.shape().height());
        let cells = (width * height) as usize;
        let size = [(false, 0), (true, 4 * (cells + 1))]
            .into_iter()
            .find(|it| header.contains(&fields(width, height, it.0)));
        let left =
            header.split_once("'shape': (").and_then(|it| it.1.split_once(",)")?.0.parse().ok());
        Ok(size.zip(left).map(|((_, more), left)| Self {
            source,
            rules,
            left,
            record: vec![0; FIELD_BYTES + cells + more],
        }))
    }

    fn position(&self) -> Result<Entry, String> {
        let Self { rules, record, .. } = self;
        let number = |at: usize| f64::from(f32::from_le_bytes(record[at..].as_chunks().0[0]));
        let (score, result) = (number(SCORE_AT), number(RESULT_AT));
        let (is_black, exact) = (record[SIDE_AT] as i8 > 0, record[EXACT_AT] != 0);
        let (codes, width) = (&record[FIELD_BYTES..], rules.shape().width());
        let code_at = |cell: &Cell| codes[(cell.row() * width + cell.column()) as usize] as i8;
        let cells: String =
            rules.shape().cells.iter().map(|cell| symbol(code_at(cell), is_black)).collect();
        let board = rules.parse_diagram(&format!("{cells} {}", if is_black { 'X' } else { 'O' }));
        let (best, largest) =
            ([score, result].into_iter().find(|it| !it.is_nan()), rules.shape().max_margin);
        if best.is_some_and(|best| best.abs() > largest.into()) {
            return Err(format!("the score must be within ±{largest}"));
        }
        let exact = exact && !score.is_nan();
        Ok(Entry::Position(ScoredPosition {
            best,
            exact,
            ..board.map_err(|why| why.to_string())?.into()
        }))
    }
}

fn cut_short(why: io::Error) -> Problem {
    match why.kind() {
        io::ErrorKind::UnexpectedEof => {
            Problem::Other("the array is cut short; write it again".into())
        }
        _ => why.into(),
    }
}

impl Parser for Records {
    fn next(&mut self, _: &mut Games) -> Result<Option<Parsed>, Problem> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.source.read_exact(&mut self.record).map_err(cut_short)?;
        Ok(Some(Parsed { line: None, entry: self.position() }))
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

/// A [`code`] as a diagram has it, if the player to move `is_black` or not.
fn symbol(code: i8, is_black: bool) -> char {
    let of_owner = |black, white| if (code > 0) == is_black { black } else { white };
    match code {
        0 => '-',
        HOLE => '#',
        1 | -1 => of_owner('X', 'O'),
        _ if code == MARKED || code == -MARKED => of_owner('Y', 'Q'),
        _ => '?',
    }
}
