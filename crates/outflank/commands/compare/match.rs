//! `match`: two engines, every opening with both colours.

use anyhow::Result;
use clap::Args;

use super::play::{MAX_GAMES, Plan, PlayArgs, warn_of_repeats};
use super::sprt::SprtArgs;
use super::summary::Summary;
use crate::cluster::ClusterArgs;
use crate::engines::Spec;
use crate::output::{JsonArg, unless_closed};

/// Enough to tell engines apart that differ by about 50 Elo.
const DEFAULT_GAMES: u64 = 200;

#[derive(Args)]
pub struct MatchArgs {
    /// The engine that all figures are for
    #[arg(value_name = "ENGINE")]
    first: Spec,

    /// Its opponent
    #[arg(value_name = "ENGINE")]
    second: Spec,

    /// Games in all, rounded up to whole pairs [default: 200, or with --sprt until the verdict]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,

    #[command(flatten)]
    play: PlayArgs,

    #[command(flatten)]
    json: JsonArg,

    #[command(flatten)]
    sprt: SprtArgs,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl MatchArgs {
    pub fn run(self) -> Result<()> {
        let field = self.play.field(&[self.first, self.second])?;
        let test = self.sprt.test(Some(&field.rules))?;
        let plan = Plan {
            schedule: "match",
            pairings: vec![[0, 1]],
            games: self.games.or(test.is_none().then_some(DEFAULT_GAMES)),
            test: test.zip(self.sprt.settings()),
            cluster: &self.cluster,
            json: self.json,
        };
        let Some((contest, openings)) = self.play.play(&field, plan)? else { return Ok(()) };
        let tally = &contest.tallies()[0];
        warn_of_repeats(tally.all.games() - tally.distinct.games());
        let setting = format!("{}; openings {openings}", field.rules);
        unless_closed(self.json.print(&Summary::new(contest.names(), setting, tally, test)))?;
        self.play.check_complete()
    }
}
