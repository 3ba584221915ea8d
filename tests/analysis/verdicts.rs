//! Scores that can be relied on.

use crate::common::{Scratch, public_data, stored};

#[test]
fn short_wipe_outs_are_found_and_each_position_has_its_row() {
    let table =
        Scratch::new().text(&format!("analyze {} --csv -", stored("as-saved/wipe-outs.obf")));
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let scores: Vec<_> = rows.iter().map(|row| (row[6], row[8])).collect();
    assert_eq!(scores, [("64", "true"), ("-64", "true"), ("64", "true")]);
}

#[test]
fn mirror_images_of_a_game_get_the_same_verdicts() {
    let verdicts = |moves: &str| -> Vec<_> {
        let review = Scratch::new().json(&format!("analyze --moves {moves} --engine nodes=30000"));
        let steps = review["games"][0]["moves"].as_array().unwrap();
        steps
            .iter()
            .map(|step| [&step["score"], &step["loss"]].map(|it| it.as_f64().unwrap()))
            .collect()
    };
    let first = verdicts("f5d6c3g5");
    assert_eq!(first[0][1], 0.0);
    for image in ["e6f4c3e7", "d3c5f6d2", "c4e3f6b4"] {
        assert_eq!(verdicts(image), first, "{image}");
    }
}

#[test]
fn a_move_scores_the_same_among_the_candidates_and_when_played() {
    let review =
        |moves: &str| Scratch::new().json(&format!("analyze --moves {moves} --engine nodes=30000"));
    for candidate in review("f5d6c3d3")["games"][0]["next"].as_array().unwrap() {
        let played = review(&format!("f5d6c3d3{}", candidate["move"].as_str().unwrap()));
        let [score, loss] =
            ["score", "loss"].map(|it| played["games"][0]["moves"][4][it].as_f64().unwrap());
        assert!((score - loss - candidate["score"].as_f64().unwrap()).abs() < 1e-6, "{candidate}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn a_best_move_counts_though_the_file_lists_another() {
    let (scratch, whole) =
        (Scratch::new(), std::fs::read_to_string(public_data("obf/fforum-20-39.obf")).unwrap());
    let first_moves =
        whole.lines().map(|line| line.split_inclusive(';').take(2).collect::<String>() + "\n");
    scratch.write("short.obf", first_moves.collect::<String>());
    scratch.write("whole.obf", whole);
    let rate = |file| {
        scratch.json(&format!("accuracy {file} --engine depth=8,exact=0"))["best_move_rate"].clone()
    };
    assert_eq!(rate("short.obf"), rate("whole.obf"));
}
