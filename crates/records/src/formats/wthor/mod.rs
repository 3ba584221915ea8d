//! WTHOR, the binary format of the French federation's base.

mod names;
mod write;

use std::io::{BufReader, Read};
use std::path::Path;

pub use names::{NAME_FILES, NameFile, count_names, numbered_names};
use names::{Names, PLAYERS, TOURNAMENTS};
use outflank_game::{Cell, Margin, Move};
use outflank_rules::Board;
use outflank_store::Problem;
use outflank_text::Bytes;
pub(crate) use write::{Writer, size_for};

use super::{Parsed, Parser, play};
use crate::read::{Games, Square};
use crate::{Details, Entry, Kind, Outcome, Record, Theory};

pub(crate) const HEADER_BYTES: usize = 16;
/// The numbers of the tournament and the players, and two scores.
const FACT_BYTES: usize = 8;
/// What Edax pads short games with, where the format has 0.
const EDAX_PADDING: u8 = 92;

#[derive(Clone, Copy, Default)]
struct Header {
    games: u32,
    names: u16,
    year: u16,
    size: i32,
    is_solitaire: bool,
    /// The empty cells at which the theoretical score applies.
    empties: u32,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let [
            19..=21,
            0..=99,
            0..=12,
            0..=31,
            a,
            b,
            c,
            d,
            e,
            f,
            g,
            h,
            size @ (0 | 8 | 10),
            solitaire @ 0..=1,
            empties,
            _,
        ] = *bytes
        else {
            return None;
        };
        Some(Self {
            games: u32::from_le_bytes([a, b, c, d]),
            names: u16::from_le_bytes([e, f]),
            year: u16::from_le_bytes([g, h]),
            size: size.max(8).into(),
            is_solitaire: solitaire == 1,
            empties: if empties == 0 { 22 } else { empties.into() },
        })
    }

    fn bytes(self) -> Vec<u8> {
        // The day of writing is always 2000-01-01, so that the same games give the same file.
        let mut bytes = vec![20, 0, 1, 1];
        bytes.extend(self.games.to_le_bytes());
        bytes.extend([self.names, self.year].map(u16::to_le_bytes).as_flattened());
        bytes.extend([self.size as u8, 0, self.empties as u8, 0]);
        bytes
    }
}

/// The length of a game on a board of `size`: every cell but the first four may take a move.
fn game_bytes(size: i32) -> usize {
    FACT_BYTES + (size * size - 4) as usize
}

/// The kind of WTHOR file that begins with `head`.
pub(crate) fn recognise(head: &[u8]) -> Option<Kind> {
    let header = Header::parse(head)?;
    let has_names = header.games == 0 && header.names > 0 && !header.is_solitaire;
    Some(if has_names { Kind::WthorNames } else { Kind::Wthor })
}

/// The games of a file, or of several that were joined.
pub(crate) struct Base {
    source: BufReader<Bytes>,
    /// The last header, with the games that are still to come.
    header: Header,
    players: Names,
    tournaments: Names,
    bytes: Vec<u8>,
    ended: bool,
}

impl Base {
    /// Names are looked for beside `path`.
    pub fn new(source: Bytes, path: Option<&Path>) -> Result<Self, Problem> {
        let (players, tournaments) =
            (Names::beside(path, PLAYERS)?, Names::beside(path, TOURNAMENTS)?);
        let (header, bytes, ended) = Default::default();
        Ok(Self { source: BufReader::new(source), header, players, tournaments, bytes, ended })
    }

    fn read(&mut self, length: usize) -> Result<(), Problem> {
        self.bytes.clear();
        self.source.by_ref().take(length as u64).read_to_end(&mut self.bytes)?;
        Ok(())
    }

    fn game(&self, games: &mut Games) -> Result<Record, String> {
        let Header { size, year, empties, .. } = self.header;
        let (facts, codes) = self.bytes.split_at(FACT_BYTES);
        let board = replay(games.square(Square { size, anti: false })?.start(None), codes, size)?;
        let number = |at: usize| u16::from_le_bytes([facts[at], facts[at + 1]]);
        let details = Details {
            event: self.tournaments.get(number(0)),
            black: self.players.get(number(2)),
            white: self.players.get(number(4)),
            date: (year > 0).then(|| year.to_string()),
            ..Details::default()
        };
        // Scores are Black's discs, with the empty cells if Black wins.
        let margin =
            |discs: u8| Some(2 * Margin::from(discs) - size * size).filter(|&it| it <= size * size);
        // From one empty cell on there is no choice, which is how files without theory are written.
        let theory = margin(facts[7]).filter(|_| empties > 1 && board.empties() <= empties);
        let theory = theory.map(|margin| Theory { empties, margin });
        // The base gives a loss on time as a score, with no other mark.
        Ok(Record {
            details,
            stated: margin(facts[6]).map(Outcome::Margin),
            awarded: true,
            theory,
            ..board.into()
        })
    }
}

fn replay(mut board: Board, codes: &[u8], size: i32) -> Result<Board, String> {
    let is_padding = |code: &u8| *code == 0 || size == 8 && *code == EDAX_PADDING;
    let length = codes.iter().rposition(|code| !is_padding(code)).map_or(0, |last| last + 1);
    for (number, &code) in (1..).zip(&codes[..length]) {
        let (row, column) = (i32::from(code) / (size + 2), i32::from(code) % (size + 2));
        let cell = Cell::new(column - 1, row - 1)
            .ok_or_else(|| format!("{code} is not the code of a cell"));
        let played = cell.and_then(|cell| play(&mut board, Move::Place(cell), None));
        played.map_err(|why| format!("move {number}: {why}"))?;
    }
    Ok(board)
}

impl Parser for Base {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        while self.header.games == 0 && !self.ended {
            self.read(HEADER_BYTES)?;
            match Header::parse(&self.bytes) {
                Some(header) if header.is_solitaire => {
                    return Err(Problem::Other(
                        "WTHOR's solitaires are not read, only its games".into(),
                    ));
                }
                Some(header) => {
                    (self.header, self.ended) = (header, header.games == 0 && header.names > 0)
                }
                // DOS ends a file with Ctrl-Z.
                None if matches!(self.bytes[..], [] | [0x1A]) => self.ended = true,
                None => {
                    return Err(Problem::Damaged(
                        "WTHOR",
                        "it goes on after the games that its header counts".into(),
                    ));
                }
            }
        }
        if self.ended {
            return Ok(None);
        }
        self.read(game_bytes(self.header.size))?;
        self.ended = self.bytes.len() < game_bytes(self.header.size);
        let entry = match self.ended {
            true => {
                Err(format!("the file is cut off, and lacks {} of its games", self.header.games))
            }
            false => self.game(games).map(Entry::Game),
        };
        self.header.games -= 1;
        Ok(Some(Parsed { line: None, entry }))
    }
}
