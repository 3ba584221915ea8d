//! Commands for looking at games and playing them.

mod analyze;
mod judges;
mod play;
mod serve;
mod sources;

use anyhow::Result;
use clap::Subcommand;
use outflank_engine::Searcher;
use outflank_protocol::{Entrant, Lineup};
use outflank_rules::Rules;

use crate::engines::{self, EngineArg};
use crate::{output, shipped};

#[derive(Subcommand)]
pub enum Command {
    /// Show where games were won and lost
    #[command(alias = "analyse")]
    Analyze(analyze::Analyze),
    /// Play against an engine in the terminal
    Play(play::Play),
    /// Play, analyse and watch training in a browser
    Serve(serve::Serve),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Analyze(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Serve(command) => command.run(),
        }
    }
}

/// As [`EngineArg::entrant`], but `default` makes do without weights where none are shipped.
fn entrant(engine: &EngineArg, game: Option<&Rules>) -> Result<(Rules, Entrant)> {
    let lineup =
        Lineup { shipped: |rules| Ok(shipped::or_untrained(rules)), ..engines::lineup(game) };
    let (rules, mut entrants) =
        engines::enter(&lineup, &[engine.engine.clone().unwrap_or_default()])?;
    let entrant = entrants.remove(0);
    if matches!(&entrant, Entrant::Search(searcher) if !searcher.weights.is_trained()) {
        output::note(format_args!(
            "note: these weights are untrained, so only exact scores mean much; \
             `outflank learn --game {rules}` makes a run folder for --engine"
        ));
    }
    Ok((rules, entrant))
}

/// The engine of a command that scores moves.
fn searcher(engine: &EngineArg, game: Option<&Rules>) -> Result<(Rules, Searcher)> {
    let (rules, entrant) = entrant(engine, game)?;
    Ok((rules, engines::analysing(entrant)?))
}
