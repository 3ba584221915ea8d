//! The model of `learn` and `train`: its kind, its settings file, and the weights to go on from.

use crate::common::Scratch;
use crate::{SMALL, bytes, score};

#[test]
fn a_network_grows_from_a_pattern_run_and_learns_on() {
    let scratch = Scratch::new();
    scratch.text(&format!("learn {SMALL} --generations 4 --out patterns"));
    scratch.text("train patterns --model neural --from patterns --out grown.weights --seed 1");
    let grown = &scratch.json("info grown.weights")["files"][0]["weights"];
    assert_eq!((&grown["model"], &grown["width"]), (&"neural".into(), &48.into()));
    assert_eq!(grown["training"].as_array().unwrap().len(), 2);
    assert!(score(&scratch, "grown.weights untrained") > 0.75);

    scratch.text(&format!("learn {SMALL} --from grown.weights --generations 2 --out whole"));
    scratch.text(&format!("learn {SMALL} --from grown.weights --generations 1 --out pieces"));
    scratch.text("learn --generations 2 --out pieces --threads 1");
    assert!(
        bytes(&scratch, "whole/gen-0002.weights") == bytes(&scratch, "pieces/gen-0002.weights")
    );
    assert_eq!(
        scratch.json("info whole/gen-0002.weights")["files"][0]["weights"]["model"],
        "neural"
    );
    scratch.refuses("learn --out pieces --model pattern", 1, &["model", "neural"]);
}

#[test]
fn a_network_is_not_dropped_without_a_word() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 100 --seed 1 --out games --game mini --engine untrained");
    scratch.text("train games --out net.weights --model neural --epochs 1");
    for (model, warns) in [("pattern", true), ("neural", false)] {
        let line = format!("train games --from net.weights --model {model} --out {model}.weights");
        let said = scratch.run(&line).success().get_output().stderr.clone();
        assert_eq!(String::from_utf8_lossy(&said).contains("without the network"), warns);
    }
}

#[test]
fn the_flag_chooses_the_model_and_the_file_still_shapes_its_network() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 100 --seed 1 --out games --game mini --engine untrained");
    scratch.write("both.toml", "model = 'pattern'\n[network]\nwidth = 16");
    scratch.text("train games --settings both.toml --model neural --epochs 1 --out w.weights");
    assert_eq!(scratch.json("info w.weights")["files"][0]["weights"]["width"], 16);
}

#[test]
fn a_settings_file_changes_what_it_names_and_a_run_writes_one() {
    let scratch = Scratch::new();
    scratch.write(
        "mine.toml",
        "patterns = [\"a1 b2\", \"edge\"]\nlambda = 1\n[network]\nbatch = 512\n",
    );
    scratch.text(&format!("learn {SMALL} --generations 1 --out a --settings mine.toml --rate 0.5"));
    let written = scratch.read("a/training.toml");
    for line in ["model = \"neural\"", "lambda = 1.0", "rate = 0.5", "batch = 512", "width = 48"] {
        assert!(written.lines().any(|found| found == line), "{line} in {written}");
    }
    scratch.text(&format!("learn {SMALL} --generations 1 --out b --settings a/training.toml"));
    assert!(bytes(&scratch, "a/gen-0001.weights") == bytes(&scratch, "b/gen-0001.weights"));
    scratch.text("train a --out more.weights --settings mine.toml --from a/gen-0001.weights");
    let stored = include_str!("../files/neural-run-v1/training.toml");
    scratch.write("v1.toml", stored.replace("hidden = 2", "hidden = 0"));
    scratch.text("train a --out c.weights --settings v1.toml");

    for (text, words) in [
        ("rate = 1\nlamda = 0.5", &["bad.toml", "line 2", "lambda"][..]),
        ("[network]\nwidth = 10", &["bad.toml", "multiple of 8"]),
        ("[network]\nwidth = 16\nactivation = \"relu\"", &["bad.toml", "8, 24 or 56"]),
        (stored, &["bad.toml", "remove `hidden`"]),
        ("window = nan", &["bad.toml", "window"]),
        ("version = 2\nnew = 1", &["bad.toml", "version 2"]),
        ("patterns = [\"z9\"]", &["z9", "edge"]),
    ] {
        scratch.write("bad.toml", text);
        scratch.refuses(&format!("learn {SMALL} --out never --settings bad.toml"), 1, words);
        assert!(!scratch.path("never").exists());
    }
    scratch.write("wide.toml", "[network]\nwidth = 56");
    scratch.refuses(
        "train a --from a/gen-0001.weights --out d.weights --settings wide.toml",
        1,
        &["width = 48"],
    );
}

#[test]
fn whitening_changes_the_training_and_is_on_record() {
    let scratch = Scratch::new();
    scratch.write("whiten.toml", "[network]\nwhitening = true");
    scratch.text(&format!("learn {SMALL} --generations 1 --out a --model neural"));
    let [plain, whitened] = ["", "--settings whiten.toml"].map(|settings| {
        let report =
            scratch.json(&format!("train a --from a --seed 1 --out b.weights --force {settings}"));
        (report["epochs"].clone(), scratch.text("info b.weights").contains("whitening"))
    });
    assert_ne!(plain.0, whitened.0);
    assert_eq!((plain.1, whitened.1), (false, true));
}

#[test]
fn an_activation_brings_its_own_width_and_rates() {
    let scratch = Scratch::new();
    scratch.write("relu.toml", "[network]\nactivation = \"relu\"\nbatch = 512");
    scratch.text(&format!("learn {SMALL} --generations 1 --out a --settings relu.toml"));
    let written = scratch.read("a/training.toml");
    for line in ["width = 24", "row_rate = 0.5", "decay = 0.0", "batch = 512"] {
        assert!(written.lines().any(|found| found == line), "{line} in {written}");
    }
}

#[test]
fn bad_weights_files_are_named_with_their_fault() {
    let scratch = Scratch::new();
    let good = include_bytes!("../files/run-v1/best.weights");
    let changed = |place: usize| [&good[..place], &[good[place] + 1], &good[place + 1..]].concat();
    for (contents, fault) in [
        (good[..good.len() / 2].to_vec(), "cut off"),
        (changed(30), "damaged"),
        ([&good[..8], &[3], &good[9..]].concat(), "version 3"),
        (b"f5d6c3d3c4".to_vec(), "not an Outflank weights file"),
    ] {
        scratch.write("bad.weights", contents);
        for line in ["match bad.weights random", "info bad.weights", "learn --from bad.weights"] {
            scratch.refuses(line, 1, &["bad.weights", fault]);
        }
    }
}
