//! The operations of the library: the reports of the command line, with progress and stopping.

mod common;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use common::{Scratch, stored};
use outflank::ops::{self, ArenaConfig, BoardConfig, MatchConfig, SprtConfig};
use outflank::{Control, EngineSpec, ErrorKind, Event};
use serde_json::Value;

fn engine(spec: &str) -> EngineSpec {
    spec.parse().unwrap()
}

fn arena(game: &str) -> ArenaConfig {
    ArenaConfig { game: game.parse().ok(), seed: Some(3), ..Default::default() }
}

/// A report as JSON, less what depends on the clock.
fn untimed(report: impl serde::Serialize) -> Value {
    match serde_json::to_value(report).unwrap() {
        Value::Array(items) => items.into_iter().map(untimed).collect(),
        Value::Object(fields) => (fields.into_iter())
            .filter(|(key, _)| !key.contains("second"))
            .map(|(key, value)| (key, untimed(value)))
            .collect(),
        other => other,
    }
}

/// A control that stops its work at the first progress in `unit`.
fn stopping_at(unit: &'static str) -> Control {
    let control = Control::new();
    control.clone().on_event(move |event| {
        if matches!(event, Event::Progress(progress) if progress.unit == unit) {
            control.stop();
        }
    })
}

/// Runs an operation whose search would take years, and stops it from another thread.
fn stopped_midway<R>(op: impl FnOnce(&Control) -> outflank::Result<R>) -> outflank::Result<R> {
    let control = Control::new();
    let other = control.clone();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(300));
        other.stop();
    });
    op(&control)
}

#[test]
fn a_sequential_test_gives_the_report_of_the_command_line() {
    let config = MatchConfig {
        first: engine("depth=2"),
        second: engine("depth=1"),
        arena: arena("mini"),
        sprt: SprtConfig { sprt: Some([0.0, 40.0]), ..Default::default() },
        ..Default::default()
    };
    let report = ops::play_match(&config, &Control::new()).unwrap();
    assert_eq!(report.figures.verdict, Some(ops::Verdict::H1));
    let typed = Scratch::new().json("match depth=2 depth=1 --game mini --sprt 0,40 --seed 3");
    assert_eq!(untimed(report), untimed(typed));
}

#[test]
fn a_tournament_a_solution_and_an_analysis_give_the_reports_of_the_command_line() {
    let (scratch, control) = (Scratch::new(), Control::new());
    let config = ops::TournamentConfig {
        engines: ["depth=1", "greedy", "random"].map(engine).into(),
        arena: arena("mini"),
        ..Default::default()
    };
    let typed = scratch.json("tournament depth=1 greedy random --game mini --seed 3");
    assert_eq!(untimed(ops::tournament(&config, &control).unwrap()), untimed(typed));

    let board = BoardConfig { game: "othello,size=4".parse().ok(), ..Default::default() };
    let solved = ops::solve(&ops::SolveConfig { board, ..Default::default() }, &control).unwrap();
    assert_eq!(solved.positions[0].score, -10);

    let board = BoardConfig { moves: Some("f5d6c3d3".into()), ..Default::default() };
    let reviews = ops::analyze(&ops::AnalyzeConfig { board, ..Default::default() }, &control);
    assert_eq!(untimed(reviews.unwrap()), untimed(scratch.json("analyze --moves f5d6c3d3")));
}

#[test]
fn progress_counts_up_to_the_total() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let control = Control::new().on_event(move |event| {
        if let Event::Progress(progress) = event {
            log.lock().unwrap().push((progress.unit, progress.done, progress.total));
        }
    });
    let (first, second) = (engine("greedy"), engine("random"));
    let config = MatchConfig { first, second, arena: arena("mini"), ..Default::default() };
    ops::play_match(&config, &control).unwrap();
    assert_eq!(heard.lock().unwrap().last(), Some(&("games", 200, Some(200))));
}

