//! The commands of `book`, and `book=`, as users call them.

mod common;

use std::fs;

use common::{Scratch, stored};
use outflank_rules::Rules;
use serde_json::{Value, json};

/// The third game is the first turned round, and the fifth reaches the position of the fourth.
const GAMES: &str = "f5d6c3 40-24\nf5d6c5 32-32\nc4e3f6 20-44\nf5f6e6f4 33-31\ne6f6f5d6\n";

fn with_book(options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("games.txt", GAMES);
    scratch.text(&format!("book build games.txt --out a.book --engine default,depth=3 {options}"));
    scratch
}

fn page(scratch: &Scratch, moves: &str) -> Value {
    scratch.json(&format!("book show a.book --moves '{moves}'"))
}

fn counts(of: &Value) -> [u64; 4] {
    ["games", "wins", "draws", "losses"].map(|field| of[field].as_u64().unwrap())
}

fn rows(page: &Value) -> &[Value] {
    page["moves"].as_array().unwrap()
}

#[test]
fn games_are_merged_under_symmetry_and_counted_for_the_mover() {
    let scratch = with_book("");
    assert_eq!(counts(&page(&scratch, "")), [5, 2, 1, 1]);
    assert_eq!(counts(&page(&scratch, "d3")), [5, 1, 1, 2]);
    for (moves, tiger) in [("f5d6", "c3"), ("c4e3", "f6"), ("e6f4", "c3")] {
        let page = page(&scratch, moves);
        let inside: Vec<_> = rows(&page).iter().filter(|row| row["games"] != 0).collect();
        assert_eq!(
            (inside.len(), &inside[0]["move"], counts(inside[0])),
            (1, &json!(tiger), [2, 1, 0, 1])
        );
    }
    assert_eq!(page(&scratch, "f5d6c5")["score"], Value::Null);
    let info = scratch.json("info a.book")["files"][0].take();
    assert_eq!(json!([info["format"], info["games"], info["positions"]]), json!(["book", 5, 7]));
    assert_eq!(page(&with_book("--plies 2"), "f5d6c3")["score"], Value::Null);
}

#[test]
fn a_score_is_that_of_the_search_at_the_end_of_the_best_line() {
    let scratch = with_book("--min-games 1");
    let start = page(&scratch, "");
    let (mut moves, mut score) = (String::new(), start["score"].as_f64().unwrap());
    let line = start["line"].as_array().unwrap();
    for (ply, mv) in line.iter().enumerate() {
        let page = page(&scratch, &moves);
        assert!(rows(&page).iter().all(|row| row["score"].as_f64().unwrap() <= score));
        assert_eq!(
            (&page["moves"][0]["move"], page["moves"][0]["score"].as_f64()),
            (mv, Some(score))
        );
        assert_eq!(page["moves"][0]["games"] == 0, ply + 1 == line.len());
        (moves, score) = (moves + mv.as_str().unwrap(), -score);
    }
    assert!(line.len() > 1);
}

#[test]
fn exact_searches_give_the_start_its_true_score() {
    let scratch = Scratch::new();
    for game in ["othello,size=4", "othello,size=4,anti"] {
        scratch.text(&format!(
            "selfplay --games 30 --seed 1 --engine random --game {game} --out {game}"
        ));
        scratch.text(&format!(
            "book build {game} --min-games 1 --engine untrained,exact=16 --out a.book --force"
        ));
        let truth = scratch.json(&format!("solve --game {game}"))["positions"][0]["score"].as_f64();
        assert_eq!(page(&scratch, "")["score"].as_f64(), truth);
    }
}

#[test]
fn every_game_gets_a_book_whatever_the_threads() {
    for game in Rules::presets() {
        let scratch = Scratch::new();
        scratch.text(&format!(
            "selfplay --games 4 --seed 1 --engine greedy --game {game} --out games"
        ));
        let books = [1, 2].map(|threads| {
            let options =
                format!("--min-games 1 --plies 6 --engine untrained,depth=1 --threads {threads}");
            scratch.text(&format!("book build games --out a.book --force {options}"));
            fs::read(scratch.path("a.book")).unwrap()
        });
        assert!(books[0] == books[1], "{game}");
        scratch.text(&format!(
            "match untrained,book=a.book,depth=1 greedy --games 2 --seed 1 --game {game}"
        ));
    }
}

