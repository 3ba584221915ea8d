//! Who is one player, and what is one game.

use serde_json::Value;

use crate::common::{Scratch, public_data, quoted, stored};

fn players(scratch: &Scratch, files: &str) -> Vec<Value> {
    scratch.json(&format!("rate {files}"))["players"].as_array().unwrap().clone()
}

fn names(scratch: &Scratch, files: &str) -> Vec<String> {
    let mut names: Vec<_> =
        players(scratch, files).iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn namesakes_are_rated_apart_in_folders_and_in_exports() {
    let scratch = Scratch::new();
    for (folder, flags) in [("a", "depth=1"), ("b", "depth=2"), ("c", "depth=1 --game anti")] {
        scratch.text(&format!(
            "match default random --games 10 --seed 1 --out all/{folder} --each {flags}"
        ));
    }
    let apart = names(&scratch, "all/a all/b");
    assert!(
        apart[0].starts_with("default (depth=1") && apart[1].starts_with("default (depth=2"),
        "{apart:?}"
    );
    assert_eq!(apart[2..], ["random"]);
    assert_eq!(
        names(&scratch, "all/a all/c"),
        ["default (anti)", "default (othello)", "random (anti)", "random (othello)"]
    );
    for format in ["results", "pgn", "ggf", "sgf"] {
        scratch.text(&format!("convert all --to {format} --out export --force"));
        assert_eq!(
            (names(&scratch, "all").len(), names(&scratch, "export").len()),
            (5, 5),
            "{format}"
        );
    }
}

#[test]
fn a_game_is_evidence_once_in_whatever_files_it_comes() {
    let scratch = Scratch::new();
    scratch.write("three.txt", "f5d6\nf5f6\nf5f4\n");
    scratch.text("match depth=2 depth=1 --games 60 --openings three.txt --out m");
    let honest = players(&scratch, "m");
    assert_eq!(honest[0]["games"], 6);
    for format in ["results", "pgn", "ggf", "sgf", "wthor"] {
        scratch.text(&format!("convert m --to {format} --out export --force"));
        assert_eq!(players(&scratch, "export"), honest, "{format}");
        assert_eq!(players(&scratch, "m export"), honest, "{format}");
    }
}

#[test]
fn games_without_names_are_left_out_and_counted() {
    let (scratch, file) = (Scratch::new(), stored("as-saved/unknown-player.csv"));
    assert!(players(&scratch, &file).iter().all(|player| player["games"] == 3));
    scratch.refuses(&format!("rate {file}"), 0, &["left out 2 games"]);
}

#[test]
fn thousands_of_players_are_rated() {
    let scratch = Scratch::new();
    let rows: String = (1..3000).map(|player| format!("p{player},p{},2\n", player / 2)).collect();
    scratch.write("r.csv", format!("black,white,margin\n{rows}"));
    let list = players(&scratch, "r.csv --anchor p0");
    // Each is one win above the next on its way to the anchor: 1½ points to ½ with the virtual draw.
    let highest = 12.0 * 400.0 * 3_f64.log10();
    assert!(
        list.len() == 3000 && (list[0]["elo"].as_f64().unwrap() - highest).abs() < 0.01,
        "{}",
        list[0]
    );
}

#[test]
#[ignore = "needs the public data"]
fn wthor_files_are_rated_as_their_results_are() {
    let (scratch, base) = (Scratch::new(), quoted(&public_data("wthor")));
    scratch.text(&format!("convert {base} --to results --out r.csv"));
    assert_eq!(players(&scratch, &base), players(&scratch, "r.csv"));
}

#[test]
fn a_folder_pins_the_judge_of_its_openings() {
    let (scratch, line) = (Scratch::new(), "match greedy random --games 2 --out m");
    scratch.text(line);
    scratch.write(
        "m/match.toml",
        scratch.read("m/match.toml").replace("judge = \"weights ", "judge = \"weights 0"),
    );
    scratch.refuses(line, 1, &["was begun with judge"]);
}
