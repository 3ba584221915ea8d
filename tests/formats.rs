//! Other programs' files, as users bring them to `info`, `convert`, `solve` and `--openings`.

mod common;

use std::fs;

use common::{OUTFLANK, Scratch, public_data, quoted};
use serde_json::{Value, json};

/// Black wins the first game 64–0, and the second stops early.
const GAMES: &str = "[Black \"=1+1\"]\n[White \"Zoé\"]\n1. f5 d6 2. c5 f4 3. e3 f6 4. g5 e6 5. e7\n\n\
                     [Black \"b\"]\n[Result \"0-1\"]\n1. f5 f6\n";
const TRANSCRIPTS: &str = "f5d6c5f4e3f6g5e6e7\nf5f6\n";

fn with_games() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("games.pgn", GAMES);
    scratch
}

fn info(scratch: &Scratch, arguments: &str) -> Value {
    scratch.json(&format!("info {arguments}"))["files"][0].take()
}

fn public(name: &str) -> String {
    quoted(&public_data(name))
}

#[test]
fn every_format_is_told_by_content_also_when_packed() {
    let scratch = with_games();
    let same = ["pgn", "ggf", "sgf", "wthor", "csv"].map(|format| (format, format));
    for (to, format) in same.into_iter().chain([("transcript", "transcripts"), ("results", "csv")])
    {
        for name in [format!("{to}.dat"), format!("packed-{to}.gz")] {
            scratch.text(&format!("convert games.pgn --to {to} --out all/{name}"));
            let found = info(&scratch, &format!("all/{name}"));
            assert_eq!(
                json!([found["format"], found["games"], found["unfinished"]]),
                json!([format, 2, 1])
            );
            assert_eq!(scratch.text(&format!("convert all/{name} --to transcript")), TRANSCRIPTS);
        }
    }
    assert!(fs::read(scratch.path("all/packed-pgn.gz")).unwrap().starts_with(b"\x1F\x8B"));
    scratch.write("all/README", "Games of round b1 and of round b2.");
    scratch.write("all/notes.json", r#"{"to": ["a1", "b2", "c3"]}"#);
    let all = info(&scratch, "all");
    assert_eq!(json!([all["format"], all["games"]]), json!(["mixed", 28]));
}

#[test]
fn names_go_through_wthor_and_stay_text_in_csv() {
    let scratch = with_games();
    scratch.text("convert games.pgn --to wthor --out club.wtb");
    assert_eq!(info(&scratch, "club.jou")["names"], 4);
    let table = scratch.text("convert club.wtb --to results");
    assert!(table.lines().nth(1).unwrap().starts_with("'=1+1,Zoé,64,true,"), "{table}");
    scratch.refuses("convert games.pgn --to wthor --out club.bin", 1, &["club.jou", "--force"]);
}

#[test]
fn what_one_wthor_file_cannot_hold_is_named() {
    let scratch = Scratch::new();
    for (year, warns) in [(2020, false), (2021, true)] {
        let games = [2020, year].map(|year| format!("[Date \"{year}\"]\n\n1. f5 d6 *\n\n"));
        scratch.write("two.pgn", games.concat());
        let done = scratch.run("convert two.pgn --to wthor --out two.wtb --force").success();
        let said = String::from_utf8_lossy(&done.get_output().stderr).into_owned();
        assert_eq!(said.contains("the years are left out"), warns, "{said}");
    }
}

#[test]
fn chosen_positions_read_back_alike_from_every_format() {
    for game in ["mini", "mini,hole=b2"] {
        let scratch = Scratch::new();
        let engine = "--engine untrained,depth=1,exact=6";
        scratch.text(&format!("selfplay --game {game} {engine} --games 10 --seed 1 --out games"));
        for choice in ["--min-empties 5 --max-empties 5", "--max-empties 8", "--sample 40 --seed 1"]
        {
            let [obf, csv] = ["obf", "csv"].map(|format| {
                scratch.text(&format!("convert games --to {format} {choice} --out p --force"));
                let lines = scratch.text("convert p --to obf");
                // Only CSV has estimates.
                let solved = |line: &str| match line.split_once(';') {
                    Some((board, scores)) if scores.contains('.') => format!("{board};"),
                    _ => line.to_owned(),
                };
                Vec::from_iter(lines.lines().map(solved))
            });
            assert!(obf.len() >= 10, "{game}, {choice}");
            assert_eq!(csv, obf, "{game}, {choice}");
        }
    }
}

#[test]
fn a_game_of_one_move_stays_a_game_in_a_table_of_positions() {
    let scratch = Scratch::new();
    scratch.write("one.txt", "f5");
    scratch.text("convert one.txt --to csv --out one.csv");
    assert_eq!(scratch.text("convert one.csv --to transcript").trim(), "f5");
}

#[test]
fn a_sample_is_made_of_games_that_the_format_holds() {
    let scratch = Scratch::new();
    scratch.write("mixed.txt", "f5\nf5d6\n".to_owned() + &"reversi d4\n".repeat(30));
    let sample = scratch.text("convert mixed.txt --to ggf --sample 2 --seed 1 --skip-invalid");
    assert_eq!(sample.lines().count(), 2);
}

#[test]
fn a_game_is_that_which_its_text_or_else_the_flag_names() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;GM[2]SZ[8];B[f5])");
    assert_eq!(info(&scratch, "a.sgf --game anti")["game"], "anti");
    let solved = scratch.json("solve --position 'othello,size=4 -----OX--XO----- X'");
    assert_eq!(solved["positions"][0]["score"], -10);
}

