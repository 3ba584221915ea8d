//! Slurm's programs: `sbatch`, `squeue`, `scontrol` and `scancel`.

use std::env;
use std::io::{ErrorKind, Write};
use std::num::NonZero;
use std::process::{Command, Stdio};

use crate::ClusterError;

/// Variables that would filter what we see or cancel, or that would tell a new job of the
/// allocation from which it was submitted.
const MISLEADING: [&str; 4] = ["SQUEUE_", "SCANCEL_", "SLURM_CPUS_PER_TASK", "SLURM_ARRAY_"];

/// The options of `sbatch` that would break the chain of jobs, each with what to do instead.
const OURS: [(&str, &str, &str); 5] = [
    ("--array", "-a", "--tasks and --max-jobs shape the array"),
    ("--chdir", "-D", "jobs run in the current folder"),
    ("--clusters", "-M", "set SLURM_CLUSTERS, so that squeue looks there too"),
    ("--wait", "-W", "the command waits unless it has --detach"),
    ("--wrap", "--wrap", "Outflank writes the script"),
];

/// The words of a user's options for `sbatch`, or what is wrong with them.
pub fn sbatch_options(text: &str) -> Result<Vec<String>, String> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    if words.first().is_some_and(|word| !word.starts_with('-')) {
        return Err("write options as sbatch takes them, such as --sbatch='--time=60'".into());
    }
    for (long, short, instead) in OURS {
        let names = |word: &String| word.split('=').next() == Some(long) || word.starts_with(short);
        if words.iter().any(names) {
            return Err(format!("{long} cannot be passed on; {instead}"));
        }
    }
    Ok(words)
}

/// The cores that Slurm has given this process, if it runs in a job.
pub fn allocated_cores() -> Option<NonZero<usize>> {
    let cores = |name| env::var(name).ok()?.parse().ok();
    cores("SLURM_CPUS_PER_TASK").or_else(|| cores("SLURM_CPUS_ON_NODE"))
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

    /// Those that are not, the next lead job included.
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

/// Submits a `script`, and gives the number of its job.
pub(crate) fn submit(options: &[String], script: &str) -> Result<u64, ClusterError> {
    let said = run("sbatch", options, script)?;
    // A site's wrapper may print more, and a federation adds `;cluster`.
    let id = said.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| ClusterError::Refused("sbatch", "it named no job; check --sbatch".into()))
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

    #[test]
    fn options_are_split_as_a_shell_would_and_ours_are_refused() {
        let words = sbatch_options("-p long --comment='a b' --wait-all-nodes=1").unwrap();
        assert_eq!(words, ["-p", "long", "--comment=a b", "--wait-all-nodes=1"]);
        for text in ["-p a --array=0-3", "-a0-3", "--wait", "partition=long", "-p 'a"] {
            assert!(sbatch_options(text).is_err(), "{text}");
        }
    }
}
