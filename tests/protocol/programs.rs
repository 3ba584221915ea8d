//! Matches and trials with programs that behave.

use std::path::{Path, PathBuf};

use outflank_rules::Rules;
use serde_json::Value;

use crate::common::{Scratch, quoted};
use crate::{column, ourselves, outside};

/// A position that White is to move in, as a line of OBF.
const OPENING: &str = "---------------------------OX------XX-------X------------------- O;\n";

fn is_clean(result: &Value, games: u64) -> bool {
    result["games"] == games && result["forfeits"] == 0
}

#[test]
fn our_engine_plays_the_same_games_over_both_protocols() {
    let scratch = Scratch::new();
    let play = |engine: &str, folder: &str| {
        let line = format!("match {engine} random --games 20 --seed 1 --out {folder}");
        assert!(is_clean(&scratch.json(&line), 20));
        column(&scratch, folder, "moves")
    };
    let inside = play("depth=2", "inside");
    assert_eq!(play(&ourselves("gtp", "--engine depth=2"), "gtp"), inside);
    assert_eq!(play(&ourselves("nboard", ",depth=2"), "nboard"), inside);
    assert!(column(&scratch, "nboard", "black_nodes")[0].parse::<u64>().unwrap() > 0);
}

#[test]
fn gtp_carries_every_game() {
    let scratch = Scratch::new();
    for rules in Rules::presets() {
        let engine = ourselves("gtp", &format!("--game {rules} --engine random --seed 1"));
        let line = format!("match {engine} random --game {rules} --games 2 --seed 1");
        assert!(is_clean(&scratch.json(&line), 2), "{rules}");
        assert_eq!(scratch.json(&format!("check-engine {engine} --game {rules}"))["warnings"], 0);
    }
}

#[test]
fn both_protocols_carry_positions_and_clocks() {
    let scratch = Scratch::new();
    scratch.write("start.obf", OPENING);
    let engines = [ourselves("gtp", "--engine depth=1"), ourselves("nboard", ",depth=1")].join(" ");
    let line = format!("match {engines} --each tc=600+0.5 --openings start.obf --games 2 --out m");
    assert!(is_clean(&scratch.json(&format!("{line} --log m/talk.log")), 2));
    let log = scratch.read("m/talk.log");
    for words in ["> outflank-clock white 600.0000 0.5", "TI[10:00/0:00]", "< === ", "> quit"] {
        assert!(log.contains(words), "{words} is not in {log}");
    }
}

#[test]
fn a_program_for_another_game_is_refused() {
    let scratch = Scratch::new();
    let (gtp, nboard) = (ourselves("gtp", ""), ourselves("nboard", ""));
    scratch.refuses(&format!("match {gtp} random --game anti"), 1, &["cannot play anti"]);
    scratch.refuses(&format!("match {gtp} random --game mini"), 1, &["unacceptable size"]);
    scratch.refuses(&format!("match {nboard} random --game mini"), 1, &["only othello"]);
    let engine = ourselves("gtp", ",init=fly");
    scratch.refuses(&format!("match {engine} random"), 1, &["init=", "unknown command"]);
}

#[test]
fn our_nboard_passes_every_trial() {
    let report = Scratch::new().json(&format!("check-engine {}", ourselves("nboard", ",depth=1")));
    let checks = report["checks"].as_array().unwrap();
    assert!(checks.len() == 9 && checks.iter().all(|check| check["status"] == "ok"), "{report}");
}

#[test]
#[ignore = "needs python3"]
fn the_example_engine_plays() {
    let scratch = Scratch::new();
    let script = quoted(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/gtp_engine.py"));
    let engine = outside("gtp", "python3", &script);
    let report = scratch.json(&format!("check-engine {engine}"));
    // It knows neither clocks nor positions that are set up.
    assert!(report["failures"] == 0 && report["warnings"] == 2, "{report}");
    assert!(is_clean(&scratch.json(&format!("match {engine} random --games 20 --seed 1")), 20));
}

fn grhino() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/games".into()]);
    let found = folders.map(|folder| folder.join("gtp-rhino")).find(|file| file.is_file());
    found.expect("install GRhino, which is Debian's package grhino")
}

#[test]
#[ignore = "needs gtp-rhino"]
fn grhino_plays_without_a_forfeit() {
    let scratch = Scratch::new();
    scratch.write("start.obf", OPENING);
    let engine = outside("gtp", grhino(), "-b 0 -r 0 -m 2 -e 6 -w 6");
    let result = scratch.json(&format!("match {engine} random --games 40 --seed 1 --threads 2"));
    assert!(is_clean(&result, 40) && result["score"].as_f64().unwrap() > 0.8, "{result}");
    let line = format!("match {engine} depth=1 --games 2 --openings start.obf");
    assert!(is_clean(&scratch.json(&line), 2));
    scratch.refuses(&format!("{line} --each tc=600"), 1, &["keeps no clock"]);
    assert_eq!(scratch.json(&format!("check-engine {engine}"))["failures"], 0);
}
