//! Counting the early positions of games.

use std::collections::{BTreeSet, HashMap};

use outflank_game::Cell;
use outflank_records::{Entry, ReadError, Record};
use outflank_rules::Rules;
use rayon::prelude::*;

use crate::{BookError, Counts};

/// So many positions take up to 2.5 gigabytes, while their table grows.
pub(crate) const MAX_COUNTED: usize = 50_000_000;

/// Games whose keys are worked out together.
const BATCH: usize = 1024;

/// How often positions occur, and how their games ended.
pub struct PositionCounts {
    pub(crate) rules: Rules,
    pub(crate) plies: usize,
    /// The holes with which games began.
    pub(crate) starts: BTreeSet<Option<Cell>>,
    /// By position key, for the side to move.
    pub(crate) counts: HashMap<u64, Counts>,
    pub(crate) games: u64,
    left_out: u64,
}

impl PositionCounts {
    /// Counts the first `plies` of `entries`, which are all of one game.
    pub fn gather(
        mut entries: impl Iterator<Item = Result<Entry, ReadError>>,
        plies: usize,
    ) -> Result<Self, BookError> {
        let first = entries.next().ok_or(BookError::NoGames)??;
        let (rules, (starts, counts)) = (first.board().rules().clone(), Default::default());
        let mut counted = Self { rules, plies, starts, counts, games: 0, left_out: 0 };
        let mut entries = [Ok(first)].into_iter().chain(entries).peekable();
        while entries.peek().is_some() {
            counted.add(&entries.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?);
            if counted.counts.len() > MAX_COUNTED {
                return Err(BookError::TooVaried);
            }
        }
        if counted.games == 0 { Err(BookError::NoGames) } else { Ok(counted) }
    }

    /// The game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The records that were no games from the usual start.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    fn add(&mut self, entries: &[Entry]) {
        let usual = entries.iter().filter_map(|entry| match entry {
            Entry::Game(game) if !game.board.is_set_up() => Some(game),
            _ => None,
        });
        let games: Vec<_> = usual.collect();
        self.games += games.len() as u64;
        self.left_out += (entries.len() - games.len()) as u64;
        self.starts.extend(games.iter().map(|game| game.board.hole()));
        let visits: Vec<_> = games.par_iter().map(|game| visits(game, self.plies)).collect();
        for (key, result) in visits.into_iter().flatten() {
            self.counts.entry(key).or_default().add(result);
        }
    }
}

/// The key of each position up to `plies`, once, with the sign of the result for the side to move.
fn visits(game: &Record, plies: usize) -> Vec<(u64, Option<i32>)> {
    let (mut board, result) = (game.board.rewound(0), game.outcome().map(|it| it.sign()));
    let (mut moves, mut visits) = (game.board.moves().iter().take(plies), Vec::new());
    loop {
        let key = board.position_key();
        if visits.iter().all(|&(seen, _)| seen != key) {
            visits.push((key, result.map(|sign| sign * board.side().sign())));
        }
        let Some(&mv) = moves.next() else { return visits };
        board.play(mv).expect("the game has been checked");
    }
}
