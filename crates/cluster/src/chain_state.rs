//! What one coordinator job leaves for the next, and for whoever watches.

use std::time::{Duration, SystemTime};

use outflank_job::Manifest;
use serde::{Deserialize, Serialize};

pub(crate) const CHAIN_STATE: Manifest = Manifest { name: "jobs", file: "jobs.toml", version: 1 };

/// Arrays in a row that may add no game. Something that fails every task will not pass by itself.
const MAX_IDLE: u32 = 3;

/// How a chain of jobs ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// The work is done, with this result.
    Done(String),
    /// It was given up for this reason.
    Failed(String),
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChainState {
    /// Whether a coordinator job has begun and not finished.
    pub leading: bool,
    /// The arrays and coordinator jobs of this stage that had to be repeated.
    pub setbacks: u32,
    pub stage: Option<Stage>,
    pub end: Option<End>,
}

/// Games that must all be played before the work goes on.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stage {
    number: u64,
    /// What the latest array was for.
    missing: u64,
    /// The arrays in a row that added nothing.
    idle: u32,
    /// When it was first submitted, in seconds since 1970.
    since: f64,
}

impl ChainState {
    /// Takes note of an array for a stage, and tells whether it repeats an earlier one.
    pub fn order(&mut self, number: u64, missing: u64) -> bool {
        let Some(stage) = self.stage.as_mut().filter(|stage| stage.number == number) else {
            self.stage = Some(Stage { number, missing, idle: 0, since: now() });
            self.setbacks = 0;
            return false;
        };
        stage.idle = if missing < stage.missing { 0 } else { stage.idle + 1 };
        stage.missing = missing;
        self.setbacks += 1;
        true
    }

    pub fn is_hopeless(&self, retries: u32) -> bool {
        self.setbacks > retries || self.stage.as_ref().is_some_and(|stage| stage.idle >= MAX_IDLE)
    }

    /// The time since the stage was first submitted, if it has this `number`.
    pub fn age(&self, number: u64) -> Option<Duration> {
        let stage = self.stage.as_ref().filter(|stage| stage.number == number)?;
        Duration::try_from_secs_f64(now() - stage.since).ok()
    }
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The arrays that are submitted, if they are for these stages and so many games.
    fn submitted(retries: u32, orders: &[(u64, u64)]) -> usize {
        let mut chain_state = ChainState::default();
        let is_allowed = |&&(stage, missing): &&(u64, u64)| {
            chain_state.order(stage, missing);
            !chain_state.is_hopeless(retries)
        };
        orders.iter().take_while(is_allowed).count()
    }

    #[test]
    fn each_stage_has_its_retries_and_fewer_if_they_bring_nothing() {
        assert_eq!(submitted(1, &[(1, 9), (1, 8), (2, 9), (2, 8), (2, 7)]), 4);
        assert_eq!(submitted(9, &[(1, 9), (1, 9), (1, 8), (1, 8), (1, 8), (1, 8)]), 5);
    }
}
