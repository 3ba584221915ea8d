//! `match`: two engines, every opening with both colours.

use super::report::MatchReport;
use super::session::Session;
use super::setup::{Arena, ArenaConfig, Kind, Schedule, warn_of_repeats};
use super::sprt::SprtConfig;
use crate::ops::prelude::*;

/// Enough to tell engines apart that differ by about 50 Elo.
const DEFAULT_GAMES: u64 = 200;

/// The settings of [`play_match`].
#[derive(Args, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchConfig {
    /// The engine that all figures are for
    #[arg(value_name = "ENGINE")]
    pub first: EngineSpec,
    /// Its opponent
    #[arg(value_name = "ENGINE")]
    pub second: EngineSpec,
    /// Games in all, rounded up to whole pairs [default: 200, or with --sprt until the verdict]
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// The openings, the folder and the game.
    #[command(flatten)]
    pub arena: ArenaConfig,
    /// Any sequential test.
    #[command(flatten)]
    pub sprt: SprtConfig,
}

/// Plays two engines against each other, and says which is stronger and how surely.
pub fn play_match(config: &MatchConfig, control: &Control) -> Result<MatchReport> {
    config.with_session(control, |session| {
        session.complete(control)?;
        let report = MatchReport::of(session);
        warn_of_repeats(report.games - report.distinct_games, control);
        Ok(report)
    })
}

impl MatchConfig {
    pub(crate) fn with_session<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let arena =
            Arena::new(&self.arena, &[self.first.spec.clone(), self.second.spec.clone()], control)?;
        let test = self.sprt.test(Some(&arena.rules))?.zip(self.sprt.settings());
        let games = self.games.or(test.is_none().then_some(DEFAULT_GAMES));
        work(&mut arena.session(
            Schedule { kind: Kind::Match, pairings: vec![[0, 1]], games, test },
            control,
        )?)
    }
}
