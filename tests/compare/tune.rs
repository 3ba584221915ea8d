//! `tune`.

use std::time::Duration;

use crate::common::{Scratch, stored};
use crate::{games, number};

const NODES: &str = "tune 'nodes={n},name=mine' --param n=3,1,300 --game mini --seed 1";

#[test]
fn more_nodes_are_found_to_be_better_on_fresh_openings() {
    let scratch = Scratch::new();
    let result = scratch.json(&format!("{NODES} --games 640 --out t"));
    let nodes = result["parameters"]["n"].as_u64().expect("it stays whole");
    assert!(nodes > 60 && number(&result["match"]["elo_low"]) > 0.0, "{result}");
    assert_eq!(result["engine"], format!("nodes={nodes},name=mine"));
    assert_eq!(scratch.read("t/path.csv").lines().count(), 22);
    assert!(scratch.read("t/report.html").contains("They are stronger"));
    assert_eq!(scratch.json("status t")["state"], "finished");
    assert_eq!(scratch.json("verify t")["games"], 840);

    let openings =
        |folder: &str| games(&scratch, folder).into_iter().map(|row| row["opening"].clone());
    let tested: Vec<_> = openings("t/match").collect();
    assert!(
        (1..=20)
            .flat_map(|step| openings(&format!("t/steps/{step:04}")))
            .all(|it| !tested.contains(&it))
    );
    scratch.refuses(&format!("{NODES} --games 6400 --out t"), 1, &["games = 640"]);
}

#[test]
fn a_killed_tuning_resumes_to_the_same_values() {
    let scratch = Scratch::new();
    let line = format!("{NODES} --games 3200 --steps 20 --match-games 2 --out");
    let whole = scratch.json(&format!("{line} whole --threads 1"));
    for step in [2, 7, 13] {
        let mut child = scratch.command(&format!("{line} killed")).spawn().unwrap();
        while !scratch.path(&format!("killed/steps/{step:04}")).exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(
        scratch.json(&format!("{line} killed --threads 3"))["parameters"],
        whole["parameters"]
    );
    assert_eq!(scratch.read("killed/path.csv"), scratch.read("whole/path.csv"));
}

#[cfg(unix)]
#[test]
fn a_program_gets_the_values_in_its_arguments_and_init_lines() {
    let scratch = Scratch::new();
    scratch.write("peer.sh", include_str!("../protocol/peer.sh"));
    let engine = "'gtp=sh peer.sh v{a},init=set_b {b}' --param a=1,0,9 b=0.5,0.25,1";
    scratch.text(&format!("tune {engine} --games 1 --match-games 2 --seed 1 --out t"));
    let heard = scratch.read("heard");
    assert!(
        ["set_b 0.275\n", "set_b 0.725\n", "set_b 0.5\n"].iter().all(|it| heard.contains(it)),
        "{heard}"
    );
    assert!(scratch.read("t/steps/0001/match.toml").contains(" v0,"));
}

#[test]
fn what_cannot_be_tuned_is_refused_before_any_game() {
    let scratch = Scratch::new();
    for (line, status, why) in [
        ("'depth={d}' --param d=2,0,4", 2, "depth=0"),
        ("'depth={d}' --param d=2.0,1,4 e=1,0,2", 2, "has no {e}"),
        ("'gtp=nowhere {d}' --param d=2,1,4", 1, "not on the PATH"),
        ("'search.speed={d}' --param d=2,1,4", 2, "it has aspiration="),
    ] {
        scratch.refuses(&format!("tune {line} --games 10 --out t"), status, &[why]);
    }
    assert!(!scratch.path("t").exists());
}

#[test]
fn the_constants_of_the_search_are_keys_only_of_a_tunable_build() {
    let (scratch, line) =
        (Scratch::new(), "match nodes=3000,search.margin=10 nodes=3000 --games 8 --seed 1");
    if cfg!(feature = "tunable") {
        assert_ne!(scratch.json(line)["mirror_pairs"], 4);
    } else {
        scratch.refuses(line, 2, &["--features tunable"]);
    }
}

#[test]
fn a_tuning_of_format_version_1_goes_on() {
    let scratch = Scratch::new();
    let copy = format!("cp -r {} {}", stored("tune-v1"), scratch.path("t").display());
    assert!(std::process::Command::new("sh").args(["-c", &copy]).status().unwrap().success());
    let about =
        "t: a tuning of othello,size=4\n  2 of 2 steps, 64 games\n  engine untrained,depth={d}";
    assert_eq!(scratch.text("info t").trim_end(), about);
    let before = scratch.read("t/path.csv");
    let result = scratch
        .json("tune 'untrained,depth={d}' --param d=1,1,3 --games 64 --match-games 2 --out t");
    assert!(scratch.read("t/path.csv").starts_with(&before) && result["games"] == 64);
}
