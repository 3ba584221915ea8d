//! The scripts that are submitted.

use std::env;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;

use outflank_store::At;
use serde::{Deserialize, Serialize};

use crate::job_folder::COORDINATOR_LOG;
use crate::slurm::{self, Submission};
use crate::{ClusterError, JobFolder};

/// The program that jobs run, and what they ask of Slurm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The folder that it runs in.
    directory: String,
    program: String,
    /// What the jobs are called, such as `selfplay`.
    name: String,
    /// The cores of each job, unless that is left to Slurm.
    pub cores: Option<usize>,
    /// The most tasks that run at once.
    pub max_jobs: Option<u32>,
    /// How often the games of one stage are submitted again.
    pub retries: u32,
    /// The user's options for `sbatch`, which override those in the scripts.
    pub options: Vec<String>,
}

impl Request {
    /// Jobs of this `name` that run `program` in the current folder.
    pub fn new(program: &Path, name: &str) -> Result<Self, ClusterError> {
        let directory = plain(env::current_dir().at(Path::new("."))?.as_os_str())?;
        let (program, name) = (plain(program.as_os_str())?, name.to_owned());
        Ok(Self {
            directory,
            program,
            name,
            cores: None,
            max_jobs: None,
            retries: 0,
            options: Vec::new(),
        })
    }

    /// Both kinds of job as a shell would submit them, with a task for each of the `shares`.
    pub(crate) fn show(&self, job_folder: &JobFolder, shares: &[Range<u64>]) -> String {
        let sbatch = quoted(&self.options(job_folder, None));
        let submit = |script| format!("sbatch {sbatch} <<'END'\n{script}END\n");
        let mut text = "# The coordinator job, before and after each array:\n".to_owned();
        text += &submit(self.coordinator_script(job_folder));
        if !shares.is_empty() {
            text += "\n# The first array:\n";
            text += &submit(self.array_script(job_folder, shares));
        }
        text
    }

    /// Submits a coordinator job, which waits for the end of the jobs that it comes `after`. The
    /// last of those is the one that submits it.
    pub(crate) fn submit_coordinator(
        &self,
        job_folder: &JobFolder,
        after: &[u64],
    ) -> Result<u64, ClusterError> {
        let dependency = (!after.is_empty()).then(|| slurm::after_any(after));
        let (options, script) =
            (self.options(job_folder, dependency), self.coordinator_script(job_folder));
        let by = after.last().copied();
        Submission { options, script, directory: job_folder.directory(), is_array: false, by }
            .submit()
    }

    /// Submits an array from within the job of a `coordinator`.
    pub(crate) fn submit_array(
        &self,
        job_folder: &JobFolder,
        shares: &[Range<u64>],
        coordinator: u64,
    ) -> Result<u64, ClusterError> {
        // This holds already. It displaces a dependency of the user's, which was for the first job.
        let dependency = Some(format!("after:{coordinator}"));
        let (options, script) =
            (self.options(job_folder, dependency), self.array_script(job_folder, shares));
        Submission {
            options,
            script,
            directory: job_folder.directory(),
            is_array: true,
            by: Some(coordinator),
        }
        .submit()
    }

    fn options(&self, job_folder: &JobFolder, dependency: Option<String>) -> Vec<String> {
        let ours = ["--parsable".to_owned(), format!("--chdir={}", job_folder.directory())];
        let dependency = dependency.map(|jobs| format!("--dependency={jobs}"));
        self.options.iter().cloned().chain(ours).chain(dependency).collect()
    }

    /// A coordinator job that is lost has a successor, so Slurm must not run it again.
    fn coordinator_script(&self, job_folder: &JobFolder) -> String {
        let name = format!("--job-name=outflank-{}-coordinator", self.name);
        self.script(
            job_folder,
            &[&name, &format!("--output={COORDINATOR_LOG}"), "--no-requeue"],
            "",
            "coordinator",
        )
    }

    fn array_script(&self, job_folder: &JobFolder, shares: &[Range<u64>]) -> String {
        let name = format!("--job-name=outflank-{}", self.name);
        let throttle = self.max_jobs.map_or(String::new(), |most| format!("%{most}"));
        let array = format!("--array=0-{}{throttle}", shares.len() - 1);
        let shares: String = shares.iter().map(|share| format!(" {share:?}")).collect();
        let choice = format!("set --{shares}\nshift \"$SLURM_ARRAY_TASK_ID\"\n");
        self.script(
            job_folder,
            &[&name, "--output=task-%A_%a.log", "--requeue", &array],
            &choice,
            "\"$1\"",
        )
    }

    /// `exec` lets the signal that ends a job reach the program, which then saves its games.
    fn script(
        &self,
        job_folder: &JobFolder,
        options: &[&str],
        preamble: &str,
        role: &str,
    ) -> String {
        let cores = self.cores.map(|cores| format!("--cpus-per-task={cores}"));
        let options = options.iter().copied().chain(["--open-mode=append"]).chain(cores.as_deref());
        let header: String = options.map(|option| format!("#SBATCH {option}\n")).collect();
        let command = quoted(&[self.program.clone(), "job".into(), job_folder.directory().into()]);
        let directory = quoted(std::slice::from_ref(&self.directory));
        let threads = self.cores.map(|cores| format!(" --threads {cores}")).unwrap_or_default();
        format!(
            "#!/bin/sh\n{header}{preamble}cd {directory} || exit\nexec {command} {role}{threads}\n"
        )
    }
}

/// Text that can stand in a script, and in a line of `squeue`.
pub(crate) fn plain(text: &OsStr) -> Result<String, ClusterError> {
    let plain = text.to_str().filter(|text| !text.contains(['\n', '\r', '\0']));
    plain.map(str::to_owned).ok_or_else(|| ClusterError::BadName(text.display().to_string()))
}

/// The words as a shell reads them, with quotes only where they are needed.
fn quoted(words: &[String]) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_=,./:+@%".contains(c);
    let quote = |word: &String| match word {
        _ if !word.is_empty() && word.chars().all(is_safe) => word.clone(),
        _ => shlex::try_quote(word).expect("an argument holds no NUL").into_owned(),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_task_gets_its_share_and_the_users_folder_as_it_is() {
        let folder = JobFolder::of("/a b/$(false)/it's/`x`;\"y\"/*/é\\".as_ref()).unwrap();
        let script =
            Request::new("echo".as_ref(), "test").unwrap().array_script(&folder, &[0..5, 5..9]);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).env("SLURM_ARRAY_TASK_ID", "1");
        let said = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert_eq!(said, format!("job {} 5..9\n", folder.directory()));
    }
}
