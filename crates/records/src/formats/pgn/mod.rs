//! Portable Game Notation, in the dialects of WTHOR's exports, PlayOK, Edax and FlyOrDie.

mod tags;
mod write;

use outflank_rules::{Rules, narrowed};
use outflank_store::Problem;
use outflank_text::{MAX_RECORD_BYTES, Text, is_comment, too_long};
use tags::Tags;
pub(crate) use write::write;

use super::listing::is_prose;
use super::{Parsed, Parser};
use crate::Entry;
use crate::read::Games;

/// Games one after another: tags, then moves. The next tag or a result ends the moves.
pub(crate) struct Pgn {
    text: Text,
}

/// A game as far as it has been read.
#[derive(Default)]
struct Draft {
    tags: Tags,
    /// The moves, without comments, variations and marks.
    moves: String,
    result: Option<String>,
    in_comment: bool,
    /// How many variations are open.
    depth: usize,
    fault: Option<&'static str>,
}

/// Whether the line begins with a tag such as `[Black "name"]`.
pub(crate) fn is_tag(line: &str) -> bool {
    tag_name(line).is_some()
}

/// The name of the tag with which `line` begins, and what follows the opening quote.
fn tag_name(line: &str) -> Option<(&str, &str)> {
    let inner = line.trim_start().strip_prefix('[')?.trim_start();
    let (name, rest) =
        inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    Some((name, rest.trim_start().strip_prefix(['"', '“'])?)).filter(|_| !name.is_empty())
}

/// Whether `head` is numbered moves without tags, whose second line goes on from the first.
pub(crate) fn is_bare_game(head: &str, rules: &Rules) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    let plays = |text: &str| rules.parse_transcript(text).is_ok();
    let opening = second.split_whitespace().take(3).collect::<Vec<_>>().join(" ");
    first.starts_with("1.") && !plays(&opening) && plays(&format!("{first} {opening}"))
}

impl Pgn {
    pub fn new(text: Text) -> Self {
        Self { text }
    }
}

impl Parser for Pgn {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        let (mut draft, mut first_line, mut length) = (Draft::default(), None, 0);
        while draft.result.is_none() {
            let number = self.text.line();
            let Some(line) = self.text.peek_line()? else { break };
            let used = match tag_name(line) {
                // A comment that is never closed must not swallow the games after it.
                Some((name, _)) if draft.has_moves() || draft.tags.is_repeat(name) => break,
                Some((name, rest)) => line.len() - draft.add_tag(name, rest).len(),
                None if first_line.is_none() && (is_comment(line) || is_prose(&narrowed(line))) => {
                    self.text.next_line()?;
                    continue;
                }
                None => line.len() + 1 - draft.add_moves(line),
            };
            length += self.text.take(used).len();
            let line = *first_line.get_or_insert(number);
            if length > MAX_RECORD_BYTES {
                return Err(too_long(line));
            }
        }
        Ok(first_line.map(|line| Parsed { line: Some(line), entry: draft.finish(games) }))
    }
}

impl Draft {
    fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    /// Notes a tag whose value begins `text`, and gives what follows it.
    fn add_tag<'a>(&mut self, name: &str, text: &'a str) -> &'a str {
        // Not every program escapes the quotes in a name, so only one before a bracket ends it.
        let mut escaped = false;
        for (at, c) in text.char_indices() {
            if matches!(c, '"' | '”')
                && !escaped
                && let Some(rest) = text[at + c.len_utf8()..].trim_start().strip_prefix(']')
            {
                self.tags.add(name, &text[..at]);
                return rest;
            }
            escaped = c == '\\' && !escaped;
        }
        self.fault = Some("a tag is not closed; write it as [Black \"name\"]");
        ""
    }

    /// Notes a line of moves up to any result, and gives how many bytes it leaves, with its end.
    fn add_moves(&mut self, line: &str) -> usize {
        let is_break = |byte: &u8| matches!(byte, b' ' | b'\t' | b'{' | b'}' | b'(' | b')' | b';');
        let mut rest = if !self.in_comment && is_comment(line) { "" } else { line };
        while !rest.is_empty() {
            let (word, after) =
                rest.split_at(rest.bytes().position(|it| is_break(&it)).unwrap_or(rest.len()));
            if !self.in_comment && self.depth == 0 && self.add_word(word) {
                return after.len() + 1;
            }
            match after.as_bytes().first() {
                None => break,
                Some(b'}') => self.in_comment = false,
                _ if self.in_comment => {}
                Some(b'{') => self.in_comment = true,
                Some(b'(') => self.depth += 1,
                Some(b')') => self.depth = self.depth.saturating_sub(1),
                Some(b';') => break,
                _ => {}
            }
            rest = &after[1..];
        }
        0
    }

    /// Notes a word, and tells whether it is the result.
    fn add_word(&mut self, word: &str) -> bool {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '½');
        let is_numeric = after_digits.len() < word.len();
        let is_draw = ["0.5-0.5", "0,5-0,5"].contains(&word);
        if word == "*" || is_draw || is_numeric && after_digits.starts_with(['-', '–', '/', ':'])
        {
            self.result = Some(word.to_owned());
            return true;
        }
        let word = if is_numeric { after_digits.trim_start_matches('.') } else { word };
        if !word.is_empty() && !word.starts_with('$') {
            self.moves.extend([word.trim_end_matches(['!', '?']), " "]);
        }
        false
    }

    fn finish(self, games: &mut Games) -> Result<Entry, String> {
        let open =
            (self.in_comment || self.depth > 0).then_some("a comment or variation is not closed");
        match self.fault.or(open) {
            Some(fault) => Err(fault.to_owned()),
            None => self.tags.record(&self.moves, self.result.as_deref(), games).map(Entry::Game),
        }
    }
}
