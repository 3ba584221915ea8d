//! Transcript lists and OBF files, as people save them.

use outflank_records::{Entry, ReadOptions, Reader, ScoredPosition};

use crate::START;

fn read(text: &str) -> Result<Vec<ScoredPosition>, String> {
    let entries = Reader::from_bytes("list.txt", text, ReadOptions::default());
    entries.map(|entry| entry.map(Entry::into_position).map_err(|why| why.to_string())).collect()
}

fn transcripts(text: &str) -> Vec<(usize, String)> {
    read(text)
        .unwrap()
        .iter()
        .map(|entry| (entry.origin.line.unwrap(), entry.board.transcript()))
        .collect()
}

#[test]
fn titles_comments_and_padding_are_skipped() {
    let text = "\u{FEFF}Openings for 2026, v2\r\n--------------------\r\n\r\n# f5f6\r\n\
                \"F5D6\",,\r\n1. f5 f6 2. e6  % diagonal\r\n;;\r\n// the end";
    assert_eq!(transcripts(text), [(5, "f5d6".to_owned()), (6, "f5f6e6".to_owned())]);
}

#[test]
fn a_transcript_may_start_at_a_diagram() {
    let text = format!("{START} O;F4F3\n");
    assert_eq!(transcripts(&text), [(1, format!("{START} O;f4f3"))]);
}

#[test]
fn problems_have_their_scores() {
    let text =
        format!("% four\n{START} X; F5:-2; d3 : +4;\n\n{START} O; −6;\n{START} X;\n{START}x");
    let problems = read(&text).unwrap();
    let facts: Vec<_> =
        problems.iter().map(|it| (it.origin.line.unwrap(), it.scores.len(), it.best)).collect();
    assert_eq!(facts, [(2, 2, Some(4.0)), (4, 0, Some(-6.0)), (5, 0, None), (6, 0, None)]);
    assert_eq!(problems[0].scores[1], ("d3".parse().unwrap(), 4));
    assert_eq!(problems[1].board.diagram(), format!("{START} O"));
}

#[test]
fn a_mistake_is_named_with_its_line_and_never_taken_for_a_title() {
    for (text, expected) in [
        ("f5d6\n\nf5f5\n".to_owned(), "line 3: move 2: f5 is not legal for white"),
        ("a1\nf5d6".to_owned(), "line 1: move 1: a1 is not legal"),
        ("ff5d6c3\nf5d6".to_owned(), "line 1: move 1"),
        ("f5d6\nmore openings\nf5f6".to_owned(), "line 2: move 1"),
        (format!("{} X;\n{START} X;", &START[1..]), "line 1: a position of othello has 64 cells"),
        (format!("{START}\n{START} X;"), "line 1: a position of othello has 64 cells"),
        (format!("?{} X;\n{START} X;", &START[1..]), "line 1: '?' cannot be in a position"),
        (format!("{START} X; A1:+2;"), "line 1: a1 is not legal for black"),
        (format!("{START} X; F5:+66;"), "line 1: \"+66\" is not a score"),
        (format!("{START} X; F5:-2147483648;"), "is not a score"),
        ("# nothing\n".to_owned(), "holds neither transcripts"),
        ("Dear\nSir\nor\nMadam\nf5d6".to_owned(), "holds neither transcripts"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.contains("list.txt: ") && error.contains(expected), "{text:?}: {error}");
    }
}
