//! The scripts that are submitted.

use std::env;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;

use outflank_store::At;

use crate::desk::{DESK_VARIABLE, LEAD_LOG};
use crate::slurm::{self, Submission};
use crate::{ClusterError, Desk};

/// The command that jobs run, and what they ask of Slurm.
#[derive(Clone, Debug)]
pub struct Request {
    /// The folder that it runs in.
    directory: String,
    /// The program, its command, and the arguments.
    words: Vec<String>,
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
    /// Jobs that run the command line of this process, without the flags that are `left_out`.
    pub fn of_this_process(left_out: &[&str]) -> Result<Self, ClusterError> {
        let here = Path::new(".");
        let mut words = vec![plain(env::current_exe().at(here)?.as_os_str())?];
        for argument in env::args_os().skip(1) {
            words.push(plain(&argument)?);
        }
        words.retain(|word| !word.starts_with("--job=") && !left_out.contains(&word.as_str()));
        let directory = plain(env::current_dir().at(here)?.as_os_str())?;
        Ok(Self { directory, words, cores: None, max_jobs: None, retries: 0, options: Vec::new() })
    }

    /// Both kinds of job as a shell would submit them, with a task for each of the `shares`.
    pub(crate) fn show(&self, desk: &Desk, shares: &[Range<u64>]) -> String {
        let sbatch = quoted(&self.options(desk, None));
        let submit = |script| format!("sbatch {sbatch} <<'END'\n{script}END\n");
        let mut text = "# The lead job, before and after each array:\n".to_owned();
        text += &submit(self.lead_script(desk));
        if !shares.is_empty() {
            text += "\n# The first array:\n";
            text += &submit(self.array_script(desk, shares));
        }
        text
    }

    /// Submits a lead job, which waits for the end of the jobs that it comes `after`. The last of
    /// those is the one that submits it.
    pub(crate) fn submit_lead(&self, desk: &Desk, after: &[u64]) -> Result<u64, ClusterError> {
        let dependency = (!after.is_empty()).then(|| slurm::after_any(after));
        let (options, script) = (self.options(desk, dependency), self.lead_script(desk));
        let by = after.last().copied();
        Submission { options, script, directory: desk.directory(), is_array: false, by }.submit()
    }

    /// Submits an array from within the job of a `lead`.
    pub(crate) fn submit_array(
        &self,
        desk: &Desk,
        shares: &[Range<u64>],
        lead: u64,
    ) -> Result<u64, ClusterError> {
        // This holds already. It displaces a dependency of the user's, which was for the first job.
        let dependency = Some(format!("after:{lead}"));
        let (options, script) = (self.options(desk, dependency), self.array_script(desk, shares));
        Submission { options, script, directory: desk.directory(), is_array: true, by: Some(lead) }
            .submit()
    }

    fn options(&self, desk: &Desk, dependency: Option<String>) -> Vec<String> {
        let ours = ["--parsable".to_owned(), format!("--chdir={}", desk.directory())];
        let dependency = dependency.map(|jobs| format!("--dependency={jobs}"));
        self.options.iter().cloned().chain(ours).chain(dependency).collect()
    }

    /// Its successor takes over from a lead job that is lost, so Slurm must not run it again too.
    fn lead_script(&self, desk: &Desk) -> String {
        let name = format!("--job-name=outflank-{}-lead", self.words[1]);
        self.script(desk, &[&name, &format!("--output={LEAD_LOG}"), "--no-requeue"], "", "lead")
    }

    fn array_script(&self, desk: &Desk, shares: &[Range<u64>]) -> String {
        let name = format!("--job-name=outflank-{}", self.words[1]);
        let throttle = self.max_jobs.map_or(String::new(), |most| format!("%{most}"));
        let array = format!("--array=0-{}{throttle}", shares.len() - 1);
        let shares: String = shares.iter().map(|share| format!(" {share:?}")).collect();
        let choice = format!("set --{shares}\nshift \"$SLURM_ARRAY_TASK_ID\"\n");
        self.script(
            desk,
            &[&name, "--output=task-%A_%a.log", "--requeue", &array],
            &choice,
            "\"$1\"",
        )
    }

    /// `exec` lets the signal that ends a job reach the program, which then saves its games.
    fn script(&self, desk: &Desk, options: &[&str], preamble: &str, role: &str) -> String {
        let cores = self.cores.map(|cores| format!("--cpus-per-task={cores}"));
        let options = options.iter().copied().chain(["--open-mode=append"]).chain(cores.as_deref());
        let header: String = options.map(|option| format!("#SBATCH {option}\n")).collect();
        let desk = quoted(&[desk.directory().to_owned()]);
        let (command, arguments) = self.words.split_at(2);
        let (directory, command, arguments) =
            (quoted(std::slice::from_ref(&self.directory)), quoted(command), quoted(arguments));
        format!(
            "#!/bin/sh\n{header}{preamble}export {DESK_VARIABLE}={desk}\ncd {directory} || exit\n\
             exec {command} --job={role} {arguments}\n"
        )
    }
}

/// Text that can stand in a script, and in a line of `squeue`.
pub(crate) fn plain(text: &OsStr) -> Result<String, ClusterError> {
    let plain = text.to_str().filter(|text| !text.contains(['\n', '\r', '\0']));
    plain.map(str::to_owned).ok_or_else(|| ClusterError::Unspeakable(text.display().to_string()))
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
    fn a_task_gets_its_share_and_the_users_words_as_they_are() {
        let odd = ["a b", "$(false)", "it's", "`x`;\"y\"", "", "*", "é\\", "~", "--each=depth=2"];
        let request = Request {
            words: ["printf", "%s\\n"].into_iter().chain(odd).map(str::to_owned).collect(),
            ..Request::of_this_process(&[]).unwrap()
        };
        let script = request.array_script(&Desk::of("it's".as_ref()).unwrap(), &[0..5, 5..9]);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).env("SLURM_ARRAY_TASK_ID", "1");
        let said = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert!(said.lines().eq(["--job=5..9"].into_iter().chain(odd)), "{said}");
    }
}
