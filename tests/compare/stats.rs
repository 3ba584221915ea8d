//! The calculator.

use crate::common::Scratch;
use crate::number;

#[test]
fn pairs_and_games_give_their_figures() {
    let scratch = Scratch::new();
    let text = scratch.text("stats --pairs 43,61,144,55,37");
    assert_eq!(text, "Elo       -9.2 ± 20.9\nnElo      -11.5 ± 26.1\nLOS       19.41%\n");
    let json = scratch.json("stats --wdl '60, 0, 40'");
    assert!((number(&json["elo"]) - 70.44).abs() < 0.01);
    assert!(json["llr"].is_null() && json["verdict"].is_null());
}

#[test]
fn a_test_names_its_model_and_gives_a_verdict() {
    let scratch = Scratch::new();
    let line = "stats --pairs 10,20,100,40,30 --sprt -5,20";
    let [normalized, logistic] =
        [line.to_owned(), format!("{line} --sprt-model logistic")].map(|line| scratch.json(&line));
    assert!(normalized["verdict"] == "H1" && number(&logistic["llr"]) > number(&normalized["llr"]));
    assert!(scratch.json(&format!("{line} --alpha 0.000001"))["verdict"].is_null());
    assert!(scratch.text(line).contains("H0 -5 against H1 20 in normalized Elo"));
}

#[test]
fn missing_figures_and_bounds_are_shown_as_such() {
    let scratch = Scratch::new();
    assert!(
        scratch.text("stats --wdl 100,0,0").starts_with("Elo       at least +570\nnElo      n/a")
    );
    let empty = scratch.json("stats --pairs 0,0,0,0,0 --sprt 0,5");
    assert!(empty["elo"].is_null() && empty["llr"] == 0.0);
}

#[test]
fn wrong_usage_is_explained() {
    let scratch = Scratch::new();
    for (arguments, words) in [
        ("", "--pairs"),
        ("--pairs 1,2,3", "give 5"),
        ("--wdl 1,2,-3", "give 3"),
        ("--wdl 1,2,3 --sprt 5,0", "below the second"),
        ("--wdl 1,2,3 --sprt 0,nan", "within ±200"),
        ("--wdl 1,2,3 --sprt 0,5 --alpha 1", "alpha"),
        ("--wdl 1,2,3 --sprt 0,5 --sprt-model margin", "is for `match`"),
        ("--wdl 1,2,3 --beta 0.1", "--sprt"),
    ] {
        scratch.refuses(&format!("stats {arguments}"), 2, &[words]);
    }
}
