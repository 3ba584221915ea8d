//! How far a folder is, and who is working on it.

mod standing;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use outflank_cluster::{Desk, End, Queue};
use outflank_store::FolderLock;
use serde::Serialize;

pub use self::standing::Standing;
use crate::output;

#[derive(Serialize)]
pub struct Status {
    path: PathBuf,
    state: &'static str,
    #[serde(flatten)]
    standing: Standing,
    jobs: Option<Jobs>,
    /// Why its jobs gave up.
    error: Option<String>,
}

#[derive(Serialize)]
pub struct Jobs {
    ids: Vec<u64>,
    running: usize,
    waiting: usize,
    reason: Option<String>,
}

impl Status {
    pub fn of(folder: &Path) -> Result<Self> {
        // Workers first: if they end meanwhile, the folder then shows what they did.
        let desk = Desk::find(folder);
        let queue = desk.as_ref().map(Desk::queue).transpose().unwrap_or_else(|error| {
            output::note(format_args!("warning: any jobs are left out: {error}"));
            None
        });
        let jobs = queue.filter(Queue::is_alive).as_ref().map(Jobs::of);
        let is_held = FolderLock::is_held(folder);
        let standing = Standing::of(folder)?;
        let (state, error) = match (&jobs, desk.map(|desk| desk.end()).transpose()?.flatten()) {
            _ if is_held => ("running", None),
            (Some(Jobs { running: 0, .. }), _) => ("queued", None),
            (Some(_), _) => ("running", None),
            _ if standing.is_finished => ("finished", None),
            (None, Some(End::Failed(why))) => ("failed", Some(why)),
            (None, _) => ("stopped", None),
        };
        Ok(Self { path: folder.to_owned(), state, standing, jobs, error })
    }
}

impl Jobs {
    pub fn of(queue: &Queue) -> Self {
        let reason = queue.reason().map(str::to_owned);
        Self { ids: queue.ids(), running: queue.running(), waiting: queue.waiting(), reason }
    }
}

impl fmt::Display for Jobs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} running, {} waiting", self.running, self.waiting)?;
        self.reason.as_ref().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, state, standing, jobs, error } = self;
        write!(f, "{}: {}, {state}\n{standing}", path.display(), standing.format)?;
        if let Some(jobs) = jobs {
            let ids: Vec<_> = jobs.ids.iter().map(u64::to_string).collect();
            writeln!(f, "Jobs:        {} ({jobs})", ids.join(" "))?;
        }
        if let Some(error) = error {
            writeln!(f, "Error:       {error}")?;
        }
        match *state {
            "stopped" => writeln!(f, "The command that began it goes on from here."),
            "failed" => writeln!(f, "Once that is mended, the same command goes on from here."),
            _ => Ok(()),
        }
    }
}
