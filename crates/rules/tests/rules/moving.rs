//! The rules that random games seldom meet, in the games where pieces or panels move.

use outflank_game::{Color, Move};
use outflank_rules::{Board, Content};

use crate::{cell, drawn, rules};

/// Black to move, with each symbol on the cells that follow it.
fn set_up(spec: &str, pieces: &[(char, &str)]) -> Board {
    drawn(&rules(spec), Color::Black, |at| {
        let holds = |(_, cells): &&(char, &str)| cells.split(' ').any(|name| cell(name) == at);
        pieces.iter().find(holds).map_or('-', |&(symbol, _)| symbol)
    })
}

fn after(mut board: Board, moves: &str) -> Board {
    board.play_transcript(moves).unwrap();
    board
}

fn mv(text: &str) -> Move {
    text.parse().unwrap()
}

/// Plays on to the end with moves that take nothing, and gives the number of plies.
fn drift(mut board: Board, allowed: impl Fn(&Board, &Board) -> bool) -> usize {
    while board.margin().is_none() {
        let mut moves = board.legal();
        let turn = board.moves().len().pow(2) % moves.len();
        moves.rotate_left(turn);
        let children = moves.into_iter().filter(|&mv| mv != Move::Pass).map(|mv| {
            let mut child = board.clone();
            child.play(mv).unwrap();
            child
        });
        board = children.into_iter().find(|child| allowed(&board, child)).unwrap();
    }
    board.moves().len()
}

#[test]
fn ming_mang_forbids_a_position_to_come_back() {
    let board = after(rules("ming-mang").start(None), "a2-b2 h7-g7 b2-a2");
    assert!(!board.is_legal(mv("g7-h7")) && board.is_legal(mv("g7-f7")));
    // The same pieces with the other side to move are another position.
    assert!(after(board, "pass a2-b2").is_legal(mv("g7-h7")));
}

#[test]
fn a_pass_that_repetition_forces_may_be_left_out() {
    let start = set_up("ming-mang", &[('X', "a1"), ('O', "a2 b2 c1 h8")]);
    let board = after(start, "pass h8-h7 a1-b1 h7-h8");
    assert_eq!((board.legal(), board.must_pass()), (vec![Move::Pass], true));
    assert_eq!(after(board, "h8-g8").moves()[4..], [Move::Pass, mv("h8-g8")]);
}

#[test]
fn ming_mang_is_counted_after_two_passes_or_a_hundred_quiet_plies() {
    let walled = set_up("ming-mang,size=5", &[('X', "c1 c2 c3 c4 c5"), ('O', "e1")]);
    assert_eq!(after(walled, "pass pass").margin(), Some(15 - 1));
    let same_pieces = |a: &Board, b: &Board| a.count(Color::Black) == b.count(Color::Black);
    assert_eq!(drift(rules("ming-mang").start(None), same_pieces), 100);
}

#[test]
fn a_blocked_player_loses_unless_the_last_piece_can_jump() {
    let cornered = [('X', "a1"), ('O', "a2 b1")];
    assert_eq!(set_up("ming-mang,size=9", &cornered).margin(), Some(-81));
    let gundru = set_up("gundru", &cornered);
    assert_eq!(gundru.legal(), [mv("a1-c1"), mv("a1-a3"), Move::Pass]);
    assert_eq!(after(gundru, "a1-c1").at(cell("b1")), Content::Empty);
}

#[test]
fn the_last_move_of_the_largest_board_is_not_taken_for_a_pass() {
    let board = after(set_up("ming-mang,size=16", &[('X', "p16"), ('O', "a1")]), "p16-o16");
    assert_eq!(board.at(cell("o16")), Content::Disc(Color::Black));
}

#[test]
fn six_in_a_row_win_only_when_one_moves_away() {
    let start = set_up("miracle-five", &[('X', "b3 c3 d3 f3 g3"), ('O', "a9")]);
    let six = after(start, "e3 j9");
    assert_eq!(six.margin(), None);
    assert_eq!(after(six, "g3-g4").margin(), Some(1));
}

#[test]
fn miracle_five_is_drawn_at_the_third_time_or_after_300_plies() {
    let start = set_up("miracle-five", &[('Y', "c3"), ('Q', "h7")]);
    let round = "c3-c4 h7-h8 c4-c3 h8-h7";
    assert_eq!(after(start.clone(), round).margin(), None);
    assert_eq!(after(start.clone(), &[round; 2].join(" ")).margin(), Some(0));
    let unmarked = set_up("miracle-five", &[('X', "c3"), ('O', "h7")]);
    assert_eq!(after(unmarked.clone(), &[round; 2].join(" ")).margin(), None);
    assert_ne!(unmarked.position_key(), start.position_key());
    assert_eq!(
        drift(start, |_, child| child.margin().is_none() || child.moves().len() == 300),
        300
    );
}

fn greediest(board: &Board) -> Vec<Move> {
    let most = board.legal().into_iter().filter_map(|mv| board.greed(mv)).max();
    board.legal().into_iter().filter(|&mv| board.greed(mv) == most).collect()
}

#[test]
fn greedy_wins_else_blocks_else_lengthens() {
    let white_four = ('O', "a7 b7 c7 d7");
    assert_eq!(greediest(&set_up("miracle-five", &[('X', "a3 b3 c3 d3"), white_four])), [mv("e3")]);
    assert_eq!(greediest(&set_up("miracle-five", &[('X', "a3 b3 c3"), white_four])), [mv("e7")]);
    assert_eq!(greediest(&set_up("miracle-five", &[('X', "a3 b3 c3"), ('O', "j9")])), [mv("d3")]);
    let captures = set_up("ming-mang", &[('X', "a1 d8 h3"), ('O', "b1 c1 h4")]);
    assert_eq!(greediest(&captures), [mv("d8-d1")]);
}

#[test]
fn a_spent_right_to_slide_makes_another_position() {
    let board = rules("revolution").parse_transcript("c4 c3 d3 e3 f5 b4 b3 f6 f3 a3-a1").unwrap();
    let same_discs = board.rules().parse_diagram(&board.diagram()).unwrap();
    assert_ne!(same_discs.position_key(), board.position_key());
}
