//! `selfplay`, `convert` and `info`, as users call them.

mod common;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use common::{Scratch, stored};
use outflank_eval::Weights;
use outflank_rules::Rules;
use serde_json::{Value, json};

/// An engine that searches in every game, whether or not weights are shipped for it.
const ENGINE: &str = "--engine untrained,depth=2,exact=6";

fn with_games(games: u32) -> Scratch {
    let scratch = Scratch::new();
    scratch.text(&format!("selfplay --games {games} --out games --seed 1 {ENGINE}"));
    scratch
}

fn chunks(scratch: &Scratch, folder: &str) -> Vec<PathBuf> {
    let entries = scratch.path(folder).read_dir().into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "chunk")).collect()
}

fn wait_for_a_chunk(scratch: &Scratch, folder: &str, mut child: Child) -> Child {
    while chunks(scratch, folder).is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

/// All that is stored in a folder, scores included.
fn csv(scratch: &Scratch, folder: &str) -> String {
    scratch.text(&format!("convert {folder} --to csv"))
}

fn info(scratch: &Scratch, arguments: &str) -> Value {
    scratch.json(&format!("info {arguments}"))["files"][0].take()
}

#[test]
fn threads_kernels_and_simultaneous_shards_give_the_same_games() {
    let scratch = Scratch::new();
    let line = |rest: &str| format!("selfplay --games 200 --seed 5 {rest}");
    scratch.text(&line("--out one --threads 1"));
    scratch.text(&line("--out two --threads 2"));
    let mut portable = scratch.command(&line("--out portable"));
    portable.env("OUTFLANK_KERNEL", "portable");
    let shards = (0..3).map(|i| scratch.command(&line(&format!("--out shards --shard {i}/3"))));
    let running: Vec<_> =
        shards.chain([portable]).map(|mut it| it.stdout(Stdio::null()).spawn().unwrap()).collect();
    running.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));

    let expected = csv(&scratch, "one");
    assert!(expected.lines().last().unwrap().starts_with("199,"));
    for folder in ["two", "portable", "shards"] {
        assert!(csv(&scratch, folder) == expected, "{folder} differs");
    }
}

#[test]
fn seeds_and_shards_share_no_game() {
    let scratch = Scratch::new();
    for (seed, shard) in [(1, 0), (1, 1), (2, 0), (2, 1), (51, 0)] {
        let part = format!("--seed {seed} --shard {shard}/2 --out all/{seed}-{shard}");
        let report = scratch.json(&format!("selfplay --games 100 --engine random {part}"));
        assert_eq!(report["games"], 50);
    }
    let all = info(&scratch, "all");
    assert_eq!((&all["games"], &all["distinct_games"]), (&json!(250), &json!(250)));
    let table = csv(&scratch, "all");
    let numbers: HashSet<_> = table.lines().skip(1).map(|row| row.split(',').next()).collect();
    assert_eq!(numbers.len(), 250);
}

#[test]
fn a_folder_keeps_its_settings_and_is_extended() {
    let scratch = with_games(30);
    let report = scratch.json(&format!("selfplay --games 50 --out games {ENGINE}"));
    assert_eq!([&report["games"], &report["played"], &report["seed"]], [50, 20, 1]);
    assert_eq!(report["positions"], csv(&scratch, "games").lines().count() - 1);
    assert!(csv(&scratch, "games") == csv(&with_games(50), "games"));

    assert_eq!(info(&scratch, "games/selfplay.toml")["games"], 50);

    let again = "selfplay --games 60 --out games";
    scratch.refuses(&format!("{again} {ENGINE} --seed 2"), 1, &["seed = 1, not 2"]);
    scratch.refuses(&format!("{again} {ENGINE} --game mini"), 1, &["othello", "mini"]);
    scratch.refuses(&format!("{again} --engine greedy"), 1, &["engine = ", "greedy"]);
    scratch.refuses("selfplay --games 1 --out . --engine greedy", 1, &["other files"]);
}

#[test]
fn a_killed_batch_resumes_to_the_same_games() {
    let scratch = Scratch::new();
    let line = |games: u64, out| format!("selfplay --games {games} --seed 3 --out {out}");
    let mut endless = scratch.command(&format!("{} --threads 1", line(1 << 30, "killed")));
    let child = endless.stderr(Stdio::null()).spawn().unwrap();
    let mut child = wait_for_a_chunk(&scratch, "killed", child);
    child.kill().unwrap();
    child.wait().unwrap();

    let saved = info(&scratch, "killed")["games"].as_u64().unwrap();
    assert_eq!(scratch.json(&line(saved + 100, "killed"))["played"], 100);
    scratch.text(&line(saved + 100, "whole"));
    let games = |folder| scratch.text(&format!("convert {folder} --to transcript"));
    assert!(games("killed") == games("whole"));
}

#[test]
fn a_position_takes_under_three_bytes() {
    let scratch = Scratch::new();
    let report = scratch.json("selfplay --games 1000 --seed 1 --out games");
    let bytes: u64 = chunks(&scratch, "games").iter().map(|it| it.metadata().unwrap().len()).sum();
    assert!(bytes < 3 * report["positions"].as_u64().unwrap(), "{bytes} bytes for {report}");
}

