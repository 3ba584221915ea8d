//! `train` and `learn`.

mod common;

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use common::{Scratch, stored};
use serde_json::Value;

/// A small board, whose weights are quick to write.
const SMALL: &str = "--game othello,size=4x6 --seed 1 --generation-games 300 --rating-pairs 20";

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

fn score(scratch: &Scratch, engines: &str) -> f64 {
    scratch.json(&format!("match {engines} --each depth=2,exact=0 --games 200 --seed 1"))["score"]
        .as_f64()
        .unwrap()
}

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
}

#[test]
fn a_run_is_the_same_on_one_thread_extended_or_killed() {
    let scratch = Scratch::new();
    scratch.text(&format!("learn {SMALL} --generations 6 --out whole --threads 2"));
    scratch.text(&format!("learn {SMALL} --generations 2 --out pieces --threads 1"));
    for milliseconds in [30, 70, 110, 190, 260] {
        let mut command = scratch.command("learn --generations 6 --out pieces");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    scratch.text("learn --generations 6 --out pieces");
    for file in ["gen-0006.weights", "best.weights", "matches.csv"] {
        assert!(
            bytes(&scratch, &format!("whole/{file}")) == bytes(&scratch, &format!("pieces/{file}")),
            "{file}"
        );
    }
    scratch.refuses("learn --out pieces --seed 2", 1, &["seed = 1, not 2"]);
    scratch.refuses("learn --out pieces --game mini", 1, &["game", "mini"]);
    scratch.refuses("learn --out pieces --lambda 0.5", 1, &["lambda"]);
    fs::remove_file(scratch.path("whole/generations.csv")).unwrap();
    scratch.refuses("learn --out whole", 1, &["generations.csv"]);
    scratch.write("pieces/run.toml", scratch.read("pieces/run.toml").replace("[2,", "[99,"));
    scratch.refuses("learn --out pieces", 1, &["run.toml", "out of range"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_run_that_another_process_cannot_enter() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("learn {SMALL} --time 1h --out run"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !scratch.path("run/generations.csv").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    scratch.refuses("learn --out run", 1, &["another Outflank"]);
    assert!(
        std::process::Command::new("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("resumes")
    );

    let more = scratch.read("run/generations.csv").lines().count();
    let result = scratch.json(&format!("learn --out run --generations {more}"));
    assert_eq!(result["generations"].as_array().unwrap().len(), more + 1);
}

#[test]
fn a_run_keeps_within_its_disk_by_giving_up_its_oldest_games() {
    let scratch = Scratch::new();
    let learn = format!("learn {SMALL} --out run --generations");
    scratch.text(&format!("{learn} 3"));
    // Bulk stands in for large generations: there is room for one of these, and not for two.
    let swell = |generation: u32| {
        let bulk = scratch.path(&format!("run/games/gen-000{generation}/bulk"));
        fs::File::create(bulk).unwrap().set_len(100_000_000).unwrap();
    };
    (1..=3).for_each(swell);
    scratch.refuses(&format!("{learn} 4 --disk 0.001"), 1, &["generation 4", "--disk"]);
    let warning = predicates::str::contains("larger --disk");
    scratch.run(&format!("{learn} 400 --disk 0.01 --dry-run")).success().stderr(warning);
    let kept = || {
        [1, 2, 3, 4].map(|number| {
            scratch.path(&format!("run/games/gen-000{number}/selfplay.toml")).exists()
        })
    };
    assert_eq!(kept(), [true, true, true, false]);
    scratch.text(&format!("{learn} 4 --disk 0.2"));
    assert_eq!(kept(), [false, false, true, true]);
    scratch.text("verify run");
    swell(4);
    let deleted = predicates::str::contains("gen-0003, to keep within --disk");
    scratch.run(&format!("{learn} 5")).success().stderr(deleted);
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
    let stored = include_str!("files/neural-run-v1/training.toml");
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
fn a_run_that_diverges_stops_and_keeps_its_last_good_weights() {
    let scratch = Scratch::new();
    scratch.write("wild.toml", "[network]\noptimizer = \"sgd\"\ndense_rate = 10\nbatch = 64");
    let line = format!("learn {SMALL} --generations 3 --settings wild.toml");
    let words = ["diverged in generation 1", "Begin again", "dense_rate"];
    scratch.refuses(&format!("{line} --out none"), 1, &words);

    scratch.text(&format!("learn {SMALL} --generations 1 --out good"));
    let line = format!("{line} --out run --from good/gen-0001.weights");
    scratch.refuses(&line, 1, &["diverged in generation 1", "best.weights"]);
    assert!(bytes(&scratch, "run/best.weights") == bytes(&scratch, "good/gen-0001.weights"));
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
fn compare_groups_runs_that_differ_only_in_seed() {
    let scratch = Scratch::new();
    let learn =
        "learn --game othello,size=4x6 --generation-games 300 --rating-pairs 5 --generations 3";
    for (name, more) in [("a", "--seed 1"), ("b", "--seed 2"), ("slow", "--seed 1 --rate 0.001")] {
        scratch.text(&format!("{learn} --out {name} {more}"));
    }
    let line = "compare a slow b --anchor random --each depth=1,exact=0 --milestones 2 --games 100 --seed 1";
    let result = scratch.json(&format!("{line} --html page.html --svg chart.svg"));
    let [usual, slow] = &result["groups"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!(
        (&usual["runs"], &slow["name"]),
        (&serde_json::json!(["a", "b"]), &"rate=0.001".into())
    );
    assert!(usual["difference"].is_null());
    let [lead, error, of_matches] =
        ["elo", "elo_error", "match_error"].map(|it| slow["difference"][it].as_f64().unwrap());
    let [usual, slow] = [usual, slow].map(|group| &group["milestones"][1]);
    assert_eq!(lead, slow["elo"].as_f64().unwrap() - usual["elo"].as_f64().unwrap());
    let of_seeds = 12.706 * usual["spread"].as_f64().unwrap() * 1.5_f64.sqrt();
    assert!((error - of_seeds.hypot(of_matches)).abs() < 1e-6 && of_matches > 0.0);
    assert!(usual["spread"].is_f64() && slow["spread"].is_null() && usual["games"] == 900.0);
    assert!(
        usual["elo"].as_f64() > slow["elo"].as_f64() && usual["cpu_seconds"].as_f64() > Some(0.0)
    );
    assert_eq!(scratch.read("page.html").matches("<svg").count(), 2);
    assert!(scratch.read("chart.svg").contains("CPU seconds"));
    scratch.refuses("compare a b --svg - --json", 2, &["stdout"]);
    scratch.text("book build a --out a.book --engine untrained,depth=1 --plies 2");
    scratch.refuses("compare a b --each book=a.book", 2, &["book="]);
    scratch.refuses("compare a --milestones 1", 2, &["nothing to play"]);
    scratch.refuses("compare a ./a", 2, &["twice"]);
    scratch.refuses("compare a page.html", 1, &["page.html", "not a run folder"]);
}

#[test]
fn the_order_of_patterns_sets_no_run_apart() {
    let scratch = Scratch::new();
    let learn = "learn --game mini --generation-games 100 --rating-pairs 2 --generations 1";
    for (seed, patterns) in [(1, r#"["line", "edge"]"#), (2, r#"["edge", "line"]"#)] {
        scratch.write("some.toml", format!("patterns = {patterns}"));
        scratch.text(&format!("{learn} --settings some.toml --seed {seed} --out run-{seed}"));
    }
    let result = scratch.json("compare run-1 run-2 --each depth=1,exact=0 --games 10 --seed 1");
    assert_eq!(result["groups"][0]["runs"], serde_json::json!(["run-1", "run-2"]));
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

#[test]
fn bad_weights_files_are_named_with_their_fault() {
    let scratch = Scratch::new();
    let good = include_bytes!("files/run-v1/best.weights");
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

#[test]
fn stored_runs_play_and_resume() {
    plays_and_resumes("run-v1", 10.8984375);
    plays_and_resumes("neural-run-v1", 6.11328125);
    plays_and_resumes("squared-run-v2", 10.091796875);
}

fn plays_and_resumes(name: &str, evaluation: f64) {
    let scratch = Scratch::new();
    let run = stored(&format!("{name}/gen-0001.weights"));
    // At depth 1 the score is a plain evaluation, whatever becomes of the search.
    scratch.write("one.obf", "-X---XX--XO----- O; +0;");
    let judged = scratch.json(&format!("accuracy one.obf --engine {run},depth=1,exact=0"));
    assert_eq!(judged["mean_error"], evaluation);

    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name);
    for folder in ["", "games/gen-0001"] {
        fs::create_dir_all(scratch.path("run").join(folder)).unwrap();
        for file in
            source.join(folder).read_dir().unwrap().flatten().filter(|file| file.path().is_file())
        {
            fs::copy(file.path(), scratch.path("run").join(folder).join(file.file_name())).unwrap();
        }
    }
    assert_eq!(scratch.json("info run/gen-0001.checkpoint")["files"][0]["format"], "checkpoint");
    let result = scratch.json("learn --out run --generations 2");
    assert_eq!(
        (&result["generations"][1]["games"], &result["generations"][2]["games"]),
        (&200.into(), &400.into())
    );
}
