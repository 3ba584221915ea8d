//! Writing WTHOR.

use std::io::{self, Read, Write};

use outflank_game::{Margin, Move};
use outflank_rules::Board;

use super::names::{NameFile, PLAYERS, Register, TOURNAMENTS};
use super::{Header, game_bytes};
use crate::formats::Unfit;
use crate::read::Square;
use crate::spool::Spool;
use crate::{Record, Theory};

/// The score of a game without a result, for which the format has no word.
const NO_SCORE: u8 = u8::MAX;

/// Games on their way into one file, whose header must count them.
pub(crate) struct Writer {
    /// What all games so far agree on; 0 where they differ.
    header: Option<Header>,
    has_years: bool,
    /// The fewest empty cells at which a game without a theoretical score stops.
    fullest_without_theory: u32,
    /// The empty cells of the theoretical scores so far; 0 if they differ.
    theory: Option<u32>,
    players: Register,
    tournaments: Register,
    games: Spool,
}

fn unfit(what: &str) -> Unfit {
    Unfit { format: "WTHOR", what: what.to_owned() }
}

/// The size of the board, if the format can hold a game on it.
pub(crate) fn size_for(board: &Board) -> Result<i32, Unfit> {
    let Some(Square { size: size @ (8 | 10), anti: false }) = Square::of(board.rules()) else {
        return Err(Unfit::game("WTHOR", board.rules()));
    };
    if board.is_set_up() && board.rewound(0).diagram() != board.rules().start(None).diagram() {
        return Err(unfit("a game that begins at a position"));
    }
    Ok(size)
}

impl Writer {
    pub fn new() -> Self {
        let (players, tournaments) = (Register::new(PLAYERS), Register::new(TOURNAMENTS));
        let (theory, fullest_without_theory) = (None, u32::MAX);
        Self {
            header: None,
            has_years: false,
            fullest_without_theory,
            theory,
            players,
            tournaments,
            games: Spool::new(),
        }
    }

    /// Adds a game, if the format can hold it.
    pub fn add(&mut self, record: &Record) -> io::Result<Result<(), Unfit>> {
        match self.encode(record) {
            Ok(bytes) => self.games.write_all(&bytes).map(Ok),
            Err(unfit) => Ok(Err(unfit)),
        }
    }

    fn encode(&mut self, record: &Record) -> Result<Vec<u8>, Unfit> {
        let (board, details) = (&record.board, &record.details);
        let size = size_for(board)?;
        if self.header.is_some_and(|header| header.size != size || header.games == u32::MAX) {
            return Err(unfit("this game in one file with those before it"));
        }
        let numbers = [
            self.tournaments.number(details.event.as_deref()),
            self.players.number(details.black.as_deref()),
            self.players.number(details.white.as_deref()),
        ];
        let mut bytes = Vec::with_capacity(game_bytes(size));
        for number in numbers {
            bytes.extend(number.ok_or_else(|| unfit("more than 65,534 names"))?.to_le_bytes());
        }
        // An odd margin, which only a stated result can be, is rounded away from the draw.
        let discs = |margin: Margin| ((size * size + margin + margin % 2) / 2) as u8;
        let score = record.outcome().map_or(NO_SCORE, |it| discs(it.margin_or(size * size)));
        bytes.extend([score, record.theory.map_or(score, |theory| discs(theory.margin))]);
        bytes.extend(board.moves().iter().filter_map(|mv| match mv {
            Move::Place(cell) => Some(((size + 2) * (cell.row() + 1) + cell.column() + 1) as u8),
            _ => None,
        }));
        bytes.resize(game_bytes(size), 0);
        self.count(record, size);
        Ok(bytes)
    }

    fn count(&mut self, record: &Record, size: i32) {
        let date = record.details.date.as_deref().unwrap_or("");
        let year = date.split(['.', '-', '/']).next().filter(|year| year.len() == 4);
        let year = year.and_then(|year| year.parse().ok()).unwrap_or(0);
        let header = self.header.get_or_insert(Header { year, size, ..Header::default() });
        header.games += 1;
        self.has_years |= year > 0;
        header.year *= u16::from(header.year == year);
        if let Some(Theory { empties, .. }) = record.theory {
            let agreed = self.theory.get_or_insert(empties);
            *agreed *= u32::from(*agreed == empties);
        } else {
            self.fullest_without_theory = self.fullest_without_theory.min(record.board.empties());
        }
    }

    /// The empty cells of the theoretical scores, if all games have one that need it.
    fn shared_theory(&self) -> Option<u32> {
        // A game that stops before the theory begins needs none.
        self.theory.filter(|empties| (1..self.fullest_without_theory).contains(empties))
    }

    /// What the games differ in, though a file can only state it for all of them.
    pub fn lost(&self) -> Vec<&'static str> {
        let years = self.has_years && self.header.is_some_and(|header| header.year == 0);
        let theory =
            self.theory.is_some_and(|empties| empties != 1) && self.shared_theory().is_none();
        [years.then_some("years"), theory.then_some("theoretical scores")]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Writes the games, and gives the files of players and of tournaments, if there are any.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<[Option<NameFile>; 2]> {
        let header = self.header.unwrap_or(Header { size: 8, ..Header::default() });
        let theory = self.shared_theory();
        // Without theory for all, it is said to apply at one empty cell, where it is the result.
        out.write_all(&Header { empties: theory.unwrap_or(1), ..header }.bytes())?;
        let (mut games, mut game) = (self.games.into_reader()?, vec![0; game_bytes(header.size)]);
        for _ in 0..header.games {
            games.read_exact(&mut game)?;
            if theory.is_none() {
                game[7] = game[6];
            }
            out.write_all(&game)?;
        }
        Ok([self.players.file(), self.tournaments.file()])
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::Rules;

    use super::*;

    #[test]
    fn a_short_game_costs_no_other_its_theory_in_either_order() {
        let game = |moves| Record::from(Rules::othello().parse_transcript(moves).unwrap());
        let theory = Some(Theory { empties: 57, margin: 4 });
        let (short, long) = (game("f5"), Record { theory, ..game("f5d6c3d3") });
        for games in [[&short, &long], [&long, &short]] {
            let (mut writer, mut bytes) = (Writer::new(), Vec::new());
            games.iter().for_each(|game| writer.add(game).unwrap().unwrap());
            writer.finish(&mut bytes).unwrap();
            assert_eq!(bytes[14], 57);
        }
    }
}
