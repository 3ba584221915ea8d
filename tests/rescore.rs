//! `rescore`.

mod common;

use common::Scratch;

const BATCH: &str = "selfplay --game mini --games 30 --engine untrained,depth=1,exact=2";

/// The fields of each position, as `convert --to csv` names them.
fn positions(scratch: &Scratch, folders: &str) -> Vec<std::collections::HashMap<String, String>> {
    let table = scratch.text(&format!("convert {folders} --to csv"));
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn endings_get_their_true_scores_and_all_else_stays() {
    let scratch = Scratch::new();
    scratch.text(&format!("{BATCH} --seed 1 --out a"));
    scratch.text("rescore a --endings --engine untrained,depth=1,exact=10 --out new");
    let mut problems = (String::new(), Vec::new());
    for (old, new) in positions(&scratch, "a").iter().zip(&positions(&scratch, "new")) {
        if new["board"].matches('-').count() > 10 || new["move"] == "pass" {
            assert_eq!(old, new);
        } else {
            assert_eq!((&old["move"], &old["margin"]), (&new["move"], &new["margin"]));
            problems.0 += &format!("{} {};\n", new["board"], new["side"]);
            problems.1.push(new["score"].parse::<f64>().unwrap());
        }
    }
    scratch.write("endings.obf", &problems.0);
    let solved = scratch.json("solve endings.obf --game mini");
    let scores = solved["positions"].as_array().unwrap().iter().map(|it| it["score"].as_f64());
    assert!(problems.1.len() > 200 && scores.eq(problems.1.into_iter().map(Some)));
}

#[test]
fn batches_are_joined_the_same_on_any_threads_and_only_what_is_missing_is_done_again() {
    let scratch = Scratch::new();
    scratch.text(&format!("{BATCH} --seed 1 --out a"));
    scratch.text(&format!("{BATCH} --seed 2 --out b"));
    let line = "rescore a b --engine untrained,depth=3,exact=4 --out";
    assert_eq!(scratch.json(&format!("{line} one --threads 1"))["rescored"], 60);
    scratch.text(&format!("{line} two --threads 2"));
    assert_eq!(positions(&scratch, "one"), positions(&scratch, "two"));
    assert_ne!(positions(&scratch, "one"), positions(&scratch, "a b"));
    let transcripts = |folders| scratch.text(&format!("convert {folders} --to transcript"));
    assert_eq!(transcripts("one"), transcripts("a b"));

    scratch.text("rescore one --engine untrained,depth=1,exact=0 --out shallow");
    let exact = |folder| {
        let all = positions(&scratch, folder);
        all.iter().filter(|it| it["exact"].eq_ignore_ascii_case("true")).count()
    };
    assert!(exact("one") > 100 && exact("shallow") >= exact("one"));

    assert_eq!(scratch.json(&format!("{line} one"))["rescored"], 0);
    scratch.write("one/000000000000-000000000059.chunk", "OFLCHUNK");
    assert_eq!(scratch.json(&format!("{line} one"))["rescored"], 60);
    for other in [line.replace("a b", "a"), line.replace("depth=3", "depth=2")] {
        scratch.refuses(&format!("{other} one"), 1, &["one: holds other games", "another folder"]);
    }
    scratch.refuses(&format!("{line} a/inside"), 2, &["outside a"]);
}

#[test]
fn a_rescored_game_has_the_same_mistakes() {
    let scratch = Scratch::new();
    scratch.text(&format!("{BATCH} --seed 1 --out games"));
    scratch.text("rescore games --engine default,depth=2 --out again");
    let [before, after] = ["games", "again"].map(|folder| {
        let mut report =
            scratch.json(&format!("analyze {folder} --only 1 --engine default,depth=2"));
        report["games"][0]["moves"].take()
    });
    assert!(before.as_array().unwrap().iter().any(|step| step["loss"].as_f64() > Some(2.0)));
    assert_eq!(after, before);
}

#[test]
fn a_rescored_game_is_held_out_with_its_original() {
    let scratch = Scratch::new();
    scratch.text("selfplay --game mini --games 400 --seed 1 --out old");
    scratch.text("rescore old --engine default,depth=2 --out new");
    let loss = |data: &str| {
        let line = format!("train {data} --epochs 4 --seed 1 --out a.weights --force");
        scratch.json(&line)["validation_loss"].as_f64().unwrap()
    };
    // Training on the copies of the held-out games would halve their loss.
    assert!(loss("old new") > 0.8 * loss("old"));
}
