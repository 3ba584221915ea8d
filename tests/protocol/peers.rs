//! What other programs really do with our commands, and we with theirs.

use crate::Server;
use crate::common::Scratch;

fn with_peer() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("peer.sh", include_str!("peer.sh"));
    scratch
}

#[test]
fn ntest_gets_its_clock_in_whole_seconds() {
    let scratch = with_peer();
    scratch.text("match 'nboard=sh peer.sh NTest,tc=18.874+0.1' random --games 2");
    let heard = scratch.read("heard");
    assert!(heard.contains("TI[0:19/0:00]") && heard.contains("//0.126]"), "{heard}");
}

#[test]
fn edax_gets_its_time_for_a_move_as_main_time() {
    let scratch = with_peer();
    scratch.text("match 'gtp=sh peer.sh Edax,time=2s' random --games 2");
    assert!(scratch.read("heard").contains("time_settings 2 2 1"));
}

#[test]
fn a_limit_that_would_not_be_kept_is_refused() {
    for (engine, why) in [
        ("gtp=sh peer.sh Edax -l 4,tc=10", "ignores its level"),
        ("nboard=sh peer.sh Edax,tc=10", "keeps no clock"),
        ("gtp=sh peer.sh Egaroucid,tc=10", "keeps no clock"),
        ("gtp=sh peer.sh Egaroucid,time=1s", "keeps no clock"),
        ("gtp=sh peer.sh Other,tc=10", "keeps no clock"),
    ] {
        with_peer().refuses(&format!("match '{engine}' random --games 2"), 1, &[why]);
    }
}

#[test]
fn byo_yomi_without_a_count_of_moves_is_a_time_for_each_move() {
    let scratch = with_peer();
    scratch.write(
        "peer.sh",
        scratch.read("peer.sh").replace("genmove\\ntime_settings", "genmove\\noutflank-clock"),
    );
    let mut server = Server::start(&scratch, "gtp --engine 'gtp=sh peer.sh Edax'");
    server.send("time_settings 0 3 0\ntime_left black 3 0\ngenmove black");
    server.child.wait().unwrap();
    assert!(scratch.read("heard").contains("outflank-clock black 3.0000 3\n"));
}

#[test]
fn nboard_gets_scores_for_black_and_levels_for_depths() {
    let scratch = Scratch::new();
    let mut server = Server::start(&scratch, "nboard");
    let moves =
        ["E6", "F4", "E3", "F6", "G5", "D6", "E7", "F5", "C5"].map(|mv| format!("move {mv}\n"));
    server.send(&format!("set depth 2\n{}analyze", moves.concat()));
    let said = server.read_until(|line| line == "status");
    assert!(said.contains(&"analysis 9 64.00".to_owned()), "Black has won: {said:?}");

    let nodes = |keys: &str| -> u64 {
        let mut server = Server::start(&scratch, &format!("nboard --engine default{keys}"));
        server.send("set depth 11\nmove F5\nmove D6\nmove C3\ngo");
        let said = server.read_until(|line| line.starts_with("nodestats"));
        said.last().unwrap().split(' ').nth(1).unwrap().parse().unwrap()
    };
    assert!(2 * nodes("") < nodes(",prune=off"));
}

#[test]
fn nboard_can_open_our_ggf() {
    let scratch = Scratch::new();
    scratch.write(
        "g.pgn",
        "[Event \"Cup\"]\n[OpeningPlies \"2\"]\n[Result \"34-30\"]\n1. f5 d6 2. c3",
    );
    let ggf = scratch.text("convert g.pgn --to ggf");
    assert!(["EV[", "OP[", ":s]"].iter().all(|unknown| !ggf.contains(unknown)), "{ggf}");
    scratch.write("g.ggf", ggf);
    assert_eq!(scratch.text("convert g.ggf --to pgn"), scratch.text("convert g.pgn --to pgn"));
}

#[test]
fn a_finished_board_decides_unless_the_game_was_forfeited() {
    let scratch = Scratch::new();
    let moves = "B[E6]W[F4]B[E3]W[F6]B[G5]W[D6]B[E7]W[F5]B[C5]";
    for (result, black_wins) in [("-64.000", 1), ("-4", 1), ("-64.000:t", 0)] {
        scratch.write("g.ggf", format!("(;GM[Othello]RE[{result}]{moves};)"));
        assert_eq!(scratch.json("info g.ggf")["files"][0]["black_wins"], black_wins, "{result}");
    }
}
