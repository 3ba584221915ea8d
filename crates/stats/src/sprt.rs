//! Generalised sequential probability ratio tests.

use std::fmt;

use serde::Serialize;

use crate::likelihood::Observed;
use crate::samples::scored;
use crate::{Margins, NELO_PER_DEVIATION, Samples, score_of_elo};

/// The normalised model has no solution beyond about ±230.
const MAX_ELO: f64 = 200.0;

/// The unit of a test's two hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Normalised Elo, in which a test's length does not depend on draws or openings.
    Normalized,
    /// Ordinary Elo.
    Logistic,
    /// The mean final margin, in a game whose margins lie within `±largest`.
    Margin {
        /// The game's largest margin.
        largest: i32,
    },
}

impl Model {
    /// The hypotheses lie within this distance of 0.
    fn limit(self) -> f64 {
        match self {
            Self::Normalized | Self::Logistic => MAX_ELO,
            Self::Margin { largest } => f64::from(largest) / 2.0,
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normalized => "normalized Elo",
            Self::Logistic => "logistic Elo",
            Self::Margin { .. } => "mean margin",
        })
    }
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    /// The lower one.
    H0,
    /// The higher one.
    H1,
}

/// Settings that make no test.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SprtError {
    /// The hypotheses are equal or the wrong way round.
    #[error("the first bound must be below the second, as in 0,5")]
    Order,
    /// A hypothesis is too far from 0.
    #[error("bounds in {0} must lie within ±{limit}", limit = .0.limit())]
    Range(Model),
    /// The error rates are impossible.
    #[error("alpha and beta must be above 0, and their sum below 1")]
    Rates,
}

/// A test between two strengths of the first player, to be looked at after every sample.
///
/// ```
/// # use outflank_stats::{Model, Pentanomial, Sprt, Verdict};
/// let test = Sprt::new(Model::Normalized, [0.0, 10.0], 0.05, 0.05).unwrap();
/// let llr = test.llr(&Pentanomial([58, 14, 6, 1, 0]), &Default::default());
/// assert_eq!(test.verdict(llr), Some(Verdict::H0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    model: Model,
    hypotheses: [f64; 2],
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// A test that accepts H1 with chance `alpha` if H0 is true, and H0 with chance `beta` if H1 is.
    pub fn new(
        model: Model,
        hypotheses: [f64; 2],
        alpha: f64,
        beta: f64,
    ) -> Result<Self, SprtError> {
        if !hypotheses.iter().all(|bound| bound.abs() <= model.limit()) {
            Err(SprtError::Range(model))
        } else if hypotheses[0] >= hypotheses[1] {
            Err(SprtError::Order)
        } else if alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0 {
            Ok(Self { model, hypotheses, alpha, beta })
        } else {
            Err(SprtError::Rates)
        }
    }

    /// The log-likelihood ratio of H1 to H0. The Elo models read `samples`, the other `margins`.
    pub fn llr<S: Samples>(&self, samples: &S, margins: &Margins) -> f64 {
        let counted = match self.model {
            Model::Normalized | Model::Logistic => scored(&samples.counts()),
            // The extremes stay possible however alike the first pairs are, so that a small
            // sample's low variance cannot end the test.
            Model::Margin { largest } => {
                let extremes = [-largest, largest].map(|margin| (f64::from(margin), 0.0));
                margins.means().chain(extremes).collect()
            }
        };
        if counted.iter().all(|&(_, count)| count == 0.0) {
            return 0.0;
        }
        let observed = Observed::new(counted);
        observed.llr(self.hypotheses.map(|bound| match self.model {
            Model::Normalized => observed.with_lead(bound * S::GAMES.sqrt() / NELO_PER_DEVIATION),
            Model::Logistic => observed.with_mean(score_of_elo(bound)),
            Model::Margin { .. } => observed.with_mean(bound),
        }))
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn thresholds(&self) -> [f64; 2] {
        let (alpha, beta) = (self.alpha, self.beta);
        [libm::log(beta) - libm::log1p(-alpha), libm::log1p(-beta) - libm::log(alpha)]
    }

    /// The hypothesis to accept at this ratio, if either.
    pub fn verdict(&self, llr: f64) -> Option<Verdict> {
        let [lower, upper] = self.thresholds();
        (llr <= lower).then_some(Verdict::H0).or((llr >= upper).then_some(Verdict::H1))
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, hypotheses: [h0, h1], alpha, beta } = self;
        write!(f, "H0 {h0} against H1 {h1} in {model}, alpha {alpha}, beta {beta}")
    }
}
