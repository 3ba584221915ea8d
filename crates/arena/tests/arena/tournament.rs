//! Playing, judging and scheduling.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use outflank_arena::{ArenaError, Ending, Openings, Tally, Tournament, play_pairs};
use outflank_engine::Baseline::{Greedy, Random};
use outflank_engine::{Clock, Fault, Player};
use outflank_game::Move;
use outflank_job::Control;
use outflank_rules::Rules;
use outflank_stats::Pentanomial;

use crate::scripted::{Scripted, on_threads};

fn openings() -> Openings<'static> {
    Openings::balanced(&Rules::othello(), 1, &Random)
}

fn play(players: [&dyn Player; 2], pairs: usize) -> Result<Tally, ArenaError> {
    play_pairs(players, openings().first(pairs)?, 1, &Control::new())
}

#[test]
fn pairs_arrive_in_order_and_end_where_asked_with_any_threads() {
    let run = |threads| {
        on_threads(threads, || {
            let mut tournament =
                Tournament::new(&Rules::othello(), &[&Greedy, &Random], vec![[0, 1]], 1);
            let mut rounds = Vec::new();
            let played = tournament.play(&mut openings(), None, &Control::new(), |pair, _| {
                rounds.push(pair.round);
                Ok(if pair.round == 1099 { Break(()) } else { Continue(()) })
            });
            played.unwrap();
            assert_eq!(rounds, (0..1100).collect::<Vec<_>>());
            tournament.tallies()[0].clone()
        })
    };
    let tally = run(1);
    assert_eq!(tally, run(5));
    assert_eq!(tally, play([&Greedy, &Random], 1100).unwrap());
    assert!(tally.all.wins > tally.all.losses && tally.distinct.games() == 2200);
}

#[test]
fn equal_players_play_mirror_pairs_on_engines_that_are_reused() {
    let scripted = Scripted::first_move();
    let tally = on_threads(2, || play([&scripted, &scripted], 100)).unwrap();
    assert_eq!((tally.pairs, tally.mirrors), (Pentanomial([0, 0, 100, 0, 0]), 100));
    assert!(scripted.starts.started.load(Relaxed) <= 4);
}

#[test]
fn each_misbehaviour_loses_the_game_and_the_engine_is_restarted() {
    let no_time = Some(Clock { remaining: Duration::ZERO, increment: Duration::from_secs(9) });
    let slow = Scripted::new(|board, _| {
        std::thread::sleep(Duration::from_millis(1));
        Ok(board.legal()[0].into())
    });
    for (scripted, ending) in [
        (Scripted::new(|_, _| Err(Fault::Crash(String::new()))), Ending::Crash),
        (Scripted::new(|_, _| Err(Fault::Hang(Duration::ZERO))), Ending::Hang),
        (Scripted::new(|_, _| Err(Fault::Garbage(String::new()))), Ending::Garbage),
        (Scripted::new(|_, _| Err(Fault::Flood)), Ending::Flood),
        (Scripted::new(|_, _| Err(Fault::Time)), Ending::Time),
        (Scripted::new(|_, _| Ok(Move::Pass.into())), Ending::Illegal),
        (Scripted { clock: no_time, ..slow }, Ending::Time),
    ] {
        let tally = play([&Greedy, &scripted], 3).unwrap();
        assert_eq!((tally.all.wins, tally.forfeits), (6, [[].into(), [(ending, 6)].into()]));
        assert_eq!(scripted.starts.started.load(Relaxed), 6);
    }
}

#[test]
fn the_clock_gains_its_increment() {
    const HOUR: Duration = Duration::from_secs(3600);
    let watchful = Scripted::new(|board, clock| {
        let hours = clock.unwrap().remaining.div_duration_f64(HOUR).round() as usize;
        // No game has a pass this early.
        assert!(board.moves().len() > 11 || hours == board.moves().len() / 2 - 3);
        Ok(board.legal()[0].into())
    });
    let scripted = Scripted { clock: Some(Clock { remaining: HOUR, increment: HOUR }), ..watchful };
    assert_eq!(play([&scripted, &Greedy], 2).unwrap().forfeits, [[].into(), [].into()]);
}

#[test]
fn an_engine_that_cannot_start_stops_the_match() {
    let scripted = Scripted { lives: 3, ..Scripted::new(|_, _| Err(Fault::Flood)) };
    let error = on_threads(2, || play([&Greedy, &scripted], 100)).unwrap_err();
    assert_eq!(error.to_string(), "no lives left");
    assert!(scripted.starts.started.load(Relaxed) <= 5);
}

#[test]
fn a_crash_during_a_stop_is_not_held_against_the_engine() {
    static STOP: LazyLock<Control> = LazyLock::new(Control::new);
    let scripted = Scripted::new(|_, _| {
        STOP.stop();
        Err(Fault::Crash("by Ctrl-C".to_owned()))
    });
    let tally = play_pairs([&Greedy, &scripted], openings().first(9).unwrap(), 1, &STOP);
    assert_eq!(tally.unwrap(), Tally::default());
}

#[test]
fn openings_that_run_out_bring_repeats_and_end_a_match_with_no_limit() {
    let scripted = Scripted::first_move();
    for (rounds, games) in [(Some(10), 20), (None, 12)] {
        let mut few = Openings::shuffled(openings().first(3).unwrap().to_vec(), 1);
        let mut tournament =
            Tournament::new(&Rules::othello(), &[&scripted, &scripted], vec![[0, 1]], 1);
        tournament.play(&mut few, rounds, &Control::new(), |_, _| Ok(Continue(()))).unwrap();
        let tally = &tournament.tallies()[0];
        assert_eq!((tally.all.games(), tally.distinct.games(), tally.pairs.pairs()), (games, 6, 3));
    }
}

#[test]
fn a_large_tournament_keeps_few_engines_alive() {
    let scripted = Scripted::first_move();
    let players = [&scripted as &dyn Player; 30];
    let pairings = (1..30).map(|other| [0, other]).collect();
    let mut tournament = Tournament::new(&Rules::othello(), &players, pairings, 1);
    let go_on = |_: &_, _: &_| Ok(Continue(()));
    on_threads(2, || tournament.play(&mut openings(), Some(16), &Control::new(), go_on)).unwrap();
    assert!(tournament.tallies().iter().all(|tally| tally.pairs_played() == 16));
    assert!(scripted.starts.most_alive.load(Relaxed) <= 10);
    assert!(scripted.starts.started.load(Relaxed) <= 2 * 30 + 10);
}
