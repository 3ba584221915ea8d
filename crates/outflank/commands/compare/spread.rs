//! A match or tournament as work for a cluster.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use outflank_arena::{ArenaError, Contest, Finish, Folder, Openings, Settings};
use outflank_cluster::{Desk, Lead, Next, Order};
use outflank_game::hash_words;
use outflank_store::MATCH_FOLDER;

use super::figures::standing;
use crate::cluster::{Forecast, Work, seconds_each};
use crate::output::count;

/// The settings, the goal, the lock and the games.
const FILES: u64 = 4;
/// Enough openings that a few odd ones do not decide a forecast.
const TRIAL_OPENINGS: usize = 32;

pub struct Spread<'a, 'players, 'judge> {
    pub folder: &'a Path,
    pub settings: &'a Settings,
    pub contest: &'a mut Contest<'players>,
    pub openings: &'a mut Openings<'judge>,
    pub finish: Finish,
}

impl Spread<'_, '_, '_> {
    /// The seconds and the bytes of a pair.
    fn trial(&mut self, stop: &AtomicBool) -> Result<(f64, f64)> {
        let (boards, pairings) =
            (self.openings.first(TRIAL_OPENINGS)?, self.contest.tallies().len());
        let (mut pairs, mut bytes) = (0, 0);
        let seconds = seconds_each(|number| {
            let board = boards.iter().cycle().nth(number as usize % TRIAL_OPENINGS);
            let pairing = hash_words([number]) as usize % pairings;
            bytes += self.contest.try_pair(pairing, board.ok_or(ArenaError::NoOpenings)?, stop)?;
            pairs += 1;
            Ok(())
        })?;
        Ok((seconds, bytes as f64 / f64::from(pairs)))
    }
}

impl Work for Spread<'_, '_, '_> {
    fn begin(&mut self) -> Result<()> {
        Ok(MATCH_FOLDER.pin(self.folder, self.settings)?)
    }

    fn forecast(&mut self) -> Result<Forecast> {
        let pairings = self.contest.tallies().len() as u64;
        let played = Folder::count(self.folder)? / 2;
        let first_end = self.finish.order_end(played / pairings);
        let left = |rounds: u64| (rounds * pairings).saturating_sub(played);
        let pairs = left(self.finish.rounds.unwrap_or(first_end));
        let first = left(first_end).min(Finish::MAX_ORDER);
        let (seconds, bytes) = self.trial(&AtomicBool::new(false))?;
        let caveat = self.finish.test.map(|_| match self.finish.rounds {
            Some(_) => "A verdict may end the test earlier.",
            None => "That is the test's next stage. Each later one adds half, until a verdict.",
        });
        Ok(Forecast {
            games: 2 * pairs,
            seconds: seconds * pairs as f64,
            bytes: bytes * pairs as f64,
            files: FILES,
            caveat,
            first: std::iter::once(0..first).collect(),
            first_seconds: seconds * first as f64,
        })
    }

    fn lead(&mut self, desk: &Desk, _: &mut Lead, _: &AtomicBool) -> Result<Next> {
        let mut folder = Folder::open(self.folder, self.settings, self.contest, self.openings)?;
        if folder.gather(self.contest, self.openings, self.finish)? {
            return Ok(Next::Done(String::new()));
        }
        let tally = &self.contest.tallies()[0];
        if let Some(test) = self.finish.test.filter(|_| tally.pairs_played() > 0) {
            let llr = standing(&test, tally.llr(&test));
            desk.tell(&format!("{} games: LLR {llr}", count(tally.all.games())));
        }
        let (stage, pairs) = folder.order(self.contest, self.openings, self.finish)?;
        Ok(Next::Play(Order { stage, missing: std::iter::once(0..pairs).collect(), unit: "pairs" }))
    }

    fn unit_seconds(&mut self, stop: &AtomicBool) -> Result<f64> {
        Ok(self.trial(stop)?.0)
    }

    fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Result<()> {
        // An engine on this node may not be the one that the folder was begun with.
        self.begin()?;
        Ok(self.contest.play_part(self.folder, units, stop)?)
    }
}
