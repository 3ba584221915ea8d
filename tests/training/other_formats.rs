//! `train` on other programs' games and positions.

use serde_json::{Value, json};

use crate::bytes;
use crate::common::Scratch;

const TRAIN: &str = "--seed 1 --epochs 4 --force --out a.weights";

fn with_games(game: &str, games: u32) -> Scratch {
    let scratch = Scratch::new();
    scratch.text(&format!(
        "selfplay --game {game} --games {games} --seed 1 --engine greedy --out games"
    ));
    scratch
}

fn train(scratch: &Scratch, data: &str) -> Value {
    scratch.json(&format!("train {data} {TRAIN}"))
}

fn weights(scratch: &Scratch, data: &str) -> Vec<u8> {
    train(scratch, data);
    bytes(scratch, "a.weights")
}

#[test]
fn the_same_games_train_the_same_weights_from_any_format() {
    let scratch = with_games("mini", 100);
    let [pgn, ggf, csv] = ["pgn", "ggf", "results"].map(|to| {
        scratch.text(&format!("convert games --to {to} --out {to}.gz"));
        weights(&scratch, &format!("{to}.gz --game mini"))
    });
    assert!(pgn == ggf && ggf == csv);
    assert_eq!(train(&scratch, "pgn.gz games")["games"], 200);
    let samples = |options: &str| train(&scratch, &format!("pgn.gz {options}"))["samples"].as_u64();
    assert!(samples("--opening-plies 20") < samples("").map(|all| all / 2));
    scratch.refuses(&format!("train pgn.gz --game othello {TRAIN}"), 1, &["mini, not othello"]);
}

#[test]
fn an_unfinished_game_never_trains_as_if_it_had_ended() {
    let scratch = with_games("mini", 20);
    let (whole, resigned) =
        (scratch.text("convert games --to pgn"), "[Rules \"mini\"]\n1. e4 e3 36-0\n");
    scratch.write("whole.pgn", &whole);
    scratch.write("more.pgn", format!("{resigned}{whole}"));
    scratch.write("resigned.pgn", resigned);
    assert!(weights(&scratch, "whole.pgn") == weights(&scratch, "more.pgn"));
    scratch.refuses(
        &format!("train resigned.pgn {TRAIN}"),
        1,
        &["unfinished games", "needs finished games"],
    );
}

#[test]
fn labelled_positions_teach_their_scores_for_the_side_to_move() {
    let scratch = with_games("othello", 100);
    let (mut obf, mut egaroucid) = (String::new(), String::new());
    for line in scratch.text("convert games --to obf --min-empties 40").lines() {
        let (cells, side) = (&line[..64], &line[65..66]);
        let swapped = cells.replace('X', "x").replace('O', "X").replace('x', "O");
        let own = if side == "X" { cells } else { &swapped };
        let lead = own.matches('X').count() as i32 - own.matches('O').count() as i32;
        obf += &format!("{cells} {side}; {lead:+};\n");
        egaroucid += &format!("{own} {lead}\n");
    }
    scratch.write("leads.obf", &obf);
    scratch.write("leads.txt", egaroucid);
    let [first, second] = ["leads.obf", "leads.txt"].map(|file| {
        scratch.json(&format!(
            "train {file} --model pattern --seed 1 --epochs 20 --out {file}.weights"
        ))
    });
    for report in [first, second] {
        assert_eq!(json!([report["games"], report["positions"]]), json!([0, obf.lines().count()]));
        let loss = |epoch: usize| report["epochs"][epoch]["train_loss"].as_f64().unwrap();
        assert!(loss(19) < loss(0) / 2.0, "{report}");
    }
}

#[test]
fn both_models_train_on_games_from_set_up_positions() {
    for (game, model) in [("black-hole", "pattern"), ("mini", "neural")] {
        let scratch = with_games(game, 20);
        let rows = scratch.text("convert games --to csv --max-empties 15");
        scratch.write("endings.csv", &rows);
        let report = train(&scratch, &format!("endings.csv --game {game} --model {model}"));
        let chosen = rows.lines().skip(1).filter(|row| row.split(',').nth(5) == Some("false"));
        assert_eq!(report["positions"], chosen.count());
    }
}
