//! How strong a run has become, in figures that mean something outside it.

use std::fmt;
use std::sync::Arc;

use outflank_arena::{Openings, play_pairs};
use outflank_engine::{SearchPlayer, Settings as SearchSettings};
use outflank_eval::Weights;
use outflank_job::{Control, Manifest, RunFolder};
use outflank_stats::Samples;
use outflank_store::FileError;
use serde::{Deserialize, Serialize};

use crate::history::rounded;
use crate::report::grouped;
use crate::schedule::{is_wide, like_cost};
use crate::{History, LearnError, State};

const FILE: Manifest = Manifest { name: "strength", file: "against-default.toml", version: 1 };

/// The match has a pair of games for so many games of the run, which costs a few hundredths of it.
const GAMES_PER_PAIR: u64 = 400;
const PAIRS: (u64, u64) = (10, 2000);

/// Two engines are level if their difference is within an interval of no more Elo than this.
const LEVEL: f64 = 50.0;

/// The weights that ship for a game, and other engines' Elo against them at equal depth 4.
pub struct Yardstick {
    /// The weights.
    pub weights: Arc<Weights>,
    /// The engines.
    pub known: &'static [(&'static str, f64)],
}

/// The match of a run's best generation against the shipped weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgainstDefault {
    /// The generation that played.
    pub generation: usize,
    /// Its lead.
    pub elo: f64,
    /// Half the width of the 95% interval of that.
    pub elo_error: f64,
    /// The games.
    pub games: u64,
    /// Its share of the points.
    pub score: f64,
    /// The depth to which both searched.
    pub depth: u32,
    /// The fingerprint of the shipped weights.
    pub default: String,
    /// Other engines, and their Elo against the shipped weights.
    pub known: Vec<KnownEngine>,
}

/// An engine whose strength is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KnownEngine {
    /// Its name.
    pub name: String,
    /// Its Elo against the shipped weights.
    pub elo: f64,
}

impl AgainstDefault {
    /// That of a run, unless another generation has become the best since.
    pub fn read(folder: &RunFolder, history: &History) -> Result<Option<Self>, FileError> {
        Ok(FILE.read(folder.path())?.filter(|it: &Self| it.generation == history.best().generation))
    }

    /// Plays the match and keeps it in the folder, unless it is there already or is stopped.
    pub(crate) fn play(
        state: &State,
        yardstick: &Yardstick,
        control: &Control,
    ) -> Result<(), LearnError> {
        let State { folder, history, settings, .. } = state;
        let (generation, default) = (history.best().generation, yardstick.weights.fingerprint());
        let (depth, exact) =
            if is_wide(&settings.game) { (2, 0) } else { (4, like_cost(&settings.game, 10)) };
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
        // Against themselves, any few games give the exact figure.
        let pairs = if best.weights.fingerprint() == default { PAIRS.0 } else { pairs };
        let [shipped, judge] =
            [depth, depth / 2].map(|it| player("default", yardstick.weights.clone(), it));
        let mut openings = Openings::balanced(&settings.game, settings.seed, &judge);
        let tally =
            play_pairs([&best, &shipped], openings.first(pairs as usize)?, settings.seed, control)?;
        let Some(estimate) = tally.pairs.estimate().filter(|_| !control.is_stopped()) else {
            return Ok(());
        };
        let known =
            yardstick.known.iter().map(|&(name, elo)| KnownEngine { name: name.into(), elo });
        let result = Self {
            generation,
            elo: rounded(estimate.elo, 1),
            elo_error: rounded(estimate.elo_error, 1),
            games: tally.all.games(),
            score: rounded(tally.distinct.score().unwrap_or(0.5), 4),
            depth,
            default: default.into(),
            known: known.collect(),
        };
        Ok(FILE.replace(folder.path(), &result)?)
    }
}

impl fmt::Display for AgainstDefault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, elo_error, games, score, depth, .. } = self;
        let games = grouped(*games);
        if [0.0, 1.0].contains(score) {
            let verb = if *score > 0.0 { "won" } else { "lost" };
            return write!(
                f,
                "{verb} all {games} games against the shipped weights at depth {depth}"
            );
        }
        write!(
            f,
            "{elo:+.0} ± {elo_error:.0} Elo against the shipped weights, in {games} games at depth {depth}"
        )?;
        for KnownEngine { name, elo: theirs } in &self.known {
            let place = match elo - theirs {
                lead if lead.abs() <= *elo_error && *elo_error > LEVEL => "too few to tell it from",
                lead if lead.abs() <= *elo_error => "about level with",
                ..0.0 => "weaker than",
                _ => "stronger than",
            };
            write!(f, "; {place} {name} ({theirs:+.0})")?;
        }
        Ok(())
    }
}

/// What a run has gained since it had about half as many games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecentGain {
    /// The generation at that time.
    pub since: usize,
    /// The last generation's lead over it.
    pub elo: f64,
    /// Half the width of the 95% interval of that.
    pub elo_error: f64,
}

impl RecentGain {
    /// That of a run that has made two generations. Generation 0 does not count, since it may be a teacher.
    pub fn of(history: &History) -> Option<Self> {
        let last = history.last();
        let earlier = &history.generations()[..last.generation];
        let since = earlier.iter().rfind(|row| 2 * row.games <= last.games)?.generation.max(1);
        if since == last.generation {
            return None;
        }
        let gain = history.ratings(since)[last.generation];
        Some(Self { since, elo: rounded(gain.elo, 1), elo_error: rounded(gain.error, 1) })
    }
}

impl fmt::Display for RecentGain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { since, elo, elo_error } = *self;
        let verdict = match elo {
            _ if elo > elo_error => "still gaining",
            _ if elo < -elo_error => "losing strength",
            _ => "no gain that its matches can detect",
        };
        write!(f, "{verdict}: {elo:+.0} ± {elo_error:.0} Elo since generation {since}")
    }
}