#[test]
fn a_bad_game_stops_a_command_unless_it_is_skipped() {
    let scratch = Scratch::new();
    scratch.write(
        "bad.pgn",
        format!("[Black \"a\"]\n1. f5 a1\n{}", GAMES.split("\n\n").next().unwrap()),
    );
    for line in ["info", "convert --to ggf", "solve", "match greedy random --games 2 --openings"] {
        let line = format!("{line} bad.pgn");
        scratch.refuses(&line, 1, &["bad.pgn: game 1, line 1: move 2: a1", "--skip-invalid"]);
        scratch.refuses(&format!("{line} --skip-invalid"), 0, &["invalid records left out: 1"]);
    }
}

#[test]
fn a_match_s_games_are_read_with_their_game_and_openings() {
    let scratch = Scratch::new();
    scratch.text("match greedy random --games 4 --game mini --seed 1 --out m");
    assert_eq!(info(&scratch, "m/games.csv")["game"], "mini");
    assert_eq!(scratch.text("convert m --to pgn").matches("[OpeningPlies \"8\"]").count(), 4);
    scratch.text("convert m --to results --out results.csv.gz");
    assert_eq!(scratch.json("rate results.csv.gz")["players"][0]["games"], 4);
    scratch.text("convert m --to sgf --out m.sgf");
    assert_eq!(scratch.json("solve m.sgf")["positions"].as_array().unwrap().len(), 4);
}

#[test]
fn whole_games_give_their_beginnings_as_openings() {
    let scratch = with_games();
    for (flag, out, openings) in [
        ("", "a", [",f5d6c5f4e3f6g5e6,", ",f5f6,"]),
        ("--opening-plies 2", "b", [",f5d6,", ",f5f6,"]),
    ] {
        scratch.text(&format!(
            "match greedy random --games 4 --openings games.pgn {flag} --out {out}"
        ));
        let games = scratch.read(&format!("{out}/games.csv"));
        assert!(openings.iter().all(|opening| games.matches(opening).count() == 2), "{games}");
    }
}

#[test]
#[ignore = "needs Python"]
fn binary_formats_are_kept_off_a_terminal() {
    let scratch = with_games();
    let at_terminal =
        "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    for (format, status) in [("npy", 2), ("wthor", 2), ("pgn", 0)] {
        let mut python = assert_cmd::Command::new("python3");
        python.current_dir(scratch.path("")).args(["-c", at_terminal, OUTFLANK]);
        python.args(["convert", "games.pgn", "--to", format]).assert().code(status);
    }
}

