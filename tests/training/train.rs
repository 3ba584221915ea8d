//! `train` on self-play data.

use serde_json::Value;

use crate::common::Scratch;
use crate::{bytes, score};

#[test]
fn train_fits_games_from_zero_or_from_weights() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 2000 --seed 1 --out games --engine default,depth=1,exact=6");
    let fresh = scratch.json("train games --out fresh.weights --seed 1 --epochs 3");
    let epochs = fresh["epochs"].as_array().unwrap();
    assert!(epochs.len() == 3 && fresh["samples"].as_u64().unwrap() > 250_000);
    assert!(epochs[2]["train_loss"].as_f64() < epochs[0]["train_loss"].as_f64());
    assert!(epochs[2]["validation_loss_by_phase"].as_array().unwrap().iter().all(Value::is_f64));
    assert!(score(&scratch, "fresh.weights untrained") > 0.9);
    assert_eq!(scratch.json("info fresh.weights")["files"][0]["weights"]["pruning"], true);

    // A little data must not undo what much more has taught.
    let tuned = scratch.json("train games --out tuned.weights --seed 1 --from default");
    assert!(tuned["validation_loss"].as_f64() < fresh["validation_loss"].as_f64());
    assert!(score(&scratch, "tuned.weights default") > 0.38);

    scratch.refuses("train games --out fresh.weights", 1, &["fresh.weights", "--force"]);
    scratch.refuses(
        "train games --out wild.weights --seed 1 --rate 10",
        1,
        &["diverged", "--rate"],
    );
    scratch.refuses("train games --out other.weights --game mini", 1, &["othello", "mini"]);
}

#[test]
fn weights_go_on_after_an_import_at_a_low_rate_and_without_their_network() {
    let scratch = Scratch::new();
    scratch.text("selfplay --game mini --games 2000 --seed 1 --out games --engine default,depth=1");
    let loss = |line: &str| {
        let report = scratch.json(&format!("train games --seed 1 --force {line}"));
        report["validation_loss"].as_f64().unwrap()
    };
    scratch.text("export default --game mini --out tensors");
    scratch.text("import tensors --out imported.weights");
    let [own, imported] =
        ["default", "imported.weights"].map(|from| loss(&format!("--from {from} --out a.weights")));
    assert!(imported < 1.03 * own, "{imported} and {own}");

    let fresh = loss("--out fresh.weights");
    let gentle = loss("--from fresh.weights --rate 0.001 --epochs 10 --out a.weights");
    assert!(gentle < 1.03 * fresh, "{gentle} and {fresh}");

    let [stripped, blank] =
        ["--from default", ""].map(|from| loss(&format!("{from} --model pattern --out a.weights")));
    assert!(stripped < 1.15 * blank, "{stripped} and {blank}");
}

#[test]
fn a_training_that_diverges_at_once_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.text("selfplay --game mini --games 2000 --seed 2 --out games");
    scratch.write("wild.toml", "[network]\ndense_rate = 10\nrow_rate = 0\nbatch = 64");
    scratch.refuses("train games --settings wild.toml --seed 1 --out a.weights", 1, &["diverged"]);
    assert!(!scratch.path("a.weights").exists() && !scratch.path("a.weights.checkpoint").exists());
}

#[test]
fn a_killed_training_resumes_to_the_same_weights() {
    let scratch = Scratch::new();
    scratch.text(
        "selfplay --games 500 --seed 1 --out games --game othello,size=4x6 --engine untrained",
    );
    scratch.text("train games --out whole.weights --seed 1 --epochs 200");
    let mut child =
        scratch.command("train games --out cut.weights --seed 1 --epochs 200").spawn().unwrap();
    while !scratch.path("cut.weights.checkpoint").exists() {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.refuses("train games --out cut.weights --epochs 3", 1, &["checkpoint", "--epochs"]);
    scratch.text("train games --out cut.weights --epochs 200");
    assert!(bytes(&scratch, "cut.weights") == bytes(&scratch, "whole.weights"));
    assert!(!scratch.path("cut.weights.checkpoint").exists());
}
