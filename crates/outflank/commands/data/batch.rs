//! A batch of self-play as work for a cluster.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use outflank_cluster::{Desk, Lead, Next, Order};
use outflank_records::{Dataset, GameRecord, Inventory};
use outflank_selfplay::{Recipe, Table};

use super::take_census;
use crate::cluster::{Forecast, Work, seconds_each};

/// The settings, the goal and the lock.
const OTHER_FILES: u64 = 3;

pub struct Batch<'a> {
    pub recipe: Recipe<'a>,
    pub folder: &'a Path,
    pub games: u64,
}

impl Batch<'_> {
    /// The files of a finished folder with one chunk.
    pub const FEWEST_FILES: u64 = OTHER_FILES + 1;

    /// The chunks of the folder, which may not have been begun.
    pub fn by_name(&self) -> Result<Inventory> {
        Ok(if self.folder.is_dir() {
            Inventory::by_name(self.folder)?
        } else {
            Inventory::default()
        })
    }

    /// The files of the finished folder.
    pub fn files(&self) -> u64 {
        self.games.div_ceil(self.chunks().block()) + OTHER_FILES
    }

    /// A batch whose chunks are as large as this one's.
    fn chunks(&self) -> outflank_records::Batch {
        outflank_records::Batch::new(self.recipe.rules, u64::MAX)
    }

    /// The seconds that a game takes, and the games that were played to find out.
    fn trial(&self, stop: &AtomicBool) -> Result<(f64, Vec<GameRecord>)> {
        let (mut table, mut games) = (Table::new(self.recipe)?, Vec::new());
        let seconds = seconds_each(|number| {
            games.extend(table.play(number, stop)?);
            Ok(())
        })?;
        Ok((seconds, games))
    }
}

impl Work for Batch<'_> {
    fn begin(&mut self) -> Result<()> {
        Ok(self.recipe.begin(self.folder)?)
    }

    fn forecast(&mut self) -> Result<Forecast> {
        let (all, batch) = (0..self.games, self.chunks());
        let (stored, (each, mut sample)) = (self.by_name()?, self.trial(&AtomicBool::new(false))?);
        sample.truncate(batch.block() as usize);
        let games = stored.lacking(&all);
        Ok(Forecast {
            games,
            seconds: each * games as f64,
            bytes: batch.pack(&sample).len() as f64 / sample.len() as f64 * games as f64,
            files: self.files(),
            caveat: None,
            first: stored.gaps(&all),
            first_seconds: each * games as f64,
        })
    }

    fn lead(&mut self, desk: &Desk, _: &mut Lead, stop: &AtomicBool) -> Result<Next> {
        let missing = self.recipe.mend(self.folder, 0..self.games, stop)?;
        if !missing.is_empty() {
            return Ok(Next::Play(Order { stage: 0, missing, unit: "games" }));
        }
        desk.tell("all games are played; checking and counting them");
        let data = Dataset::open_range(&[self.folder.to_owned()], 0..self.games)?;
        Ok(Next::Done(serde_json::to_string(&take_census(&data, stop)?)?))
    }

    fn unit_seconds(&mut self, stop: &AtomicBool) -> Result<f64> {
        Ok(self.trial(stop)?.0)
    }

    fn play(&mut self, units: Range<u64>, stop: &AtomicBool) -> Result<()> {
        self.recipe.fill(self.folder, units, stop, |_| {})?;
        Ok(())
    }
}
