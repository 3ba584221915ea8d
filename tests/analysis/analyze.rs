//! `analyze`

use outflank_rules::PRESETS;
use serde_json::{Value, json};

use crate::GAME;
use crate::common::{Scratch, public_data, quoted, stored};

const QUICK: &str = "--engine default,depth=1,exact=6";

fn moves(game: &Value) -> &[Value] {
    game["moves"].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn pgn(black: &str, white: &str, rest: &str) -> String {
    format!("[Black \"{black}\"]\n[White \"{white}\"]\n{rest}\n\n")
}

#[test]
fn the_last_twenty_empties_are_exact_and_their_losses_lead_to_the_result() {
    let scratch = Scratch::new();
    let game = &scratch.json(&format!("analyze --moves {GAME}"))["games"][0];
    assert_eq!((&game["opening"], &game["margin"]), (&json!("Perpendicular"), &json!(6)));
    assert_eq!((moves(game).len(), &moves(game)[57]["move"]), (61, &json!("pass")));
    assert_eq!(moves(game)[0]["exact"], false);

    let solved = scratch.json(&format!("solve --moves {}", &GAME[..80]));
    let mut margin = number(&solved["positions"][0]["score"]);
    for step in &moves(game)[40..] {
        let sign = if step["side"] == "black" { 1.0 } else { -1.0 };
        assert_eq!(
            (&step["exact"], number(&step["score"])),
            (&json!(true), sign * margin),
            "{step}"
        );
        assert_eq!(step["loss"] == 0.0, step["best"] == step["move"], "{step}");
        margin -= sign * number(&step["loss"]);
    }
    assert_eq!(margin, 6.0);
}

#[test]
fn a_wipe_out_turns_on_the_losers_blunder() {
    let line = "analyze --moves f5d6c5f4e3f6g5e6e7 --engine default,depth=2";
    let game = &Scratch::new().json(line)["games"][0];
    let last = &moves(game)[7];
    assert_eq!((&last["grade"], &last["line"][0]), (&json!("blunder"), &last["best"]));
    assert!((number(&last["score"]) - number(&last["loss"]) + 64.0).abs() < 0.02, "{last}");
    assert_eq!(number(&game["turning_point"]) % 2.0, 0.0, "it is a move of White's");
    assert!(Scratch::new().text(line).contains("8. e6??  White loses"));
}

#[test]
fn imposed_moves_count_against_nobody() {
    let scratch = Scratch::new();
    scratch.write("plain.txt", "f5f6e6f4g7c6e3d6");
    scratch.write("xot.pgn", pgn("a", "b", "[Variant \"xot\"]\nf5f6e6f4g7c6e3d6"));
    let lost = |args: &str| {
        let game = &scratch.json(&format!("analyze {args} {QUICK}"))["games"][0];
        number(&game["black"]["loss"]) + number(&game["white"]["loss"])
    };
    assert!(lost("plain.txt") > 10.0);
    assert_eq!([lost("xot.pgn"), lost("plain.txt --imposed 8")], [0.0, 0.0]);
    assert_eq!(lost("xot.pgn --imposed 0"), lost("plain.txt"));
}

#[test]
fn a_file_is_summed_by_player_whatever_the_threads() {
    let scratch = Scratch::new();
    let games = [pgn("Ann", "Bo", GAME), pgn("Bo", "Cy", "f5f6e6f4g7"), pgn("Cy", "Ann", "f5d6")];
    scratch.write("club.pgn", games.concat());
    let line = "analyze club.pgn --engine default,nodes=2000";
    let all = scratch.json(&format!("{line} --threads 3"));
    assert_eq!(all, scratch.json(&format!("{line} --threads 1")));
    let bo = all["players"].as_array().unwrap().iter().find(|one| one["name"] == "Bo").unwrap();
    let own = number(&all["games"][0]["white"]["loss"]) + number(&all["games"][1]["black"]["loss"]);
    assert!(bo["games"] == 2 && (number(&bo["loss"]) - own).abs() < 0.01, "{bo}");
    assert_eq!(scratch.json(&format!("{line} --only 2"))["games"], json!([all["games"][1]]));
    assert_eq!(scratch.json(&format!("{line} --only 2-"))["games"][1], all["games"][2]);
    scratch.refuses(&format!("{line} --only 4"), 1, &["number 3"]);
    scratch.refuses(&format!("{line} --kifu -"), 2, &["--only"]);
}

#[test]
fn names_stay_text_in_every_output() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", pgn("<script>", "=1+1", GAME));
    let text =
        scratch.text(&format!("analyze a.pgn {QUICK} --html a.html --csv a.csv --kifu a.svg"));
    assert!(text.starts_with("<script> – =1+1"), "{text}");
    for markup in ["a.html", "a.svg"].map(|name| scratch.read(name)) {
        assert!(markup.contains("&lt;script&gt; – =1+1") && !markup.contains("<script"));
        assert!(markup.contains(">60</text>") && !markup.contains(">61</text>"));
        assert!(!markup.contains("src=") && !markup.contains("href="));
    }
    let table = scratch.read("a.csv");
    assert_eq!(table.lines().count(), 62);
    assert!(table.lines().nth(2).unwrap().starts_with("1,2,white,'=1+1,f4,"), "{table}");
}

