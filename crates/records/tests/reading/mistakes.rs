//! Bad records are named, and can be left out.

use outflank_records::{ReadOptions, Reader, Target};
use outflank_rules::Rules;
use outflank_text::MAX_RECORD_BYTES;

use crate::{START, random_games, read, written};

/// A bad record between two good ones, and what is said about it.
const MIDDLE_IS_BAD: [(&str, &str); 9] = [
    ("f5\nf5a1\nf5", "line 2: move 2: a1 is not legal"),
    ("f5\nf5pa\nf5", "line 2: move 2: pass is not legal"),
    (
        "[Event \"\"]\n1. f5\n[Event \"\"]\n1. f5 a1\n[Event \"\"]\n1. f5",
        "game 2, line 3: move 2: a1",
    ),
    (
        "[Event \"\"]\n1. f5\n[Event \"\"]\n1. f5 {oh\n[Event \"\"]\n1. f5",
        "game 2, line 3: a comment",
    ),
    (
        "(;GM[Othello]B[f5];)\n(;GM[Othello]B[f5]B[d6];)(;GM[Othello]B[f5];)",
        "game 2, line 2: move 2: d6 is given to black",
    ),
    (
        "(;GM[Othello]B[f5];)\n(;GM[Othello]B[f\n(;GM[Othello]B[f5];)",
        "game 2, line 2: the game is cut off",
    ),
    ("(;GM[2];B[f5])(;GM[1];B[pd])(;GM[2];B[f5])", "game 2, line 1: this is not Othello"),
    ("black,moves\na,f5\n\nb,f5f5\nc,f5", "game 2, line 4: move 2: f5"),
    ("black,moves\na,f5\nb, c,f5\nc,f5", "game 2, line 3: more cells than the header"),
];

#[test]
fn a_bad_game_is_named_by_file_number_and_move() {
    for (text, expected) in MIDDLE_IS_BAD {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(&format!("file: {expected}")), "{text}: {error}");
    }
}

#[test]
fn skipping_goes_on_and_counts() {
    for (text, expected) in MIDDLE_IS_BAD {
        let options = ReadOptions { skip_invalid: true, ..ReadOptions::default() };
        let mut reader = Reader::from_bytes("file", text, options);
        let games: Vec<_> =
            reader.by_ref().map(|game| game.unwrap().board().transcript()).collect();
        assert_eq!((games, reader.skipped().invalid), (vec!["f5".to_owned(); 2], 1), "{text}");
        assert!(reader.skipped().examples[0].contains(expected));
    }
}

#[test]
fn a_wthor_file_must_be_as_long_as_it_says() {
    let mut bytes = written(&random_games(&Rules::othello(), 3), Target::Wthor);
    assert!(read(&bytes[..100]).unwrap_err().contains("game 2: the file is cut off"));
    assert!(read([&bytes[..], b"more"].concat()).unwrap_err().contains("goes on after"));
    bytes[16 + 68 + 8] = 11;
    assert!(read(bytes).unwrap_err().contains("game 2: move 1: a1 is not legal"));
}

#[test]
fn other_files_are_called_what_they_are() {
    for (bytes, expected) in
        [(&b"PK\x03\x04"[..], "zip"), (b"\x7FELF\x02\0\0", "not a text file"), (b"", "is empty")]
    {
        assert!(read(bytes).unwrap_err().contains(expected), "{expected}");
    }
}

#[test]
fn a_record_without_an_end_is_refused_at_the_limit() {
    let lines = "f5 d6\n".repeat(MAX_RECORD_BYTES / 4);
    let long = ["[Event \"\"]\n{", "(;GM[Othello]PB[", "(;GM[2]C[", "black,moves\n\""]
        .map(|head| format!("{head}{lines}"));
    for text in long.into_iter().chain([START.repeat(MAX_RECORD_BYTES / 32)]) {
        assert!(read(text).unwrap_err().contains("limit of 1 MB"));
    }
}
