//! One writer for every format.

use std::io::{self, Write};

use outflank_rules::{Board, Rules};

use crate::formats::{ggf, listing, npy, obf, pgn, positions, sgf, table, wthor};
use crate::{Entry, NameFile, Record, Unfit, Visit};

/// A format in which a game is a piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Only the start and the moves, on one line.
    Transcript,
    /// Portable Game Notation, for any game.
    Pgn,
    /// The Generic Game Format, for Othello and anti on square boards.
    Ggf,
    /// The Smart Game Format, for the same.
    Sgf,
}

/// A format that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Games as text.
    Text(Notation),
    /// CSV with a game in each row, which `rate` takes as results.
    Results,
    /// WTHOR's games.
    Wthor,
    /// CSV with a position in each row.
    Csv,
    /// OBF, with scores where they are exact.
    Obf,
    /// Positions as an array for NumPy.
    Npy,
}

impl Target {
    /// Whether it holds positions, and not whole games.
    pub fn has_positions(self) -> bool {
        matches!(self, Self::Csv | Self::Obf | Self::Npy)
    }

    /// Refuses a game of a kind that it cannot hold.
    pub(crate) fn holds(self, board: &Board) -> Result<(), Unfit> {
        let square = |format| Unfit::unless_square(format, board.rules()).map(drop);
        match self {
            Self::Text(Notation::Ggf) => square("GGF"),
            Self::Text(Notation::Sgf) => square("SGF"),
            Self::Wthor => wthor::size_for(board).map(drop),
            _ => Ok(()),
        }
    }

    /// Whether all that one file holds must be of the same game.
    pub fn has_one_game(self) -> bool {
        matches!(self, Self::Csv | Self::Npy)
    }
}

impl Record {
    /// The game as text, which ends a line and names any game but Othello.
    ///
    /// ```
    /// # use outflank_records::{Notation, Record};
    /// let game = Record::from(outflank_rules::Rules::othello().parse_transcript("f5d6").unwrap());
    /// assert!(game.to_text(Notation::Pgn).unwrap().contains("\n1. f5 d6 *\n"));
    /// ```
    pub fn to_text(&self, notation: Notation) -> Result<String, Unfit> {
        let text = match notation {
            Notation::Transcript => listing::write(&self.board),
            Notation::Pgn => pgn::write(self),
            Notation::Ggf => ggf::write(self, "", &|_| String::new())?,
            Notation::Sgf => sgf::write(self)?,
        };
        Ok(text + "\n")
    }
}

/// A file that is being written.
pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    target: Target,
    base: wthor::Writer,
    array: npy::Array,
}

impl<'a> Writer<'a> {
    /// Begins a file whose first entry is of these `rules`.
    pub fn begin(out: &'a mut dyn Write, target: Target, rules: &Rules) -> io::Result<Self> {
        match target {
            Target::Csv => positions::write_header(out, rules)?,
            Target::Results => writeln!(out, "{}", table::HEADER)?,
            _ => {}
        }
        Ok(Self { out, target, base: wthor::Writer::new(), array: npy::Array::new(rules) })
    }

    /// Adds a game to a format of games, if that can hold it.
    pub fn game(&mut self, record: &Record) -> io::Result<Result<(), Unfit>> {
        let text = match self.target {
            Target::Wthor => return self.base.add(record),
            Target::Text(notation) => record.to_text(notation),
            _ => Ok(table::write(record) + "\n"),
        };
        text.map_or_else(|unfit| Ok(Err(unfit)), |text| self.out.write_all(text.as_bytes()).map(Ok))
    }

    /// Adds a position of `entry` to a format of positions.
    pub fn position(&mut self, visit: &Visit, entry: &Entry) -> io::Result<()> {
        let (game, margin) = (entry.origin().serial, entry.board().margin());
        match (self.target, entry) {
            (Target::Npy, _) => {
                self.array.add(visit, [game, visit.board.moves().len() as u64], margin, &[])
            }
            (Target::Csv, _) => positions::write(self.out, visit, game, margin),
            (_, Entry::Position(position)) => obf::write(self.out, position),
            (_, Entry::Game(_)) => obf::write(self.out, &visit.position()),
        }
    }

    /// What WTHOR's games so far had, and their file will not.
    pub fn lost(&self) -> Vec<&'static str> {
        self.base.lost()
    }

    /// Completes the file, and gives any files of names that go with it.
    pub fn finish(self) -> io::Result<[Option<NameFile>; 2]> {
        match self.target {
            Target::Wthor => self.base.finish(self.out),
            Target::Npy => self.array.finish(self.out).map(|()| [None, None]),
            _ => Ok([None, None]),
        }
    }
}
