//! Generated openings.

use std::collections::HashSet;

use outflank_arena::Openings;
use outflank_engine::Baseline::Random;
use outflank_engine::Choice;
use outflank_rules::{Board, Rules};

use crate::scripted::{Scripted, on_threads};

/// Stands in for a score: level at eight legal moves.
fn imbalance(board: &Board) -> i32 {
    board.legal().len() as i32 - 8
}

fn generate(seed: u64, count: usize) -> Vec<Board> {
    let judge = Scripted::new(|board, _| {
        Ok(Choice { score: Some(imbalance(board)), ..board.legal()[0].into() })
    });
    Openings::balanced(&Rules::othello(), seed, &judge).first(count).unwrap().to_vec()
}

fn transcripts(boards: &[Board]) -> Vec<String> {
    boards.iter().map(Board::transcript).collect()
}

#[test]
fn openings_are_distinct_and_balanced() {
    let boards = generate(1, 2000);
    assert_eq!(boards.iter().map(Board::position_key).collect::<HashSet<_>>().len(), 2000);
    assert!(boards.iter().all(|board| board.moves().len() == 8 && imbalance(board).abs() <= 1));
}

#[test]
fn a_longer_list_begins_with_the_shorter_one_on_any_threads() {
    let long = transcripts(&on_threads(3, || generate(1, 300)));
    assert_eq!(long[..70], transcripts(&on_threads(1, || generate(1, 70))));
    assert_ne!(long[..70], transcripts(&generate(2, 70)));
}

#[test]
fn a_small_board_runs_out_of_openings_that_leave_a_game_to_play() {
    let rules: Rules = "othello,size=4".parse().unwrap();
    let mut openings = Openings::balanced(&rules, 1, &Random);
    let boards = openings.first(1_000_000).unwrap();
    assert!((200..10_000).contains(&boards.len()), "{}", boards.len());
    assert!(boards.iter().all(|board| board.margin().is_none() && board.empties() >= 4));
}
