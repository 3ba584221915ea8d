//! `openings`.

use std::collections::HashSet;

use outflank_rules::Rules;

use crate::common::Scratch;
use crate::{games, remarks};

#[test]
fn the_list_is_distinct_and_is_the_one_that_a_match_plays() {
    let scratch = Scratch::new();
    let list = scratch.text("openings --count 300 --seed 4");
    let key = |line| Rules::othello().parse_transcript(line).unwrap().position_key();
    assert_eq!(list.lines().map(key).collect::<HashSet<_>>().len(), 300);
    scratch.text("match greedy random --games 40 --seed 4 --out m");
    let rows = games(&scratch, "m");
    assert!(rows.iter().step_by(2).map(|row| &row["opening"]).eq(list.lines().take(20)));
    assert_eq!(scratch.json("openings --count 2 --seed 4")["openings"][1], rows[2]["opening"]);
}

#[test]
fn a_judge_that_sees_the_end_keeps_the_closest_games() {
    let scratch = Scratch::new();
    let line = "openings --game othello,size=4 --count 100000 --seed 1 --engine untrained";
    let mean_imbalance = |exact| {
        let rules: Rules = "othello,size=4".parse().unwrap();
        let list = scratch.text(&format!("{line},depth=1,exact={exact}"));
        let sizes =
            list.lines().map(|line| perfect_margin(&rules.parse_transcript(line).unwrap()).abs());
        f64::from(sizes.sum::<i32>()) / list.lines().count() as f64
    };
    assert!(mean_imbalance(12) < mean_imbalance(0) / 2.0);
    assert!(remarks(&scratch, line).contains("no more distinct openings"));
}

/// Black's margin by plain minimax.
fn perfect_margin(board: &outflank_rules::Board) -> i32 {
    let sign = board.side().sign();
    let after = board.legal().into_iter().map(|mv| {
        let mut next = board.clone();
        next.play(mv).unwrap();
        sign * perfect_margin(&next)
    });
    board.margin().unwrap_or_else(|| sign * after.max().unwrap())
}

#[test]
fn a_file_names_its_judge_and_is_not_overwritten() {
    let scratch = Scratch::new();
    let line = "openings --game grand,size=12 --count 5 --out list.txt";
    assert!(remarks(&scratch, line).contains("which `untrained,depth=2` finds level"));
    scratch.refuses(line, 1, &["--force"]);
    let played =
        scratch.json("match greedy random --game grand,size=12 --openings list.txt --games 10");
    assert_eq!(played["distinct_games"], 10);
}
