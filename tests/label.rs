//! `label`, as users call it.

mod common;

use common::Scratch;

fn with_games(game: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .text(&format!("selfplay --game {game} --engine depth=1 --games 12 --seed 1 --out games"));
    scratch
}

#[test]
fn each_format_holds_the_same_scores_and_its_game_and_train_reads_it() {
    for game in ["mini", "anti", "black-hole", "gundru"] {
        let scratch = with_games(game);
        let trained = ["csv", "obf", "npy"].map(|format| {
            let all = if game == "gundru" { "" } else { "--all-moves" };
            let labelled =
                scratch.json(&format!("label games --engine depth=1 {all} --out l.{format}"));
            let report = scratch
                .json(&format!("train l.{format} --model pattern --seed 1 --out {format}.weights"));
            assert_eq!(report["positions"], labelled["positions"]);
            std::fs::read(scratch.path(&format!("{format}.weights"))).unwrap()
        });
        assert!(trained.iter().all(|weights| *weights == trained[0]), "{game}");
        assert_eq!(scratch.json("info npy.weights")["files"][0]["game"], game);
    }
}

#[test]
fn a_name_that_ends_in_gz_gives_a_packed_file() {
    let scratch = with_games("mini");
    for format in ["csv", "obf", "npy"] {
        let [plain, packed] = ["", ".gz"].map(|end| {
            scratch.text(&format!("label games --engine depth=1 --out l.{format}{end}"));
            std::fs::read(scratch.path(&format!("l.{format}{end}"))).unwrap()
        });
        let mut unpacked = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(&packed[..]), &mut unpacked).unwrap();
        assert!(unpacked == plain, "{format}");
        let [plain, packed] =
            ["", ".gz"].map(|end| scratch.text(&format!("convert l.{format}{end} --to csv")));
        assert_eq!(packed, plain);
    }
}

#[test]
fn solved_labels_are_exact_and_estimates_never_pass_for_that() {
    let scratch = with_games("othello");
    let range = "games --min-empties 9 --max-empties 9 --all-moves";
    scratch.text(&format!("label {range} --solve --out solved.obf"));
    let perfect = scratch.json("accuracy solved.obf --engine exact=9");
    assert_eq!([&perfect["mean_error"], &perfect["mean_loss"]], [0.0, 0.0]);
    let greedy = scratch.json("accuracy solved.obf --engine greedy");
    assert!(
        greedy["mean_loss"].as_f64() > Some(1.0) && greedy["mean_loss_error"].as_f64() > Some(0.0)
    );

    // Moves that the file does not list are solved, to the same effect.
    scratch.text("label solved.obf --solve --out best.obf");
    assert_eq!(scratch.json("accuracy best.obf --engine greedy"), greedy);

    scratch.text(&format!("label {range} --engine untrained,depth=1,exact=0 --out guessed.obf"));
    assert!(!scratch.text("convert guessed.obf --to csv").contains("true"));
    scratch.refuses("accuracy guessed.obf", 1, &["estimates", "label --solve"]);
    assert!(!scratch.text("solve guessed.obf").contains("the file says"));
    scratch.refuses("label games --solve --out all.csv", 1, &["game 0", "--max-empties"]);
    scratch.refuses("label games --out labels.txt", 2, &[".csv, .obf or .npy"]);
}

#[test]
fn a_killed_labelling_resumes_and_other_input_is_refused() {
    let scratch = with_games("othello");
    let line = "label games --engine depth=6 --out";
    scratch.text(&format!("{line} whole.csv"));
    let mut child = scratch.command(&format!("{line} l.csv --threads 1")).spawn().unwrap();
    while scratch.path("l.csv.partial/scores.txt").metadata().map_or(0, |it| it.len()) < 500 {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.refuses(&format!("{line} l.csv --max-empties 30"), 1, &["other positions"]);
    scratch.refuses("label games --engine depth=2 --out l.csv", 1, &["another engine"]);
    let report = scratch.json(&format!("{line} l.csv"));
    assert!(report["searched"].as_u64() < report["positions"].as_u64());
    assert_eq!(scratch.read("l.csv"), scratch.read("whole.csv"));
    assert!(!scratch.path("l.csv.partial").exists());
}

#[test]
fn a_labelling_of_format_version_1_goes_on() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("l.obf.partial")).unwrap();
    scratch.write("l.obf.partial/label.toml", include_str!("files/partial-labels-v1/label.toml"));
    scratch.write("l.obf.partial/scores.txt", include_str!("files/partial-labels-v1/scores.txt"));
    scratch.write("game.txt", "b1");
    let report = scratch.json("label game.txt --game othello,size=4 --solve --out l.obf");
    assert_eq!([&report["positions"], &report["searched"]], [2, 1]);
    assert!(scratch.read("l.obf").contains(":-10;"));
}
