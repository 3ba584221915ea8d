//! Slurm's programs: `sbatch`, `squeue`, `scontrol` and `scancel`.

use std::env;
use std::io::{ErrorKind, Write};
use std::num::NonZero;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::ClusterError;

/// Variables that would filter what we see or cancel, or that would tell a new job of the
/// allocation from which it was submitted.
const MISLEADING: [&str; 4] = ["SQUEUE_", "SCANCEL_", "SLURM_CPUS_PER_TASK", "SLURM_ARRAY_"];

/// How often a job is offered to `sbatch` while the user waits.
const USER_TRIES: u32 = 3;
/// The same from within a job. The pauses double from a second, so these take up to four minutes.
const JOB_TRIES: u32 = 9;

/// The cores that this process may use, if it runs in a job. Not every cluster confines it to them.
pub fn allocated_cores() -> Option<NonZero<usize>> {
    let cores = |name| env::var(name).ok()?.parse().ok();
    let given = cores("SLURM_CPUS_PER_TASK").or_else(|| cores("SLURM_CPUS_ON_NODE"))?;
    Some(std::thread::available_parallelism().map_or(given, |present| present.min(given)))
}

/// The job that this process runs in.
pub(crate) fn own_job() -> Result<u64, ClusterError> {
    env::var("SLURM_JOB_ID").ok().and_then(|id| id.parse().ok()).ok_or(ClusterError::NoJob)
}

/// A job, or one task of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Job {
    /// All tasks of an array have the same.
    id: u64,
    is_task: bool,
    state: String,
    reason: String,
}

/// The jobs of one folder that Slurm has not finished with.
#[derive(Clone, Debug, Default)]
pub struct Queue(Vec<Job>);

impl Queue {
    /// This user's jobs that have the working `directory`.
    pub(crate) fn of(directory: &str) -> Result<Self, ClusterError> {
        let arguments = ["--me", "--all", "--array", "--noheader", "--format=%F|%K|%T|%r|%Z"];
        Ok(Self::parse(&run("squeue", arguments, "")?, directory))
    }

    fn parse(listing: &str, directory: &str) -> Self {
        let job = |line: &str| {
            let mut fields = line.strip_suffix(directory)?.strip_suffix('|')?.split('|');
            let (id, is_task) = (fields.next()?.parse().ok()?, fields.next()? != "N/A");
            Some(Job { id, is_task, state: fields.next()?.into(), reason: fields.next()?.into() })
        };
        Self(listing.lines().filter_map(job).collect())
    }

    /// Whether even those have gone that were ending.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any job has work ahead of it.
    pub fn is_alive(&self) -> bool {
        self.alive().next().is_some()
    }

    /// The jobs and tasks that are running.
    pub fn running(&self) -> usize {
        self.alive().filter(|job| job.state == "RUNNING").count()
    }

    /// Those that are not, the next coordinator job included.
    pub fn waiting(&self) -> usize {
        self.alive().count() - self.running()
    }

    /// Why a job waits, in Slurm's word, unless it only waits for our own.
    pub fn reason(&self) -> Option<&str> {
        let tells = |reason: &&str| !["None", "Dependency"].contains(reason);
        self.alive().map(|job| job.reason.as_str()).find(tells)
    }

    /// The numbers by which `scancel` knows them all.
    pub fn ids(&self) -> Vec<u64> {
        distinct_ids(self.alive())
    }

    pub(crate) fn arrays(&self) -> Vec<u64> {
        distinct_ids(self.alive().filter(|job| job.is_task))
    }

    fn alive(&self) -> impl Iterator<Item = &Job> {
        self.0.iter().filter(|job| job.state != "COMPLETING")
    }
}

fn distinct_ids<'a>(jobs: impl Iterator<Item = &'a Job>) -> Vec<u64> {
    let mut ids: Vec<_> = jobs.map(|job| job.id).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// A job that is to be submitted.
pub(crate) struct Submission<'a> {
    pub options: Vec<String>,
    pub script: String,
    /// Its working directory.
    pub directory: &'a str,
    pub is_array: bool,
    /// The job that submits it, unless the user does.
    pub by: Option<u64>,
}

impl Submission<'_> {
    /// Submits it, and gives its number. A failure that may pass is waited out.
    pub fn submit(&self) -> Result<u64, ClusterError> {
        let mut outcome = sbatch(&self.options, &self.script);
        let tries = if self.by.is_some() { JOB_TRIES } else { USER_TRIES };
        for pause in 0..tries - 1 {
            if !outcome.as_ref().is_err_and(ClusterError::may_pass) {
                break;
            }
            thread::sleep(Duration::from_secs(1 << pause));
            // A busy controller may have taken the job and not said so. Two would fork the chain.
            let Ok(queue) = Queue::of(self.directory) else { continue };
            let taken =
                queue.alive().find(|job| job.is_task == self.is_array && Some(job.id) > self.by);
            outcome = taken.map_or_else(|| sbatch(&self.options, &self.script), |job| Ok(job.id));
        }
        outcome
    }
}

fn sbatch(options: &[String], script: &str) -> Result<u64, ClusterError> {
    let said = run("sbatch", options, script)?;
    // A site's wrapper may print more, and a federation adds `;cluster`.
    let id = said.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| ClusterError::Refused("sbatch", "it named no job; check ‹sbatch›".into()))
}

/// The dependency on the end of all these jobs, however they end.
pub(crate) fn after_any(jobs: &[u64]) -> String {
    jobs.iter().fold("afterany".to_owned(), |text, job| format!("{text}:{job}"))
}

/// Lets a waiting `job` start only when the `others` have ended.
pub(crate) fn put_after(job: u64, others: &[u64]) -> Result<(), ClusterError> {
    let (job, dependency) = (format!("JobId={job}"), format!("Dependency={}", after_any(others)));
    run("scontrol", ["update", &job, &dependency], "").map(drop)
}

pub(crate) fn cancel(jobs: &[u64]) -> Result<(), ClusterError> {
    run("scancel", jobs.iter().map(u64::to_string), "").map(drop)
}

fn run(
    program: &'static str,
    arguments: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>,
    input: &str,
) -> Result<String, ClusterError> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for (name, _) in env::vars_os() {
        if MISLEADING.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
            command.env_remove(name);
        }
    }
    let output = command.spawn().and_then(|mut child| {
        // A program that refuses its options reads nothing, and says why itself.
        let _ = child.stdin.take().expect("stdin is piped").write_all(input.as_bytes());
        child.wait_with_output()
    });
    let output = output.map_err(|error| match error.kind() {
        ErrorKind::NotFound => ClusterError::NoSlurm(program),
        _ => ClusterError::Refused(program, error.to_string()),
    })?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr).replace(&format!("{program}: "), "");
        let lines: Vec<_> = said.lines().map(|line| line.trim_start_matches("error: ")).collect();
        return Err(ClusterError::Refused(program, lines.join("; ")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_gives_the_jobs_of_one_folder() {
        let listing = "CLUSTER: a\n7|N/A|PENDING|Dependency|/a|b/slurm\n8|0|RUNNING|None|/a|b/slurm\n\
                       8|1|PENDING|Priority|/a|b/slurm\n6|N/A|COMPLETING|None|/a|b/slurm\n\
                       9|0|RUNNING|None|/other/a|b/slurm\n";
        let queue = Queue::parse(listing, "/a|b/slurm");
        assert_eq!((queue.ids(), queue.arrays()), (vec![7, 8], vec![8]));
        assert_eq!((queue.running(), queue.waiting(), queue.reason()), (1, 2, Some("Priority")));
    }
}