#[test]
fn an_error_has_a_kind_and_names_a_setting_but_no_flag() {
    let config = ops::BuildBookConfig { min_games: 0, ..Default::default() };
    let error = ops::build_book(&config, &Control::new()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Usage);
    assert!(error.to_string().contains("`min_games`") && !error.to_string().contains("--"));
    Scratch::new().refuses("book build x --out y --min-games 0", 2, &["--min-games"]);
}

#[test]
fn a_stop_does_not_wait_for_a_search() {
    let (scratch, endless) = (Scratch::new(), engine("depth=50,prune=0"));
    let (first, second) = (endless.clone(), endless.clone());
    let config = MatchConfig { first, second, ..Default::default() };
    assert_eq!(stopped_midway(|control| ops::play_match(&config, control)).unwrap().games, 0);

    let solved = stopped_midway(|control| ops::solve(&Default::default(), control));
    assert_eq!(solved.err().unwrap().kind(), ErrorKind::Stopped);

    let config = ops::SelfplayConfig {
        engine: Some(endless),
        out: scratch.path("games"),
        games: 10,
        ..Default::default()
    };
    let played = stopped_midway(|control| ops::selfplay(&config, control));
    assert_eq!(played.err().unwrap().kind(), ErrorKind::Stopped);
}

#[test]
fn a_book_that_was_stopped_resumes_to_the_same_bytes() {
    let scratch = Scratch::new();
    scratch.text("selfplay --engine depth=1 --games 300 --seed 1 --out games");
    let config = ops::BuildBookConfig {
        files: vec![scratch.path("games")],
        out: scratch.path("a.book"),
        engine: Some(engine("depth=2")),
        ..Default::default()
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let built = one_thread.install(|| ops::build_book(&config, &stopping_at("positions searched")));
    assert_eq!(built.err().unwrap().kind(), ErrorKind::Stopped);
    assert!(scratch.path("a.book.partial/searches").is_file() && !scratch.path("a.book").exists());

    scratch.refuses("book build games --engine depth=3 --out a.book", 1, &["a.book.partial"]);
    let [resumed, whole] = ["a.book", "b.book"].map(|name| {
        scratch.text(&format!("book build games --engine depth=2 --out {name}"));
        std::fs::read(scratch.path(name)).unwrap()
    });
    assert!(resumed == whole && !scratch.path("a.book.partial").exists());
}

#[test]
fn a_half_built_book_of_version_1_goes_on() {
    let scratch = Scratch::new();
    let mut copy = std::process::Command::new("sh");
    copy.args(["-c", &format!("cp -R {}/* .", stored("partial-book-v1"))]);
    assert!(copy.current_dir(scratch.path("")).status().unwrap().success());
    let [resumed, whole] = ["a.book", "b.book"].map(|name| {
        let options = "--engine untrained,depth=9 --min-games 1";
        scratch.text(&format!("book build games.txt {options} --out {name}"));
        std::fs::read(scratch.path(name)).unwrap()
    });
    assert!(resumed == whole && !scratch.path("a.book.partial").exists());
}

#[cfg(feature = "train")]
#[test]
fn a_run_that_was_stopped_goes_on_from_the_command_line() {
    let scratch = Scratch::new();
    let config = ops::LearnConfig {
        out: Some(scratch.path("called")),
        game: "othello,size=4x6".parse().ok(),
        generations: Some(2),
        seed: Some(1),
        ..Default::default()
    };
    let stopped = ops::learn(&config, &stopping_at("games"));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Stopped);
    scratch.text("learn --generations 1 --out called");
    let report = ops::learn(&config, &Control::new()).unwrap();
    assert_eq!(report.generations.len(), 3);

    scratch.text("learn --game othello,size=4x6 --generations 2 --seed 1 --out typed");
    let [called, typed] =
        [report.generations[2].weights.clone(), scratch.path("typed/gen-0002.weights")];
    assert!(std::fs::read(called).unwrap() == std::fs::read(typed).unwrap());
}
