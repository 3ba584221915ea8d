//! Playing, judging and scheduling.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use outflank_arena::{ArenaError, Contest, Ending, Openings, Tally, play_pairs};
use outflank_engine::Baseline::{Greedy, Random};
use outflank_engine::{Clock, Fault, Player};
use outflank_game::Move;
use outflank_rules::Rules;
use outflank_stats::Pentanomial;

use crate::puppet::{Puppet, on_threads};

static NEVER: AtomicBool = AtomicBool::new(false);

fn openings() -> Openings<'static> {
    Openings::balanced(&Rules::othello(), 1, &Random)
}

fn play(players: [&dyn Player; 2], pairs: usize) -> Result<Tally, ArenaError> {
    play_pairs(players, openings().first(pairs)?, 1, &NEVER)
}

#[test]
fn pairs_arrive_in_order_and_end_where_asked_with_any_threads() {
    let run = |threads| {
        on_threads(threads, || {
            let mut contest = Contest::new(&Rules::othello(), &[&Greedy, &Random], vec![[0, 1]], 1);
            let mut rounds = Vec::new();
            let played = contest.play(&mut openings(), None, &NEVER, |pair, _| {
                rounds.push(pair.round);
                Ok(if pair.round == 1099 { Break(()) } else { Continue(()) })
            });
            played.unwrap();
            assert_eq!(rounds, (0..1100).collect::<Vec<_>>());
            contest.tallies()[0].clone()
        })
    };
    let tally = run(1);
    assert_eq!(tally, run(5));
    assert_eq!(tally, play([&Greedy, &Random], 1100).unwrap());
    assert!(tally.all.wins > tally.all.losses && tally.distinct.games() == 2200);
}

#[test]
fn equal_players_play_mirror_pairs_on_engines_that_are_reused() {
    let puppet = Puppet::first_move();
    let tally = on_threads(2, || play([&puppet, &puppet], 100)).unwrap();
    assert_eq!((tally.pairs, tally.mirrors), (Pentanomial([0, 0, 100, 0, 0]), 100));
    assert!(puppet.census.started.load(Relaxed) <= 4);
}

#[test]
fn each_misbehaviour_loses_the_game_and_the_engine_is_restarted() {
    let no_time = Some(Clock { remaining: Duration::ZERO, increment: Duration::from_secs(9) });
    let slow = Puppet::new(|board, _| {
        std::thread::sleep(Duration::from_millis(1));
        Ok(board.legal()[0].into())
    });
    for (puppet, ending) in [
        (Puppet::new(|_, _| Err(Fault::Crash(String::new()))), Ending::Crash),
        (Puppet::new(|_, _| Err(Fault::Hang(Duration::ZERO))), Ending::Hang),
        (Puppet::new(|_, _| Err(Fault::Garbage(String::new()))), Ending::Garbage),
        (Puppet::new(|_, _| Err(Fault::Flood)), Ending::Flood),
        (Puppet::new(|_, _| Err(Fault::Time)), Ending::Time),
        (Puppet::new(|_, _| Ok(Move::Pass.into())), Ending::Illegal),
        (Puppet { clock: no_time, ..slow }, Ending::Time),
    ] {
        let tally = play([&Greedy, &puppet], 3).unwrap();
        assert_eq!((tally.all.wins, tally.forfeits), (6, [[].into(), [(ending, 6)].into()]));
        assert_eq!(puppet.census.started.load(Relaxed), 6);
    }
}

#[test]
fn the_clock_gains_its_increment() {
    const HOUR: Duration = Duration::from_secs(3600);
    let watchful = Puppet::new(|board, clock| {
        let hours = clock.unwrap().remaining.div_duration_f64(HOUR).round() as usize;
        // No game has a pass this early.
        assert!(board.moves().len() > 11 || hours == board.moves().len() / 2 - 3);
        Ok(board.legal()[0].into())
    });
    let puppet = Puppet { clock: Some(Clock { remaining: HOUR, increment: HOUR }), ..watchful };
    assert_eq!(play([&puppet, &Greedy], 2).unwrap().forfeits, [[].into(), [].into()]);
}

#[test]
fn an_engine_that_cannot_start_stops_the_match() {
    let puppet = Puppet { lives: 3, ..Puppet::new(|_, _| Err(Fault::Flood)) };
    let error = on_threads(2, || play([&Greedy, &puppet], 100)).unwrap_err();
    assert_eq!(error.to_string(), "no lives left");
    assert!(puppet.census.started.load(Relaxed) <= 5);
}

#[test]
fn a_crash_during_a_stop_is_not_held_against_the_engine() {
    static STOP: AtomicBool = AtomicBool::new(false);
    let puppet = Puppet::new(|_, _| {
        STOP.store(true, Relaxed);
        Err(Fault::Crash("by Ctrl-C".to_owned()))
    });
    let tally = play_pairs([&Greedy, &puppet], openings().first(9).unwrap(), 1, &STOP);
    assert_eq!(tally.unwrap(), Tally::default());
}

#[test]
fn openings_that_run_out_bring_repeats_and_end_a_match_with_no_limit() {
    let puppet = Puppet::first_move();
    for (rounds, games) in [(Some(10), 20), (None, 12)] {
        let mut few = Openings::shuffled(openings().first(3).unwrap().to_vec(), 1);
        let mut contest = Contest::new(&Rules::othello(), &[&puppet, &puppet], vec![[0, 1]], 1);
        contest.play(&mut few, rounds, &NEVER, |_, _| Ok(Continue(()))).unwrap();
        let tally = &contest.tallies()[0];
        assert_eq!((tally.all.games(), tally.distinct.games(), tally.pairs.pairs()), (games, 6, 3));
    }
}

#[test]
fn a_large_tournament_keeps_few_engines_alive() {
    let puppet = Puppet::first_move();
    let players = [&puppet as &dyn Player; 30];
    let pairings = (1..30).map(|other| [0, other]).collect();
    let mut contest = Contest::new(&Rules::othello(), &players, pairings, 1);
    let go_on = |_: &_, _: &_| Ok(Continue(()));
    on_threads(2, || contest.play(&mut openings(), Some(16), &NEVER, go_on)).unwrap();
    assert!(contest.tallies().iter().all(|tally| tally.pairs_played() == 16));
    assert!(puppet.census.most_alive.load(Relaxed) <= 10);
    assert!(puppet.census.started.load(Relaxed) <= 2 * 30 + 10);
}
