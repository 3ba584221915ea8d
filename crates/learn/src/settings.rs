//! What a run was begun with.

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
    /// Whether a run can be made with these; a file may have been edited.
    pub(crate) fn are_possible(&self) -> bool {
        let Randomness { opening_plies: [fewest, most], random_moves } = self.randomness;
        let within =
            |count: Option<u64>, most| count.is_none_or(|count| (1..=most).contains(&count));
        fewest <= most
            && (0.0..=1.0).contains(&random_moves)
            && self.training.check().is_ok()
            && within(self.depth.map(u64::from), 20)
            && self.exact.is_none_or(|exact| exact <= 30)
            && within(self.generation_games, 1_000_000_000)
            && within(self.rating_pairs, 100_000)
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
