//! A tuning as work for a cluster: one job array for each step.

use std::ops::Range;

use outflank_cluster::{Next, Order};
use outflank_job::{Goal, TUNE_FOLDER};
use outflank_tune::TRIALS;

use super::tuning::Tuning;
use crate::ops::arena::session::FILES;
use crate::ops::cluster::{Forecast, Split, Turn};
use crate::ops::prelude::*;

/// Beside the match folders: the settings, the goal, the lock, `course.toml`, `path.csv` and the page.
const OWN_FILES: u64 = 6;

impl Split for Tuning<'_> {
    fn folder(&self) -> &Path {
        self.folder.0
    }

    fn goal(&self) -> Goal {
        Tuning::goal(self)
    }

    fn check(&self) -> Result<()> {
        self.with_session(&Control::new(), |session| session.check())
    }

    fn begin(&mut self) -> Result<()> {
        Ok(TUNE_FOLDER.pin(self.folder.0, &self.settings)?)
    }

    fn forecast(&mut self, control: &Control) -> Result<Forecast> {
        let (seconds, bytes) = self.with_session(control, |session| session.trial(control))?;
        let ((done, all), plan) = (self.games(), self.plan());
        let (pairs, first) = ((all - done) as f64 / 2.0, TRIALS as u64 * plan.trial_games / 2);
        Ok(Forecast {
            games: all - done,
            seconds: seconds * pairs,
            bytes: bytes * pairs,
            files: OWN_FILES + FILES * (plan.steps + 1),
            caveat: Some("Each step is one job array, and waits for the one before it."),
            run: None,
            first: std::iter::once(0..first).collect(),
            first_seconds: seconds * first as f64,
        })
    }

    fn coordinate(&mut self, turn: &mut Turn, control: &Control) -> Result<Next> {
        let _job = self.open()?;
        loop {
            let (next, outcome) = self.with_session(control, |session| {
                let next = session.coordinate(turn, control)?;
                Ok((next, (!self.is_finished()).then(|| self.outcome(session))))
            })?;
            match (next, outcome) {
                (Next::Play(order), _) => {
                    let stage = self.course.steps() << 32 | order.stage;
                    return Ok(Next::Play(Order { stage, ..order }));
                }
                (Next::Done(_), Some(outcome)) => self.advance(outcome)?,
                (done, None) => return Ok(done),
            }
            turn.coordinator.progressed()?;
        }
    }

    fn unit_seconds(&mut self, control: &Control) -> Result<f64> {
        self.with_session(control, |session| session.unit_seconds(control))
    }

    fn play(&mut self, units: Range<u64>, control: &Control) -> Result<()> {
        self.with_session(control, |session| session.play(units, control))
    }
}
