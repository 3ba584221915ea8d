//! Who plays whom, and when. A match is a tournament with one pairing.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use outflank_engine::{Crowding, Player};
use outflank_game::hash_words;
use outflank_job::{Control, in_order};
use outflank_rules::{Board, Rules};

use crate::engine_pool::EnginePool;
use crate::game::{self, PlayerSlot};
use crate::{ArenaError, Ending, Openings, Played, Tally};

/// Openings that are made and played before the next are made. Threads idle at the end of each
/// such stage, and a test that stops early has made the rest in vain.
const STAGE: u64 = 1024;

/// Pairs that two players play in a row. Fewer would restart engines often in a large tournament,
/// and more would leave an interrupted one lopsided.
const SITTING: u64 = 16;

/// One opening, played with both colours.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Its place among the pairs of its pairing, from 0.
    pub round: u64,
    /// The number of its pairing.
    pub pairing: usize,
    /// The numbers of that pairing's players.
    pub players: [usize; 2],
    /// The moves that belong to the opening.
    pub opening_plies: usize,
    /// The games. The pairing's first player has Black in the first.
    pub games: [Played; 2],
}

impl Pair {
    /// Each game with the numbers of its Black and White.
    pub fn with_players(&self) -> [(&Played, [usize; 2]); 2] {
        let [first, second] = self.players;
        [(&self.games[0], [first, second]), (&self.games[1], [second, first])]
    }
}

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
        let halt = AtomicBool::new(false);
        let abandoned = || halt.load(Ordering::Relaxed) || control.is_stopped();
        let Self { pool, pairings, seed, tallies, .. } = self;
        let work = |(pairing, round): (usize, u64)| {
            let opening = &openings[round as usize % openings.len()];
            play_pair(
                pool,
                (pairing, pairings[pairing]),
                (round, opening),
                *seed,
                (control, &abandoned),
            )
        };
        in_order(schedule(rounds, &played), &halt, work, |pair| {
            tallies[pair.pairing].add(pair.games.each_ref().map(|game| game.outcome));
            on_pair(&pair, &tallies[pair.pairing])
        })?;
        Ok(if abandoned() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

/// Each pairing and round in the order of play, without the first pairs that each has `played`.
pub(crate) fn schedule(rounds: Range<u64>, played: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    let last = rounds.end;
    (rounds.start / SITTING * SITTING..last).step_by(SITTING as usize).flat_map(move |start| {
        played.iter().enumerate().flat_map(move |(pairing, &played)| {
            (start.max(played)..last.min(start + SITTING)).map(move |round| (pairing, round))
        })
    })
}

/// A pairing's two games from the opening of a round, unless they are `abandoned`.
pub(crate) fn play_pair(
    pool: &EnginePool,
    (pairing, players @ [first, second]): (usize, [usize; 2]),
    (round, opening): (u64, &Board),
    seed: u64,
    (control, abandoned): (&Control, &impl Fn() -> bool),
) -> Result<Option<Pair>, ArenaError> {
    let seed = hash_words([seed, round]);
    let play = |players| play_game(pool, players, opening, seed, (control, abandoned));
    let Some(out) = play(players)? else { return Ok(None) };
    let Some(back) = play([second, first])? else { return Ok(None) };
    let (mut games, opening_plies) = ([out, back], opening.moves().len());
    // An engine that always fails at the same place must not pass for one that repeats a game.
    let partners = [games[1].outcome.key, games[0].outcome.key];
    for (Played { outcome, .. }, partner) in games.iter_mut().zip(partners) {
        if outcome.ending != Ending::Finished {
            outcome.key = hash_words([outcome.key, partner]);
        }
    }
    Ok(Some(Pair { round, pairing, players, opening_plies, games }))
}

/// A game between two players, Black first, unless it is `abandoned`.
fn play_game(
    pool: &EnginePool,
    players: [usize; 2],
    opening: &Board,
    seed: u64,
    (control, abandoned): (&Control, &impl Fn() -> bool),
) -> Result<Option<Played>, ArenaError> {
    if abandoned() {
        return Ok(None);
    }
    let slot = |side: usize| {
        let seed = hash_words([seed, players[0] as u64, players[1] as u64, side as u64]);
        let clock = pool.players()[players[side]].clock();
        let mut engine = pool.take(players[side])?;
        engine.stop_on(control.stop_flag());
        engine.accepts(opening).map(|()| PlayerSlot::new(engine, clock, seed))
    };
    let mut slots = [slot(0)?, slot(1)?];
    let failed =
        |(side, fault): (usize, _)| ArenaError::Model(pool.players()[players[side]].name(), fault);
    let Some(played) = game::play(opening, &mut slots, abandoned).map_err(failed)? else {
        return Ok(None);
    };
    for (player, slot) in players.into_iter().zip(slots) {
        if let Some(engine) = slot.engine {
            pool.give_back(player, engine);
        }
    }
    Ok(Some(played))
}
