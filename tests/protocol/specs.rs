//! ENGINE specs on the command line.

use outflank_eval::Weights;

use crate::column;
use crate::common::Scratch;

fn write_weights(scratch: &Scratch, name: &str, game: &str) {
    let weights = Weights::untrained(&game.parse().unwrap());
    outflank_store::write_whole(&scratch.path(name), &weights.to_bytes()).unwrap();
}

#[test]
fn a_wrong_spec_is_wrong_usage() {
    let scratch = Scratch::new();
    for (line, words) in [
        ("gtp --engine default,dpeth=3", "did you mean `depth`?"),
        ("gtp --engine hash=99999999999", "from 1 to"),
        ("gtp --engine random,depth=3", "does not search"),
        ("gtp --engine default,dir=x", "only for gtp="),
        ("match gtp=x,depth=3 random", "GTP cannot pass on depth="),
        ("match gtp=x default --each nodes=100", "GTP cannot pass on nodes="),
        ("match gtp=x,time=100ms random", "whole seconds"),
        ("match gtp=x,time=1,tc=60 random", "not both"),
        ("openings --engine default,tc=1", "no clock"),
        ("match nboard=x,time=1s random", "NBoard cannot pass on time="),
        ("match random greedy --each name=a", "belongs to one engine"),
        ("match random,name=a greedy,name=a", "two engines"),
        ("check-engine default", "name a program"),
    ] {
        scratch.refuses(line, 2, &[words]);
    }
}

#[test]
fn what_is_not_there_is_named() {
    let scratch = Scratch::new();
    scratch.refuses("gtp --engine gredy", 1, &["did you mean `greedy`?"]);
    scratch.refuses("gtp --engine .", 1, &["holds no best.weights"]);
    scratch.refuses("gtp --game hex,anti", 1, &["outflank learn --game hex,anti"]);
    scratch.refuses("match gtp=no-such-engine random", 1, &["no-such-engine is not on the PATH"]);
    scratch.refuses("match gtp=x,dir=nowhere random", 1, &["dir=nowhere is not a folder"]);
}

#[test]
fn weights_say_what_the_game_is() {
    let scratch = Scratch::new();
    write_weights(&scratch, "run/best.weights", "mini");
    write_weights(&scratch, "holes.weights", "black-hole");
    scratch.text("match random run,depth=1 --games 2 --out m");
    assert!(column(&scratch, "m", "moves").iter().all(|moves| !moves.contains(['g', 'h', '7'])));
    scratch.refuses("match run random --game othello", 1, &["run: these weights are for mini"]);
    scratch.refuses("match run holes.weights", 1, &["for black-hole, not mini"]);
    scratch.text("match holes.weights random --game black-hole,hole=c3 --games 2");
}

#[test]
fn each_sets_what_an_engine_leaves_open() {
    let scratch = Scratch::new();
    scratch.text("match default depth=1 --each depth=2,exact=4 --games 4 --seed 1 --out a");
    scratch.text("match depth=2,exact=4 depth=1,exact=4 --games 4 --seed 1 --out b");
    assert_eq!(column(&scratch, "a", "moves"), column(&scratch, "b", "moves"));
    assert_eq!(column(&scratch, "a", "black")[..2], ["default", "default,depth=1"]);
    scratch.text("match default random --each depth=1,timeout=5s --games 2");
}

#[test]
fn a_run_folder_stands_for_its_generations_in_a_tournament() {
    let scratch = Scratch::new();
    for name in ["best", "gen-0000", "gen-0001"] {
        write_weights(&scratch, &format!("run/{name}.weights"), "mini");
    }
    let ratings = scratch.json("tournament run random --each depth=1 --games 2");
    let players = ratings["players"].as_array().unwrap();
    let mut names: Vec<_> = players.iter().map(|player| player["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names.join(" ").replace('\\', "/"), "random run/gen-0000 run/gen-0001");
}
