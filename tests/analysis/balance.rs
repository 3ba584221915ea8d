//! `balance`.

use serde_json::json;

use crate::common::Scratch;

#[test]
fn small_boards_are_solved_and_perfect_play_agrees() {
    let scratch = Scratch::new();
    let tiny =
        scratch.json("balance --game othello,size=4 --engine default,depth=12 --games 40 --seed 1");
    assert_eq!(
        json!([tiny["solved"], tiny["black_score"], tiny["mean_margin"]]),
        json!([-10, 0.0, -10.0])
    );
    let played = &tiny["levels"][3];
    assert_eq!(json!([played["engine"], played["mean_margin"]]), json!(["depth=12", -10.0]));
    assert!(played["games"].as_u64().unwrap() < 10, "repeats count once");
    let text = scratch.text("balance --game othello,size=4x6 --games 8 --seed 1");
    assert!(text.contains("with perfect play Black wins by 16"), "{text}");
}

#[test]
fn othello_has_an_interval_at_each_strength_whatever_the_threads() {
    let scratch = Scratch::new();
    let line = "balance --engine default,depth=2 --games 60 --seed 1";
    let report = scratch.json(&format!("{line} --threads 1"));
    assert_eq!(report, scratch.json(&format!("{line} --threads 3")));
    let levels = report["levels"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(levels.iter().map(|it| &it["engine"])),
        ["random", "depth=1", "depth=2"]
    );
    let number = |name: &str| report[name].as_f64().unwrap();
    assert!(report["solved"].is_null() && number("games") > 40.0, "{report}");
    assert!((0.1..0.2).contains(&number("black_score_error")), "{report}");
    assert!((58.0..63.0).contains(&number("mean_plies")), "{report}");
    assert_eq!(scratch.json("balance --engine greedy --games 8 --seed 1")["engine"], "greedy");
    scratch.refuses("balance --engine default,tc=1+0", 2, &["tc="]);
}
