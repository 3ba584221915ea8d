//! The operations that can be split among jobs.

use std::ops::Range;

use outflank_cluster::{Coordinator, JobFolder, Next};
use outflank_job::Goal;

use super::{Forecast, ForecastReport, StatusReport};
use crate::ops::prelude::*;
use crate::ops::{
    self, MatchConfig, MatchReport, SelfplayConfig, SelfplayReport, TournamentConfig,
    TournamentReport, TuneConfig, TuneReport,
};

/// An operation that can run on a cluster, with its settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Work {
    /// [`ops::selfplay`]
    Selfplay(SelfplayConfig),
    /// [`ops::play_match`]
    Match(MatchConfig),
    /// [`ops::tournament`]
    Tournament(TournamentConfig),
    /// [`ops::tune`]
    Tune(TuneConfig),
    /// [`ops::learn`]
    #[cfg(feature = "train")]
    Learn(ops::LearnConfig),
}

/// What has come of sending [`Work`] to a cluster.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum ClusterReport {
    /// Nothing was submitted, as this was a dry run.
    Forecast(ForecastReport),
    /// The jobs are under way.
    Submitted(StatusReport),
    /// They have finished a batch.
    Selfplay(SelfplayReport),
    /// They have finished a match.
    Match(MatchReport),
    /// They have finished a tournament.
    Tournament(TournamentReport),
    /// They have finished a tuning.
    Tune(TuneReport),
    /// They have finished a run.
    #[cfg(feature = "train")]
    Learn(ops::LearnReport),
}

/// The turn of a coordinator job.
pub struct Turn<'a> {
    pub folder: &'a JobFolder,
    pub coordinator: Coordinator<'a>,
    /// The tasks of an array, if the user has set them.
    pub tasks: Option<u32>,
}

/// What an operation does in each role. A *unit* is what a task plays: a game, or a pair of games.
pub trait Split {
    fn folder(&self) -> &Path;

    fn goal(&self) -> Goal;

    /// Refuses settings that will do in one process, but not in jobs.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Begins the folder, or checks its settings. It must be light, and take no lock for long.
    fn begin(&mut self) -> Result<()>;

    /// What is left to do. It writes nothing.
    fn forecast(&mut self, control: &Control) -> Result<Forecast>;

    /// Does all that is not units, until some are missing or the work is done.
    fn coordinate(&mut self, turn: &mut Turn, control: &Control) -> Result<Next>;

    /// What one of the missing units takes on one core.
    fn unit_seconds(&mut self, control: &Control) -> Result<f64>;

    /// Plays those of these `units` that are missing.
    fn play(&mut self, units: Range<u64>, control: &Control) -> Result<()>;

    /// The report for the `result` of the last coordinator, unless the operation itself can read
    /// the finished folder quickly.
    fn report(&self, _result: &str) -> Result<Option<ClusterReport>> {
        Ok(None)
    }
}

impl Work {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Selfplay(_) => "selfplay",
            Self::Match(_) => "match",
            Self::Tournament(_) => "tournament",
            Self::Tune(_) => "tune",
            #[cfg(feature = "train")]
            Self::Learn(_) => "learn",
        }
    }

    pub(super) fn split<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&mut dyn Split) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Selfplay(config) => config.with_batch(control, |batch| work(batch)),
            Self::Match(config) => config.with_session(control, |session| work(session)),
            Self::Tournament(config) => config.with_session(control, |session| work(session)),
            Self::Tune(config) => work(&mut config.plan(control)?),
            #[cfg(feature = "train")]
            Self::Learn(config) => work(&mut config.plan(control)?),
        }
    }

    /// The same work for jobs, once it has begun in `folder`.
    #[cfg_attr(not(feature = "train"), allow(unused_variables))]
    pub(super) fn for_jobs(&self, folder: &Path) -> Self {
        match self {
            // The folder has all other settings, and the files that they came from may change.
            #[cfg(feature = "train")]
            &Self::Learn(ops::LearnConfig { time, generations, games, device, .. }) => {
                Self::Learn(ops::LearnConfig {
                    out: Some(folder.into()),
                    time,
                    generations,
                    games,
                    device,
                    ..Default::default()
                })
            }
            other => other.clone(),
        }
    }

    /// The games that the folder of a tournament holds.
    pub(super) fn games_so_far(&self) -> Result<u64> {
        let Self::Tournament(TournamentConfig { arena, .. }) = self else { return Ok(0) };
        Ok(arena.out.as_deref().map_or(Ok(0), outflank_arena::Folder::count)?)
    }

    /// The report of the finished work, whose folder had so many games `before` the jobs.
    pub(super) fn read_report(&self, before: u64, control: &Control) -> Result<ClusterReport> {
        match self {
            Self::Match(config) => ops::play_match(config, control).map(ClusterReport::Match),
            Self::Tournament(config) => {
                let mut report = ops::tournament(config, control)?;
                report.played = self.games_so_far()?.saturating_sub(before);
                Ok(ClusterReport::Tournament(report))
            }
            Self::Tune(config) => ops::tune(config, control).map(ClusterReport::Tune),
            _ => unreachable!("the others report for themselves"),
        }
    }
}

impl fmt::Display for ClusterReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forecast(report) => report.fmt(f),
            Self::Submitted(report) => report.fmt(f),
            Self::Selfplay(report) => report.fmt(f),
            Self::Match(report) => report.fmt(f),
            Self::Tournament(report) => report.fmt(f),
            Self::Tune(report) => report.fmt(f),
            #[cfg(feature = "train")]
            Self::Learn(report) => report.fmt(f),
        }
    }
}
