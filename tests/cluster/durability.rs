//! Kills, full disks, folders that cannot be written and closed pipes, for every long command.

use std::process::{Command, Stdio};

use crate::common::{OUTFLANK, Scratch, quoted};
use crate::{files, finish, match_games, shell};

/// Each command up to the name of its folder, the rest of `--out`, and the ending of its results.
const COMMANDS: [(&str, &str, &str); 4] = [
    ("selfplay --games 400 --engine greedy --seed 1 --out", "", "chunk"),
    ("train data --seed 1 --out", "/new.weights", "weights"),
    ("learn --game mini --generations 2 --generation-games 200 --seed 1 --out", "", "weights"),
    ("match greedy random --games 100 --seed 1 --out", "", "csv"),
];

/// Lets `mishap` befall each command line, after which its folder must be as without that.
fn survive(mishap: impl Fn(&Scratch, &str)) {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 200 --game mini --engine untrained,depth=1 --seed 1 --out data");
    for (number, (command, file, ending)) in COMMANDS.into_iter().enumerate() {
        let [hit, spared] = ["hit", "spared"].map(|name| format!("{name}-{number}"));
        scratch.text(&format!("{command} {spared}{file}"));
        mishap(&scratch, &format!("{command} {hit}{file}"));
        let is_same = match ending {
            "csv" => match_games(&scratch, &hit) == match_games(&scratch, &spared),
            _ => files(&scratch, &hit, ending) == files(&scratch, &spared, ending),
        };
        assert!(is_same, "{command}");
    }
}

#[test]
fn a_full_disk_is_named_and_the_work_resumes_once_there_is_room() {
    survive(|scratch, line| {
        for blocks in [0, 4] {
            let limited = format!("ulimit -f {blocks}; exec {} {line}", quoted(OUTFLANK.as_ref()));
            let mut shell = Command::new("sh");
            let output =
                shell.current_dir(scratch.path("")).args(["-c", &limited]).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(said.contains("hit-") && said.contains("make room"), "{line}: {said}");
            assert_eq!(output.status.code(), Some(1));
        }
        scratch.text(line);
    });
}

#[test]
fn the_work_is_finished_though_nobody_reads_its_output() {
    survive(|scratch, line| {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = scratch.command(line);
        let status = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert!(status.success(), "{line}");
    });
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 20 --game mini --engine untrained,depth=1 --out data");
    // Permissions would not stop root.
    scratch.write("file", "mine");
    for (command, file, _) in COMMANDS {
        scratch.refuses(&format!("{command} file/below{file}"), 1, &["file/below"]);
    }
    assert_eq!(scratch.read("file"), "mine");
}

#[test]
fn two_processes_fill_one_batch_together() {
    let scratch = Scratch::new();
    let line = "selfplay --games 3000 --engine greedy --seed 1 --threads 1 --out";
    for twin in [(); 2].map(|()| crate::spawn(&scratch, &format!("{line} shared"))) {
        finish(twin, 0);
    }
    scratch.text(&format!("{line} alone"));
    assert!(files(&scratch, "shared", "chunk") == files(&scratch, "alone", "chunk"));
}

#[test]
fn under_nohup_a_hang_up_stops_nothing() {
    let scratch = Scratch::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(OUTFLANK).args("selfplay --games 4000 --threads 1 --out g".split(' '));
    nohup.current_dir(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = nohup.spawn().unwrap();
    crate::eventually("the start", || scratch.path("g/goal.toml").exists().then_some(()));
    shell(&format!("kill -HUP {}", child.id()));
    finish(child, 0);
}

fn script(line: &str) {
    let scripts = quoted(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts").as_ref());
    shell(&format!("{scripts}/{line} --no-timing --outflank {} >&2", quoted(OUTFLANK.as_ref())));
}

#[test]
#[ignore = "needs Python"]
fn killed_commands_end_as_those_left_alone() {
    script("check-kills --kills 4 --size 0.01");
}

#[test]
#[ignore = "needs Python"]
fn a_small_batch_keeps_within_the_limits_of_a_large_one() {
    script("check-scale --games 20000 --engine default,depth=1");
}
