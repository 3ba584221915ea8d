//! Batches, from the config to the games that are read back.

use std::ops::Range;
use std::path::Path;

use outflank_data::{DataSummary, Dataset, GameRecord, Inventory};
use outflank_engine::{Baseline, Choice, Clock, Engine, Fault, Player, StartError};
use outflank_game::Move;
use outflank_job::{Control, Event};
use outflank_rules::{Board, Rules};
use outflank_selfplay::{BatchConfig, Filled, Randomness, Worker};

fn config<'a>(rules: &'a Rules, player: &'a dyn Player) -> BatchConfig<'a> {
    BatchConfig { rules, player, seed: 7, randomness: Randomness::usual(rules), openings: &[] }
}

fn fill(config: BatchConfig, folder: &Path, numbers: Range<u64>) -> Filled {
    config.fill(folder, numbers, &Control::new()).unwrap()
}

fn open(folder: &Path) -> Dataset {
    Dataset::open(&[folder.to_owned()]).unwrap()
}

fn stored(folder: &Path) -> Vec<GameRecord> {
    open(folder).blocks().iter().flat_map(|block| block.read().unwrap()).collect()
}

fn played(config: BatchConfig, numbers: Range<u64>) -> Vec<GameRecord> {
    let mut worker = Worker::new(config).unwrap();
    numbers.map(|number| worker.play(number, &Control::new()).unwrap().unwrap()).collect()
}

/// Plays the first legal move, scored by the empties and "exact" from 20, and fails after `games`.
#[derive(Clone, Copy)]
struct Plodder {
    games: u32,
}

impl Player for Plodder {
    fn name(&self) -> String {
        "plodder".to_owned()
    }

    fn identity(&self) -> String {
        self.name()
    }

    fn start(&self, _: &Rules) -> Result<Box<dyn Engine>, StartError> {
        Ok(Box::new(*self))
    }
}

impl Engine for Plodder {
    fn new_game(&mut self, _: &Board, _: u64) -> Result<(), Fault> {
        self.games = self.games.checked_sub(1).ok_or(Fault::Crash("worn out".to_owned()))?;
        Ok(())
    }

    fn choose(&mut self, board: &Board, _: Option<Clock>) -> Result<Choice, Fault> {
        let (score, exact) = (Some(board.empties() as i32), board.empties() <= 20);
        Ok(Choice { score, exact, ..board.legal()[0].into() })
    }
}

#[test]
fn plies_say_how_they_were_chosen() {
    let rules = Rules::othello();
    let (mut openings, mut open_moves, mut strays, mut passes) = (Vec::new(), 0, 0, 0);
    for game in played(config(&rules, &Plodder { games: 500 }), 0..500) {
        let opening = game.plies.iter().take_while(|ply| ply.score.is_none()).count();
        openings.push(opening);
        let replayed = game.replay(&rules, |board, ply| {
            if ply.mv == Move::Pass {
                assert_eq!((ply.score, ply.random), (None, false));
                passes += 1;
            } else if board.moves().len() < opening {
                assert!(ply.random);
            } else {
                assert_eq!(ply.score, Some(board.empties() as i16));
                assert_eq!(ply.exact, board.empties() <= 20);
                assert!(if ply.random { !ply.exact } else { ply.mv == board.legal()[0] });
                open_moves += u32::from(!ply.exact);
                strays += u32::from(ply.random);
            }
        });
        replayed.unwrap();
    }
    assert_eq!((openings.iter().min(), openings.iter().max()), (Some(&2), Some(&11)));
    assert!((0.034..0.046).contains(&(f64::from(strays) / f64::from(open_moves))));
    assert!(passes > 0);
}

