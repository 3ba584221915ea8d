//! `show`, `perft` and `games`.

mod common;

use common::{Scratch, stored};
use serde_json::{Value, json};

/// The shortest game of Othello, which Black wins 64 to 0.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

#[test]
fn show_draws_the_board_with_its_moves() {
    let shown = Scratch::new().text("show --game othello,size=4 --moves b1");
    let expected = "\
othello,size=4

    a b c d
 1  +(X)+ .
 2  . X X .
 3  + X O .
 4  . . . .

+ legal   ( ) last move

Black (X) 4, White (O) 1. White to move.
Legal: a1 c1 a3
";
    assert_eq!(shown, expected);
}

#[test]
fn show_gives_the_side_the_moves_and_the_margin() {
    let scratch = Scratch::new();
    let fields = |line: &str| {
        let shown = scratch.json(&format!("show {line}"));
        json!([shown["side"], shown["legal"], shown["margin"]])
    };
    assert_eq!(fields(""), json!(["black", ["d3", "c4", "f5", "e6"], null]));
    assert_eq!(fields(&format!("--moves {WIPE_OUT}")), json!(["white", [], 64]));
    assert_eq!(fields(&format!("--game anti --moves {WIPE_OUT}")), json!(["white", [], -64]));
    assert_eq!(fields("--game reversi"), json!(["white", ["d4", "e4", "d5", "e5"], null]));
    let stuck = "--game othello,size=4 --position 'OX-------------- X'";
    assert_eq!(fields(stuck), json!(["black", ["pass"], null]));
    assert_eq!(fields(&format!("{stuck} --moves c1")), json!(["black", [], -16]));
}

#[test]
fn every_listed_game_is_shown_and_reads_its_own_position() {
    let scratch = Scratch::new();
    let games = scratch.json("games")["games"].as_array().unwrap().clone();
    assert_eq!(games.len(), 15);
    let text = scratch.text("games");
    for name in games.iter().map(|game| game["name"].as_str().unwrap()) {
        assert!(text.contains(name));
        let shown = scratch.json(&format!("show --game {name} --seed 1 --svg {name}.svg"));
        let svg = scratch.read(&format!("{name}.svg"));
        assert!(svg.starts_with("<svg xmlns") && svg.ends_with("</svg>\n"), "{name}");
        assert_eq!(
            scratch.json(&format!("show --game {name} --position {}", shown["position"])),
            shown
        );
    }
}

#[test]
fn a_picture_replaces_a_file_only_when_forced() {
    let scratch = Scratch::new();
    scratch.write("mine.svg", "mine");
    scratch.refuses("show --svg mine.svg", 1, &["mine.svg", "--force"]);
    assert_eq!(scratch.read("mine.svg"), "mine");
    scratch.text("show --svg mine.svg --force");
    assert_eq!(scratch.read("mine.svg"), scratch.text("show --svg -"));
    scratch.refuses("show --svg - --json", 2, &["stdout"]);
}

#[test]
fn the_hole_comes_from_the_moves_or_else_the_seed() {
    let scratch = Scratch::new();
    let game = |line: &str| scratch.json(&format!("show {line}"))["game"].clone();
    assert_eq!(game("--moves 'black-hole,hole=c3 f5'"), "black-hole,hole=c3");
    let holes: Vec<Value> =
        [1, 1, 2].map(|seed| game(&format!("--game black-hole --seed {seed}"))).into();
    assert!(holes[0] == holes[1] && holes[1] != holes[2], "{holes:?}");
    scratch.run("show --game black-hole").success().stderr(predicates::str::contains("seed "));
    scratch.run("show").success().stderr("");
}

#[test]
fn perft_counts_from_any_position() {
    let scratch = Scratch::new();
    let nodes = |line: &str| scratch.json(&format!("perft {line}"))["nodes"].clone();
    assert_eq!(nodes("0"), 1);
    assert_eq!(nodes("8"), 390_216);
    assert_eq!(nodes("7 --moves f5"), 390_216 / 4);
    assert_eq!(nodes("2 --game gundru"), 9024);
    assert_eq!(nodes(&format!("5 --moves {WIPE_OUT}")), 1);
    assert!(scratch.json("perft 1")["seconds"].is_number());
    assert!(scratch.text("perft 8").contains("390,216 nodes"));
}

#[test]
fn a_stored_board_file_opens_and_its_name_replaces_it() {
    let scratch = Scratch::new();
    let shown = scratch.json(&format!("show --game {}", stored("diamond-v1.board")));
    assert_eq!(shown["game"], "board=___2/__4/_4_1/3OX3/3XO3/_1_4/__4/___2");
    assert_eq!(scratch.json(&format!("show --game {}", shown["game"])), shown);
}

#[test]
fn mistakes_are_named() {
    let scratch = Scratch::new();
    scratch.write("bad.board", ". X O\n. ? .\n");
    scratch.refuses("show --game bad.board", 2, &["bad.board", "line 2", "'?'"]);
    scratch.refuses("show --game otelo", 2, &["did you mean othello?"]);
    scratch.refuses("show --moves f5f5", 1, &["--moves", "move 2", "f5 is not legal"]);
    scratch.refuses("show --position 'XO X'", 1, &["--position", "64 cells"]);
    scratch.refuses("perft 100000", 2, &["512"]);
}

#[test]
fn the_version_names_the_kernel_and_every_shell_gets_its_completions() {
    let scratch = Scratch::new();
    let output = scratch.command("--version").env("OUTFLANK_KERNEL", "portable").output().unwrap();
    let expected = format!("outflank {} (portable kernel)\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(scratch.text(&format!("completions {shell}")).contains("sprt-model"), "{shell}");
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
#[ignore = "needs qemu-user"]
fn a_processor_without_avx2_plays_the_same_games_and_learns() {
    let scratch = Scratch::new();
    let on_old = |line: &str| {
        let mut qemu = std::process::Command::new("qemu-x86_64");
        qemu.args(["-cpu", "qemu64", common::OUTFLANK]).args(line.split(' '));
        let output = qemu.current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(on_old("--version").contains("portable"));
    on_old("selfplay --games 10 --seed 1 --out old");
    scratch.text("selfplay --games 10 --seed 1 --out new");
    assert_eq!(on_old("convert old --to csv"), scratch.text("convert new --to csv"));
    if cfg!(feature = "train") {
        on_old("learn --game othello,size=4 --model neural --games 100 --rating-pairs 1 --seed 1");
    }
}