#[test]
fn the_csv_tells_each_game_as_it_went() {
    let (scratch, rules) = (with_games(20), Rules::othello());
    let (table, transcripts) =
        (csv(&scratch, "games"), scratch.text("convert games --to transcript"));
    let mut rows = table.lines();
    assert_eq!(rows.next(), Some("game,ply,board,side,move,random,score,exact,margin"));
    for (number, transcript) in transcripts.lines().enumerate() {
        let end = rules.parse_transcript(transcript).unwrap();
        let margin = end.margin().unwrap();
        for (ply, mv) in end.moves().iter().enumerate() {
            let (board, row) = (end.rewound(ply), rows.next().unwrap());
            let diagram = board.diagram().replace(' ', ",");
            let known = row.strip_prefix(&format!("{number},{ply},{diagram},{mv},")).unwrap();
            if ply < 2 || board.must_pass() {
                assert_eq!(known, format!("{},,false,{margin}", ply < 2));
            } else if board.empties() <= 6 {
                assert_eq!(known, format!("false,{},true,{margin}", margin * board.side().sign()));
            }
        }
    }
    assert_eq!((transcripts.lines().count(), rows.next()), (20, None));
}

#[test]
fn positions_are_filtered_made_unique_and_sampled() {
    let scratch = with_games(100);
    let obf = |options: &str| scratch.text(&format!("convert games --to obf {options}"));
    let lines = |options: &str| obf(options).lines().count();
    // After one move all positions are alike, and after two there are three.
    assert_eq!(lines("--min-empties 58 --max-empties 59"), 200);
    assert_eq!(lines("--min-empties 58 --max-empties 59 --unique"), 4);
    assert_eq!(lines("--min-empties 58 --unique --sample 1000"), 5);
    assert_eq!(lines("--sample 70 --unique"), 70);
    assert!((70..130).contains(&lines("--min-empties 59 --sample 0.5 --seed 1")));
    assert_eq!(obf("--sample 9 --seed 1"), obf("--sample 9 --seed 1"));
    assert_ne!(obf("--sample 9 --seed 1"), obf("--sample 9 --seed 2"));
    assert_eq!(scratch.text("convert games --to transcript --sample 7").lines().count(), 7);
}

#[test]
fn what_convert_writes_of_any_game_reads_back() {
    for game in Rules::presets() {
        let scratch = Scratch::new();
        let report =
            scratch.json(&format!("selfplay --games 5 --out g --game {game} --engine greedy"));
        scratch.text("convert g --to transcript --out games.txt");
        scratch.text("convert g --to obf --out positions.obf");
        let games = info(&scratch, &format!("games.txt --game {game}"));
        assert_eq!([&games["games"], &games["unfinished"]], [5, 0], "{game}");
        let positions = info(&scratch, &format!("positions.obf --game {game}"));
        assert_eq!(positions["positions"], report["positions"], "{game}");
    }
}

#[test]
fn transcripts_with_a_hole_name_their_game() {
    let scratch = Scratch::new();
    scratch.write("list.txt", "mini openings\nblack-hole,hole=c3 f5\nblack-hole,hole=a1 f5d6\n");
    assert_eq!(info(&scratch, "list.txt")["game"], "black-hole");
    scratch.refuses("info list.txt --game mini", 1, &["line 2", "not mini"]);
}

#[test]
fn a_bad_chunk_is_named_and_made_anew() {
    let scratch = with_games(10);
    let (path, expected) = (chunks(&scratch, "games").remove(0), csv(&scratch, "games"));
    let good = fs::read(&path).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let resume = format!("selfplay --games 10 --out games {ENGINE}");
    for (bytes, cause) in [
        (good[..good.len() / 2].to_vec(), "cut off"),
        (changed(good.len() - 30), "damaged"),
        (b"f5d6c3".to_vec(), "not an Outflank chunk"),
        (changed(8), "format version 3"),
    ] {
        fs::write(&path, bytes).unwrap();
        for line in ["info games", "convert games --to csv --out table.csv"] {
            scratch.refuses(line, 1, &["000000000000-000000000009.chunk", cause]);
        }
        if cause.contains("version") {
            // A later release may be able to read it.
            scratch.refuses(&resume, 1, &[cause]);
        } else {
            assert_eq!(scratch.json(&resume)["played"], 10);
            assert!(csv(&scratch, "games") == expected);
        }
    }
    assert!(!scratch.path("table.csv").exists());
}

