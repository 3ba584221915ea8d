//! Programs that misbehave.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::common::{OUTFLANK, Scratch};
use crate::{column, white_must_pass};

fn with_mock() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mock.sh", include_str!("mock.sh"));
    scratch
}

#[test]
fn each_misdeed_is_recorded_as_what_it_is() {
    let of_both = [
        ("crash", "crash"),
        ("orphan,timeout=20s", "crash"),
        ("hang,timeout=1s", "hang"),
        ("drip,timeout=1s", "hang"),
        ("hang,tc=0.1", "time"),
        ("drip,tc=0.1", "time"),
        ("illegal", "illegal"),
        ("garbage", "garbage"),
        ("binary", "garbage"),
        ("lines", "flood"),
        ("one-line", "flood"),
        ("stderr", "flood"),
    ];
    let of_gtp =
        [("unframed", "garbage"), ("unfinished,timeout=1s", "garbage"), ("refusal", "garbage")];
    for (protocol, own) in [("gtp", of_gtp.as_slice()), ("nboard", &[])] {
        for (misdeed, ending) in of_both.iter().chain(own) {
            let (scratch, engine) = (with_mock(), format!("'{protocol}=sh mock.sh {misdeed}'"));
            let result = scratch
                .json(&format!("match {engine} random --games 2 --threads 2 --out m --log log"));
            assert!(result["losses"] == 2 && result["forfeits"] == 2, "{engine}: {result}");
            assert_eq!(column(&scratch, "m", "ending"), [*ending; 2], "{engine}");
            let log = scratch.read("log");
            assert!(log.len() < 10 << 20 && !log.contains('\x1b'), "{engine}");
        }
    }
}

#[test]
fn the_match_goes_on_with_a_new_process() {
    let scratch = with_mock();
    let once = "if mkdir crashed; then sh mock.sh crash; else \"$1\" gtp --engine depth=1; fi";
    scratch.write("once.sh", once);
    std::os::unix::fs::symlink(OUTFLANK, scratch.path("outflank")).unwrap();
    scratch.text("match 'gtp=sh once.sh ./outflank' random --games 4 --threads 1 --out m");
    assert_eq!(column(&scratch, "m", "ending"), ["crash", "finished", "finished", "finished"]);
    assert!(scratch.read("m/games.csv").contains("exit status 3 after `out of cheese`"));
}

#[test]
fn a_program_that_cannot_play_stops_the_match() {
    let scratch = with_mock();
    scratch.write("broken.sh", "echo 'no eval.dat here' >&2; echo giving up >&2; exit 1");
    scratch.write("start.obf", white_must_pass());
    for (line, words) in [
        ("'gtp=sh broken.sh'", "no eval.dat here"),
        ("'nboard=sh broken.sh'", "no eval.dat here"),
        ("gtp=./broken.sh", "chmod +x"),
        ("'gtp=sleep 600,timeout=100ms'", "flushes its output"),
        ("gtp=yes", "wrote without end"),
        ("'gtp=sh mock.sh crash,time=1s'", "cannot keep to time="),
        ("'gtp=sh mock.sh crash' --game anti", "cannot play anti"),
        ("'gtp=sh mock.sh crash' --openings start.obf", "cannot begin a game at"),
    ] {
        scratch.refuses(&format!("match random {line} --games 2"), 1, &[words]);
    }
}

#[test]
fn a_changed_script_cannot_resume() {
    let scratch = with_mock();
    let line = |keys| format!("match 'gtp=sh mock.sh crash{keys}' random --games 2 --out m");
    scratch.text(&line(""));
    scratch.text(&line(",timeout=5m"));
    scratch.write("mock.sh", scratch.read("mock.sh") + "# rebuilt\n");
    scratch.refuses(&line(""), 1, &["was begun with"]);
}

