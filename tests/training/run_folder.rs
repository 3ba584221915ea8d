//! A run's folder: stopping, resuming, its room on disk, and stored versions.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::common::{Scratch, stored};
use crate::{SMALL, bytes};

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

#[test]
#[cfg(unix)]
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