#[test]
fn mistakes_are_refused_by_name() {
    let scratch = with_games(2);
    scratch.text("selfplay --games 2 --out small --game mini --engine random");
    scratch.refuses("convert games small --to csv", 1, &["small", "mini", "othello"]);
    scratch.refuses("info games --game mini", 1, &["games is for othello, not mini"]);
    scratch.write("list.txt", "f5d6\nf5d6a1\n");
    scratch.refuses("info list.txt", 1, &["list.txt: line 2: move 3: a1 is not legal"]);
    scratch.refuses("convert games --to csv --out list.txt", 1, &["list.txt", "--force"]);
    scratch.refuses("selfplay --games 9 --out list.txt", 2, &["must be a folder"]);
    scratch.refuses("convert games --to transcript --max-empties 9", 2, &["whole game"]);
    scratch.refuses("selfplay --games 9 --out new --shard 0/3", 2, &["--seed"]);
    scratch.refuses("selfplay --games 9 --out new --seed 1 --shard 3/3", 2, &["0 to N-1"]);
    scratch.refuses("selfplay --games 9 --out new --engine default,dept=2", 2, &["dept"]);
    assert!(!scratch.path("new").exists());
}

#[test]
fn weights_and_run_folders_are_described() {
    let scratch = Scratch::new();
    scratch.text("learn --games 7 --out run --game mini");
    let weights = Weights::load(&scratch.path("run/best.weights")).unwrap();
    let (file, run) = (info(&scratch, "run/best.weights"), info(&scratch, "run"));
    assert_eq!([&file["format"], &file["game"], &run["format"]], ["weights", "mini", "run"]);
    assert_eq!([&run["generations"], &run["games"]], [1, 7]);
    assert!(scratch.text("info run").contains(weights.fingerprint()));
    scratch.write("run/best.weights", "f5d6");
    scratch.refuses("info run/best.weights", 1, &["best.weights: not an Outflank weights file"]);
}

#[test]
fn a_match_folder_is_described() {
    let scratch = Scratch::new();
    scratch.text("match greedy random --games 6 --game mini --out m");
    let players = ["greedy", "random"];
    let expected =
        json!({"path": "m", "format": "match", "game": "mini", "games": 6, "players": players});
    assert_eq!(info(&scratch, "m"), expected);
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_finished_games_and_fails() {
    let scratch = Scratch::new();
    let mut endless = scratch.command("selfplay --games 1000000000 --out games --engine random");
    let child = endless.stderr(Stdio::piped()).spawn().unwrap();
    let child = wait_for_a_chunk(&scratch, "games", child);
    let mut signal = std::process::Command::new("sh");
    assert!(signal.arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let saved = info(&scratch, "games")["games"].as_u64().unwrap();
    let said = String::from_utf8(output.stderr).unwrap().replace(',', "");
    assert!(said.contains(&format!("interrupted; {saved} games saved")), "{said}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn data_of_version_1_still_opens() {
    let scratch = Scratch::new();
    for game in ["othello", "black-hole", "miracle-five"] {
        let folder = stored(&format!("selfplay-v1/{game}"));
        let table = format!("{}/tests/files/selfplay-v1/{game}.csv", env!("CARGO_MANIFEST_DIR"));
        let expected = fs::read_to_string(table).unwrap();
        let rows =
            csv(&scratch, &folder).replace(",rules", "").replace(&format!(",\"{game}\""), "");
        assert!(rows.lines().eq(expected.lines()), "{game} differs");
        let found = info(&scratch, &folder);
        assert_eq!([&found["format"], &found["game"]], ["selfplay", game]);
    }
}

#[test]
fn games_begin_with_the_openings_and_the_random_moves_that_were_asked_for() {
    let scratch = Scratch::new();
    scratch.write("two.txt", "f5d6c3\nf5f6\n");
    let line = "selfplay --engine depth=1,exact=0 --games 40 --seed 1 --out";
    let distinct =
        |options: &str| scratch.json(&format!("{line} {options}"))["distinct_games"].take();
    assert_eq!(distinct("a --openings two.txt --random-moves 0"), 2);
    let games = scratch.text("convert a --to transcript");
    assert!(games.lines().all(|game| game.starts_with("f5d6c3") || game.starts_with("f5f6")));
    assert_eq!(distinct("b --opening-plies 0 --random-moves 0"), 1);
    assert_eq!(distinct("c --opening-plies 20-30 --random-moves 0"), 40);
    // The folder remembers the random moves, and knows the openings by their moves.
    assert_eq!(distinct("b"), 1);
    scratch.write("other.txt", "f5d6c5\n");
    scratch.refuses(&format!("{line} a --openings other.txt"), 1, &["openings"]);
    scratch.refuses(&format!("{line} a"), 1, &["with openings", "give that setting"]);
    scratch.refuses(&format!("{line} b --openings two.txt"), 1, &["without openings"]);
    scratch.write("typo.txt", "f5d6c3\nf5a1\n");
    scratch.refuses(&format!("{line} e --openings typo.txt"), 1, &["line 2", "--skip-invalid"]);
    assert_eq!(distinct("e --openings typo.txt --skip-invalid --random-moves 0"), 1);

    scratch.refuses(&format!("{line} d --opening-plies 9-3"), 2, &["--opening-plies", "3-9"]);
    scratch.refuses(&format!("{line} d --random-moves 2"), 2, &["--random-moves"]);
    scratch.write("bare.obf", format!("{}OXX{} O;\n", "-".repeat(27), "-".repeat(34)));
    scratch.refuses(&format!("{line} d --openings bare.obf"), 1, &["bare.obf", "opening 1"]);
    assert!(!scratch.path("d").exists());
}
