//! Ordering the pairs that [other processes](crate::parts) play, and gathering their games.

use std::fs;
use std::path::{Path, PathBuf};

use outflank_job::MATCH_GAMES;
use outflank_stats::Sprt;
use outflank_store::{At, FileError, remove_if_present, write_whole, write_whole_with};

use crate::games_file::{HEADER, Row, lines_of};
use crate::parts::{ORDER, PARTS, PairsByRound, WAITING, part_files, read_parts};
use crate::tournament::schedule;
use crate::{ArenaError, Folder, Openings, Tally, Tournament};

/// The pairs of a sequential test's first order. Each later one adds half to all before it.
const FIRST_TEST_ORDER: u64 = 256;

/// When a tournament is over.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// The pairs of each pairing, unless only a verdict ends them.
    pub rounds: Option<u64>,
    /// The test whose verdict ends it.
    pub test: Option<Sprt>,
}

impl Finish {
    /// The most pairs in an order. Gathering holds them in memory: about 130 MB of Othello.
    pub const MAX_ORDER: u64 = 1 << 17;

    /// Whether this tally ends the tournament before its last round, as in [`Tournament::play`].
    fn is_early(&self, tally: &Tally, openings: &mut Openings) -> Result<bool, ArenaError> {
        let repeats = tally.repeated_pairs();
        let may_be_spent = self.rounds.is_none() && repeats > 0;
        Ok(self.test.is_some_and(|test| test.verdict(tally.llr(&test)).is_some())
            || may_be_spent && openings.first(repeats + 1)?.len() <= repeats)
    }

    /// The round at which the order ends that comes after so many rounds are `done`.
    pub fn order_end(&self, done: u64) -> u64 {
        let mut end = if self.test.is_some() { FIRST_TEST_ORDER } else { u64::MAX };
        while end <= done {
            end += (end / 2).min(Self::MAX_ORDER);
        }
        end.min(self.rounds.unwrap_or(u64::MAX))
    }
}

impl Folder {
    /// Adds the pairs that other processes have played, as far as none is missing before them.
    /// Tells whether the tournament is then over.
    pub fn gather(
        &mut self,
        tournament: &mut Tournament,
        openings: &mut Openings,
        finish: Finish,
    ) -> Result<bool, ArenaError> {
        let (parts, played) = (part_files(self.job.path(), "")?, tournament.played());
        let mut waiting = read_parts(&parts, tournament)?;
        let largest = tournament.pool.rules().shape().max_margin;
        let mut is_over = true;
        for (pairing, round) in
            schedule(tournament.rounds()..finish.rounds.unwrap_or(u64::MAX), &played)
        {
            let tally = &mut tournament.tallies[pairing];
            if finish.is_early(tally, openings)? {
                break;
            }
            let outcomes = |rows: [Row; 2]| {
                Some(([rows[0].outcome(largest).ok()?, rows[1].outcome(largest).ok()?], rows))
            };
            let Some((outcomes, rows)) = waiting.remove(&(pairing, round)).and_then(outcomes)
            else {
                is_over = false;
                break;
            };
            self.games.append(&rows)?;
            tally.add(outcomes);
        }
        self.games.sync()?;
        waiting.retain(|&(pairing, round), _| round >= tournament.tallies[pairing].pairs_played());
        if is_over {
            let folder = self.job.path().join(PARTS);
            parts
                .iter()
                .chain([&folder.join(ORDER.name)])
                .try_for_each(|it| remove_if_present(it))?;
            // A process that outlived its job may be writing there; what it leaves is harmless.
            let _ = fs::remove_dir(folder);
        } else if !parts.is_empty() {
            self.keep_waiting(&waiting, &parts)?;
        }
        Ok(is_over)
    }

    /// Replaces the `parts` by one that holds the `waiting` pairs.
    fn keep_waiting(&self, waiting: &PairsByRound, parts: &[PathBuf]) -> Result<(), FileError> {
        let path = self.job.path().join(PARTS).join(WAITING);
        write_whole_with(&path, |out| {
            writeln!(out, "{HEADER}")
                .and_then(|()| waiting.values().try_for_each(|rows| out.write_all(&lines_of(rows))))
                .at(&path)
        })?;
        parts.iter().filter(|part| **part != path).try_for_each(|part| remove_if_present(part))
    }

    /// Orders the next pairs that nobody has played. Gives a number that stays the same until they
    /// are all gathered, and how many they are.
    pub fn order(
        &self,
        tournament: &Tournament,
        openings: &mut Openings,
        finish: Finish,
    ) -> Result<(u64, u64), ArenaError> {
        let (waiting, played) =
            (read_parts(&part_files(self.job.path(), WAITING)?, tournament)?, tournament.played());
        let (gathered, end) = (played.iter().sum::<u64>(), finish.order_end(tournament.rounds()));
        let room = (Finish::MAX_ORDER - gathered % Finish::MAX_ORDER) as usize;
        let next = schedule(tournament.rounds()..end, &played).take(room);
        let pairs: Vec<_> = next.filter(|pair| !waiting.contains_key(pair)).collect();
        let needed = pairs.iter().map(|&(_, round)| round as usize + 1).max().unwrap_or(1);
        let boards = openings.first(needed)?;
        if boards.is_empty() {
            return Err(ArenaError::NoOpenings);
        }
        let line = |&(pairing, round): &(usize, u64)| {
            format!("{pairing} {round} {}\n", boards[round as usize % boards.len()].transcript())
        };
        let text: String = pairs.iter().map(line).collect();
        write_whole(
            &self.job.path().join(PARTS).join(ORDER.name),
            &ORDER.pack(&(), text.as_bytes()),
        )?;
        Ok((end + gathered / Finish::MAX_ORDER, pairs.len() as u64))
    }

    /// The games in the folder at `path`, gathered or not, by counting lines. A pair that two
    /// processes have played counts twice until it is gathered.
    pub fn count(path: &Path) -> Result<u64, FileError> {
        let mut games = 0;
        for file in [path.join(MATCH_GAMES)].into_iter().chain(part_files(path, "")?) {
            match outflank_text::count_lines(&file) {
                Err(error) if error.is_gone() => {}
                lines => games += lines?.saturating_sub(1) / 2 * 2,
            }
        }
        Ok(games)
    }
}
