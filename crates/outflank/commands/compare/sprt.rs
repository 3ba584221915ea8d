//! The flags of a sequential test.

use anyhow::Result;
use clap::{Args, ValueEnum};
use outflank_arena::TestSettings;
use outflank_rules::Rules;
use outflank_stats::{Model, Sprt};

use super::numbers;
use crate::args::Usage;

#[derive(Args)]
#[command(next_help_heading = "Sequential test")]
pub struct SprtArgs {
    /// Test whether the first engine leads by ELO0 (H0) or by ELO1 (H1), such as 0,10
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| numbers::<f64, 2>(text, "0,10"))]
    sprt: Option<[f64; 2]>,

    /// The unit of the two bounds: normalized Elo, ordinary Elo, or in a match the mean margin
    /// in discs
    #[arg(long, value_name = "MODEL", default_value = "normalized", requires = "sprt")]
    sprt_model: Unit,

    /// The chance of accepting H1 when H0 is true
    #[arg(long, value_name = "A", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,

    /// The chance of accepting H0 when H1 is true
    #[arg(long, value_name = "B", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    #[value(alias = "normalised")]
    Normalized,
    Logistic,
    Margin,
}

impl SprtArgs {
    /// The test, if one was asked for. Only games that are played, by some `rules`, have margins.
    pub fn test(&self, rules: Option<&Rules>) -> Result<Option<Sprt>> {
        let Some(bounds) = self.sprt else { return Ok(None) };
        let model = match (self.sprt_model, rules) {
            (Unit::Normalized, _) => Model::Normalized,
            (Unit::Logistic, _) => Model::Logistic,
            (Unit::Margin, Some(rules)) => Model::Margin { largest: rules.shape().max_margin },
            (Unit::Margin, None) => {
                let why = "counts of results hold no margins; --sprt-model margin is for `match`";
                return Err(Usage(why.into()).into());
            }
        };
        let test = Sprt::new(model, bounds, self.alpha, self.beta);
        Ok(Some(test.map_err(|why| Usage(format!("--sprt: {why}")))?))
    }

    /// The test as a folder keeps it.
    pub fn settings(&self) -> Option<TestSettings> {
        let model = self.sprt_model.to_possible_value()?.get_name().to_owned();
        Some(TestSettings { sprt: self.sprt?, model, alpha: self.alpha, beta: self.beta })
    }
}
