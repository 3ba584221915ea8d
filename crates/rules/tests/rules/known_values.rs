//! Figures and games from independent implementations.

use outflank_game::{Margin, Move};
use serde::Deserialize;

use crate::{on_every_kernel, rules};

const OTHELLO: [u64; 12] =
    [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800, 1939886636];

/// Each game's counts from depth 1.
const PERFT: &[(&str, &[u64])] = &[
    ("othello", OTHELLO.split_at(9).0),
    ("anti", OTHELLO.split_at(7).0),
    ("othello,size=4", &[4, 12, 44, 128, 424, 1256]),
    ("othello,size=4x6", &[4, 12, 50, 180, 798, 3338]),
    ("othello,start=parallel", &[4, 14, 68, 292, 1690, 9696]),
    ("mini", &[4, 12, 56, 244, 1364, 7604, 47740]),
    ("grand", &[4, 12, 56, 244, 1396, 8200, 55180]),
    ("black-hole,hole=c3", &[4, 10, 44, 168, 912, 4946]),
    ("eight-stars", &[4, 12, 56, 244, 1396, 8200, 55136]),
    ("annexation", &[4, 12, 56, 240, 1328, 7288, 46412]),
    ("nip", &[4, 12, 56, 244, 1392, 8000]),
    ("hex", &[6, 36, 264, 1854, 14274]),
    ("macbeth", &[6, 24, 72, 234, 780, 2874]),
    ("reversi,must-flip", &[4, 12, 24, 24, 96, 320, 1536]),
    ("reversi", &[4, 12, 24, 24, 272, 2816, 38176]),
    ("revolution", &[4, 12, 56, 242, 1364, 7876, 52026]),
    ("revolution,gaps=2", &[4, 12, 56, 240, 1332, 7552]),
    ("ming-mang", &[73, 4831]),
    ("gundru", &[99, 9024]),
    ("miracle-five", &[90, 8010]),
];

const DEEPER: [(&str, u32, u64); 3] =
    [("othello,size=4", 12, 57436), ("nip", 8, 365024), ("reversi,must-flip", 9, 38208)];

#[test]
fn perft_agrees() {
    let shallow = PERFT.iter().flat_map(|&(spec, counts)| {
        (1..).zip(counts).map(move |(depth, &nodes)| (spec, depth, nodes))
    });
    for (spec, depth, nodes) in shallow.chain(DEEPER) {
        for rules in on_every_kernel(spec) {
            assert_eq!(rules.start(None).perft(depth), nodes, "{rules:?} at depth {depth}");
        }
    }
}

#[test]
#[ignore = "counts two billion sequences"]
fn perft_of_othello_agrees_to_depth_12() {
    for (depth, nodes) in (1..).zip(OTHELLO) {
        assert_eq!(rules("othello").start(None).perft(depth), nodes, "depth {depth}");
    }
}

#[test]
fn a_drawn_hole_plays_like_a_fixed_one() {
    assert_eq!(rules("black-hole").start("c3".parse().ok()).perft(6), 4946);
    for size in [10, 12] {
        let drawn = rules(&format!("black-hole,size={size}")).start("e4".parse().ok());
        let fixed = rules(&format!("black-hole,size={size},hole=e4")).start(None);
        assert_eq!(drawn.perft(6), fixed.perft(6));
        assert!(drawn.perft(6) < 8200);
    }
}

#[derive(Deserialize)]
struct Case {
    game: String,
    moves: String,
    legal: Vec<usize>,
    margin: Margin,
}

#[test]
fn every_recorded_game_replays() {
    let lines: Vec<_> = include_str!("rule-cases.jsonl").lines().collect();
    assert_eq!(lines.len(), 162);
    for (number, line) in (1..).zip(lines) {
        let case: Case = serde_json::from_str(line).unwrap();
        for rules in on_every_kernel(&case.game) {
            let mut board = rules.start(None);
            let mut legal = Vec::new();
            for mv in case.moves.split(' ').map(|word| word.parse::<Move>().unwrap()) {
                legal.push(board.legal().len());
                board.play(mv).unwrap_or_else(|error| panic!("line {number}, {board:?}: {error}"));
            }
            assert_eq!(legal, case.legal, "line {number}, {rules:?}");
            assert_eq!(board.margin(), Some(case.margin), "line {number}, {rules:?}");
            assert_eq!(rules.parse_transcript(&case.moves).unwrap().moves(), board.moves());
        }
    }
}