#[test]
fn every_game_is_analysed() {
    let scratch = Scratch::new();
    for name in PRESETS.iter().map(|preset| preset.name) {
        scratch.text(&format!(
            "selfplay --game {name} --engine random --games 1 --seed 1 --out {name}"
        ));
        let line =
            format!("analyze {name} --imposed 0 --engine untrained,depth=1 --html {name}.html");
        let game = &scratch.json(&line)["games"][0];
        assert!(game["game"].as_str().unwrap().starts_with(name) || name == "black-hole");
        assert!(
            game["margin"].is_i64() && moves(game).iter().all(|step| number(&step["loss"]) >= 0.0)
        );
    }
}

#[test]
fn a_file_may_mix_games() {
    let scratch = Scratch::new();
    scratch.write("mixed.txt", "f5\nmini b3\nf5d6\n");
    let games = &scratch.json(&format!("analyze mixed.txt {QUICK}"))["games"];
    assert_eq!([0, 1, 2].map(|at| &games[at]["game"]), ["othello", "mini", "othello"]);
}

#[test]
fn files_are_written_though_nobody_reads_the_text() {
    let (scratch, (reader, writer)) = (Scratch::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = scratch.command(&format!("analyze --moves f5 {QUICK} --csv a.csv"));
    assert!(command.stdout(writer).status().unwrap().success());
    assert_eq!(scratch.read("a.csv").lines().count(), 2);
}

#[test]
fn a_position_gets_its_best_moves_in_the_game_of_the_weights() {
    let line = format!("analyze --position '---- -OX- -XO- ---- X' --engine {}", stored("run-v1"));
    let game = &Scratch::new().json(&line)["games"][0];
    let best = &game["next"][0];
    assert_eq!((&best["score"], &best["exact"]), (&json!(-10.0), &json!(true)));
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", "f5d6\nf5a1\n");
    scratch.refuses("analyze bad.txt", 1, &["bad.txt", "line 2", "a1", "--skip-invalid"]);
    assert_eq!(
        scratch.json(&format!("analyze bad.txt --skip-invalid {QUICK}"))["players"][0]["games"],
        1
    );
    scratch.refuses("analyze", 2, &["FILE"]);
    scratch.refuses("analyze --moves f5 --html bad.txt", 1, &["--force"]);
    scratch.refuses("analyze --moves f5 --html - --json", 2, &["stdout"]);
    scratch.refuses("analyze --moves f5 --html twice --csv twice", 2, &["go to twice"]);
    scratch.refuses("analyze --moves f5 --engine random", 2, &["own search"]);
    scratch.refuses("analyze --moves f5 --engine default,tc=10", 2, &["no clock"]);
}

#[test]
#[ignore = "needs the public data"]
fn openings_have_their_conventional_names() {
    let listed = std::fs::read_to_string(public_data("openings.csv")).unwrap();
    assert_eq!(listed.lines().count(), 45);
    for (name, moves) in listed.lines().skip(1).map(|line| line.split_once(',').unwrap()) {
        let board = outflank_rules::Rules::othello().parse_transcript(moves).unwrap();
        assert_eq!(outflank_analysis::opening(&board), Some(name));
    }
}

#[test]
#[ignore = "needs the public data"]
fn a_real_game_of_xot_begins_at_its_ninth_move() {
    let line = format!("analyze {} {QUICK}", quoted(&public_data("pgn/playok_xot.pgn")));
    let game = &Scratch::new().json(&line)["games"][0];
    assert_eq!(moves(game).iter().position(|step| step["imposed"] == false), Some(8));
}
