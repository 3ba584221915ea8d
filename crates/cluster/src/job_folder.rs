//! The folder `slurm` inside a user's folder: the state and the logs of its jobs.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use outflank_job::FolderLock;
use outflank_store::{At, remove_if_present, write_whole};

use crate::chain_state::{CHAIN_STATE, ChainState};
use crate::request::plain;
use crate::split::split;
use crate::{ClusterError, End, Queue, Request, slurm};

const NAME: &str = "slurm";
/// What the jobs are to do.
const WORK: &str = "work.json";
pub(crate) const COORDINATOR_LOG: &str = "coordinator.log";
/// What coordinator jobs have to tell the user, a line each.
const NEWS: &str = "news.log";

/// How long cancelled jobs are looked for, once a second. Slurm usually gives them 30 to end.
const CANCEL_SECONDS: u32 = 60;
/// How far from its end a log is read.
const TAIL_BYTES: u64 = 4096;

/// The place of a folder's jobs.
#[derive(Clone, Debug)]
pub struct JobFolder(String);

impl JobFolder {
    /// The job folder of `folder`. Neither need exist.
    pub fn of(folder: &Path) -> Result<Self, ClusterError> {
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).at(folder)?;
        plain(folder.join(NAME).as_os_str()).map(Self)
    }

    /// The job folder of `folder`, if jobs were ever submitted for it.
    pub fn find(folder: &Path) -> Option<Self> {
        Self::of(folder).ok().filter(|job_folder| CHAIN_STATE.recognises(job_folder.path()))
    }

    /// The text that [`Self::start`] has left for the jobs in the folder at `path`.
    pub fn work(path: &Path) -> Result<String, ClusterError> {
        Ok(fs::read_to_string(path.join(WORK)).at(&path.join(WORK))?)
    }

    pub(crate) fn directory(&self) -> &str {
        &self.0
    }

    /// Where the logs are.
    pub fn path(&self) -> &Path {
        Path::new(&self.0)
    }

    /// Its jobs, as Slurm lists them now.
    pub fn queue(&self) -> Result<Queue, ClusterError> {
        Queue::of(&self.0)
    }

    /// What would be submitted for the `missing` games, as shell commands.
    pub fn show(&self, request: &Request, missing: &[Range<u64>], tasks: u32) -> String {
        request.show(self, &split(missing, tasks))
    }

    /// Submits the first coordinator job and gives its number, unless the folder has jobs already.
    /// The jobs will read what they are to do from `work`.
    pub fn start(&self, request: &Request, work: &str) -> Result<Option<u64>, ClusterError> {
        let _sole = FolderLock::acquire(self.path())?;
        if self.queue()?.is_alive() {
            return Ok(None);
        }
        self.remove_task_logs(|_| true);
        remove_if_present(&self.path().join(COORDINATOR_LOG))?;
        write_whole(&self.path().join(WORK), work.as_bytes())?;
        self.record(&ChainState::default())?;
        request.submit_coordinator(self, &[]).map(Some)
    }

    /// Cancels the jobs, those that they submit meanwhile too, and waits for them to end.
    pub fn cancel(&self) -> Result<(), ClusterError> {
        for _ in 0..CANCEL_SECONDS {
            let queue = self.queue()?;
            if queue.is_empty() {
                break;
            }
            // This fails for a job that has just ended, so only the next look can tell.
            if queue.is_alive() {
                let _ = slurm::cancel(&queue.ids());
            }
            thread::sleep(Duration::from_secs(1));
        }
        let left = self.queue()?.ids();
        if left.is_empty() { Ok(()) } else { slurm::cancel(&left) }
    }

    /// How the latest jobs ended, if a coordinator job saw to their end.
    pub fn end(&self) -> Result<Option<End>, ClusterError> {
        Ok(self.chain_state()?.end)
    }

    pub(crate) fn chain_state(&self) -> Result<ChainState, ClusterError> {
        Ok(CHAIN_STATE.read(self.path())?.unwrap_or_default())
    }

    pub(crate) fn record(&self, chain_state: &ChainState) -> Result<(), ClusterError> {
        Ok(CHAIN_STATE.replace(self.path(), chain_state)?)
    }

    /// Leaves a line for whoever watches. The work does not depend on it.
    pub fn tell(&self, line: &str) {
        let file = File::options().create(true).append(true).open(self.path().join(NEWS));
        let _ = file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
    }

    /// All whole lines that were told.
    pub fn news(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path().join(NEWS)).unwrap_or_default();
        let whole = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        whole.map(str::to_owned).collect()
    }

    /// The last words of a coordinator job, as the end of a message.
    pub fn coordinator_trouble(&self) -> String {
        self.trouble([self.path().join(COORDINATOR_LOG)].into_iter())
    }

    /// The last words of the latest task that had any, likewise.
    pub(crate) fn task_trouble(&self) -> String {
        let mut logs = self.task_logs();
        logs.sort_by_cached_key(|log| log.metadata().and_then(|found| found.modified()).ok());
        self.trouble(logs.into_iter().rev())
    }

    fn trouble(&self, mut logs: impl Iterator<Item = PathBuf>) -> String {
        let told = |log: PathBuf| Some(format!("{} says: {}", log.display(), last_words(&log)?));
        logs.find_map(told).unwrap_or_else(|| {
            format!(
                "no log in {} says why: it was cancelled, or its node cannot write there",
                self.0
            )
        })
    }

    /// Removes those logs of tasks whose size `is_useless`. One that stays only takes up room.
    pub(crate) fn remove_task_logs(&self, is_useless: fn(u64) -> bool) {
        for log in self.task_logs() {
            if log.metadata().is_ok_and(|found| is_useless(found.len())) {
                let _ = fs::remove_file(log);
            }
        }
    }

    fn task_logs(&self) -> Vec<PathBuf> {
        let entries = self.path().read_dir().into_iter().flatten().flatten();
        let is_log = |name: &str| name.starts_with("task-") && name.ends_with(".log");
        let logs = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_log));
        logs.map(|entry| entry.path()).collect()
    }
}

/// The last line of a log, or rather Slurm's near the end, which says why it stopped the job.
fn last_words(log: &Path) -> Option<String> {
    let (mut file, mut tail) = (File::open(log).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    let tail = String::from_utf8_lossy(&tail);
    let mut lines = tail.lines().rev().filter(|line| !line.trim().is_empty());
    let slurms = lines.clone().take(3).find(|line| line.contains("***"));
    slurms.or_else(|| lines.next()).map(str::to_owned)
}
