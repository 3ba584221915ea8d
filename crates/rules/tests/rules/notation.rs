//! Transcripts, diagrams and pictures.

use outflank_game::Color;
use outflank_rules::{Content, Rules};

use crate::{cell, every_game, rules};

fn error(spec: &str, transcript: &str) -> String {
    rules(spec).parse_transcript(transcript).unwrap_err().to_string()
}

#[test]
fn the_usual_spellings_give_the_same_game() {
    for text in
        ["F5D6C3", "f5 d6\tc3\n", "f5,d6,c3", "F5-D6-C3", "1. f5 d6 2. c3", "othello f5d6c3"]
    {
        assert_eq!(rules("othello").parse_transcript(text).unwrap().transcript(), "f5d6c3");
    }
}

#[test]
fn a_hyphen_joins_cells_where_pieces_move() {
    let board = rules("miracle-five").parse_transcript("1. J9 a1\n2. j9-j5, a2").unwrap();
    assert_eq!(board.transcript(), "j9 a1 j9-j5 a2");
    assert!(error("miracle-five", "a1-b1").contains("move 1: a1-b1 is not legal"));
    assert!(error("miracle-five", "c3 a1 c3-d4").contains("who can play c3-c2 c3-b3"));
    assert!(error("ming-mang", "a2-b2 b1 - b2").contains("move 2"));
    assert!(error("ming-mang", "a2-").contains("\"a2-\" is not a move"));
}

#[test]
fn a_black_hole_transcript_begins_with_its_spec() {
    let line = "black-hole,hole=c3 f5d6";
    for spec in ["black-hole", "othello,hole=c3"] {
        let board = rules(spec).parse_transcript(line).unwrap();
        assert_eq!((board.transcript().as_str(), board.at(cell("c3"))), (line, Content::Hole));
    }
    assert_eq!(Rules::named_in(line), Some(rules("black-hole")));
    assert_eq!(Rules::named_in("f5d6"), None);
    assert!(error("black-hole", "f5d6").contains("say where the hole is"));
    assert!(error("othello", line).contains("a game of black-hole,hole=c3, not othello"));
    assert!(error("black-hole,hole=c4", line).contains("not black-hole,hole=c4"));
    assert!(error("black-hole", "black-hole,hole=d4 f5").contains("centre"));
}

#[test]
fn a_diagram_may_show_the_whole_grid() {
    let whole = rules("black-hole").start(Some(cell("c3"))).diagram();
    let fixed = rules("black-hole,hole=c3");
    assert_eq!(fixed.parse_diagram(&whole).unwrap().diagram(), fixed.start(None).diagram());
}

#[test]
fn impossible_diagrams_are_refused() {
    let othello = rules("othello").start(None).diagram();
    for (spec, first_cells, words) in [
        ("othello", "#", "no disc is on a hole"),
        ("othello", "Y", "X, O or -"),
        ("othello", "?", "cannot be in a position"),
        ("othello,hole=a1", "X", "no disc is on a hole"),
        ("black-hole", "-", "must be #"),
        ("black-hole", "##", "must be #"),
        ("revolution", "-", "four #"),
        ("revolution", "####", "four #"),
        ("mini", "-", "36 cells"),
    ] {
        let text = first_cells.to_owned() + &othello[first_cells.len()..];
        let error = rules(spec).parse_diagram(&text).unwrap_err().to_string();
        assert!(error.contains(words), "{spec}: {error}");
    }
}

#[test]
fn pictures_show_every_disc() {
    for rules in every_game() {
        let mut board = rules.start(rules.hole_choices().first().copied());
        board.play(board.legal()[0]).unwrap();
        let discs = board.count(Color::Black) + board.count(Color::White);
        assert_eq!(
            outflank_picture::sketch(&board, false).matches(['X', 'O']).count(),
            discs,
            "{rules}"
        );
        assert_eq!(outflank_picture::sketch(&board, true).matches('●').count(), discs, "{rules}");
        assert_eq!(
            outflank_picture::svg(&board).into_string().matches(r#"stroke-width=".8""#).count(),
            discs
        );
    }
}

#[test]
fn a_heat_map_has_a_figure_on_every_cell_and_escapes_its_title() {
    for rules in Rules::presets() {
        let svg = outflank_picture::heat_map(&rules, "<worth>", |_| -2.5).into_string();
        assert_eq!(svg.matches(">−2.5<").count(), rules.shape().cells.len(), "{rules}");
        assert!(svg.contains("&lt;worth&gt;") && !svg.contains("NaN"));
    }
}
