//! `status`, `verify`, and the figures of `info`.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Scratch, stored};
use crate::{eventually, files, finish, shell, spawn};

/// The report of a `verify` that must fail.
fn faults(scratch: &Scratch, paths: &str) -> Value {
    let output = scratch.run(&format!("verify {paths} --json")).code(1).get_output().clone();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn verify_names_what_is_damaged_or_missing_and_just_that_is_played_again() {
    let scratch = Scratch::new();
    let batch = "selfplay --games 500 --seed 1 --engine greedy --out";
    for shard in [0, 2, 4] {
        scratch.text(&format!("{batch} g --shard {shard}/5"));
    }
    let (name, mut bytes) = files(&scratch, "g", "chunk").remove(1);
    let (path, middle) = (format!("g/{name}"), bytes.len() / 2);
    bytes[middle] ^= 1;
    scratch.write(&path, bytes);
    let report = faults(&scratch, "g");
    assert_eq!(report["damaged"].as_array().unwrap().len(), 1);
    assert_eq!([&report["damaged"][0]["path"], &report["games"]], [&json!(path), &json!(200)]);
    assert_eq!(report["missing"], json!([{"path": "g", "first": 100, "last": 399}]));

    assert_eq!(scratch.json(&format!("{batch} g"))["played"], 300);
    assert_eq!(scratch.json("verify g")["games"], 500);
    scratch.text(&format!("{batch} whole"));
    assert!(files(&scratch, "g", "chunk") == files(&scratch, "whole", "chunk"));

    fs::remove_file(scratch.path("g/000000000000-000000000499.chunk")).unwrap();
    assert_eq!(faults(&scratch, ".")["missing"], json!([{"path": "./g", "first": 0, "last": 499}]));
}

#[test]
fn a_chunk_of_another_batch_is_named_and_never_removed() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 5 --seed 1 --engine greedy --out a");
    scratch.text("selfplay --games 6 --seed 2 --engine greedy --out b");
    let (name, bytes) = files(&scratch, "b", "chunk").remove(0);
    scratch.write(&format!("a/{name}"), bytes);
    assert_eq!(faults(&scratch, "a")["damaged"][0]["path"], format!("a/{name}"));
    scratch.refuses("selfplay --games 9 --engine greedy --out a", 1, &[&name, "another batch"]);
    assert_eq!(files(&scratch, "a", "chunk").len(), 2);
}

#[test]
fn verify_checks_matches_runs_and_weights() {
    let scratch = Scratch::new();
    scratch.text("match greedy random --games 6 --seed 1 --out m");
    scratch.text("learn --games 20 --game mini --out r");
    assert_eq!(scratch.json("verify m r r/best.weights")["games"], 26);

    let table = scratch.read("m/games.csv");
    scratch.write("m/games.csv", table.split_inclusive('\n').take(5).collect::<String>());
    assert_eq!(faults(&scratch, "m")["missing"], json!([{"path": "m", "first": 4, "last": 5}]));
    assert_eq!(scratch.json("status m")["state"], "stopped");
    scratch.write("m/games.csv", table.replacen(",k", ",k1", 1));
    assert!(faults(&scratch, "m")["damaged"][0]["problem"].as_str().unwrap().contains("line 2"));

    scratch.write("r/best.weights", include_bytes!("../files/run-v1/best.weights"));
    assert_eq!(faults(&scratch, "r")["damaged"][0]["path"], "r/best.weights");
    fs::remove_file(scratch.path("r/best.weights")).unwrap();
    assert_eq!(faults(&scratch, "r")["damaged"][0]["path"], "r/best.weights");
    scratch.text("learn --games 20 --out r");
    scratch.text("verify r");

    scratch.write("r/best.weights", "OFWEIGHT");
    fs::remove_file(scratch.path("r/gen-0000.weights")).unwrap();
    let damaged = &faults(&scratch, "r")["damaged"];
    assert_eq!(
        [&damaged[0]["path"], &damaged[1]["path"]],
        ["r/best.weights", "r/gen-0000.weights"]
    );
    scratch.refuses("verify m/games.csv", 1, &["no checksum"]);
    scratch.refuses("verify nowhere", 1, &["nowhere"]);
}

#[test]
fn status_follows_a_batch_and_a_match() {
    let scratch = Scratch::new();
    let state = |folder: &str| scratch.json(&format!("status {folder}"))["state"].clone();
    scratch.text("selfplay --games 40 --shard 1/4 --seed 1 --engine random --out g");
    assert!(
        scratch.text("status g").starts_with("g: selfplay, stopped\nGames:       10 of 40 (25%)")
    );
    scratch.text("selfplay --games 40 --engine random --out g");
    assert_eq!(state("g"), "finished");

    let line = |games| format!("match random greedy --threads 1 --games {games} --out m");
    scratch.text(&line(2));
    assert_eq!(state("m"), "finished");
    let endless = spawn(&scratch, &line(20_000_000));
    eventually("games", || (scratch.json("status m")["games"] != 2).then_some(()));
    assert_eq!(state("m"), "running");
    scratch.refuses(&line(4), 1, &["another Outflank is working"]);
    shell(&format!("kill -TERM {}", endless.id()));
    finish(endless, 1);
    assert_eq!(state("m"), "stopped");
    scratch.refuses("status .", 1, &["no folder of"]);
}

#[test]
fn the_figures_of_a_batch_agree_with_its_positions() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 300 --game othello,size=4 --seed 1 --engine greedy --out g");
    let (info, table) =
        (scratch.json("info g")["files"][0].take(), scratch.text("convert g --to csv"));
    let (mut results, mut phases) = ([0; 3], [0; 6]);
    for row in table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()) {
        let margin: i32 = row[8].parse().unwrap();
        results[(1 - margin.signum()) as usize] += u32::from(row[1] == "0");
        phases[5 - 6 * row[2].matches('-').count() / 16] += 1;
    }
    assert_eq!([&info["black_wins"], &info["draws"], &info["white_wins"]], results);
    assert_eq!(info["positions_by_phase"], json!(phases));
    let distinct = scratch.text("convert g --to transcript --unique").lines().count();
    assert!(distinct < 300 && info["duplicate_games"] == 300 - distinct, "{info}");
}

#[test]
fn a_match_that_jobs_of_version_1_left_half_done_goes_on() {
    let scratch = Scratch::new();
    shell(&format!("cp -R {} '{}'", stored("jobs-v1"), scratch.path("m").display()));
    let mut status = scratch.command("status m --json");
    let status: Value =
        serde_json::from_slice(&status.env("PATH", "").output().unwrap().stdout).unwrap();
    assert_eq!([&status["games"], &status["goal_games"]], [4, 8]);
    assert_eq!(status["state"], "failed");
    let line = "match greedy random --game mini --games 8 --seed 1 --out";
    scratch.text("job m/slurm 0..2");
    assert_eq!(outflank_arena::Folder::count(&scratch.path("m")).unwrap(), 8);
    let waiting = scratch.read("m/parts/waiting.csv");
    assert_eq!(scratch.json(&format!("{line} m"))["games"], 8);
    assert!(waiting.lines().all(|row| scratch.read("m/games.csv").contains(row)));
}
