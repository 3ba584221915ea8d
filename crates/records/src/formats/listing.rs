//! Text with a transcript or a position on each line.

use outflank_rules::{Board, Rules};
use outflank_store::{COMMENT_MARKS, Problem, Text, parse_number};

use super::{Parsed, Parser, obf, parse_score, without_last_passes};
use crate::read::Games;
use crate::{Entry, Kind, Record};

/// More lines of prose than this before the first entry, and the file is something else.
const MAX_TITLE_LINES: usize = 3;

/// A text of entries, among blank lines and comments, and perhaps under a title.
pub(crate) struct Listing {
    text: Text,
    titles_left: usize,
    /// The entry before.
    last: String,
}

impl Listing {
    pub fn new(text: Text) -> Self {
        Self { text, titles_left: MAX_TITLE_LINES, last: String::new() }
    }
}

impl Parser for Listing {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        while let Some((number, line)) = self.text.next_line()? {
            match content(line, games) {
                "" => {}
                text if self.titles_left > 0 && is_prose(text) => self.titles_left -= 1,
                text => {
                    self.titles_left = 0;
                    let entry =
                        parse(text, games).map_err(|why| explain(why, text, &self.last, games));
                    text.clone_into(&mut self.last);
                    return Ok(Some(Parsed { line: Some(number), entry }));
                }
            }
        }
        Ok(None)
    }
}

/// Why a line is no entry, with the likely cause if it is a row of a table or goes on from `before`.
fn explain(why: String, text: &str, before: &str, games: &mut Games) -> String {
    const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
    let is_word = |field: &str| field.contains(char::is_alphanumeric) && is_prose(field);
    let moves = past_spec(text);
    if kind(text) == Kind::Transcripts
        && moves.contains(SEPARATORS)
        && moves.split(SEPARATORS).any(is_word)
    {
        format!("{why}; a table needs a header that names a column `moves`, or `board` and `side`")
    } else if !before.is_empty() && parse(&format!("{before}{text}"), games).is_ok() {
        format!("{why}; it goes on from the line before, but a game must be on one line")
    } else {
        why
    }
}

/// The kind of list that begins with `head`, by its first entry. A file that was only met in a
/// folder is no list for merely naming some cells.
pub(crate) fn recognise(head: &str, in_folder: bool, games: &mut Games) -> Option<Kind> {
    let lines = head.lines().map(|line| content(line, games)).filter(|text| !text.is_empty());
    let first = lines.take(MAX_TITLE_LINES + 1).find(|text| !is_prose(text))?;
    let moves = past_spec(first).rsplit(';').next().unwrap_or(first);
    let letters = moves.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_plain = !first.contains(['{', '<', '(', '[']);
    Some(kind(first)).filter(|&kind| {
        !in_folder || kind != Kind::Transcripts || is_plain && 2 * cells_named(moves) >= letters
    })
}

/// The line for a game, which names its game unless that is the `plain` one.
pub(crate) fn write(board: &Board, plain: &Rules) -> String {
    let mut text = board.transcript();
    if text.is_empty() {
        text = board.diagram() + ";";
    }
    if board.rules() != plain && past_spec(&text).len() == text.len() {
        text = format!("{} {text}", board.rules());
    }
    text
}

fn kind(text: &str) -> Kind {
    // After a diagram come either scores or the moves of a game that starts there.
    let (head, tail) = text.split_once(';').unwrap_or((text, ""));
    let has_moves = !tail.contains(':') && cells_named(tail) > 0;
    if has_moves || !is_diagram(past_spec(head)) {
        Kind::Transcripts
    } else if labelled(text).is_some() {
        Kind::Egaroucid
    } else {
        Kind::Obf
    }
}

/// The cells and the number of a line that has no side to move between them.
fn labelled(text: &str) -> Option<(&str, &str)> {
    let (cells, label) = text.split_once([' ', '\t', ',', ';'])?;
    let label = label.trim_start_matches([' ', '\t', '"']);
    (cells.len().is_multiple_of(2) && parse_number(label).is_some()).then_some((cells, label))
}

