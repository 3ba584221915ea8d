//! Moves as one line of text.

use std::borrow::Cow;
use std::fmt::Write;

use outflank_game::{Move, ParseMoveError};
use unicode_normalization::UnicodeNormalization;

use crate::spec::Spec;
use crate::{Board, DiagramError, IllegalMove, Rules};

/// A transcript that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TranscriptError {
    /// The move with this number, from 1, cannot be read.
    #[error("move {0}: {1}")]
    Unreadable(usize, ParseMoveError),
    /// The move with this number, from 1, is not legal.
    #[error("move {0}: {1}")]
    Illegal(usize, IllegalMove),
    /// The diagram before the moves is wrong.
    #[error(transparent)]
    Start(#[from] DiagramError),
}

/// Whether a character only keeps moves or cells apart, as in what a spreadsheet saves.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"')
}

/// The text with full-width letters, digits and signs as plain ones.
pub fn narrowed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkc().collect::<String>().into() }
}

/// The spec of a game with which `text` may begin, and the rest.
pub fn split_spec(text: &str) -> (Option<&str>, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    if Spec::begins(word) { (Some(word), rest) } else { (None, text) }
}

impl Rules {
    /// The game of a line that [`Board::transcript`] or another program wrote.
    pub fn parse_transcript(&self, text: &str) -> Result<Board, TranscriptError> {
        let mut text = &*narrowed(text);
        let hole = self.take_hole(&mut text)?;
        // A semicolon ends a diagram, which has no digit, or else stands between moves.
        let is_diagram = |(head, _): &(&str, &str)| {
            !head.trim().is_empty() && !head.contains(|c: char| c.is_ascii_digit())
        };
        let (mut board, moves) = match text.split_once(';').filter(is_diagram) {
            Some((diagram, moves)) => (self.diagram_with(hole, diagram)?, moves),
            None if hole.is_none() && !self.hole_choices().is_empty() => {
                return Err(DiagramError::NoHole(self.to_string()).into());
            }
            None => (self.start(hole), text),
        };
        board.play_transcript(moves)?;
        Ok(board)
    }
}

impl Board {
    /// Plays moves in any usual spelling, putting in the forced passes that were left out between them.
    pub fn play_transcript(&mut self, text: &str) -> Result<(), TranscriptError> {
        let (mut rest, shifts) = (&*narrowed(text), self.rules().spec().has_shifts());
        for number in 1.. {
            let unreadable = |why| TranscriptError::Unreadable(number, why);
            let Some(mv) = next_move(&mut rest, shifts).map_err(unreadable)? else { break };
            self.play_past_pass(mv).map_err(|why| TranscriptError::Illegal(number, why))?;
        }
        Ok(())
    }

    /// Plays `mv`, after a forced pass if one is due and `mv` is not that pass.
    pub fn play_past_pass(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if mv != Move::Pass && self.must_pass() {
            let mut passed = self.clone();
            passed.play(Move::Pass)?;
            passed.play(mv)?;
            *self = passed;
            return Ok(());
        }
        self.play(mv)
    }

    /// The whole game as one line, such as `f5d6c3`, with its start if that is not the usual one.
    ///
    /// A game with holes begins with its spec. Where pieces or panels move, the moves are spaced
    /// and every pass is written.
    pub fn transcript(&self) -> String {
        let spec = self.rules().spec();
        let has_holes = spec.rectangle().is_some_and(|board| !board.holes.fixed().is_empty());
        let mut text = String::new();
        if has_holes || self.hole().is_some() {
            text = self.resolved_spec() + " ";
        }
        if self.is_set_up() {
            text = text + &self.rewound(0).diagram() + ";";
        }
        let gap = if spec.has_shifts() { " " } else { "" };
        for mv in self.moves().iter().filter(|&&mv| spec.has_shifts() || mv != Move::Pass) {
            write!(text, "{mv}{gap}").expect("a string takes any text");
        }
        text.truncate(text.trim_end().len());
        text
    }

    /// The same, beginning with the spec of any game but Othello, so that a file says what it holds.
    pub fn named_transcript(&self) -> String {
        let text = self.transcript();
        match split_spec(&text) {
            (None, _) if !self.rules().is_othello() => {
                format!("{} {text}", self.rules()).trim_end().to_owned()
            }
            _ => text,
        }
    }
}

/// Takes the next move off `text`, past separators and move numbers. In a game with `shifts`, a
/// hyphen joins two cells and separates nothing.
fn next_move(text: &mut &str, shifts: bool) -> Result<Option<Move>, ParseMoveError> {
    loop {
        // Nearly all of a large file is spaces, and cells of two characters with no more to them.
        *text = text.trim_ascii_start();
        if let [letter, b'1'..=b'9', rest @ ..] = text.as_bytes()
            && letter.is_ascii_alphabetic()
            && !rest.first().is_some_and(|next| next.is_ascii_digit() || *next == b'-')
            && let Ok(cell) = text[..2].parse()
        {
            *text = &text[2..];
            return Ok(Some(Move::Place(cell)));
        }
        let begins =
            |word: &&str| text.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        if let Some(word) = Move::PASS_WORDS.into_iter().find(begins) {
            *text = &text[word.len()..];
            return Ok(Some(Move::Pass));
        }
        let Some(first) = text.chars().next() else { return Ok(None) };
        let after_first = &text[first.len_utf8()..];
        let after_digits = past_cell(text);
        if is_separator(first) || first == '.' || matches!(first, '-' | '+') && !shifts {
            *text = after_first;
        } else if first.is_ascii_digit() && after_digits.starts_with(['.', ')']) {
            *text = &after_digits[1..];
        } else {
            let rest =
                after_digits.strip_prefix('-').filter(|_| shifts).map_or(after_digits, past_cell);
            let word = &text[..text.len() - rest.len()];
            let quoted = text.split_whitespace().next().unwrap_or(word);
            *text = rest;
            return word.parse().map(Some).map_err(|_| ParseMoveError::new(quoted));
        }
    }
}

/// What follows the first character and the digits after it.
fn past_cell(text: &str) -> &str {
    let mut chars = text.chars();
    chars.next();
    chars.as_str().trim_start_matches(|c: char| c.is_ascii_digit())
}
