//! The result of a tuning.

use std::collections::BTreeMap;

use outflank_tune::{Parameter, fill};
use serde_json::Number;

use super::tuning::Tuning;
use crate::ops::MatchReport;
use crate::ops::prelude::*;

/// A value within this share of its range from an end is at that end.
const NEAR_END: f64 = 0.05;

/// The tuned values, and how they play.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TuneReport {
    /// Each parameter's tuned value.
    pub parameters: BTreeMap<String, Number>,
    /// The ENGINE with those values.
    pub engine: String,
    /// The games that they were tuned by.
    pub games: u64,
    /// Those of them that were lost by a fault.
    pub forfeits: u64,
    /// The tuned values against the starting ones, from openings that the tuning did not see.
    #[serde(rename = "match")]
    pub last_match: MatchReport,
    /// The page with each parameter's path.
    pub report: PathBuf,
    #[serde(skip)]
    tuned: Vec<(Parameter, f64)>,
}

impl TuneReport {
    pub(super) fn new(tuning: &Tuning, last_match: MatchReport, control: &Control) -> Self {
        let (parameters, values) =
            (&tuning.plan().parameters, tuning.course.estimate(tuning.plan()));
        let tuned: Vec<_> = parameters.iter().cloned().zip(values.iter().copied()).collect();
        for (parameter, value) in &tuned {
            let [_, min, max] = parameter.bounds();
            if (value - min).min(max - value) < NEAR_END * (max - min) {
                let name = parameter.name();
                control.note(format_args!(
                    "note: {name} ends at an edge of its range: it needs a wider one, or does little"
                ));
            }
        }
        let forfeits = tuning.course.forfeits;
        if forfeits > 0 {
            let games = counted(forfeits, "game");
            control.warn(format_args!(
                "{games} of the tuning ended by a forfeit, and counted as lost"
            ));
        }
        let entry = |(it, value): &(Parameter, f64)| {
            (it.name().to_owned(), it.text(*value).parse().expect("a value is a number"))
        };
        Self {
            parameters: tuned.iter().map(entry).collect(),
            engine: fill(&tuning.config.engine, parameters, &values),
            games: tuning.games().0,
            forfeits,
            last_match,
            report: tuning.folder.report(),
            tuned,
        }
    }

    /// The result in sentences.
    pub(super) fn summary(&self) -> [String; 2] {
        let MatchReport { figures, games, .. } = &self.last_match;
        let (elo, error) = figures.elo.zip(figures.elo_error).unwrap_or_default();
        let verdict = verdict(figures.elo_low, figures.elo_high);
        [
            format!("After {} games: {}", count(self.games), self.engine),
            format!(
                "The tuned values are {elo:+.1} ± {error:.1} Elo against the starting ones, in {} \
                 games from fresh openings. {verdict}",
                count(*games)
            ),
        ]
    }
}

/// What an interval of Elo says of the tuned values. An end that is missing is infinite.
fn verdict(low: Option<f64>, high: Option<f64>) -> &'static str {
    match (low, high) {
        (Some(low), _) if low > 0.0 => "They are stronger.",
        (_, Some(high)) if high < 0.0 => "They are weaker: keep the starting values.",
        _ => "Chance can explain that.",
    }
}

impl fmt::Display for TuneReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.parameters.keys().map(String::len).fold("Parameter".len(), usize::max);
        writeln!(f, "{:width$} {:>12} {:>12}   Range", "Parameter", "Start", "Tuned")?;
        for (parameter, value) in &self.tuned {
            let [start, min, max] = parameter.bounds().map(|bound| parameter.text(bound));
            let (name, value) = (parameter.name(), parameter.text(*value));
            writeln!(f, "{name:width$} {start:>12} {value:>12}   {min} to {max}")?;
        }
        write!(
            f,
            "\n{}\nEach parameter's path: {}",
            self.summary().join("\n"),
            self.report.display()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_that_holds_zero_is_chance_also_if_it_is_open() {
        for (low, high, word) in [
            (Some(-108.0), None, "Chance"),
            (None, Some(108.0), "Chance"),
            (None, None, "Chance"),
            (Some(5.0), None, "stronger"),
            (Some(-50.0), Some(-5.0), "weaker"),
        ] {
            assert!(verdict(low, high).contains(word), "{low:?} to {high:?}");
        }
    }
}
