//! Match folders: killed, resumed, extended and contradicted.

use std::process::Stdio;
use std::time::Duration;

use crate::common::{Scratch, stored};
use crate::games;

/// Starts a command, and kills it once its `games.csv` has grown to so many lines.
fn kill_at(scratch: &Scratch, line: &str, file: &str, lines: usize) {
    let mut child = scratch.command(line).stderr(Stdio::null()).spawn().unwrap();
    let written =
        || std::fs::read_to_string(scratch.path(file)).unwrap_or_default().lines().count();
    while written() < lines {
        assert_eq!(child.try_wait().unwrap(), None, "it ended by itself");
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_match_resumes_to_the_games_of_one_left_alone() {
    let scratch = Scratch::new();
    let line = "match untrained,depth=3 untrained,depth=2 --seed 7";
    for (lines, threads) in [(20, 3), (200, 2)] {
        let endless = format!("{line} --games 1000000 --out killed --threads {threads}");
        kill_at(&scratch, &endless, "killed/games.csv", lines);
    }
    let total = scratch.read("killed/games.csv").lines().count() + 100;
    let [resumed, alone] = ["killed --threads 2", "alone --threads 1"]
        .map(|rest| scratch.json(&format!("{line} --games {total} --out {rest}")));
    assert_eq!(resumed, alone);
    assert_eq!(games(&scratch, "killed"), games(&scratch, "alone"));
}

#[test]
fn a_test_that_has_its_verdict_plays_no_more() {
    let scratch = Scratch::new();
    let line = "match untrained,depth=1,exact=8 random --sprt 0,50 --out m";
    assert_eq!(scratch.json(line), scratch.json(line));
    scratch.refuses(&format!("{line} --alpha 0.01"), 1, &["alpha = 0.05, not 0.01"]);
}

#[test]
fn settings_that_contradict_the_folder_are_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("list.txt", "f5d6\n");
    scratch.text("match untrained random --each depth=1 --games 4 --seed 1 --out m");
    let before = scratch.read("m/games.csv");
    for (line, words) in [
        ("match untrained random --each depth=1 --seed 2", "seed = 1, not 2"),
        ("match untrained random --each depth=2", "untrained = "),
        ("match untrained random --each depth=1 --game mini", "game = "),
        ("match untrained random --each depth=1 --openings list.txt", "openings = "),
        ("match untrained random --each depth=1 --sprt 0,5", "without sprt"),
        ("match random untrained --each depth=1", "players = "),
        ("tournament untrained random --each depth=1", "schedule = "),
    ] {
        scratch.refuses(&format!("{line} --out m"), 1, &[words]);
    }
    assert_eq!(scratch.read("m/games.csv"), before);
    scratch.refuses("match greedy random --out .", 1, &["holds other files"]);
}

#[test]
#[cfg(unix)]
fn resuming_after_an_engine_was_rebuilt_is_refused() {
    let scratch = Scratch::new();
    let program = crate::common::quoted(crate::common::OUTFLANK.as_ref());
    let build = |depth| format!("exec {program} gtp --engine untrained,depth={depth}\n");
    let line = "match 'gtp=sh engine.sh,name=mine' random --out m --games";
    scratch.write("engine.sh", "echo no such library >&2");
    scratch.refuses(&format!("{line} 2"), 1, &["no such library"]);
    scratch.write("engine.sh", build(1));
    assert_eq!(scratch.json(&format!("{line} 2"))["forfeits"], 0);
    scratch.write("engine.sh", build(2));
    scratch.refuses(&format!("{line} 4"), 1, &["begun with mine = "]);
    scratch.write("engine.sh", build(1));
    assert_eq!(scratch.json(&format!("{line} 4"))["games"], 4);
}

#[test]
fn a_match_goes_on_with_the_same_engines_by_other_names() {
    let (scratch, options) = (Scratch::new(), "--each depth=1 --seed 1 --out");
    scratch.write("former.weights", include_bytes!("../../data/othello.weights"));
    scratch.text(&format!("match default greedy --games 8 {options} whole"));
    scratch.text(&format!("match default greedy --games 4 {options} m"));
    scratch.text(&format!("match former.weights,prune=off greedy --games 8 {options} m"));
    assert_eq!(games(&scratch, "m"), games(&scratch, "whole"));
}

#[test]
fn a_folder_of_version_1_is_rated_and_extended() {
    let scratch = Scratch::new();
    let kept = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/match-v1");
    std::fs::create_dir(scratch.path("m")).unwrap();
    for file in ["match.toml", "games.csv"] {
        std::fs::copy(kept.join(file), scratch.path("m").join(file)).unwrap();
    }
    assert_eq!(scratch.json(&format!("rate {}", stored("match-v1")))["players"][0]["games"], 6);
    let before = games(&scratch, "m");
    let result = scratch.json("match greedy random --games 20 --out m");
    assert!(result["games"] == 20 && result["distinct_games"] == 20);
    assert_eq!(games(&scratch, "m")[..6], before);

    scratch
        .write("m/match.toml", scratch.read("m/match.toml").replace("version = 1", "version = 9"));
    scratch.refuses("match greedy random --out m", 1, &["match.toml", "upgrade Outflank"]);
}
