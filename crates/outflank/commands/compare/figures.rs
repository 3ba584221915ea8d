//! The figures that `stats` and `match` share.

use std::fmt;

use outflank_stats::{Estimate, Sprt, Verdict};
use serde::Serialize;

#[derive(Serialize)]
pub struct Figures {
    elo: Option<f64>,
    elo_error: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    nelo: Option<f64>,
    nelo_error: Option<f64>,
    los: Option<f64>,
    llr: Option<f64>,
    verdict: Option<Verdict>,
    #[serde(skip)]
    estimate: Option<Estimate>,
    #[serde(skip)]
    test: Option<Sprt>,
}

impl Figures {
    /// Takes the estimate, and any test with its log-likelihood ratio.
    pub fn new(estimate: Option<Estimate>, tested: Option<(Sprt, f64)>) -> Self {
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

    pub fn has_verdict(&self) -> bool {
        self.verdict.is_some()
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
        line(f, "LLR", standing(&test, llr))?;
        let verdict = match self.verdict {
            Some(Verdict::H0) => "H0: the lower bound fits the results better",
            Some(Verdict::H1) => "H1: the upper bound fits the results better",
            None => "inconclusive: more games are needed",
        };
        line(f, "Verdict", verdict)
    }
}

/// Where a test stands between its thresholds.
pub fn standing(test: &Sprt, llr: f64) -> String {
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
