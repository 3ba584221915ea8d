//! Calling an operation and printing its report, and the flags that only the command line has.

use std::fmt::Display;
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde::Serialize;

use super::terminal::{self, Parts, Terminal};
use super::{Failure, signals};
use crate::Control;
use crate::ops::{self, ClusterConfig, Verdict, Work};

/// An operation's settings, with `--threads`.
#[derive(Args)]
pub struct Threads<C: Args> {
    #[command(flatten)]
    config: C,
    /// Threads to use [default: the cores that this process may use]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "General")]
    threads: Option<u16>,
}

/// An operation's settings, with `--json`.
#[derive(Args)]
pub struct Json<C: Args> {
    #[command(flatten)]
    pub config: C,
    /// Print one JSON document instead of the text
    #[arg(long, help_heading = "General")]
    pub json: bool,
}

/// An operation's settings, with those of a cluster.
#[derive(Args)]
pub struct Cluster<C: Args> {
    #[command(flatten)]
    config: C,
    #[command(flatten)]
    cluster: ClusterConfig,
}

/// The settings of a sequential test, with `--gate`.
#[derive(Args)]
pub struct Gate<C: Args> {
    #[command(flatten)]
    pub config: C,
    /// Exit with status 0 only if the test accepts H1: 3 means H0, and 4 no verdict
    #[arg(long, requires = "sprt", help_heading = "Sequential test")]
    pub gate: bool,
}

/// The exit status that `--gate` gives to a `verdict`.
pub fn pass_gate(gate: bool, verdict: Option<Verdict>) -> Result<(), Failure> {
    match verdict {
        Some(Verdict::H0) if gate => Err(Failure(3, "the test accepted H0".into())),
        None if gate => Err(Failure(4, "the test has no verdict".into())),
        _ => Ok(()),
    }
}

impl<C: Args> Threads<C> {
    /// Sizes rayon's pool, in which the operations do their parallel work.
    pub fn install(self) -> Result<C, Failure> {
        let present = || std::thread::available_parallelism().ok();
        let usual = outflank_cluster::allocated_cores().or_else(present).map_or(1, NonZero::get);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(usual, usize::from));
        pool.build_global()
            .map_err(|why| Failure(1, format!("{why}; give a smaller --threads")))?;
        Ok(self.config)
    }
}

/// How one command is called and printed.
pub struct Call<C> {
    pub config: C,
    json: bool,
    pub parts: Parts,
    /// Whether the report is printed.
    pub prints: bool,
    /// Whether a signal stops the work in good order. Otherwise it ends the process.
    is_stoppable: bool,
    /// What to say if the operation was stopped, and reports all the same.
    pub advice: &'static str,
}

impl<C: Args> Json<C> {
    pub fn call(self) -> Call<C> {
        Call::new(self.config, self.json)
    }
}

impl<C> Call<C> {
    pub fn new(config: C, json: bool) -> Self {
        let parts = if json { Parts::Dropped } else { Parts::Shown };
        Self { config, json, parts, prints: true, is_stoppable: false, advice: "" }
    }

    pub fn stoppable(self) -> Self {
        Self { is_stoppable: true, ..self }
    }

    /// As [`Self::yielding_stdout`], if one of the operation's `outputs` is stdout.
    pub fn beside<const N: usize>(
        self,
        outputs: fn(&C) -> [&Option<PathBuf>; N],
    ) -> Result<Self, Failure> {
        let to_stdout = outputs(&self.config).into_iter().flatten().any(|path| path == "-");
        self.yielding_stdout(to_stdout)
    }

    /// Prints nothing more if the operation itself writes `to_stdout`.
    pub fn yielding_stdout(self, to_stdout: bool) -> Result<Self, Failure> {
        match to_stdout {
            true if self.json => Err(Failure(
                2,
                "two outputs would go to stdout; give each a file of its own".into(),
            )),
            true => Ok(Self { prints: false, parts: Parts::Dropped, ..self }),
            false => Ok(self),
        }
    }

    /// Calls an operation without printing its report. Also says whether it was stopped.
    pub fn only<R>(
        &self,
        op: impl FnOnce(&C, &Control) -> crate::Result<R>,
    ) -> Result<(R, bool), Failure> {
        let terminal = Terminal::new(self.parts);
        if self.is_stoppable {
            signals::listen(&terminal.control)?;
        }
        Ok((op(&self.config, &terminal.control)?, terminal.control.is_stopped()))
    }

    /// Calls an operation, and prints its report.
    pub fn print<R: Serialize + Display>(
        self,
        op: impl FnOnce(&C, &Control) -> crate::Result<R>,
    ) -> Result<R, Failure> {
        let (report, is_stopped) = self.only(op)?;
        let text = match (self.prints, self.json) {
            (false, _) => String::new(),
            (_, true) => serde_json::to_string_pretty(&report)?,
            _ if terminal::wants_colour() => format!("{report:#}"),
            _ => report.to_string(),
        };
        match Some(text).filter(|text| !text.is_empty()).map(terminal::line) {
            // The exit status is still of use to a reader that has had enough.
            Some(Err(why)) if why.kind() != io::ErrorKind::BrokenPipe => Err(why.into()),
            _ if is_stopped && !self.advice.is_empty() => {
                Err(Failure(1, format!("interrupted; {}", self.advice)))
            }
            _ => Ok(report),
        }
    }
}

impl<C: Args> Threads<Json<Cluster<C>>> {
    /// The call of an operation that may run on a cluster, and the settings of that if it is to.
    pub fn call(self, program: &Path) -> Result<(Call<C>, Option<ClusterConfig>), Failure> {
        let cores = self.threads.map(usize::from);
        let Json { config: Cluster { config, cluster }, json } = self.install()?;
        let cluster = ClusterConfig { cores, program: program.into(), ..cluster };
        let is_used = cluster.cluster.is_some() || cluster.dry_run;
        Ok((Call::new(config, json).stoppable(), is_used.then_some(cluster)))
    }
}

impl<C: Clone> Call<C> {
    /// As [`Self::print`], or else for the same `work` on a `cluster`.
    pub fn print_or_submit<R: Serialize + Display>(
        self,
        op: fn(&C, &Control) -> crate::Result<R>,
        work: fn(C) -> Work,
        cluster: Option<ClusterConfig>,
    ) -> Result<(), Failure> {
        let Some(cluster) = cluster else { return self.print(op).map(drop) };
        self.print(|config, control| ops::on_cluster(&work(config.clone()), &cluster, control))
            .map(drop)
    }
}
