//! `stats`: the calculator.

use anyhow::Result;
use clap::{ArgGroup, Args};
use outflank_stats::{Margins, Pentanomial, Samples, Sprt, Wdl};

use super::figures::Figures;
use super::numbers;
use super::sprt::SprtArgs;
use crate::output::JsonArg;

#[derive(Args)]
#[command(group = ArgGroup::new("counts").required(true))]
pub struct StatsArgs {
    /// The pairs in which the first engine took 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "A,B,C,D,E", group = "counts")]
    #[arg(value_parser = |text: &str| numbers::<u64, 5>(text, "43,61,144,55,37"))]
    pairs: Option<[u64; 5]>,

    /// Its wins, draws and losses, for games that were not played in pairs
    #[arg(long, value_name = "W,D,L", group = "counts")]
    #[arg(value_parser = |text: &str| numbers::<u64, 3>(text, "136,111,96"))]
    wdl: Option<[u64; 3]>,

    #[command(flatten)]
    json: JsonArg,

    #[command(flatten)]
    sprt: SprtArgs,
}

impl StatsArgs {
    pub fn run(self) -> Result<()> {
        let test = self.sprt.test(None)?;
        self.json.print(&match self.wdl {
            Some([wins, draws, losses]) => figures(&Wdl { wins, draws, losses }, test),
            None => figures(&Pentanomial(self.pairs.unwrap_or_default()), test),
        })
    }
}

fn figures(samples: &impl Samples, test: Option<Sprt>) -> Figures {
    let tested = test.map(|test| (test, test.llr(samples, &Margins::default())));
    Figures::new(samples.estimate(), tested)
}
