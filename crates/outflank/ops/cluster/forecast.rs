//! A dry run: what the work will take.

use std::ops::Range;
use std::time::Duration;

use crate::ops::prelude::*;

/// Long enough to time fast games to a few percent, and short enough for a login node.
const TRIAL: Duration = Duration::from_secs(1);

/// The mean time of `play`, which is called with 0, 1, … for a second, and at least once.
pub fn seconds_each(mut play: impl FnMut(u64) -> Result<()>) -> Result<f64> {
    let (began, mut played) = (Instant::now(), 0);
    while played == 0 || began.elapsed() < TRIAL {
        play(played)?;
        played += 1;
    }
    Ok(began.elapsed().as_secs_f64() / played as f64)
}

/// The work that is left.
#[derive(Default)]
pub struct Forecast {
    pub games: u64,
    /// On one core.
    pub seconds: f64,
    /// What the folder grows by.
    pub bytes: f64,
    /// The files in the finished folder.
    pub files: u64,
    /// What the figures leave out.
    pub caveat: Option<&'static str>,
    /// What only `learn` has.
    pub run: Option<RunForecast>,
    /// The units of the first array.
    pub first: Vec<Range<u64>>,
    /// What those take on one core.
    pub first_seconds: f64,
}

/// How a run will go on one machine.
#[derive(Debug, Serialize)]
pub struct RunForecast {
    pub cores: usize,
    /// That of its network.
    pub width: Option<usize>,
    pub stages: Vec<Stage>,
}

/// The coming generations that play at one depth.
#[derive(Debug, Serialize)]
pub struct Stage {
    pub depth: u32,
    pub generations: usize,
    pub games: u64,
    pub seconds: f64,
}

/// What some work will take, and the scripts of its jobs.
#[derive(Debug, Serialize)]
pub struct ForecastReport {
    games: u64,
    core_hours: f64,
    bytes: u64,
    files: u64,
    script: Option<String>,
    #[serde(skip)]
    caveat: Option<&'static str>,
    #[serde(flatten)]
    run: Option<RunForecast>,
}

impl Forecast {
    pub(super) fn with_script(self, script: Option<String>) -> ForecastReport {
        let Self { games, seconds, bytes, files, caveat, run, .. } = self;
        ForecastReport {
            games,
            core_hours: seconds / 3600.0,
            bytes: bytes as u64,
            files,
            script,
            caveat,
            run,
        }
    }
}

impl fmt::Display for ForecastReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(script) = &self.script {
            writeln!(f, "{script}")?;
        }
        let hours = match self.core_hours {
            hours @ 100.0.. => count(hours as u64).to_string(),
            hours @ 0.1.. => format!("{hours:.1}"),
            hours => format!("{hours:.4}"),
        };
        writeln!(f, "Games:      {} to play", count(self.games))?;
        writeln!(f, "Core-hours: {hours}, at the speed of this machine")?;
        writeln!(f, "Bytes:      {} more", indicatif::DecimalBytes(self.bytes))?;
        writeln!(f, "Files:      {} in all", count(self.files))?;
        if let Some(run) = self.run.as_ref().filter(|run| !run.stages.is_empty()) {
            run.fmt(f)?;
        }
        write!(f, "{}", self.caveat.unwrap_or_default())
    }
}

impl fmt::Display for RunForecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |seconds: f64| match seconds {
            ..120.0 => format!("{seconds:.0} s"),
            ..7200.0 => format!("{:.0} min", seconds / 60.0),
            _ => format!("{:.1} h", seconds / 3600.0),
        };
        let all = self.stages.iter().fold(0.0, |sum, stage| sum + stage.seconds);
        writeln!(f, "Time:       {}, on cores: {}", time(all), self.cores)?;
        match self.width {
            Some(width) => writeln!(f, "Model:      neural, of width {width}")?,
            None => writeln!(f, "Model:      pattern")?,
        }
        writeln!(f, "\ndepth generations           games      time")?;
        self.stages.iter().try_for_each(|&Stage { depth, generations, games, seconds }| {
            writeln!(f, "{depth:5} {generations:11} {:>15} {:>9}", count(games), time(seconds))
        })
    }
}