#[test]
#[ignore = "needs a python3 with numpy"]
fn numpy_maps_the_positions() {
    let scratch = with_games();
    scratch.text("convert games.pgn --to npy --out games.npy");
    let script = "import numpy as np; a = np.load('games.npy', mmap_mode='r'); p = a[1]\n\
        print(a['board'].shape, p['board'][4].tolist(), p['move'], p['side'], p['result'], p['empties'])\n\
        print(a['game'].tolist()[8:], a['move'][-1], np.isnan(a['result']).sum())";
    let mut python = std::process::Command::new("python3");
    let expected = "(12, 8, 8) [0, 0, 0, -1, -1, -1, 0, 0] 43 -1 -64.0 59\n[0, 1, 1, 1] -2 3\n";
    python.current_dir(scratch.path("")).args(["-c", script]);
    assert_cmd::Command::from(python).assert().success().stdout(expected);
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn the_public_files_have_their_published_counts() {
    let scratch = Scratch::new();
    let counts = |name: &str, fields: &str| {
        let found = info(&scratch, &public(name));
        fields.split(' ').map(|field| found[field].as_u64().unwrap()).collect::<Vec<_>>()
    };
    for (name, expected) in [
        ("wthor/WTH_1977.wtb", [12, 9, 0, 6, 0, 6]),
        ("wthor/WTH_1980.wtb", [160, 99, 0, 62, 3, 95]),
        ("wthor/WTH_1985.wtb", [954, 600, 8, 447, 30, 477]),
        ("wthor/WTH_2021.wtb", [320, 209, 0, 154, 6, 160]),
        ("pgn/WTH_1977.pgn", [12, 9, 0, 6, 0, 6]),
        ("pgn/WTH_1980.pgn", [160, 99, 0, 62, 3, 95]),
        ("pgn/playok_normal.pgn", [1, 1, 0, 1, 0, 0]),
        ("ggf/ntest-games.ggf", [12, 5, 0, 1, 11, 0]),
        ("xot/xot-large.txt", [10_784, 0, 10_784, 0, 0, 0]),
    ] {
        assert_eq!(
            counts(name, "games with_pass unfinished black_wins draws white_wins"),
            expected,
            "{name}"
        );
    }
    for (name, expected) in [
        ("pgn/playok_xot.pgn", [1, 0, 0]),
        ("pgn/flyordie_2025.pgn", [1, 1, 1]),
        ("ggf/nboard-mixed.ggf", [3, 0, 2]),
        ("ggf/ggs-synchro.ggf", [2, 0, 2]),
        ("openings.csv", [44, 44, 0]),
    ] {
        assert_eq!(counts(name, "games unfinished white_wins"), expected, "{name}");
    }
    assert_eq!(
        [counts("wthor/WTHOR.JOU", "names"), counts("wthor/WTHOR.TRN", "names")],
        [[3884], [439]]
    );
    assert_eq!(counts("obf", "positions scored"), [59, 59]);
    let first = scratch.text(&format!("convert {} --to results", public("wthor/WTH_1977.wtb")));
    assert!(
        first
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("Inoue Hiroshi,Heiberg Thomas,4,true,World Championship")
    );
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn the_public_games_are_the_same_in_every_format() {
    let scratch = Scratch::new();
    let convert = |file: &str, to: &str| scratch.text(&format!("convert {file} --to {to}"));
    let [base, export] =
        ["wthor/WTH_1980.wtb", "pgn/WTH_1980.pgn"].map(|name| convert(&public(name), "transcript"));
    assert!(base == export && base.lines().count() == 160);
    let source = public("wthor/WTH_1985.wtb");
    for to in ["pgn", "ggf", "sgf", "wthor", "results"] {
        scratch.text(&format!("convert {source} --to {to} --out {to}.out"));
        assert!(convert(&format!("{to}.out"), "results") == convert(&source, "results"), "{to}");
    }
    // The theoretical scores survive too.
    assert!(convert("wthor.out", "obf") == convert(&source, "obf"));
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn solve_agrees_with_wthor_s_theoretical_scores() {
    let scratch = Scratch::new();
    scratch.text(&format!(
        "convert {} --to wthor --sample 20 --seed 1 --out 20.wtb",
        public("wthor/WTH_2021.wtb")
    ));
    let solved = scratch.json("solve 20.wtb")["positions"].take();
    assert_eq!(solved.as_array().unwrap().len(), 20);
    for position in solved.as_array().unwrap() {
        assert!(
            position["empties"] == 24 && position["score"] == position["expected"],
            "{position}"
        );
    }
}

#[test]
fn a_table_without_its_header_is_told_why_it_fails() {
    let scratch = Scratch::new();
    scratch.write("table.csv", "Black,White,Game record\nA,B,f5d6c3\n");
    scratch.refuses("info table.csv", 1, &["line 2", "a column `moves`"]);
}
