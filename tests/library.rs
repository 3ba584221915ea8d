//! The public API, as programs written against it use it. A release must not make them change.

mod common;

use common::{Scratch, quoted};
use outflank::{Choice, Engine, Error, Game, MatchResult, Position, Weights, play_match, selfplay};

fn game(spec: &str) -> Game {
    spec.parse().unwrap()
}

fn fault<T: std::fmt::Debug>(result: outflank::Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn every_preset_has_shipped_weights_that_beat_greedy() {
    for game in Game::presets() {
        let weights = Weights::shipped(&game).unwrap();
        assert_eq!(weights.game(), game);
        let (ours, greedy) =
            (Engine::with_weights(&weights, "depth=2"), Engine::new(&game, "greedy"));
        let result = play_match(&ours.unwrap(), &greedy.unwrap(), 20, 1).unwrap();
        assert!(result.score >= 0.7, "{game}: {result:?}");
    }
}

#[test]
fn engines_play_in_a_pool_of_the_caller_s_on_a_board_from_a_file() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/diamond-v1.board");
    let diamond = Game::load(path).unwrap();
    let [search, random] = ["untrained", "random"].map(|spec| Engine::new(&diamond, spec).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let result = pool.install(|| play_match(&search, &random, 10, 1)).unwrap();
    assert_eq!(result.wins + result.draws + result.losses, 10);
    let holed = |seed| game("black-hole").seeded_start(seed).to_string();
    assert!((1..9).any(|seed| holed(seed) != holed(0)));
}

#[test]
fn a_search_solves_passes_and_refuses() {
    let small = game("othello,size=4");
    let mut engine = Engine::new(&small, "untrained,depth=1,exact=12").unwrap();
    let blocked = small.position("XO-------------- O").unwrap();
    assert!(!blocked.black_to_move() && engine.search(&blocked).unwrap().mv == "pass");
    let mut position = small.start();
    let first = engine.search(&position).unwrap();
    assert!(first.exact && first.score == Some(-10.0));
    while position.margin().is_none() {
        let choice = engine.search(&position).unwrap();
        position.play(&choice.mv).unwrap();
    }
    assert_eq!(position.margin(), Some(-10));
    assert_eq!(small.position(&position.to_string()).unwrap().margin(), Some(-10));

    assert!(fault(engine.search(&position)).contains("over"));
    assert!(fault(engine.search(&game("hex").start())).contains("hex"));
    assert!(fault(Engine::new(&small, "untrained,dept=3")).contains("depth"));
    assert!(fault(Weights::shipped(&small)).contains("learn"));
    assert!(fault(Weights::load("nowhere.weights")).contains("nowhere.weights"));
    assert!(fault(play_match(&engine, &engine, 0, 1)).contains("not 0"));
}

#[test]
fn games_and_matches_are_those_of_the_command_line() {
    let (scratch, mini) = (Scratch::new(), game("mini"));
    let [deep, shallow] = ["depth=2", "depth=1"].map(|limits| Engine::new(&mini, limits).unwrap());
    selfplay(&deep, 50, 3, scratch.path("called")).unwrap();
    scratch.text("selfplay --game mini --engine depth=2 --games 50 --seed 3 --out typed");
    let games =
        |name| scratch.text(&format!("convert {} --to transcript", quoted(&scratch.path(name))));
    assert_eq!(games("called"), games("typed"));
    assert_eq!(scratch.read("called/goal.toml"), scratch.read("typed/goal.toml"));

    let called = play_match(&deep, &shallow, 60, 3).unwrap();
    let typed = scratch.json("match depth=2 depth=1 --game mini --games 60 --seed 3");
    assert_eq!((&typed["wins"], &typed["elo"]), (&called.wins.into(), &called.elo.into()));
}

#[test]
fn a_match_tells_of_forfeits() {
    let quitter =
        r#"gtp=sh -c 'while read l; do case $l in genmove*) exit;; esac; printf "=\n\n"; done'"#;
    let [random, quitter] =
        ["random", quitter].map(|spec| Engine::new(&game("othello"), spec).unwrap());
    let result = play_match(&random, &quitter, 4, 1).unwrap();
    assert_eq!((result.wins, result.forfeits), (4, [0, 4]));
}

#[test]
fn the_score_counts_repeated_games_too() {
    let small = game("othello,size=4");
    let [deep, shallow] =
        ["untrained,depth=2", "untrained,depth=1"].map(|spec| Engine::new(&small, spec).unwrap());
    let result = play_match(&deep, &shallow, 2000, 1).unwrap();
    let points = result.wins as f64 + result.draws as f64 / 2.0;
    assert_eq!(result.score, points / (result.wins + result.draws + result.losses) as f64);
}

const _: () = {
    const fn threads_may_share<T: Send + Sync>() {}
    threads_may_share::<(Game, Position, Weights, Engine, Choice, MatchResult, Error)>();
    #[cfg(feature = "train")]
    threads_may_share::<outflank::Training>();
};

#[cfg(feature = "train")]
#[test]
fn training_writes_weights_and_overwrites_none() {
    let scratch = Scratch::new();
    let untrained = Engine::new(&game("othello,size=4x6"), "untrained,depth=1,exact=4").unwrap();
    selfplay(&untrained, 2000, 1, scratch.path("games")).unwrap();
    let training = outflank::Training::new([scratch.path("games")]).epochs(1).seed(1);
    let patterns = training.run(scratch.path("a.weights")).unwrap();
    assert!(fault(training.run(scratch.path("a.weights"))).contains("exists"));
    let without_data = outflank::Training::new([""; 0]);
    assert!(fault(without_data.run(scratch.path("c.weights"))).contains("at least one folder"));

    training.starting_from(&patterns).neural().run(scratch.path("b.weights")).unwrap();
    assert_eq!(scratch.json("info b.weights")["files"][0]["weights"]["model"], "neural");
    let grown = Weights::load(scratch.path("b.weights")).unwrap();
    let grown = Engine::with_weights(&grown, "depth=1,exact=4").unwrap();
    assert!(play_match(&grown, &untrained, 100, 1).unwrap().score > 0.7);
}
