//! The match of a run's best generation against the shipped weights.

use std::sync::Arc;

use outflank_arena::{Openings, play_pairs};
use outflank_engine::{SearchPlayer, Settings as SearchSettings};
use outflank_eval::Weights;
use outflank_job::Control;
use outflank_stats::Samples;

use crate::history::rounded;
use crate::schedule::equivalent_exact;
use crate::strength::FILE;
use crate::{AgainstDefault, KnownEngine, LearnError, State};

/// The match has a pair of games for so many games of the run, which costs a few hundredths of it.
const GAMES_PER_PAIR: u64 = 400;
const PAIRS: (u64, u64) = (10, 2000);

/// The weights that ship for a game, and other engines' Elo against them at equal depth 4.
pub struct Yardstick {
    /// The weights.
    pub weights: Arc<Weights>,
    /// The engines.
    pub known: &'static [(&'static str, f64)],
}

impl AgainstDefault {
    /// Plays the match and keeps it in the folder, unless it is there already or is stopped.
    pub(crate) fn play(
        state: &State,
        yardstick: &Yardstick,
        control: &Control,
    ) -> Result<(), LearnError> {
        let State { folder, history, settings, .. } = state;
        let (generation, default) = (history.best().generation, yardstick.weights.fingerprint());
        let (depth, exact) = if settings.game.cheap_depth().is_some() {
            (2, 0)
        } else {
            (4, equivalent_exact(&settings.game, 10))
        };
        let pairs = (history.last().games / GAMES_PER_PAIR).clamp(PAIRS.0, PAIRS.1);
        // One that cannot be read only means playing again.
        let stored = Self::read(folder, history).ok().flatten();
        if stored.is_some_and(|it| it.default == default && it.games >= 2 * pairs) {
            return Ok(());
        }

        let player = |name: &str, weights, depth| SearchPlayer {
            name: name.into(),
            weights,
            settings: SearchSettings::fixed(depth, exact),
        };
        let best = player("best", Weights::load(&folder.weights(generation))?.into(), depth);
        let known =
            yardstick.known.iter().map(|&(name, elo)| KnownEngine { name: name.into(), elo });
        let level = Self {
            generation,
            elo: 0.0,
            elo_error: 0.0,
            games: 0,
            score: 0.5,
            depth,
            default: default.into(),
            known: known.collect(),
        };
        if best.weights.fingerprint() == default {
            return Ok(FILE.replace(folder.path(), &level)?);
        }
        let [shipped, judge] =
            [depth, depth / 2].map(|it| player("default", yardstick.weights.clone(), it));
        let mut openings = Openings::balanced(&settings.game, settings.seed, &judge);
        let tally =
            play_pairs([&best, &shipped], openings.first(pairs as usize)?, settings.seed, control)?;
        let Some(estimate) = tally.pairs.estimate().filter(|_| !control.is_stopped()) else {
            return Ok(());
        };
        let result = Self {
            elo: rounded(estimate.elo, 1),
            elo_error: rounded(estimate.elo_error, 1),
            games: tally.all.games(),
            score: rounded(tally.distinct.score().unwrap_or(0.5), 4),
            ..level
        };
        Ok(FILE.replace(folder.path(), &result)?)
    }
}
