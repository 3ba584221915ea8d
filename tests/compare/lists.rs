//! A rating list that grows, its anchors, and the gate of a test.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::{Scratch, stored};
use crate::{games, number, remarks};

const FIVE: &str = "random greedy depth=1 depth=2 untrained,depth=1";

fn games_of(list: &Value, name: &str) -> Value {
    let players = list["players"].as_array().unwrap();
    players.iter().find(|player| player["name"] == name).expect(name)["games"].clone()
}

#[test]
fn a_sixth_engine_plays_just_its_own_games() {
    let scratch = Scratch::new();
    let options = "--game mini --games 6 --seed 1 --out";
    let whole = scratch.json(&format!("tournament {FIVE} depth=3 {options} whole"));
    for (folder, line) in [
        ("last", &*format!("{FIVE} depth=3")),
        ("first", &format!("depth=3 {FIVE}")),
        ("alone", "depth=3"),
    ] {
        assert_eq!(scratch.json(&format!("tournament {FIVE} {options} {folder}"))["played"], 60);
        let before = scratch.read(&format!("{folder}/games.csv"));
        let grown = scratch.json(&format!("tournament {line} --out {folder}"));
        assert_eq!((&grown["played"], &grown["players"]), (&json!(30), &whole["players"]));
        assert!(scratch.read(&format!("{folder}/games.csv")).starts_with(&before));
        assert_eq!(scratch.json(&format!("tournament {line} --out {folder}"))["played"], 0);
        scratch.text(&format!("verify {folder}"));
    }
    let gauntlet = scratch.json("tournament depth=4 greedy --gauntlet --out alone");
    assert_eq!(
        (&gauntlet["played"], games_of(&gauntlet, "default,depth=4")),
        (&json!(6), json!(6))
    );
    scratch.refuses("tournament depth=5 --seed 2 --out alone", 1, &["seed = 1"]);
    assert!(!scratch.read("alone/match.toml").contains("depth=5"));
}

#[test]
fn a_newcomer_plays_the_stored_openings_though_another_judge_chose_them() {
    let scratch = Scratch::new();
    // Another seed stands for another judge.
    scratch.text("tournament random greedy --games 8 --seed 1 --out t");
    scratch.write("t/match.toml", scratch.read("t/match.toml").replace("seed = 1", "seed = 2"));
    scratch.text("tournament depth=1 --out t");
    let rows = games(&scratch, "t");
    let openings: HashSet<_> = rows.iter().map(|row| (&row["pair"], &row["opening"])).collect();
    assert_eq!((rows.len(), openings.len()), (3 * 8, 4));
}

#[cfg(unix)]
#[test]
fn a_rebuilt_program_joins_as_a_new_version_and_is_never_run_unasked() {
    let scratch = Scratch::new();
    let build = |engine: &str| {
        let program = crate::common::OUTFLANK;
        scratch.write("dev.sh", format!("echo >>ran; exec '{program}' gtp --engine {engine}"));
    };
    let line = "tournament 'gtp=sh dev.sh,name=dev' greedy untrained,depth=1 --games 4 --out t";
    build("depth=1");
    scratch.text(line);
    build("depth=2");
    let list = scratch.json(&format!("{line} --html list.html"));
    assert_eq!([&list["played"], &games_of(&list, "dev"), &games_of(&list, "dev#2")], [8, 8, 8]);
    assert!(scratch.read("list.html").contains("Versions of dev"));
    assert_eq!(scratch.json("rate t")["players"], list["players"]);

    std::fs::remove_file(scratch.path("ran")).unwrap();
    assert!(
        remarks(&scratch, "tournament random --out t").contains("earlier games alone: dev, dev#2")
    );
    assert!(!scratch.path("ran").exists());
    assert_eq!(scratch.json("status t")["goal_games"], games(&scratch, "t").len());
}

#[test]
fn several_anchors_keep_their_ratings() {
    let scratch = Scratch::new();
    scratch.write("r.csv", "black,white,margin\nb,a,1\nb,c,-1\n");
    let list = scratch.json("rate r.csv --anchor a --anchor-elo 1000 --anchor c --anchor-elo 1400");
    let elos = [0, 1, 2].map(|place| number(&list["players"][place]["elo"]).round());
    assert_eq!(elos, [1400.0, 1200.0, 1000.0]);
    scratch.refuses("rate r.csv --anchor a --anchor c --anchor-elo 5", 2, &["for each --anchor"]);
    scratch.refuses(
        "rate r.csv --anchor a --anchor a --anchor-elo 5 --anchor-elo 6",
        2,
        &["twice"],
    );
}

#[test]
fn the_gate_opens_only_for_h1() {
    let scratch = Scratch::new();
    let options = "--sprt 0,100 --seed 1 --gate";
    scratch.text(&format!("match depth=1 random {options}"));
    scratch.refuses(&format!("match random depth=1 {options}"), 3, &["H0"]);
    scratch.refuses(&format!("match depth=1 random --games 2 {options}"), 4, &["no verdict"]);
    scratch.refuses("stats --wdl 10,0,90 --sprt 0,100 --gate", 3, &["H0"]);
    scratch.refuses("match depth=1 random --gate", 2, &["--sprt"]);
}

#[test]
fn trained_players_judge_the_openings_of_a_board_without_shipped_weights() {
    let scratch = Scratch::new();
    let weights = stored("run-v1/gen-0001.weights");
    let text = scratch.text(&format!("match untrained {weights} --each depth=1 --games 2"));
    assert!(text.contains("gen-0001,depth=4` finds level"), "{text}");
}
