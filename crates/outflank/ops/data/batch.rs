//! A batch of self-play as work for a cluster.

use std::ops::Range;

use outflank_cluster::{Next, Order};
use outflank_data::{DataSummary, Dataset, GameRecord, Inventory};
use outflank_job::Goal;
use outflank_selfplay::{BatchConfig, Filled, Worker};

use super::selfplay::SelfplayReport;
use crate::ops::cluster::{ClusterReport, Forecast, Split, Turn, seconds_each};
use crate::ops::prelude::*;

/// The settings, the goal and the lock.
const OTHER_FILES: u64 = 3;

pub struct Batch<'a> {
    pub config: BatchConfig<'a>,
    pub folder: &'a Path,
    pub games: u64,
    began: Instant,
    /// The games that the folder lacked when it was begun or taken up.
    missing: u64,
}

impl<'a> Batch<'a> {
    /// The files of a finished folder with one chunk.
    pub const FEWEST_FILES: u64 = OTHER_FILES + 1;

    pub fn new(config: BatchConfig<'a>, folder: &'a Path, games: u64) -> Self {
        Self { config, folder, games, began: Instant::now(), missing: 0 }
    }

    /// The report of a batch with this `summary`, of which so many games were `played` just now.
    pub fn summed_up(&self, summary: DataSummary, played: u64) -> SelfplayReport {
        let (folder, rules, seed) =
            (self.folder.into(), self.config.rules.clone(), self.config.seed);
        SelfplayReport {
            folder,
            rules,
            seed,
            summary,
            played,
            seconds: self.began.elapsed().as_secs_f64(),
        }
    }

    /// Plays those of the games with these `numbers` that are missing.
    pub fn fill(&self, numbers: Range<u64>, control: &Control) -> Result<Filled> {
        let fill = || self.config.fill(self.folder, numbers, control);
        Ok(engines::crowded([self.config.player.crowding()], fill)?)
    }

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
    fn chunks(&self) -> outflank_data::Batch {
        outflank_data::Batch::new(self.config.rules, u64::MAX)
    }

    /// The seconds that a game takes, and the games that were played to find out.
    fn trial(&self, control: &Control) -> Result<(f64, Vec<GameRecord>)> {
        let (mut worker, mut games) = (Worker::new(self.config)?, Vec::new());
        let seconds = seconds_each(|number| {
            games.extend(worker.play(number, control)?);
            Ok(())
        })?;
        Ok((seconds, games))
    }

    /// The seconds and the bytes that a game takes.
    pub fn cost_per_game(&self, control: &Control) -> Result<(f64, f64)> {
        let (seconds, mut games) = self.trial(control)?;
        check_stop(control, "nothing was written")?;
        games.truncate(self.chunks().block() as usize);
        Ok((seconds, self.chunks().pack(&games).len() as f64 / games.len() as f64))
    }
}

impl Split for Batch<'_> {
    fn folder(&self) -> &Path {
        self.folder
    }

    fn goal(&self) -> Goal {
        Goal { games: Some(self.games), ..Goal::default() }
    }

    fn report(&self, result: &str) -> Result<Option<ClusterReport>> {
        Ok(Some(ClusterReport::Selfplay(
            self.summed_up(serde_json::from_str(result)?, self.missing),
        )))
    }

    fn begin(&mut self) -> Result<()> {
        self.missing = self.by_name()?.lacking(&(0..self.games));
        Ok(self.config.begin(self.folder)?)
    }

    fn forecast(&mut self, control: &Control) -> Result<Forecast> {
        let (all, stored, (each, bytes)) =
            (0..self.games, self.by_name()?, self.cost_per_game(control)?);
        let games = stored.lacking(&all);
        Ok(Forecast {
            games,
            seconds: each * games as f64,
            bytes: bytes * games as f64,
            files: self.files(),
            first: stored.gaps(&all),
            first_seconds: each * games as f64,
            ..Forecast::default()
        })
    }

    fn coordinate(&mut self, turn: &mut Turn, control: &Control) -> Result<Next> {
        let missing = self.config.mend(self.folder, 0..self.games, control)?;
        if !missing.is_empty() {
            return Ok(Next::Play(Order { stage: 0, missing, unit: "games" }));
        }
        turn.folder.tell("all games are played; checking and counting them");
        let data = Dataset::open_range(&[self.folder.to_owned()], 0..self.games)?;
        Ok(Next::Done(serde_json::to_string(&DataSummary::take(&data, control)?)?))
    }

    fn unit_seconds(&mut self, control: &Control) -> Result<f64> {
        Ok(self.trial(control)?.0)
    }

    fn play(&mut self, units: Range<u64>, control: &Control) -> Result<()> {
        self.fill(units, control).map(drop)
    }
}
