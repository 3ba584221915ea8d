//! How strong a run has become, in figures that mean something outside it.

use std::fmt;

use outflank_job::{Manifest, RunFolder};
use outflank_store::FileError;
use serde::{Deserialize, Serialize};

use crate::History;
use crate::history::{rounded, with_commas};

pub(crate) const FILE: Manifest =
    Manifest { name: "strength", file: "against-default.toml", version: 1 };

/// Two engines are level if their difference is within an interval of no more Elo than this.
const LEVEL: f64 = 50.0;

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
    /// The games. None are played if it is the shipped weights.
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
    /// The name of its file in a run folder.
    pub const FILE_NAME: &str = FILE.file;

    /// That of a run, unless another generation has become the best since.
    pub fn read(folder: &RunFolder, history: &History) -> Result<Option<Self>, FileError> {
        Ok(FILE.read(folder.path())?.filter(|it: &Self| it.generation == history.best().generation))
    }
}

impl fmt::Display for AgainstDefault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, elo_error, games, score, depth, .. } = self;
        if *games == 0 {
            return f.write_str("that of the shipped weights, which are still the best");
        }
        let games = with_commas(*games);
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

impl History {
    /// How strong the run is and whether it still gains, in two or three sentences.
    pub fn summary(&self, against: Option<&AgainstDefault>) -> String {
        let best = self.best();
        let lead = match (best.generation, self.last().generation) {
            (_, 0) => return "Its first generation is not finished.".into(),
            (0, _) => "No generation has passed the weights that the run began with.".into(),
            (number, _) => format!(
                "The best is generation {number}, {:+.0} ± {:.0} Elo above where the run began.",
                best.elo, best.elo_error
            ),
        };
        let strength = against.map(|it| format!(" Its strength: {it}.")).unwrap_or_default();
        let trend = RecentGain::of(self).map(|gain| gain.to_string());
        let trend =
            trend.as_deref().unwrap_or("it is too early to say whether the run still gains");
        format!("{lead}{strength} {}{}.", trend[..1].to_uppercase(), &trend[1..])
    }
}
