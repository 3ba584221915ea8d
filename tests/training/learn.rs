//! `learn`: what a run plans, gains and reports.

use serde_json::Value;

use crate::common::Scratch;
use crate::{SMALL, bytes, score};

#[test]
fn a_dry_run_forecasts_a_weekend_that_suits_the_cores() {
    let scratch = Scratch::new();
    let forecast =
        |flags| scratch.json(&format!("learn --game mini --model neural --dry-run {flags}"));
    let plan = forecast("--time 48h --threads 32");
    let total = |key| {
        plan["stages"].as_array().unwrap().iter().map(|it| it[key].as_f64().unwrap()).sum::<f64>()
    };
    assert!((0.95..1.001).contains(&(total("seconds") / 3600.0 / 48.0)), "{plan}");
    assert!((plan["core_hours"].as_f64().unwrap() / (48.0 * 32.0) - 1.0).abs() < 0.05, "{plan}");
    assert!(
        (30.0..200.0).contains(&total("generations")) && plan["games"] == total("games"),
        "{plan}"
    );
    assert_eq!([&plan["width"], &plan["cores"]], [112, 32]);

    // The cores decide nothing in a run that can be repeated, and the settings come first.
    assert_eq!(forecast("--time 48h --threads 32 --generations 1")["width"], 48);
    scratch.write("narrow.toml", "[network]\nwidth = 16");
    assert_eq!(forecast("--time 48h --threads 32 --settings narrow.toml --depth 1")["width"], 16);
    assert!(!scratch.path("runs").exists());
}

#[test]
fn learn_gains_strength_and_shows_it() {
    let scratch = Scratch::new();
    let result = scratch.json("learn --generations 5 --seed 1");
    let generations = result["generations"].as_array().unwrap();
    assert_eq!((generations.len(), &generations[0]["elo"]), (6, &Value::from(0.0)));
    let best = generations
        .iter()
        .max_by(|a, b| a["elo"].as_f64().partial_cmp(&b["elo"].as_f64()).unwrap())
        .unwrap();
    assert_eq!(result["weights"], best["weights"]);
    assert!(best["elo"].as_f64().unwrap() > 3.0 * best["elo_error"].as_f64().unwrap());
    assert!(
        bytes(&scratch, "runs/othello/best.weights")
            == bytes(&scratch, best["weights"].as_str().unwrap())
    );
    assert!(score(&scratch, "runs/othello untrained") > 0.9);

    assert_eq!(scratch.read("runs/othello/generations.csv").lines().count(), 7);
    let page = scratch.read("runs/othello/report.html");
    assert!(page.matches("<svg").count() == 5 && page.contains("Zero is generation 0"));
    let against = &result["against_default"];
    assert!(against["elo"].as_f64() < Some(0.0) && against["generation"] == best["generation"]);
    assert!(result["recent_gain"]["elo"].as_f64() > result["recent_gain"]["elo_error"].as_f64());
    assert!(page.contains("against the shipped weights") && page.contains("Still gaining"));
    assert_eq!(scratch.json("learn --generations 5"), result);
    assert!(!page.contains("src=") && !page.contains("<link"));
}

#[test]
fn a_worse_generation_does_not_become_the_best() {
    let scratch = Scratch::new();
    // Random games, learnt by heart, can only spoil the shipped weights.
    let spoil = "--random-moves 1 --lambda 1 --rate 2 --generation-games 3000 --depth 1";
    let result =
        scratch.json(&format!("learn --from default --generations 1 --seed 1 --out run {spoil}"));
    assert!(result["generations"][1]["elo"].as_f64().unwrap() < 0.0);
    assert_eq!(result["weights"], result["generations"][0]["weights"]);
    assert!(bytes(&scratch, "run/best.weights") == bytes(&scratch, "run/gen-0000.weights"));
    let again = scratch.text("learn --generations 1 --out run");
    assert!(again.contains("Strength: that of the shipped weights"), "{again}");
}

#[test]
fn weights_that_learnt_from_positions_count_as_trained() {
    let scratch = Scratch::new();
    scratch.text("selfplay --game mini --engine default,depth=1 --games 3000 --seed 1 --out games");
    scratch.text("label games --engine default,depth=1 --out labels.npy");
    let fitted = scratch.json("train labels.npy --seed 1 --out w.weights");
    let run = scratch.json("learn --from w.weights --generations 1 --rating-pairs 1 --seed 1");
    // The results alone, which untrained weights learn from, are several times as noisy.
    let [before, after] =
        [&fitted, &run["generations"][1]].map(|it| it["validation_loss"].as_f64());
    assert!(after.unwrap() < 1.7 * before.unwrap(), "{before:?}, then {after:?}");
}

#[test]
fn every_game_learns_a_generation() {
    let scratch = Scratch::new();
    for rules in outflank_rules::Rules::presets() {
        let line = format!(
            "learn --game {rules} --generations 1 --generation-games 8 --rating-pairs 1 --exact 2 --seed 1"
        );
        assert_eq!(scratch.json(&line)["generations"][1]["games"], 8, "{rules}");
        assert_eq!(
            scratch.json(&format!("info runs/{rules}"))["files"][0]["game"],
            rules.to_string()
        );
    }
    scratch.refuses("learn --from runs/anti --game othello --out other", 1, &["anti", "othello"]);
    scratch.refuses("match runs/anti runs/hex", 1, &["anti", "hex"]);
    scratch.refuses("match default random --game grand,anti", 1, &["learn --game grand,anti"]);
}

#[test]
fn a_teacher_plays_until_a_new_network_has_passed_it() {
    let scratch = Scratch::new();
    scratch.text(&format!("learn {SMALL} --generations 5 --out old"));
    let line = format!("learn {SMALL} --teacher old --model neural --generations");
    scratch.text(&format!("{line} 2 --out whole"));
    let first = scratch.text(&format!("{line} 1 --out pieces"));
    assert!(
        first.contains("Latest:   pieces/gen-0001.weights, -") && !first.contains("Trend"),
        "{first}"
    );
    let result = scratch.json("learn --generations 2 --out pieces");
    assert!(
        bytes(&scratch, "whole/gen-0002.weights") == bytes(&scratch, "pieces/gen-0002.weights")
    );
    assert!(bytes(&scratch, "whole/gen-0000.weights") == bytes(&scratch, "old/best.weights"));
    assert_eq!(result["against_default"], Value::Null);

    let info = |file: &str| scratch.json(&format!("info {file}"))["files"][0]["weights"].take();
    let (teacher, student) = (info("old/best.weights"), info("whole/gen-0002.weights"));
    assert!(
        student["activation"] == "squared" && student["training"].as_array().unwrap().len() == 1
    );
    let games = scratch.read("whole/games/gen-0001/selfplay.toml");
    assert!(games.contains(teacher["fingerprint"].as_str().unwrap()));
    scratch.refuses(&format!("{line} 1 --out both --from old"), 2, &["--from", "--teacher"]);
}

#[test]
fn a_run_from_trained_weights_plays_longer_rating_matches() {
    let scratch = Scratch::new();
    let line = "learn --game mini --seed 1 --generations 1 --generation-games 50 --depth 1";
    let [fresh, trained] = [("a", ""), ("b", "--from default")].map(|(out, from)| {
        scratch.text(&format!("{line} --out {out} {from}"));
        let matches = scratch.read(&format!("{out}/matches.csv"));
        let results = matches.lines().nth(1).unwrap().split(',').skip(2);
        results.map(|games| games.parse::<u32>().unwrap()).sum::<u32>()
    });
    assert!(trained > 5 * fresh, "{trained} and {fresh} games");
}
