//! The settings of a sequential test.

use outflank_arena::TestSettings;
use outflank_stats::{Model, Sprt};

use crate::ops::prelude::*;

/// A sequential test, which ends a match as soon as its games decide between two leads.
#[derive(Args, Clone, Debug, SmartDefault, Serialize, Deserialize)]
#[command(next_help_heading = "Sequential test")]
#[serde(default)]
pub struct SprtConfig {
    /// Test whether the first engine leads by ELO0 (H0) or by ELO1 (H1), such as 0,10. These are
    /// normalised Elo, unless --sprt-model says otherwise
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| numbers::<f64, 2>(text, "0,10"))]
    pub sprt: Option<[f64; 2]>,
    /// The unit of the two bounds
    #[arg(long, value_name = "MODEL", value_enum, default_value_t, requires = "sprt")]
    pub sprt_model: SprtModel,
    /// The chance of accepting H1 when H0 is true
    #[arg(long, value_name = "A", default_value_t = Self::default().alpha, requires = "sprt")]
    #[default(0.05)]
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true
    #[arg(long, value_name = "B", default_value_t = Self::default().beta, requires = "sprt")]
    #[default(0.05)]
    pub beta: f64,
}

/// The unit of a sequential test's bounds.
#[derive(Clone, Copy, Debug, Default, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SprtModel {
    /// Normalised Elo: the lead against the noise of a game
    #[default]
    #[value(alias = "normalised")]
    Normalized,
    /// Ordinary Elo
    Logistic,
    /// In a match, the mean margin in discs
    Margin,
}

/// Exactly `N` numbers with commas between them.
pub fn numbers<T: std::str::FromStr, const N: usize>(
    text: &str,
    like: &str,
) -> Result<[T; N], String> {
    let parsed: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers = parsed.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("give {N} numbers with commas between them, such as {like}"))
}

impl SprtConfig {
    /// The test, if one was asked for. Only games that are played, by some `rules`, have margins.
    pub(super) fn test(&self, rules: Option<&Rules>) -> Result<Option<Sprt>> {
        let Some(bounds) = self.sprt else { return Ok(None) };
        let model = match (self.sprt_model, rules) {
            (SprtModel::Normalized, _) => Model::Normalized,
            (SprtModel::Logistic, _) => Model::Logistic,
            (SprtModel::Margin, Some(rules)) => Model::Margin { largest: rules.shape().max_margin },
            (SprtModel::Margin, None) => {
                let why = "counts of results hold no margins; ‹sprt_model› margin is for `match`";
                return Err(Error::usage(why));
            }
        };
        let test = Sprt::new(model, bounds, self.alpha, self.beta);
        Ok(Some(test.map_err(|why| Error::usage(format!("‹sprt›: {why}")))?))
    }

    /// The test as a folder keeps it.
    pub(super) fn settings(&self) -> Option<TestSettings> {
        let model = self.sprt_model.to_possible_value()?.get_name().to_owned();
        Some(TestSettings { sprt: self.sprt?, model, alpha: self.alpha, beta: self.beta })
    }
}
