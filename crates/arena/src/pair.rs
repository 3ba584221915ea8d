//! The two games of an opening, and the playing of them.

use std::sync::atomic::{AtomicBool, Ordering};

use outflank_game::hash_words;
use outflank_job::Control;
use outflank_rules::Board;

use crate::engine_pool::EnginePool;
use crate::game::{self, PlayerSlot};
use crate::{ArenaError, Ending, Played};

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

/// Plays pairs of a tournament, on any number of threads at once.
pub(crate) struct Referee<'a> {
    pool: &'a EnginePool<'a>,
    pairings: &'a [[usize; 2]],
    seed: u64,
    control: &'a Control,
    /// Raised when no more pairs are wanted.
    pub(crate) halt: AtomicBool,
}

impl<'a> Referee<'a> {
    pub(crate) fn new(
        pool: &'a EnginePool<'a>,
        pairings: &'a [[usize; 2]],
        seed: u64,
        control: &'a Control,
    ) -> Self {
        Self { pool, pairings, seed, control, halt: AtomicBool::new(false) }
    }

    /// Whether the games under way are dropped, after a halt or a stop.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.halt.load(Ordering::Relaxed) || self.control.is_stopped()
    }

    /// A pairing's two games from the opening of a round, unless they are abandoned.
    pub(crate) fn play_pair(
        &self,
        pairing: usize,
        round: u64,
        opening: &Board,
    ) -> Result<Option<Pair>, ArenaError> {
        let players @ [first, second] = self.pairings[pairing];
        let seed = hash_words([self.seed, round]);
        let Some(out) = self.play_game(players, opening, seed)? else { return Ok(None) };
        let Some(back) = self.play_game([second, first], opening, seed)? else { return Ok(None) };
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

    /// A game between two players, Black first, unless it is abandoned.
    fn play_game(
        &self,
        players: [usize; 2],
        opening: &Board,
        seed: u64,
    ) -> Result<Option<Played>, ArenaError> {
        if self.is_abandoned() {
            return Ok(None);
        }
        let player = |side: usize| self.pool.players()[players[side]];
        let slot = |side: usize| {
            let seed = hash_words([seed, players[0] as u64, players[1] as u64, side as u64]);
            let mut engine = self.pool.take(players[side])?;
            engine.stop_on(self.control.stop_flag());
            engine.accepts(opening).map(|()| PlayerSlot::new(engine, player(side).clock(), seed))
        };
        let mut slots = [slot(0)?, slot(1)?];
        let played = game::play(opening, &mut slots, &|| self.is_abandoned());
        let failed = |(side, fault)| ArenaError::Model(player(side).name(), fault);
        let Some(played) = played.map_err(failed)? else { return Ok(None) };
        for (player, slot) in players.into_iter().zip(slots) {
            if let Some(engine) = slot.engine {
                self.pool.give_back(player, engine);
            }
        }
        Ok(Some(played))
    }
}
