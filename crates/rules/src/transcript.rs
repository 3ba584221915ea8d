//! Moves as one line of text.

use outflank_game::{Move, ParseMoveError};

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

impl Rules {
    /// The game of a line that [`Board::transcript`] or another program wrote.
    pub fn parse_transcript(&self, text: &str) -> Result<Board, TranscriptError> {
        let (mut board, moves) = match text.split_once(';') {
            Some((diagram, moves)) => (self.parse_diagram(diagram)?, moves),
            None => (self.start(None), text),
        };
        board.play_transcript(moves)?;
        Ok(board)
    }
}

impl Board {
    /// Plays moves in any usual spelling, putting in the forced passes that were left out between them.
    pub fn play_transcript(&mut self, text: &str) -> Result<(), TranscriptError> {
        let mut rest = text;
        for number in 1.. {
            let next = next_move(&mut rest).map_err(|why| TranscriptError::Unreadable(number, why));
            let Some(mv) = next? else { break };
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
    pub fn transcript(&self) -> String {
        let start = if self.is_set_up() { self.rewound(0).diagram() + ";" } else { String::new() };
        let written = self.moves().iter().filter(|&&mv| mv != Move::Pass);
        written.fold(start, |text, mv| text + &mv.to_string())
    }
}

/// Takes the next move off `text`, past separators and move numbers.
fn next_move(text: &mut &str) -> Result<Option<Move>, ParseMoveError> {
    loop {
        let begins =
            |word: &&str| text.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        if let Some(word) = Move::PASS_WORDS.into_iter().find(begins) {
            *text = &text[word.len()..];
            return Ok(Some(Move::Pass));
        }
        let Some(first) = text.chars().next() else { return Ok(None) };
        let after_first = &text[first.len_utf8()..];
        let after_digits = after_first.trim_start_matches(|c: char| c.is_ascii_digit());
        if first.is_whitespace() || matches!(first, ',' | '-' | '.') {
            *text = after_first;
        } else if first.is_ascii_digit() && after_digits.starts_with('.') {
            *text = after_digits;
        } else {
            let word = &text[..text.len() - after_digits.len()];
            let quoted = text.split_whitespace().next().unwrap_or(word);
            *text = after_digits;
            return word.parse().map(Some).map_err(|_| ParseMoveError::new(quoted));
        }
    }
}
