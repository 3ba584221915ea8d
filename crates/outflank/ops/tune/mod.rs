//! `tune`: SPSA over the numbers in an ENGINE.
//!
//! Each step is a small tournament in a match folder of its own, and so is resumed, and split among
//! jobs, as any tournament is.

mod jobs;
mod report;
pub(super) mod tuning;

pub use outflank_tune::Parameter;

pub use self::report::TuneReport;
use super::ArenaConfig;
use super::cluster::refuse_if_queued;
use crate::ops::prelude::*;

const HELP: &str = "\
{NAME} in the ENGINE stands for a parameter's value, in arguments, an init= line or a key:
  outflank tune 'gtp=./engine --margin {m},tc=2+0.02' --param m=40,0,200 --games 10000 --out m
  outflank tune 'gtp=./engine,init=set rate {r},tc=2' --param r=0.5,0.0,1.0 --games 5000 --out r";

/// The settings of [`tune`].
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[command(after_help = HELP)]
#[serde(default)]
pub struct TuneConfig {
    /// The engine, with {NAME} where each parameter's value belongs
    #[arg(value_name = "ENGINE")]
    pub engine: String,
    /// A parameter; may be repeated. It stays whole if all three numbers are. A fourth says how far
    /// each trial moves it to either side [default: by its range and --games]
    #[arg(long, value_name = "NAME=START,MIN,MAX", required = true, num_args = 1..)]
    pub param: Vec<Parameter>,
    /// The games to tune by, rounded up to whole steps
    #[arg(long, value_name = "N")]
    pub games: u64,
    /// The most steps. Fewer keep more cores busy, and wait less in a cluster's queue [default: 100]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// What counts as doing better
    #[arg(long, value_enum, default_value_t)]
    pub signal: Signal,
    /// The games of the last match, tuned against starting values [default: a quarter of --games,
    /// and at least 200]
    #[arg(long, value_name = "N")]
    pub match_games: Option<u64>,
    /// The openings, the folder and the game.
    #[command(flatten)]
    pub arena: ArenaConfig,
}

/// What a tuning learns from.
#[derive(Clone, Copy, Debug, Default, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// The final margins, which need fewer games
    #[default]
    Margin,
    /// Wins, draws and losses, for parameters that trade discs for wins
    Result,
}

/// Finds the best values of an engine's numeric parameters, by playing games.
pub fn tune(config: &TuneConfig, control: &Control) -> Result<TuneReport> {
    const ADVICE: &str = "the same command goes on from here";
    let mut tuning = config.plan(control)?;
    refuse_if_queued(tuning.folder.0)?;
    let job = tuning.open()?;
    while !tuning.is_finished() {
        let outcome = tuning.with_session(control, |session| {
            session.complete(&tuning.watching(control))?;
            check_stop(control, ADVICE).map(|()| tuning.outcome(session))
        })?;
        tuning.advance(outcome)?;
    }
    let last_match = tuning.with_session(control, |session| {
        session.complete(&tuning.watching(control))?;
        check_stop(control, ADVICE).map(|()| super::MatchReport::of(session))
    })?;
    let report = TuneReport::new(&tuning, last_match, control);
    tuning.finish(&job, &report.summary())?;
    Ok(report)
}
