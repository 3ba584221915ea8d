//! Elo, sequential tests and ratings: arithmetic and nothing else.
//!
//! Figures are for the first of two players, intervals are 95%, and no input gives NaN or
//! infinity. `docs/statistics.md` has the formulas.
//!
//! ```
//! # use outflank_stats::{Pentanomial, Samples};
//! let estimate = Pentanomial([43, 61, 144, 55, 37]).estimate().unwrap();
//! assert_eq!(estimate.to_string(), "-9.2 ± 20.9");
//! ```

mod elo;
mod laplacian;
mod likelihood;
mod margins;
mod ratings;
mod samples;
mod seeds;
mod sprt;

pub use elo::{Estimate, elo_of_score, score_of_elo};
pub use margins::{Margins, MeanMargin};
pub use ratings::{Pairing, Rating, error_between, rate};
pub use samples::{Pentanomial, Samples, Wdl};
pub use seeds::seed_error;
pub use sprt::{Model, Sprt, SprtError, Verdict};

/// The standard normal distribution has 95% of its mass within this distance of 0.
const Z95: f64 = 1.959964;

/// Elo points to one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Normalised Elo to one standard deviation of a game's score.
const NELO_PER_DEVIATION: f64 = 2.0 * ELO_PER_LOGIT;
