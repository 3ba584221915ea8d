//! What a run was begun with.

use std::ops::RangeInclusive;

use outflank_eval::Weights;
use outflank_rules::Rules;
use outflank_selfplay::Randomness;
use outflank_train::Training;
use serde::{Deserialize, Serialize};

/// All that decides a run's weights, but for the clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game.
    pub game: Rules,
    /// The seed of all random choices.
    pub seed: u64,
    /// The fingerprint of the weights of generation 0, unless those are untrained.
    pub from: Option<String>,
    /// In place of that, the fingerprint of weights that are generation 0, and play the games until a
    /// new model has passed them.
    pub teacher: Option<String>,
    /// The depth of self-play, in place of the schedule's.
    pub depth: Option<u32>,
    /// The empty cells from which self-play is exact, in place of the schedule's.
    pub exact: Option<u32>,
    /// The games of each generation, in place of the schedule's.
    pub generation_games: Option<u64>,
    /// The pairs of each rating match, in place of the schedule's.
    pub rating_pairs: Option<u64>,
    /// The random moves of self-play.
    #[serde(flatten)]
    pub randomness: Randomness,
    /// The model and its training.
    pub training: Training,
}

impl Settings {
    /// What `depth` may be.
    pub const DEPTH: RangeInclusive<u32> = 1..=20;
    /// What `exact` may be.
    pub const EXACT: RangeInclusive<u32> = 0..=30;
    /// What `generation_games` may be.
    pub const GENERATION_GAMES: RangeInclusive<u64> = 1..=1_000_000_000;
    /// What `rating_pairs` may be.
    pub const RATING_PAIRS: RangeInclusive<u64> = 1..=100_000;

    /// Whether a run can be made with these; a file may have been edited.
    pub(crate) fn are_possible(&self) -> bool {
        let Randomness { opening_plies: [fewest, most], random_moves } = self.randomness;
        fewest <= most
            && (0.0..=1.0).contains(&random_moves)
            && self.training.check().is_ok()
            && self.depth.is_none_or(|it| Self::DEPTH.contains(&it))
            && self.exact.is_none_or(|it| Self::EXACT.contains(&it))
            && self.generation_games.is_none_or(|it| Self::GENERATION_GAMES.contains(&it))
            && self.rating_pairs.is_none_or(|it| Self::RATING_PAIRS.contains(&it))
    }

    /// The settings that need no tuning.
    pub fn usual(game: &Rules, from: Option<&Weights>, seed: u64) -> Self {
        let training = Training::usual(game, from, None);
        Self {
            game: game.clone(),
            seed,
            from: from.map(|weights| weights.fingerprint().to_owned()),
            teacher: None,
            depth: None,
            exact: None,
            generation_games: None,
            rating_pairs: None,
            randomness: Randomness::usual(game),
            training,
        }
    }
}
