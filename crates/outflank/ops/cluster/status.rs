//! How far a folder is, and who is working on it.

use outflank_cluster::{End, JobFolder, Queue};
use outflank_job::FolderLock;

use super::folder_progress::FolderProgress;
use crate::ops::prelude::*;

/// The settings of [`status`].
#[derive(Args, Clone, Debug, Default)]
pub struct StatusConfig {
    /// A folder of selfplay, match, tournament, tune or learn
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

/// Says how far the work in a folder is, and whether it is running.
pub fn status(config: &StatusConfig, control: &Control) -> Result<StatusReport> {
    StatusReport::of(&config.folder, control)
}

/// How far a folder is, and who is working on it.
#[derive(Debug, Serialize)]
pub struct StatusReport {
    path: PathBuf,
    state: &'static str,
    #[serde(flatten)]
    progress: FolderProgress,
    jobs: Option<Jobs>,
    /// Why its jobs gave up.
    error: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Jobs {
    ids: Vec<u64>,
    running: usize,
    waiting: usize,
    reason: Option<String>,
}

impl StatusReport {
    pub(super) fn of(folder: &Path, control: &Control) -> Result<Self> {
        // Workers first: if they end meanwhile, the folder then shows what they did.
        let job_folder = JobFolder::find(folder);
        let queue = job_folder.as_ref().map(JobFolder::queue).transpose().unwrap_or_else(|error| {
            control.warn(format_args!("any jobs are left out: {error}"));
            None
        });
        let jobs = queue.filter(Queue::is_alive).as_ref().map(Jobs::of);
        let is_held = FolderLock::is_held(folder);
        let progress = FolderProgress::of(folder)?;
        let (state, error) =
            match (&jobs, job_folder.map(|job_folder| job_folder.end()).transpose()?.flatten()) {
                _ if is_held => ("running", None),
                (Some(Jobs { running: 0, .. }), _) => ("queued", None),
                (Some(_), _) => ("running", None),
                _ if progress.is_finished => ("finished", None),
                (None, Some(End::Failed(why))) => ("failed", Some(control.spelled(why))),
                (None, _) => ("stopped", None),
            };
        Ok(Self { path: folder.to_owned(), state, progress, jobs, error })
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

impl fmt::Display for StatusReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, state, progress, jobs, error } = self;
        write!(f, "{}: {}, {state}\n{progress}", path.display(), progress.format)?;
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