#[test]
fn an_engine_plays_the_book_s_moves_and_then_searches() {
    let scratch = with_book("");
    let best = page(&scratch, "f5")["moves"][0]["move"].as_str().unwrap().to_owned();
    let answer = |command: &str, input: &str| {
        let mut server = assert_cmd::Command::from(scratch.command(command));
        String::from_utf8(
            server.write_stdin(input).assert().success().get_output().stdout.to_ascii_lowercase(),
        )
        .unwrap()
    };
    let gtp = |engine| answer(&format!("gtp --engine {engine}"), "play b f5\ngenmove w\n");
    assert!(
        gtp("untrained,depth=1,book=a.book").contains(&best)
            && !gtp("untrained,depth=1").contains(&best)
    );
    let nboard = answer("nboard --engine untrained,depth=1,book=a.book", "move f5\ngo\n");
    assert!(nboard.contains(&format!("=== {best}/")), "{nboard}");

    let line = "match default,book=a.book,name=a greedy --each depth=1 --games 2 --seed 1 --out m";
    assert_eq!(scratch.json(line)["forfeits"], 0);
    scratch.text("book build games.txt --out a.book --force --plies 1");
    scratch.refuses(line, 1, &["was begun with", "book"]);
}

#[test]
fn mistakes_are_refused_by_name() {
    let scratch = with_book("");
    scratch.refuses("book build games.txt --out a.book", 1, &["--force"]);
    scratch.refuses(
        "book build games.txt --out b.book --min-games 6",
        1,
        &["no move occurs in 6 games"],
    );
    scratch.text("convert games.txt --to obf --out positions.obf");
    scratch.refuses("book build positions.obf --out b.book", 1, &["usual start"]);
    scratch.refuses("book show games.txt", 1, &["games.txt: not an Outflank book"]);
    scratch.refuses(
        "match untrained,book=a.book random --game mini",
        1,
        &["a.book", "othello, not mini"],
    );
    scratch.refuses("match greedy,book=a.book random", 2, &["book="]);
    scratch.refuses(
        "book build games.txt --out b.book --engine default,book=a.book",
        2,
        &["book="],
    );
}

#[test]
fn a_book_of_version_1_still_opens() {
    let page = Scratch::new().json(&format!("book show {} --moves c4", stored("othello-v1.book")));
    assert_eq!(
        (counts(&page), &page["score"], &page["line"]),
        ([5, 1, 1, 2], &json!(-0.0078125), &json!(["c3", "d3", "e3", "c2"]))
    );
}

#[test]
fn verify_finds_a_damaged_book() {
    let scratch = with_book("");
    scratch.text("verify a.book");
    let mut bytes = fs::read(scratch.path("a.book")).unwrap();
    bytes[40] ^= 1;
    scratch.write("a.book", bytes);
    scratch.refuses("verify .", 1, &["damaged: 1"]);
}

#[test]
fn openings_are_named_and_the_export_has_every_position() {
    let scratch = with_book("");
    assert_eq!(page(&scratch, "f5d6")["opening"], "Perpendicular");
    assert!(scratch.text("book show a.book --moves f5").contains("Diagonal"));
    scratch.refuses("book export a.book --json", 2, &["stdout"]);
    assert_eq!(scratch.json("book export a.book --out a.csv")["out"], "a.csv");
    let text = scratch.text("book export a.book");
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let all: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(scratch.json("info a.book")["files"][0]["positions"], all.len());
    for row in all {
        let page = page(&scratch, &row[0]);
        assert_eq!(row[1], format!("{:.2}", page["score"].as_f64().unwrap()));
        assert_eq!(
            json!([row[2], row[3].parse::<u64>().unwrap()]),
            json!([page["line"][0], page["games"]])
        );
    }
}

#[test]
fn a_book_grows_at_the_end_of_its_best_line_and_keeps_its_games() {
    let scratch = with_book("");
    let (before, original) = (page(&scratch, ""), fs::read(scratch.path("a.book")).unwrap());
    scratch.refuses(
        "book grow a.book --time 1ms --engine default,depth=2",
        2,
        &["depth=3", "--out"],
    );
    let copy = scratch.json("book grow a.book --time 1ms --engine default,depth=2 --out b.book");
    assert!(copy["engine"].as_str().unwrap().contains("depth=2"));
    assert_eq!(fs::read(scratch.path("a.book")).unwrap(), original);

    let grown = scratch.json("book grow a.book --time 1ms --threads 4");
    assert!(grown["grown"].as_u64().unwrap() >= 1);
    let line =
        Vec::from_iter(before["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let leaf = page(&scratch, &line.concat());
    assert!(leaf["score"].is_number() && leaf["games"] == 0, "{leaf}");
    assert_eq!(counts(&page(&scratch, "")), counts(&before));
}

#[test]
fn a_book_that_grows_to_the_end_of_a_small_game_has_its_true_score() {
    let scratch = Scratch::new();
    scratch.write("games.txt", "othello,size=4 b1\n".repeat(2));
    scratch.text("book build games.txt --out a.book --engine untrained,depth=1,exact=0");
    scratch.text("book grow a.book --time 1h --engine untrained");
    assert_eq!(page(&scratch, "")["score"], -10.0);
}
