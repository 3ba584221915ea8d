//! Running engines, kept between games.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use outflank_engine::{Engine, Player, StartError};
use outflank_rules::Rules;

/// Engines that stay alive for each thread. A match needs two; with four, a small tournament
/// restarts none, and a large one still does not hold a hash table or a process for every player.
const ENGINES_PER_THREAD: usize = 4;

/// Lends engines out, starting them when none is idle.
pub(crate) struct EnginePool<'a> {
    rules: Rules,
    players: Vec<&'a dyn Player>,
    /// Each with its player's number, the longest idle first.
    idle: Mutex<VecDeque<(usize, Box<dyn Engine>)>>,
}

impl<'a> EnginePool<'a> {
    pub(crate) fn new(rules: &Rules, players: &[&'a dyn Player]) -> Self {
        Self { rules: rules.clone(), players: players.to_vec(), idle: Mutex::default() }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn players(&self) -> &[&'a dyn Player] {
        &self.players
    }

    /// An engine of the given player. One that fails is dropped and not given back.
    pub(crate) fn take(&self, player: usize) -> Result<Box<dyn Engine>, StartError> {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|&(owner, _)| owner == player);
        if let Some((_, engine)) = place.and_then(|place| idle.remove(place)) {
            return Ok(engine);
        }
        // Ending and starting a program take time, so both happen outside the lock.
        let room = (ENGINES_PER_THREAD - 2) * rayon::current_num_threads();
        let surplus = idle.len().saturating_sub(room);
        let retired: Vec<_> = idle.drain(..surplus).collect();
        drop(idle);
        drop(retired);
        self.players[player].start(&self.rules)
    }

    pub(crate) fn give_back(&self, player: usize, engine: Box<dyn Engine>) {
        self.idle().push_back((player, engine));
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(usize, Box<dyn Engine>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
