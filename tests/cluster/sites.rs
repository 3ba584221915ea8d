//! Clusters as they are: busy controllers, file systems without locks, settings in the environment.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;

use crate::common::Scratch;

const BATCH: &str = "selfplay --games 10 --seed 1 --out b --cluster slurm";

/// A folder with stand-ins for Slurm's programs. `sbatch` times out whenever it is called for an
/// odd time, and `on_failure` is what the controller has done by then.
fn with_busy_slurm(on_failure: &str) -> Scratch {
    let scratch = Scratch::new();
    let sbatch = format!(
        "cat >/dev/null; echo >>calls; calls=$(wc -l <calls)\n\
         [ $((calls % 2)) = 0 ] && exec echo $((100 + calls))\n\
         {on_failure}\necho 'sbatch: error: Socket timed out on send/recv operation' >&2; exit 1"
    );
    for (name, script) in
        [("sbatch", &*sbatch), ("squeue", "cat queue"), ("scontrol", ""), ("scancel", "")]
    {
        scratch.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    scratch.write("queue", "");
    scratch
}

fn command(scratch: &Scratch, line: &str) -> Command {
    let mut command = scratch.command(line);
    command
        .env("PATH", format!("{}:{}", scratch.path("").display(), std::env::var("PATH").unwrap()));
    command
}

#[test]
fn a_passing_failure_of_sbatch_ends_no_chain() {
    let scratch = with_busy_slurm("");
    command(&scratch, &format!("{BATCH} --detach")).assert().success();
    command(&scratch, "job b/slurm coordinator").env("SLURM_JOB_ID", "102").assert().success();
    assert!(scratch.read("b/slurm/news.log").contains("job 106: "));
}

#[test]
fn a_job_that_was_taken_in_spite_of_an_error_is_not_submitted_again() {
    let scratch = with_busy_slurm("echo \"7|N/A|PENDING|None|$(pwd -P)/b/slurm\" >queue");
    command(&scratch, &format!("{BATCH} --detach"))
        .assert()
        .success()
        .stderr(contains("job 7 submitted"));
    assert_eq!(scratch.read("calls"), "\n");
}

#[test]
fn options_that_break_the_chain_are_refused_however_they_come() {
    let scratch = with_busy_slurm("");
    scratch.refuses(&format!("{BATCH} --sbatch=--clus=b"), 2, &["--clusters cannot be passed on"]);
    let refusal =
        command(&scratch, &format!("{BATCH} --detach")).env("SBATCH_CLUSTERS", "b").assert();
    refusal.code(1).stderr(contains("unset SBATCH_CLUSTERS"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_without_locks_will_do() {
    let scratch = Scratch::new();
    scratch.write(
        "no_locks.c",
        "#include <errno.h>\nint flock(int file, int how) { errno = CODE; return -1; }",
    );
    for code in ["ENOLCK", "524"] {
        let mut compiler = Command::new("cc");
        compiler.args([
            "-shared",
            "-fPIC",
            "no_locks.c",
            "-o",
            "no_locks.so",
            &format!("-DCODE={code}"),
        ]);
        compiler.current_dir(scratch.path("")).assert().success();
        let mut games = scratch
            .command(&format!("tournament greedy random --games 2 --out {code} --csv {code}.csv"));
        games.env("LD_PRELOAD", scratch.path("no_locks.so")).assert().success();
    }
}