#[test]
fn check_engine_says_what_is_wrong() {
    let output = with_mock().run("check-engine 'gtp=sh mock.sh illegal'").code(1);
    let said = String::from_utf8_lossy(&output.get_output().stdout);
    for words in [
        "ok       starts",
        "FAILED   plays a game with each colour",
        "d4 is not legal for black, who can play d3 c4 f5 e6, at the start",
        "`list_commands` leaves out protocol_version",
        "it answered `=` to `no_such_command`",
    ] {
        assert!(said.contains(words), "{words} is not in {said}");
    }
}

/// A match in a process group of its own, as under a shell, whose engine has begun to hang. The
/// pipe ends when the engine and its child have.
fn hanging_match(scratch: &Scratch, keys: &str) -> (Child, File) {
    assert!(Command::new("mkfifo").arg(scratch.path("alive")).status().unwrap().success());
    let line = format!("match 'gtp=sh mock.sh family,{keys}' random --games 2 --threads 1 --out m");
    let mut command = scratch.command(&format!("{line} --log log"));
    let runner =
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    (runner, File::open(scratch.path("alive")).unwrap())
}

#[test]
fn no_child_outlives_a_runner_that_is_killed() {
    let scratch = with_mock();
    let (mut runner, mut alive) = hanging_match(&scratch, "timeout=10m");
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert!(ends(move || alive.read(&mut [0])), "the engine's child lives on");
}

#[test]
fn ctrl_c_does_not_reach_engines_and_leaves_no_child() {
    let scratch = with_mock();
    let (mut runner, mut alive) = hanging_match(&scratch, "timeout=2s");
    let interrupt = format!("kill -s INT -- -{}", runner.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(!runner.wait().unwrap().success());
    assert!(ends(move || alive.read(&mut [0])), "the engine's child lives on");
    assert!(!scratch.read("log").contains("crashed"));
    assert!(column(&scratch, "m", "ending").is_empty());
}

/// Whether `work` ends long before the mock's sleep does.
fn ends<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> bool {
    let (done, wait) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(work()).is_ok());
    wait.recv_timeout(std::time::Duration::from_secs(60)).is_ok()
}

#[test]
fn resigning_is_an_ending_of_its_own_and_costs_all_discs() {
    let scratch = with_mock();
    let result = scratch.json("match 'gtp=sh mock.sh resign' random --games 4 --seed 1 --out m");
    assert_eq!(column(&scratch, "m", "ending"), ["resign"; 4]);
    assert!(
        result["discs"] == -64.0 && result["resignations"] == 4 && result["forfeits"] == 0,
        "{result}"
    );
    assert_eq!(scratch.json("match 'gtp=sh mock.sh crash' random --games 2")["discs"], -64.0);
}

#[test]
fn forfeits_at_one_place_are_no_repeats_beside_new_games() {
    let scratch = with_mock();
    scratch.write("one.txt", "f5d6");
    let as_black = "while read -r line; do case $line in 'genmove black') exit ;; esac; echo \"$line\"; done | \"$1\" gtp --engine random";
    scratch.write("black.sh", as_black);
    std::os::unix::fs::symlink(OUTFLANK, scratch.path("outflank")).unwrap();
    let line = "match 'gtp=sh black.sh ./outflank' random --games 10 --openings one.txt --seed 1";
    assert_eq!(scratch.json(line)["distinct_games"], 10);
}

#[test]
fn a_file_that_is_named_inside_an_argument_is_pinned_unless_the_program_writes_it() {
    for work in ["match ENGINE random --games 2", "selfplay --engine ENGINE --games 1"] {
        let scratch = Scratch::new();
        std::os::unix::fs::symlink(OUTFLANK, scratch.path("outflank")).unwrap();
        scratch.write("e.sh", "echo started >>trace.txt; exec ./outflank gtp --engine depth=1");
        scratch.write("trace.txt", "");
        scratch.write("my eval.bin", "1");
        let engine = r#"'gtp=sh e.sh "--eval=my eval.bin\,fast" --trace=trace.txt'"#;
        let line = work.replace("ENGINE", engine) + " --out w";
        scratch.text(&line);
        scratch.text(&line);
        scratch.write("my eval.bin", "2");
        scratch.refuses(&line, 1, &["my eval.bin", "has changed"]);
    }
}