#[test]
fn only_missing_games_are_played_and_blocks_do_not_depend_on_the_cuts() {
    let (rules, root) = (Rules::othello(), tempfile::tempdir().unwrap());
    let (pieces, whole) = (root.path().join("pieces"), root.path().join("whole"));
    let config = config(&rules, &Baseline::Random);
    let edge = 65_536;
    let all = edge - 100..edge + 100;
    fill(config, &pieces, edge - 60..edge - 40);
    fill(config, &pieces, edge + 90..edge + 100);
    let expected = Filled { total: 200, found: 30, played: 170, damaged: 0 };
    assert_eq!(fill(config, &pieces, all.clone()), expected);
    assert_eq!(Inventory::by_name(&pieces).unwrap().pieces, [all.start..edge, edge..all.end]);
    assert_eq!(fill(config, &pieces, all.clone()).played, 0);
    fill(config, &whole, all.clone());

    assert_eq!(open(&pieces).fingerprint(), open(&whole).fingerprint());
    let sizes: Vec<_> = open(&pieces).blocks().iter().map(|block| block.games()).collect();
    assert_eq!(sizes, [100, 100]);
    // Both folders together hold each game twice.
    for folder in [&pieces, &whole, root.path()] {
        assert_eq!(stored(folder), played(config, all.clone()));
    }
}

#[test]
fn overlapping_chunks_become_one_under_a_reader_that_had_listed_them() {
    let (rules, folder) = (Rules::othello(), tempfile::tempdir().unwrap());
    let config = config(&rules, &Baseline::Random);
    let games = played(config, 0..30);
    config.begin(folder.path()).unwrap();
    for piece in [0..12, 0..5, 3..4, 9..20, 20..30] {
        config.settings("".as_ref()).unwrap().batch().write(folder.path(), &games[piece]).unwrap();
    }
    let listed = open(folder.path());
    assert_eq!(fill(config, folder.path(), 0..30).played, 0);
    assert_eq!(Inventory::by_name(folder.path()).unwrap().pieces.len(), 1);
    assert_eq!(listed.blocks()[0].read().unwrap(), games);
}

#[test]
fn a_stop_saves_what_was_played() {
    let (rules, folder) = (Rules::othello(), tempfile::tempdir().unwrap());
    let stopper = Control::new();
    let control = stopper.clone().on_event(move |event| {
        if matches!(event, Event::Progress(progress) if progress.done > 0) {
            stopper.stop();
        }
    });
    let config = config(&rules, &Baseline::Random);
    let progress = config.fill(folder.path(), 0..1_000_000_000, &control).unwrap();
    assert!(progress.played > 0);
    assert_eq!(
        DataSummary::take(&open(folder.path()), &Control::new()).unwrap().games,
        progress.played
    );
}

#[test]
fn a_failing_engine_is_reported_and_its_finished_games_are_saved() {
    let (rules, folder) = (Rules::othello(), tempfile::tempdir().unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let config = config(&rules, &Plodder { games: 5 });
    let error = pool.install(|| config.fill(folder.path(), 0..9, &Control::new())).unwrap_err();
    assert_eq!(error.to_string(), "game 5: the engine crashed: worn out");
    assert_eq!(stored(folder.path()), played(config, 0..5));
}

#[test]
fn symmetric_games_count_as_one() {
    let (rules, folder) = (Rules::othello(), tempfile::tempdir().unwrap());
    let player = Plodder { games: 100 };
    let randomness = Randomness { opening_plies: [0, 0], random_moves: 0.0 };
    let game = played(BatchConfig { randomness, ..config(&rules, &player) }, 0..1).remove(0);
    let images = rules.shape().symmetries.iter().map(|symmetry| {
        let mut image = game.clone();
        image.plies.iter_mut().for_each(|ply| ply.mv = symmetry.piece_move(ply.mv));
        image
    });
    let mut games: Vec<_> = images.filter(|game| game.replay(&rules, |_, _| {}).is_ok()).collect();
    games.extend(played(config(&rules, &Baseline::Random), 0..2));
    games.iter_mut().zip(0..).for_each(|(game, number)| game.number = number);
    outflank_data::Batch::new(&rules, 1).write(folder.path(), &games).unwrap();
    let summary = DataSummary::take(&open(folder.path()), &Control::new()).unwrap();
    assert_eq!(
        (summary.games, summary.distinct_games, summary.distinct_is_estimate),
        (6, 3, false)
    );
}
