//! Each format as other programs write it.

use outflank_game::Color;
use outflank_records::{Entry, Kind, Outcome, ReadOptions, Reader, Record};

use crate::{BEFORE_PASS, START, WIPEOUT, read};

fn only(text: &str, kind: Kind) -> Record {
    let mut reader = Reader::from_bytes("file", text, ReadOptions::default());
    let game = reader.next().unwrap().unwrap_or_else(|why| panic!("{text}: {why}")).into_record();
    assert!(reader.next().is_none() && reader.kinds().iter().eq([&kind]), "{text}");
    game
}

fn check(kind: Kind, cases: &[(&str, &str, Option<Outcome>)]) {
    for &(text, moves, outcome) in cases {
        let game = only(text, kind);
        assert_eq!((game.board.transcript().as_str(), game.outcome()), (moves, outcome), "{text}");
    }
}

#[test]
fn pgn_has_four_dialects() {
    let (black, white) = (Some(Outcome::Winner(Color::Black)), Some(Outcome::Winner(Color::White)));
    let edax = "[Date \"2020\"]\n[Date \"?\"]\n[FEN \"8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\"]\n\n\
                1. f5 d6 {a wins 34-30} 1-0\n";
    check(
        Kind::Pgn,
        &[
            ("[Result \"34-30\"]\n1. F5 D6\n3. C3 D3\n", "f5d6c3d3", Some(Outcome::Margin(4))),
            ("[White \"w\"]\n[Black \"b\"]\n[Result \"0-1\"]\n\n1. e6 f4 0-1", "e6f4", white),
            (edax, "f5d6", black),
            (
                "[Event \"e\"] [Site \"s\"] 1.f5! (1. e6 f4) 1... d6?? $2 ; c3\n2. c4 *",
                "f5d6c4",
                None,
            ),
            ("[Event \"e\"]\n1. f5 d6 1/2-1/2", "f5d6", Some(Outcome::Margin(0))),
            ("1. f5 d6\n2. c3 d3\n", "f5d6c3d3", None),
        ],
    );
    let xot = only("[Variant \"xot\"]\n1. f5 d6 2. c4 d3 3. c2 b3 4. b4 b5 5. c5", Kind::Pgn);
    assert_eq!((xot.imposed, xot.opening(None).transcript().as_str()), (8, "f5d6c4d3c2b3b4b5"));
}

#[test]
fn ggf_has_komi_and_endings() {
    check(
        Kind::Ggf,
        &[
            ("1 (;GM[Othello]TY[s8r18]RE[?]B[d3//0.01]W[C5/-2.39/1.5];)", "d3c5", None),
            (
                "(;GM[Othello]KB[1]KW[2]KM[-3.133]RE[-22.87]B[f5];)",
                "f5",
                Some(Outcome::Margin(-26)),
            ),
            ("(;GM[Othello]RE[-64.00:t]B[f5];)", "f5", Some(Outcome::Winner(Color::White))),
            ("(;GM[Othello]RE[+2.00:l]B[f5];)", "f5", None),
        ],
    );
    let two = read("2 (;GM[Othello]TY[10a];)(;GM[Othello]TY[88];)").unwrap();
    let games = ["grand,anti", "eight-stars"].map(|spec| spec.parse().unwrap());
    assert!(two.iter().map(|game| game.board.rules()).eq(&games));
}

#[test]
fn sgf_has_three_writers_and_variations() {
    check(
        Kind::Sgf,
        &[
            ("(;FF[4]GM[2]SZ[8]AB[e4][d5]AW[d4][e5]PL[B]B[f5];W[d6];)", "f5d6", None),
            ("(;GM[2]RE[W+4];B[fe];W[df])", "f5d6", Some(Outcome::Margin(-4))),
            ("(;GM[2]RE[Void]C[a \\] (b];B[f5](;W[d6];B[c3])(;W[f6]))", "f5d6c3", None),
            ("(;GM[2]RE[B+R];B[f5])", "f5", Some(Outcome::Winner(Color::Black))),
        ],
    );
}

#[test]
fn a_pass_may_be_written_or_left_out() {
    let (expected, moves) =
        (format!("{BEFORE_PASS}e3"), "B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];");
    let plain =
        ["", "pa", "PS", " pass ", "--", "@@@@"].map(|pass| format!("{BEFORE_PASS}{pass}e3"));
    let pgn = plain.clone().map(|moves| format!("[Event \"e\"]\n{moves}"));
    let sgf = ["", "B[PA];", "B[@@@@];", "B[];", "B[tt];"]
        .map(|pass| format!("(;GM[2];{moves}{pass}W[e3])"));
    let ggf = ["", "B[pa]", "B[PASS//1]"]
        .map(|pass| format!("(;GM[Othello]{}{pass}W[e3];)", moves.replace(';', "")));
    for text in plain.iter().chain(&pgn).chain(&sgf).chain(&ggf) {
        let board = read(&**text).unwrap().remove(0).board;
        assert_eq!((board.transcript(), board.moves().len()), (expected.clone(), 10), "{text}");
    }
    assert!(only(&format!("{WIPEOUT} pa pa"), Kind::Transcripts).is_finished());
}

#[test]
fn egaroucids_x_is_the_side_to_move_and_its_scores_are_estimates() {
    let mut reader = Reader::from_bytes("file", format!("{START} -4\n"), ReadOptions::default());
    let Some(Ok(Entry::Position(problem))) = reader.next() else { panic!("not a position") };
    assert_eq!(
        (problem.board.diagram(), problem.best, problem.exact),
        (format!("{START} X"), Some(-4.0), false)
    );
    assert!(reader.kinds().contains(&Kind::Egaroucid));
}

#[test]
fn a_table_needs_only_its_moves() {
    let game =
        only("Club night\n\nWhite;Moves;Black;Margin\n\"b;c\";F5 D6;a;−4,0\n;;;\n", Kind::Csv);
    assert_eq!(
        (game.details.white.as_deref(), game.outcome()),
        (Some("b;c"), Some(Outcome::Margin(-4)))
    );
}

#[test]
fn wthor_pads_in_two_ways_and_falls_back_on_numbers() {
    for padding in [0, 92] {
        let mut bytes = vec![20, 22, 6, 27, 1, 0, 0, 0, 0, 0, 0xE5, 7, 0, 0, 24, 0];
        bytes.extend([3, 0, 7, 0, 0, 0, 34, 41, 56, 64]);
        bytes.resize(16 + 68, padding);
        let game = read(bytes).unwrap().remove(0);
        assert_eq!(
            (game.board.transcript().as_str(), game.stated),
            ("f5d6", Some(Outcome::Margin(4)))
        );
        let names = [game.details.black, game.details.white, game.details.date];
        assert_eq!(names, [Some("player 7".into()), None, Some("2021".into())]);
        // It stops before the position that the theoretical score is of.
        assert_eq!(game.theory, None);
    }
}
