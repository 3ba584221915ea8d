//! Who plays whom, and when. A match is a tournament with one pairing.

use std::ops::{ControlFlow, Range};

use outflank_engine::{Crowding, Player};
use outflank_job::{Control, in_order};
use outflank_rules::{Board, Rules};

use crate::engine_pool::EnginePool;
use crate::pair::Referee;
use crate::{ArenaError, Openings, Pair, Tally};

/// Openings that are made and played before the next are made. Threads idle at the end of each
/// such stage, and a test that stops early has made the rest in vain.
const STAGE: u64 = 1024;

/// Pairs that two players play in a row. Fewer would restart engines often in a large tournament,
/// and more would leave an interrupted one lopsided.
const PAIRS_IN_A_ROW: u64 = 16;

/// Plays each opening with both colours, on rayon's current pool. If it is stopped, the tally
/// holds the pairs that were complete.
pub fn play_pairs(
    players: [&dyn Player; 2],
    openings: &[Board],
    seed: u64,
    control: &Control,
) -> Result<Tally, ArenaError> {
    let Some(first) = openings.first() else { return Ok(Tally::default()) };
    let mut tournament = Tournament::new(first.rules(), &players, vec![[0, 1]], seed);
    let go_on = |_: &Pair, _: &Tally| Ok(ControlFlow::Continue(()));
    let _ = tournament.play_stage(0..openings.len() as u64, openings, control, go_on)?;
    Ok(tournament.tallies.remove(0))
}

/// Players, their pairings, and the results so far.
pub struct Tournament<'a> {
    pub(crate) pool: EnginePool<'a>,
    pub(crate) pairings: Vec<[usize; 2]>,
    /// So many of the pairings, from the first, play on. The others only keep their games.
    open: usize,
    pub(crate) seed: u64,
    pub(crate) tallies: Vec<Tally>,
}

impl<'a> Tournament<'a> {
    /// A tournament in which each of the `pairings` names two of the `players` by number.
    pub fn new(
        rules: &Rules,
        players: &[&'a dyn Player],
        pairings: Vec<[usize; 2]>,
        seed: u64,
    ) -> Self {
        let tallies = vec![Tally::default(); pairings.len()];
        Self {
            pool: EnginePool::new(rules, players),
            open: pairings.len(),
            pairings,
            seed,
            tallies,
        }
    }

    /// The same with further `pairings`, which have played earlier and play no more.
    pub fn with_closed(mut self, pairings: impl IntoIterator<Item = [usize; 2]>) -> Self {
        self.pairings.extend(pairings);
        self.tallies.resize(self.pairings.len(), Tally::default());
        self
    }

    /// The results of the pairings that play on, which come first.
    pub fn open_tallies(&self) -> &[Tally] {
        &self.tallies[..self.open]
    }

    /// All games so far.
    pub fn games(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.all.games()).sum()
    }

    /// The players' names.
    pub fn names(&self) -> Vec<String> {
        self.pool.players().iter().map(|player| player.name()).collect()
    }

    /// What many games at once do to each player.
    pub fn crowding(&self) -> Vec<Crowding> {
        self.pool.players().iter().map(|player| player.crowding()).collect()
    }

    /// The results of each pairing.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// The games that each player forfeited.
    pub fn forfeits(&self) -> Vec<u64> {
        let mut forfeits = vec![0; self.pool.players().len()];
        for (players, tally) in self.pairings.iter().zip(&self.tallies) {
            for (&player, games) in players.iter().zip(tally.forfeited()) {
                forfeits[player] += games;
            }
        }
        forfeits
    }

    /// Starts each of the `players` once, so that one that cannot play is found before any game.
    pub fn try_players(
        &self,
        players: Range<usize>,
        openings: &mut Openings,
    ) -> Result<(), ArenaError> {
        let opening = openings.first(1)?.first().ok_or(ArenaError::NoOpenings)?;
        for player in players {
            let engine = self.pool.take(player)?;
            engine.accepts(opening)?;
            self.pool.give_back(player, engine);
        }
        Ok(())
    }

    /// Plays on until every pairing has had `rounds` pairs, `on_pair` breaks or it is stopped.
    /// All pairings play the same openings, which are used again if they run out. With no number
    /// of rounds, it also ends once those bring only repeats.
    ///
    /// `on_pair` gets each pair in the scheduled order, with its pairing's tally.
    pub fn play(
        &mut self,
        openings: &mut Openings,
        rounds: Option<u64>,
        control: &Control,
        mut on_pair: impl FnMut(&Pair, &Tally) -> Result<ControlFlow<()>, ArenaError> + Send,
    ) -> Result<(), ArenaError> {
        let complete = self.rounds();
        let last = rounds.unwrap_or(u64::MAX);
        for start in (complete / STAGE * STAGE..last).step_by(STAGE as usize) {
            let end = last.min(start + STAGE);
            let boards = openings.first(end as usize)?;
            if boards.is_empty() {
                return Err(ArenaError::NoOpenings);
            }
            let may_be_spent = rounds.is_none() && (boards.len() as u64) < end;
            let spent = |tally: &Tally| may_be_spent && tally.repeated_pairs() >= boards.len();
            if self.tallies.iter().any(spent) {
                break;
            }
            let on_pair = |pair: &Pair, tally: &Tally| {
                let flow = on_pair(pair, tally)?;
                Ok(if spent(tally) { ControlFlow::Break(()) } else { flow })
            };
            if self.play_stage(start..end, boards, control, on_pair)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The rounds that every pairing has played.
    pub(crate) fn rounds(&self) -> u64 {
        self.played().into_iter().min().unwrap_or(0)
    }

    pub(crate) fn played(&self) -> Vec<u64> {
        self.open_tallies().iter().map(Tally::pairs_played).collect()
    }

    /// Plays the pairs of these `rounds` that the tallies lack.
    fn play_stage(
        &mut self,
        rounds: Range<u64>,
        openings: &[Board],
        control: &Control,
        mut on_pair: impl FnMut(&Pair, &Tally) -> Result<ControlFlow<()>, ArenaError> + Send,
    ) -> Result<ControlFlow<()>, ArenaError> {
        let played = self.played();
        let Self { pool, pairings, seed, tallies, .. } = self;
        let referee = Referee::new(pool, pairings, *seed, control);
        let work = |(pairing, round): (usize, u64)| {
            referee.play_pair(pairing, round, &openings[round as usize % openings.len()])
        };
        in_order(schedule(rounds, &played), &referee.halt, work, |pair| {
            tallies[pair.pairing].add(pair.games.each_ref().map(|game| game.outcome));
            on_pair(&pair, &tallies[pair.pairing])
        })?;
        Ok(if referee.is_abandoned() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

/// Each pairing and round in the order of play, without the first pairs that each has `played`.
pub(crate) fn schedule(rounds: Range<u64>, played: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    let last = rounds.end;
    (rounds.start / PAIRS_IN_A_ROW * PAIRS_IN_A_ROW..last)
        .step_by(PAIRS_IN_A_ROW as usize)
        .flat_map(move |start| {
            played.iter().enumerate().flat_map(move |(pairing, &played)| {
                (start.max(played)..last.min(start + PAIRS_IN_A_ROW))
                    .map(move |round| (pairing, round))
            })
        })
}
