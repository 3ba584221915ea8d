//! What the trainer is given.

use outflank_records::{LeftOut, ReadOptions, Reader, Target, TrainingData};
use outflank_rules::Rules;

use crate::{START, WIPEOUT, random_games, written};

fn gather(bytes: impl Into<Vec<u8>>) -> TrainingData {
    let entries = Reader::from_bytes("file", bytes, ReadOptions::default());
    TrainingData::gather(&Rules::othello(), None, entries, 0).unwrap()
}

#[test]
fn scores_are_for_the_side_to_move() {
    let rules = Rules::othello();
    let late = rules.parse_transcript(&WIPEOUT[..14]).unwrap().diagram();
    let data = gather(format!("{START} -4\n{START} O; +6;\n{START} X;\n{late};e6e7\nf5 64-0\n"));
    let groups = data.position_files()[0].read().unwrap();
    let labels = groups[0].positions(&rules).map(Result::unwrap);
    let labels: Vec<_> =
        labels.map(|(board, score)| (board.side().symbol(), score / 128)).collect();
    assert_eq!(labels, [('X', -4), ('O', 6), ('O', -64), ('X', 64)]);
    assert_eq!((data.size(), data.left_out()), (1, LeftOut { unfinished: 1, unscored: 1 }));
}

#[test]
fn a_theoretical_score_counts_as_an_exact_search() {
    let mut bytes = written(&random_games(&Rules::othello(), 1), Target::Wthor);
    // With 23 empty cells White is to move, and Black is said to get 40 discs.
    (bytes[14], bytes[16 + 7]) = (23, 40);
    let games = gather(bytes).games().blocks()[0].read().unwrap();
    let plies = games[0].plies.iter().enumerate();
    let scored: Vec<_> =
        plies.filter_map(|(at, ply)| Some((at, ply.score? / 128, ply.exact))).collect();
    assert_eq!(scored, [(37, -16, true)]);
}
