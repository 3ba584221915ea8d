//! How much is in a dataset.

use outflank_job::Control;
use outflank_rules::Rules;
use outflank_store::FileError;
use rayon::prelude::*;

use crate::distinct::Distinct;
use crate::{Dataset, GameRecord, ReplayError};

/// Distinct games are counted exactly up to here, and then to about 0.1%.
const EXACT_GAMES: usize = 1_000_000;

/// The games that are replayed together.
const AT_ONCE: usize = 4096;

const PHASES: usize = 6;

/// The counts of a dataset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct DataSummary {
    /// Its games.
    pub games: u64,
    /// The positions in which a move was played, a pass included.
    pub positions: u64,
    /// The games that differ even under the board's symmetries.
    pub distinct_games: u64,
    /// Whether there were too many distinct games to count exactly.
    pub distinct_is_estimate: bool,
    /// The games that repeat another.
    pub duplicate_games: u64,
    /// The games that Black won.
    pub black_wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// The positions in each sixth of a game's stages, from the opening to the end.
    pub positions_by_phase: [u64; PHASES],
}

impl DataSummary {
    /// Reads and replays every game, and so finds any damage.
    /// Once it is stopped, the rest is left uncounted.
    pub fn take(data: &Dataset, control: &Control) -> Result<Self, FileError> {
        let (mut summary, mut distinct) = (Self::default(), Distinct::new(EXACT_GAMES));
        for block in data.blocks().iter().take_while(|_| !control.is_stopped()) {
            let examine = |game: &GameRecord| {
                examine(game, data.rules()).map_err(|why| block.damaged(game.number, why))
            };
            let mut count = |games: &mut Vec<GameRecord>| {
                let examined: Vec<_> = games.par_iter().map(examine).collect::<Result<_, _>>()?;
                for (game, (key, phases)) in games.drain(..).zip(examined) {
                    distinct.insert(key);
                    summary.add(&game, phases);
                }
                Ok(())
            };
            let mut games = Vec::new();
            block.stream(|game| {
                games.push(game);
                if games.len() == AT_ONCE { count(&mut games) } else { Ok(()) }
            })?;
            count(&mut games)?;
            control.progress("games checked", summary.games, data.games(), "");
        }
        summary.distinct_games = distinct.count().min(summary.games);
        summary.distinct_is_estimate = distinct.is_estimate();
        summary.duplicate_games = summary.games - summary.distinct_games;
        Ok(summary)
    }

    fn add(&mut self, game: &GameRecord, phases: [u16; PHASES]) {
        self.games += 1;
        self.positions += game.plies.len() as u64;
        match game.margin {
            1.. => self.black_wins += 1,
            0 => self.draws += 1,
            _ => self.white_wins += 1,
        }
        for (sum, positions) in self.positions_by_phase.iter_mut().zip(phases) {
            *sum += u64::from(positions);
        }
    }
}

/// A game's key, and its positions in each phase.
fn examine(game: &GameRecord, rules: &Rules) -> Result<(u64, [u16; PHASES]), ReplayError> {
    let (mut phases, stages) = ([0; PHASES], rules.shape().stages);
    let end = game.replay(rules, |board, _| {
        // Stages count down to the end.
        let left = (PHASES as u32 * board.stage() / stages) as usize;
        phases[(PHASES - 1).saturating_sub(left)] += 1;
    })?;
    Ok((end.game_key(), phases))
}
