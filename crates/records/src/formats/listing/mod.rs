//! Text with one transcript or position after another, as people type and post them.
//!
//! An entry is usually one [`line`]. A transcript may be wrapped and a position drawn over several
//! [`lines`].

mod line;
mod lines;

use outflank_rules::{Board, narrowed, split_spec};
use outflank_store::Problem;
use outflank_text::Text;

use self::line::{cells_named, content};
pub(super) use self::line::{is_prose, transcript};
use super::{Parsed, Parser};
use crate::read::Games;
use crate::{Entry, Kind};

/// More lines of prose than this before the first entry, and the file is something else.
const MAX_TITLE_LINES: usize = 3;

/// How far a wrapped transcript or a drawing is followed.
const LOOKAHEAD_BYTES: usize = 32 << 10;

/// A text of entries, among blank lines and comments, and perhaps under a title.
pub(crate) struct Listing {
    text: Text,
    titles_left: usize,
}

/// An entry, or what is wrong with it.
struct Item {
    kind: Kind,
    entry: Result<Entry, String>,
}

impl Listing {
    pub fn new(text: Text) -> Self {
        Self { text, titles_left: MAX_TITLE_LINES }
    }
}

impl Parser for Listing {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        while self.text.peek_line()?.is_some() {
            while self.text.rest().len() < LOOKAHEAD_BYTES && self.text.more()? {}
            let (line, mut rest) = (Some(self.text.line()), self.text.rest());
            let item = take(&mut rest, &mut self.titles_left, games);
            self.text.take(self.text.rest().len() - rest.len());
            if let Some(Item { entry, .. }) = item {
                return Ok(Some(Parsed { line, entry }));
            }
        }
        Ok(None)
    }
}

/// Takes an entry off `rest`, or else one line that is blank, a comment or a title.
fn take(rest: &mut &str, titles_left: &mut usize, games: &mut Games) -> Option<Item> {
    let mut from_first = *rest;
    let first = narrowed(lines::take(rest)?);
    let text = content(&first, games);
    let mut item = (!text.is_empty()).then(|| line::parse(text, games));
    if let Some(item) = item.as_mut().filter(|item| item.kind == Kind::Transcripts) {
        lines::unwrap(item, text, rest, games);
    }
    if item.as_ref().is_none_or(|item| item.entry.is_err()) && !first.trim().is_empty() {
        if let Some(drawn) = lines::drawing(&mut from_first, games) {
            // Each puzzle may have a title of its own.
            (*rest, *titles_left) = (from_first, 1);
            return Some(drawn);
        } else if item.is_some() && *titles_left > 0 && line::is_title(text, games) {
            (item, *titles_left) = (None, *titles_left - 1);
        }
    }
    item.inspect(|_| *titles_left = 0)
}

/// The kind of list that begins with `head`, by its first entry. A file that was only met in a
/// folder is no list for merely naming some cells.
pub(crate) fn recognise(mut head: &str, in_folder: bool, games: &mut Games) -> Option<Kind> {
    let mut titles_left = MAX_TITLE_LINES;
    while let Some(first) = head.lines().next() {
        let Some(Item { kind, entry }) = take(&mut head, &mut titles_left, games) else { continue };
        let first = narrowed(first);
        let first = content(&first, games);
        let moves = split_spec(first).1.rsplit(';').next().unwrap_or(first);
        let letters = moves.bytes().filter(u8::is_ascii_alphabetic).count();
        let is_plain = !first.contains(['{', '<', '(', '[']) && 2 * cells_named(moves) >= letters;
        let is_meant = match kind {
            Kind::Transcripts if in_folder => is_plain && letters > 0,
            _ => {
                entry.is_ok()
                    || !line::is_title(first, games)
                    || kind != Kind::Transcripts && !in_folder
            }
        };
        return is_meant.then_some(kind);
    }
    None
}

/// The line for a game, which names its game unless that is Othello.
pub(crate) fn write(board: &Board) -> String {
    match board.moves().is_empty() {
        true if board.rules().is_othello() => format!("{};", board.diagram()),
        true => format!("{} {};", board.rules(), board.diagram()),
        false => board.named_transcript(),
    }
}