fn parse(text: &str, games: &mut Games) -> Result<Entry, String> {
    let rules = games.of_line(text);
    let problem = match (kind(text), labelled(text)) {
        (Kind::Transcripts, _) => return transcript(text, &rules).map(Entry::Game),
        (_, Some((cells, label))) => {
            obf::parse_labelled(&rules, cells.trim_end_matches('"'), label)
        }
        _ => obf::parse(&rules, text),
    };
    problem.map(Entry::Position).map_err(|why| why.to_string())
}

/// The game of a transcript, which may close with its score.
pub(super) fn transcript(text: &str, rules: &Rules) -> Result<Record, String> {
    let scored = text.rsplit_once([' ', '\t', ',']);
    let scored = scored.and_then(|(moves, last)| Some((moves, Some(parse_score(last, rules)?))));
    let (moves, stated) = scored.unwrap_or((text, None));
    let board = without_last_passes(moves, |moves| rules.parse_transcript(moves))?;
    Ok(Record { stated, ..board.into() })
}

/// What follows the spec with which `text` may begin.
fn past_spec(text: &str) -> &str {
    let names_game = |word: &str| {
        let name = word.split([',', '=']).next().unwrap_or(word);
        name == "board" || outflank_rules::PRESETS.iter().any(|preset| preset.name == name)
    };
    text.split_once(' ').filter(|(word, _)| names_game(word)).map_or(text, |(_, rest)| rest)
}

/// A line without its comment, and without the quotes and empty cells that spreadsheets add.
fn content<'a>(line: &'a str, games: &mut Games) -> &'a str {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';');
    let line = line.trim_matches(is_padding);
    // `#` also draws a hole, so no comment begins inside a diagram.
    let head = line.split(';').next().unwrap_or(line);
    let is_among_cells = || {
        head.find('#').is_some_and(|at| head[..at].ends_with(['X', 'O', '-']))
            && head.ends_with(['X', 'O'])
    };
    let drawn = head.contains('#')
        && is_diagram(past_spec(head))
        && (is_among_cells() || games.of_line(head).parse_diagram(head).is_ok());
    let from = if drawn { head.len() } else { 0 };
    let comment = COMMENT_MARKS.iter().filter_map(|mark| line[from..].find(mark)).min();
    line[..comment.map_or(line.len(), |at| from + at)].trim_matches(is_padding)
}

/// Whether `text` is meant as a diagram, even if a symbol or two are wrong.
fn is_diagram(text: &str) -> bool {
    const FEWEST_CELLS: usize = 12;
    let fits = |byte: &u8| {
        matches!(
            byte.to_ascii_uppercase(),
            b'X' | b'O' | b'-' | b'.' | b'*' | b'B' | b'W' | b'Y' | b'Q' | b'#'
        )
    };
    let fitting = text.bytes().filter(fits).count();
    let symbols = || text.chars().filter(|c| !c.is_whitespace()).count();
    fitting >= FEWEST_CELLS && 4 * fitting >= 3 * symbols()
}

/// Whether `text` is words, and not an entry with a mistake in it.
pub(super) fn is_prose(text: &str) -> bool {
    let opening = past_spec(text).trim_start_matches(|c: char| !c.is_alphabetic());
    let begins_with_move = opening.get(..2).is_some_and(|start| cells_named(start) == 1);
    let head = text.split(';').next().unwrap_or(text);
    let is_underline = !text.contains(char::is_alphanumeric);
    is_underline || !(begins_with_move || cells_named(text) > 1 || is_diagram(past_spec(head)))
}

/// How often the letter of a column is followed by a digit.
fn cells_named(text: &str) -> usize {
    let is_cell = |pair: &&[u8]| matches!(pair, [b'a'..=b'p' | b'A'..=b'P', b'0'..=b'9']);
    text.as_bytes().windows(2).filter(is_cell).count()
}
