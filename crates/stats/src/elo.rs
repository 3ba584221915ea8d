//! Elo with its interval, normalised Elo, and the likelihood of superiority.

use std::f64::consts::SQRT_2;
use std::fmt;

use crate::samples::moments;
use crate::{ELO_PER_LOGIT, NELO_PER_DEVIATION, Z95};

/// Scores are kept this far from 0 and 1, as in fishtest, so Elo stays within ±1199.83.
const SCORE_GUARD: f64 = 0.001;

/// The chance that a 95% interval misses on one given side.
const TAIL: f64 = 0.025;

/// The Elo difference at which `score` is expected, within ±1199.83.
pub fn elo_of_score(score: f64) -> f64 {
    let score = score.clamp(SCORE_GUARD, 1.0 - SCORE_GUARD);
    ELO_PER_LOGIT * libm::log(score / (1.0 - score))
}

/// The share of the points that a lead of `elo` is expected to bring.
pub fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// The first player's strength against the second. It displays as `+12.3 ± 4.5`, or as a bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The share of the points.
    pub score: f64,
    /// The Elo difference.
    pub elo: f64,
    /// Half the width of the interval.
    pub elo_error: f64,
    /// The lower end of the interval, unless the results set none.
    pub elo_low: Option<f64>,
    /// The upper end of the interval, unless the results set none.
    pub elo_high: Option<f64>,
    /// Normalised Elo, unless all samples are equal.
    pub nelo: Option<f64>,
    /// Half the width of its interval.
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl Estimate {
    /// The estimate from scores with their counts, in samples of `games` games.
    pub(crate) fn new(scored: &[(f64, f64)], games: f64) -> Option<Self> {
        let samples: f64 = scored.iter().map(|&(_, count)| count).sum();
        match scored.iter().filter(|&&(_, count)| count > 0.0).collect::<Vec<_>>()[..] {
            [] => None,
            [&(score, _)] => Some(Self::unanimous(score, samples)),
            _ => Some(Self::varied(moments(scored.iter().copied()), samples, games)),
        }
    }

    fn varied((score, variance): (f64, f64), samples: f64, games: f64) -> Self {
        let error = (variance / samples).sqrt();
        let los = 0.5 * libm::erfc((0.5 - score) / error / SQRT_2);
        Self {
            nelo: Some(NELO_PER_DEVIATION * (score - 0.5) / (games * variance).sqrt()),
            nelo_error: Some(NELO_PER_DEVIATION * Z95 / (games * samples).sqrt()),
            ..Self::between(score - Z95 * error, score, score + Z95 * error, los)
        }
    }

    /// With no variance to go by, the interval allows for as many samples at either extreme as
    /// could have gone unseen.
    fn unanimous(score: f64, samples: f64) -> Self {
        let usual = libm::pow(TAIL, 1.0 / samples);
        let doubt = libm::exp2(-(samples + 1.0));
        let los = match score {
            0.5 => 0.5,
            ..0.5 => doubt,
            _ => 1.0 - doubt,
        };
        Self::between(score * usual, score, 1.0 - (1.0 - score) * usual, los)
    }

    fn between(low: f64, score: f64, high: f64, los: f64) -> Self {
        Self {
            score,
            elo: elo_of_score(score),
            elo_error: (elo_of_score(high) - elo_of_score(low)) / 2.0,
            elo_low: (low > SCORE_GUARD).then(|| elo_of_score(low)),
            elo_high: (high < 1.0 - SCORE_GUARD).then(|| elo_of_score(high)),
            nelo: None,
            nelo_error: None,
            los,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.elo_low, self.elo_high) {
            (Some(_), Some(_)) => write!(f, "{:+.1} ± {:.1}", self.elo, self.elo_error),
            (Some(low), None) => write!(f, "at least {low:+.0}"),
            (None, Some(high)) => write!(f, "at most {high:+.0}"),
            (None, None) => write!(f, "{:+.0}, from too few games for an interval", self.elo),
        }
    }
}
