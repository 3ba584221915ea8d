//! `solve`, `accuracy` and `bench`.

mod common;

use common::{Scratch, public_data, quoted};
use serde_json::{Value, json};

/// Positions of our own self-play, 12 and 16 moves from the end.
fn endings(scratch: &Scratch) {
    scratch.text("selfplay --games 6 --seed 1 --out games");
    let cut = |empties| {
        scratch.text(&format!(
            "convert games --to obf --min-empties {empties} --max-empties {empties}"
        ))
    };
    let lines = [cut(12), cut(16)].concat();
    let boards: Vec<_> = lines.lines().map(|line| line.split(';').next().unwrap()).collect();
    scratch.write("endings.obf", boards.join("\n"));
}

fn scores(result: &Value) -> Vec<i64> {
    result["positions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["score"].as_i64().unwrap())
        .collect()
}

#[test]
fn every_way_of_solving_agrees() {
    let scratch = Scratch::new();
    endings(&scratch);
    let expected = scores(&scratch.json("solve endings.obf --threads 1"));
    assert!(expected.len() >= 10);
    assert_eq!(scores(&scratch.json("solve endings.obf --threads 3 --hash 1")), expected);
    let signs: Vec<_> = expected.iter().map(|score| score.signum()).collect();
    assert_eq!(scores(&scratch.json("solve endings.obf --wld")), signs);

    let all = scratch.json("solve endings.obf --all-moves");
    assert_eq!(scores(&all), expected);
    for (solution, board) in
        all["positions"].as_array().unwrap().iter().zip(scratch.read("endings.obf").lines())
    {
        let shown = scratch.json(&format!("show --position '{board}'"));
        assert_eq!(
            solution["moves"].as_array().unwrap().len(),
            shown["legal"].as_array().unwrap().len()
        );
        let line: Vec<_> =
            solution["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        let end = scratch.json(&format!("show --position '{board}' --moves '{}'", line.join(" ")));
        let sign = if board.ends_with('X') { 1 } else { -1 };
        assert_eq!(end["margin"].as_i64(), solution["score"].as_i64().map(|score| sign * score));
    }
}

#[test]
fn a_finished_game_a_pass_and_other_games_are_solved() {
    let scratch = Scratch::new();
    let first = |line: &str| {
        let result = scratch.json(line);
        json!([result["positions"][0]["move"], result["positions"][0]["score"]])
    };
    assert_eq!(first("solve --moves f5d6c5f4e3f6g5e6e7"), json!([null, -64]));
    assert_eq!(first(&format!("solve --position 'OX{} X'", "-".repeat(62))), json!(["pass", -64]));
    assert_eq!(first("solve --game othello,size=4")[1], -10);
    assert_eq!(first("solve --game miracle-five --moves 'b2 a8 c2 c8 d2 e8 e2 g8'")[1], 1);
}

#[test]
fn a_wrong_published_score_is_marked_and_bad_input_is_named() {
    let scratch = Scratch::new();
    scratch.write("wrong.obf", format!("XO{} X; +2;", "-".repeat(62)));
    assert!(scratch.text("solve wrong.obf").contains("the file says +2"));
    scratch.refuses("solve --moves f5f5", 1, &["move 2", "f5", "not legal"]);
    scratch.refuses("solve --weights default --game mini,anti", 1, &["mini,anti", "learn"]);
    scratch.write("bare.obf", format!("XO{} X", "-".repeat(62)));
    scratch.refuses("accuracy bare.obf", 1, &["bare.obf", "no score"]);
}

#[test]
fn accuracy_is_perfect_for_the_solver_and_counts_errors() {
    let scratch = Scratch::new();
    let board = format!("XO{} X", "-".repeat(62));
    scratch.write("two.obf", format!("{board}; c1:+64;\n{board}; c1:+60;\n"));
    let result = scratch.json("accuracy two.obf");
    assert_eq!(
        json!([result["positions"], result["mean_error"], result["best_move_rate"]]),
        json!([2, 2.0, 1.0])
    );
    assert_eq!(scratch.json("accuracy two.obf --engine random")["mean_error"], Value::Null);
}

#[test]
fn an_equally_good_move_that_the_file_does_not_list_counts_as_best() {
    let scratch = Scratch::new();
    scratch.text("selfplay --games 20 --seed 1 --out games");
    scratch.text("convert games --to obf --max-empties 8 --out solved.obf");
    let result = scratch.json("accuracy solved.obf --engine untrained,time=1h");
    assert_eq!(json!([result["mean_error"], result["best_move_rate"]]), json!([0.0, 1.0]));
}

#[test]
fn exported_scores_of_revolution_hold_for_their_diagrams() {
    let scratch = Scratch::new();
    scratch.text("selfplay --game revolution --games 30 --seed 1 --out games --engine untrained,depth=1,exact=3");
    scratch.text("convert games --to obf --max-empties 3 --out solved.obf");
    let result = scratch.json("accuracy solved.obf --game revolution --engine untrained,exact=3");
    assert!(result["mean_error"] == 0.0 && result["positions"].as_u64() > Some(50), "{result}");
}

/// A change that moves this number changes how the engine plays.
#[test]
fn the_bench_signature_is_the_same_on_both_kernels() {
    let scratch = Scratch::new();
    let portable =
        scratch.command("bench --json").env("OUTFLANK_KERNEL", "portable").output().unwrap();
    let portable: Value = serde_json::from_slice(&portable.stdout).unwrap();
    assert_eq!(portable["kernel"], "portable");
    assert_eq!(scratch.json("bench")["nodes"], portable["nodes"]);
    assert_eq!(portable["nodes"], 12_346_792);
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn fforum_1_to_44_have_their_published_scores_and_moves() {
    let scratch = Scratch::new();
    let read =
        |name| std::fs::read_to_string(public_data(&format!("obf/fforum-{name}.obf"))).unwrap();
    let all = ["1-19", "20-39", "40-59"].map(read).join("\n");
    let problems: Vec<_> = all.lines().filter(|line| !line.trim().is_empty()).take(44).collect();
    scratch.write("problems.obf", problems.join("\n"));
    let result = scratch.json("solve problems.obf");
    assert_eq!(scores(&result).len(), 44);
    for (problem, solution) in problems.iter().zip(result["positions"].as_array().unwrap()) {
        assert_eq!(solution["score"], solution["expected"], "{problem}");
        let answer = format!(
            "{}:{:+}",
            solution["move"].as_str().unwrap(),
            solution["score"].as_i64().unwrap()
        );
        assert!(problem.to_lowercase().contains(&answer), "{answer} in {problem}");
    }
}

#[test]
#[ignore = "needs OUTFLANK_DATA"]
fn a_deeper_search_is_more_accurate() {
    let (scratch, file) = (Scratch::new(), quoted(&public_data("obf/fforum-1-19.obf")));
    let error = |engine| {
        scratch.json(&format!("accuracy {file} --engine {engine}"))["mean_error"].as_f64().unwrap()
    };
    assert!(error("untrained,depth=1") > error("default,depth=8,exact=0"));
    assert_eq!(error("default,exact=16"), 0.0);
}
