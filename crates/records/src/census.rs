//! How much is in a dataset.

use std::sync::atomic::{AtomicBool, Ordering};

use outflank_store::FileError;
use rayon::prelude::*;

use crate::distinct::Distinct;
use crate::{Dataset, GameRecord};

/// Distinct games are counted exactly up to here, and then to about 0.1%.
const EXACT_GAMES: usize = 1_000_000;

/// The counts of a dataset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Census {
    /// Its games.
    pub games: u64,
    /// The positions in which a move was played, a pass included.
    pub positions: u64,
    /// The games that differ even under the board's symmetries.
    pub distinct_games: u64,
    /// Whether there were too many distinct games to count exactly.
    pub distinct_is_estimate: bool,
}

impl Census {
    /// Reads and replays every game, and so finds any damage. `progress` gets the games so far.
    /// Once `stop` is raised, the rest is left uncounted.
    pub fn take(
        data: &Dataset,
        stop: &AtomicBool,
        mut progress: impl FnMut(u64),
    ) -> Result<Self, FileError> {
        let (mut games, mut positions, mut distinct) = (0, 0, Distinct::new(EXACT_GAMES));
        for block in data.blocks().iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
            let key = |game: &GameRecord| block.replay(game).map(|end| end.game_key());
            let records = block.read()?;
            let keys: Vec<_> = records.par_iter().map(key).collect::<Result<_, _>>()?;
            keys.into_iter().for_each(|key| distinct.insert(key));
            games += block.games();
            positions += records.iter().map(|game| game.plies.len() as u64).sum::<u64>();
            progress(games);
        }
        let distinct_games = distinct.count().min(games);
        Ok(Self { games, positions, distinct_games, distinct_is_estimate: distinct.is_estimate() })
    }
}
