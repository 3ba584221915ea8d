//! `stats`: the calculator.

use clap::ArgGroup;
use outflank_stats::{Margins, Pentanomial, Samples, Sprt, Wdl};

use super::figures::Figures;
use super::sprt::{SprtConfig, numbers};
use crate::ops::prelude::*;

/// The settings of [`stats`].
#[derive(Args, Clone, Debug, Default)]
#[command(group = ArgGroup::new("counts").required(true))]
pub struct StatsConfig {
    /// The pairs in which the first engine took 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "A,B,C,D,E", group = "counts")]
    #[arg(value_parser = |text: &str| numbers::<u64, 5>(text, "43,61,144,55,37"))]
    pub pairs: Option<[u64; 5]>,
    /// Its wins, draws and losses, for games that were not played in pairs
    #[arg(long, value_name = "W,D,L", group = "counts")]
    #[arg(value_parser = |text: &str| numbers::<u64, 3>(text, "136,111,96"))]
    pub wdl: Option<[u64; 3]>,
    /// Any sequential test.
    #[command(flatten)]
    pub sprt: SprtConfig,
}

/// Works out Elo and a sequential test from counts of results.
pub fn stats(config: &StatsConfig, _: &Control) -> Result<Figures> {
    let test = config.sprt.test(None)?;
    Ok(match config.wdl {
        Some([wins, draws, losses]) => figures(&Wdl { wins, draws, losses }, test),
        None => figures(&Pentanomial(config.pairs.unwrap_or_default()), test),
    })
}

fn figures(samples: &impl Samples, test: Option<Sprt>) -> Figures {
    let tested = test.map(|test| (test, test.llr(samples, &Margins::default())));
    Figures::new(samples.estimate(), tested)
}
