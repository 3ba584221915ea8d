//! `compare`.

use crate::common::Scratch;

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
