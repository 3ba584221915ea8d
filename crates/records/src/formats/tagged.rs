//! What GGF and SGF share: games in parentheses, made of properties such as `PB[name]`.

use outflank_rules::Board;
use outflank_store::Problem;
use outflank_text::Text;

use super::{Parsed, Parser, ggf, sgf};
use crate::entry::detail;
use crate::read::Games;
use crate::{Details, Entry, Kind, Outcome, Record};

pub(super) const CUT_OFF: &str = "the game is cut off before its closing parenthesis";

/// Enough bytes to tell the beginning of a game from other text.
const OPENING_BYTES: usize = 32;

/// Games one after another, with any text between them.
pub(crate) struct Collection {
    text: Text,
    kind: Kind,
}

/// The format of the game that begins within the first `line` bytes of `head`, if one does.
pub(crate) fn recognise(head: &str, line: usize) -> Option<Kind> {
    let mut starts = head[..line].match_indices('(').map(|(at, _)| &head[at..]);
    let game = starts.find(|text| opens_game(text))?;
    let telling = Properties::new(game, false).find_map(|(name, value)| match &capitals(name) {
        b"GM" => Some(value.trim().parse::<u32>().is_ok()),
        b"FF" | b"SZ" | b"AB" | b"AW" => Some(true),
        b"BO" | b"TY" => Some(false),
        _ => None,
    });
    // Only SGF has a semicolon before each move. Both have one before the first property.
    let (_, nodes) = game.split_once(';')?;
    let has_nodes = || [";B[", ";W["].iter().any(|node| nodes.contains(node));
    Some(if telling.unwrap_or_else(has_nodes) { Kind::Sgf } else { Kind::Ggf })
}

fn opens_game(text: &str) -> bool {
    let inner = text[1..].trim_start().strip_prefix(';');
    let inner = inner.map(|it| it.trim_start_matches(|c: char| c == ';' || c.is_whitespace()));
    inner
        .is_some_and(|it| it.trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('['))
}

impl Collection {
    pub fn new(text: Text, kind: Kind) -> Self {
        Self { text, kind }
    }

    /// Skips to the next game, and tells whether there is one.
    fn find_game(&mut self) -> Result<bool, Problem> {
        loop {
            let found = self.text.rest().find('(');
            self.text.take(found.unwrap_or(self.text.rest().len()));
            if self.text.rest().len() < OPENING_BYTES && self.text.more()? {
                continue;
            }
            match self.text.rest().strip_prefix('(') {
                None => return Ok(false),
                Some(inner) if inner.trim_start().starts_with(';') => return Ok(true),
                Some(_) => self.text.take(1),
            };
        }
    }
}

impl Parser for Collection {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        if !self.find_game()? {
            return Ok(None);
        }
        let (line, escapes) = (Some(self.text.line()), self.kind == Kind::Sgf);
        let (length, is_whole) = loop {
            match extent(self.text.rest().as_bytes(), escapes) {
                Some(found) => break found,
                None if self.text.more()? => {}
                None => break (self.text.rest().len(), false),
            }
        };
        let text = self.text.take(length);
        let record = match self.kind {
            _ if !is_whole => Err(CUT_OFF.to_owned()),
            Kind::Sgf => sgf::parse(text, games),
            _ => ggf::parse(text, games, &mut |_, _, _| Ok(())),
        };
        Ok(Some(Parsed { line, entry: record.map(Entry::Game) }))
    }
}

/// The length of the game with which `text` begins, and whether it is whole: it is not if the next
/// one begins before it has ended.
pub(super) fn extent(text: &[u8], escapes: bool) -> Option<(usize, bool)> {
    let (mut depth, mut in_value, mut at) = (0, false, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'[' => in_value = true,
            b']' => in_value = false,
            b'\\' if escapes && in_value => at += 1,
            b'(' if at > 0 && [b"(;GM[", b"(;FF["].iter().any(|it| text[at..].starts_with(*it)) => {
                return Some((at, false));
            }
            b'(' if !in_value => depth += 1,
            b')' if !in_value && depth <= 1 => return Some((at + 1, true)),
            b')' if !in_value => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The names and values of a game's properties, along its first branch. A property with several
/// values comes once for each.
#[derive(Clone)]
pub(super) struct Properties<'a> {
    rest: &'a str,
    name: &'a str,
    escapes: bool,
}

impl<'a> Properties<'a> {
    pub fn new(game: &'a str, escapes: bool) -> Self {
        Self { rest: game, name: "", escapes }
    }
}

impl<'a> Iterator for Properties<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = self.rest.as_bytes();
        let open = bytes.iter().position(|byte| matches!(byte, b'[' | b')'));
        let open = open.filter(|&at| bytes[at] == b'[')?;
        let before = bytes[..open].trim_ascii_end();
        let letters = before.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if letters > 0 {
            self.name = &self.rest[before.len() - letters..before.len()];
        }
        let mut close = open + 1;
        while *bytes.get(close)? != b']' {
            close += 1 + usize::from(self.escapes && bytes[close] == b'\\');
        }
        let value = &self.rest[open + 1..close];
        self.rest = &self.rest[close + 1..];
        Some((self.name, value))
    }
}

/// A property's name in capitals, in which a file may not have left it.
pub(super) fn capitals(name: &str) -> [u8; 2] {
    match name.as_bytes() {
        [one] => [one.to_ascii_uppercase(), b' '],
        [one, two] => [one, two].map(u8::to_ascii_uppercase),
        _ => *b"  ",
    }
}

/// What the properties say besides the moves and the result.
#[derive(Default)]
pub(super) struct Description {
    details: Details,
    imposed: usize,
    awarded: bool,
}

impl Description {
    /// Notes a property, if it is one of [`description`].
    pub fn add(&mut self, name: [u8; 2], value: &str) {
        match &name {
            b"PB" => self.details.black = detail(value),
            b"PW" => self.details.white = detail(value),
            b"EV" => self.details.event = detail(value),
            b"PC" => self.details.site = detail(value),
            b"DT" => self.details.date = detail(value),
            b"OP" => self.imposed = value.trim().parse().unwrap_or(0),
            b"RA" => self.awarded = true,
            b"IB" => self.details.engines[0] = detail(value),
            b"IW" => self.details.engines[1] = detail(value),
            b"GK" => self.details.key = detail(value),
            _ => {}
        }
    }

    pub fn record(self, stated: Option<Outcome>, board: Board) -> Record {
        let Self { details, imposed, awarded } = self;
        Record {
            details,
            stated,
            awarded,
            imposed: imposed.min(board.moves().len()),
            ..board.into()
        }
    }
}

/// The properties that describe a game. Those from `OP` on are our own.
pub(super) fn description(record: &Record) -> impl Iterator<Item = (&'static str, String)> {
    let Details { black, white, event, site, date, engines: [black_id, white_id], key } =
        &record.details;
    let imposed = (record.imposed > 0).then(|| record.imposed.to_string());
    let awarded = record.is_overruled().then(|| "result awarded".to_owned());
    let all = [
        ("PC", site),
        ("EV", event),
        ("DT", date),
        ("PB", black),
        ("PW", white),
        ("OP", &imposed),
        ("RA", &awarded),
        ("IB", black_id),
        ("IW", white_id),
        ("GK", key),
    ];
    all.map(|(name, value)| Some((name, detail(value.as_deref()?)?))).into_iter().flatten()
}
