//! How large a score is in a game, and how it is written.

use outflank_rules::Rules;
use serde::Serialize;

/// How bad a bad move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// It loses 4 discs in Othello, or provably changes who wins.
    Mistake,
    /// It loses 10.
    Blunder,
}

impl Grade {
    /// `?` or `??`.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    /// `mistake` or `blunder`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

/// The scale of a game's scores.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub(crate) largest: f64,
}

impl Unit {
    /// The unit of a game.
    pub fn of(rules: &Rules) -> Self {
        Self { largest: rules.shape().max_margin.into() }
    }

    /// Whether games are only won, drawn or lost, so that a score is a chance and not a count.
    fn is_chance(self) -> bool {
        self.largest == 1.0
    }

    /// The least loss of a grade.
    pub(crate) fn threshold(self, grade: Grade) -> f64 {
        match (grade, self.is_chance()) {
            (Grade::Mistake, true) => 0.4,
            (Grade::Blunder, true) => 0.8,
            (Grade::Mistake, false) => self.largest * 4.0 / 64.0,
            (Grade::Blunder, false) => self.largest * 10.0 / 64.0,
        }
    }

    /// A loss or a sum. Only exact ones are whole numbers.
    pub fn amount(self, value: f64, exact: bool) -> String {
        let decimals = if exact { 0 } else { 1 + usize::from(self.is_chance()) };
        format!("{:.decimals$}", value.abs())
    }

    /// A score, which has a sign unless it is written as zero.
    pub fn score(self, value: f64, exact: bool) -> String {
        let digits = self.amount(value, exact);
        match digits.contains(|digit| matches!(digit, '1'..='9')) {
            true if value < 0.0 => format!("-{digits}"),
            true => format!("+{digits}"),
            false => digits,
        }
    }
}

/// A figure to two decimals, and never −0.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_scores_are_whole_and_zero_has_no_sign() {
        let unit = Unit::of(&Rules::othello());
        let shown = [(4.0, true), (4.0, false), (-0.04, false), (-12.26, false), (0.0, true)];
        assert_eq!(
            shown.map(|(value, exact)| unit.score(value, exact)),
            ["+4", "+4.0", "0.0", "-12.3", "0"]
        );
    }
}
