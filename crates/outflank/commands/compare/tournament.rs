//! `tournament`: many engines, rated together.

use anyhow::Result;
use clap::Args;
use outflank_arena::Results;

use super::play::{MAX_GAMES, Plan, PlayArgs};
use super::rate::ListArgs;
use crate::args::Usage;
use crate::cluster::ClusterArgs;
use crate::engines::{Spec, with_generations};
use crate::output::{self, count};

/// A round robin of so many has half a million pairings, and all their weights are in memory.
const MAX_ENGINES: usize = 1000;

#[derive(Args)]
pub struct TournamentArgs {
    /// The engines; a run folder stands for all its generations
    #[arg(value_name = "ENGINE", required = true)]
    engine: Vec<Spec>,

    /// Only the first ENGINE plays the others, instead of all playing all
    #[arg(long)]
    gauntlet: bool,

    /// Games for each two engines that meet, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,

    #[command(flatten)]
    play: PlayArgs,

    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl TournamentArgs {
    pub fn run(self) -> Result<()> {
        let specs = with_generations(&self.engine)?;
        if !(2..=MAX_ENGINES).contains(&specs.len()) {
            let why = format!("a tournament takes 2 to {MAX_ENGINES} engines, not {}", specs.len());
            return Err(Usage(why).into());
        }
        let field = self.play.field(&specs)?;
        let _outputs = self.list.claim(&Results::among(field.names()), self.cluster.is_local())?;
        let (schedule, pairings) = self.pairings(specs.len())?;
        let (cluster, json) = (&self.cluster, self.list.json);
        let plan = Plan { schedule, pairings, games: Some(self.games), test: None, cluster, json };
        let Some((contest, openings)) = self.play.play(&field, plan)? else { return Ok(()) };
        let games = count(contest.tallies().iter().map(|tally| tally.all.games()).sum());
        output::note(format_args!("{games} games of {}; openings {openings}", field.rules));
        for (name, forfeits) in contest.names().iter().zip(contest.forfeits()) {
            if forfeits > 0 {
                output::note(format_args!("warning: {name} forfeited {} games", count(forfeits)));
            }
        }
        self.list.print(&Results::of(&contest))?;
        self.play.check_complete()
    }

    fn pairings(&self, players: usize) -> Result<(&'static str, Vec<[usize; 2]>)> {
        let all =
            (0..players).flat_map(|first| (first + 1..players).map(move |second| [first, second]));
        if !self.gauntlet {
            return Ok(("round robin", all.collect()));
        }
        // Each generation of a first run folder runs the gauntlet; with no others, its first does.
        let runners = with_generations(&self.engine[..1])?.len();
        let runners = if runners == players { 1 } else { runners };
        Ok((
            "gauntlet",
            all.filter(|&[first, second]| first < runners && second >= runners).collect(),
        ))
    }
}
