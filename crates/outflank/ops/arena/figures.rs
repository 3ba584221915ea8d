//! The figures that `stats` and `match` share.

use outflank_stats::{Estimate, Sprt, Verdict};

use crate::ops::prelude::*;

/// The strength of one engine against another. A figure that does not exist is `None`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The difference in Elo.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_error: Option<f64>,
    /// The lower end of that interval.
    pub elo_low: Option<f64>,
    /// The upper end.
    pub elo_high: Option<f64>,
    /// The difference in normalised Elo.
    pub nelo: Option<f64>,
    /// Half the width of its interval.
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority.
    pub los: Option<f64>,
    /// The log-likelihood ratio of a sequential test.
    pub llr: Option<f64>,
    /// What that test has decided.
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    estimate: Option<Estimate>,
    #[serde(skip)]
    test: Option<Sprt>,
}

impl Figures {
    /// Takes the estimate, and any test with its log-likelihood ratio.
    pub(super) fn new(estimate: Option<Estimate>, tested: Option<(Sprt, f64)>) -> Self {
        Self {
            elo: estimate.map(|it| it.elo),
            elo_error: estimate.map(|it| it.elo_error),
            elo_low: estimate.and_then(|it| it.elo_low),
            elo_high: estimate.and_then(|it| it.elo_high),
            nelo: estimate.and_then(|it| it.nelo),
            nelo_error: estimate.and_then(|it| it.nelo_error),
            los: estimate.map(|it| it.los),
            llr: tested.map(|(_, llr)| llr),
            verdict: tested.and_then(|(test, llr)| test.verdict(llr)),
            estimate,
            test: tested.map(|(test, _)| test),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nelo = self.nelo.zip(self.nelo_error);
        figure(f, "Elo", self.estimate)?;
        figure(f, "nElo", nelo.map(|(nelo, error)| format!("{nelo:+.1} ± {error:.1}")))?;
        figure(f, "LOS", self.los.map(|los| format!("{:.2}%", 100.0 * los)))?;
        let Some((test, llr)) = self.test.zip(self.llr) else { return Ok(()) };
        line(f, "Test", test)?;
        line(f, "LLR", llr_text(&test, llr))?;
        let verdict = match self.verdict {
            Some(Verdict::H0) => {
                "H0: the first engine's lead is more likely the lower bound than the upper"
            }
            Some(Verdict::H1) => {
                "H1: the first engine's lead is more likely the upper bound than the lower"
            }
            None => "inconclusive: more games are needed",
        };
        line(f, "Verdict", verdict)
    }
}

/// A log-likelihood ratio with the test's thresholds.
pub fn llr_text(test: &Sprt, llr: f64) -> String {
    let [lower, upper] = test.thresholds();
    format!("{llr:+.2} (H0 at {lower:+.2}, H1 at {upper:+.2})")
}

/// Writes a line of a summary.
pub fn line(f: &mut fmt::Formatter<'_>, label: &str, value: impl fmt::Display) -> fmt::Result {
    writeln!(f, "{label:<10}{value}")
}

/// Writes a line whose figure may be missing.
pub fn figure(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    line(f, label, value.map_or_else(|| "n/a".to_owned(), |value| value.to_string()))
}
