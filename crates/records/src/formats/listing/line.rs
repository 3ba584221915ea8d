//! An entry on one line: a transcript, or a diagram with scores or with moves.

use outflank_rules::{Rules, is_separator, split_spec};
use outflank_text::{COMMENT_MARKS, parse_number};

use super::Item;
use crate::entry::detail;
use crate::formats::{margin_within, obf, parse_score, without_last_passes};
use crate::read::Games;
use crate::{Entry, Kind, Record};

/// The entry of a line's [`content`], which may begin with a name, as in `Tiger = f5d6c3d3c4`.
pub(super) fn parse(text: &str, games: &mut Games) -> Item {
    let item = unnamed(text, games);
    if cells_named(text) == 1 && is_prose(text) && !text.contains('=') {
        // As in `Group: C4`.
        return item;
    }
    let Err(why) = &item.entry else { return item };
    let Some((name, rest)) =
        text.split_once(['=', ':', '\t', ',', ';']).filter(|(name, _)| is_prose(name))
    else {
        return item;
    };
    let (name, rest) = (name.trim().trim_matches('"'), rest.trim_start_matches(is_separator));
    let is_field = |field: &str| field.contains(char::is_alphanumeric) && is_prose(field);
    let names_game = matches!(split_spec(name), (Some(_), ""));
    let mut named =
        unnamed(&if names_game { format!("{name} {rest}") } else { rest.to_owned() }, games);
    match &mut named.entry {
        Ok(Entry::Game(game)) if !names_game => game.details.event = detail(name),
        Ok(_) => {}
        Err(_) if rest.split([',', ';', '\t', '|']).rev().skip(1).any(is_field) => {
            let remedy =
                "a table needs a header that names a column `moves`, or `board` and `side`";
            named.entry = Err(format!("{why}; {remedy}"));
        }
        Err(_) if names_game || is_prose(rest) => return item,
        Err(_) => {}
    }
    named
}

fn unnamed(text: &str, games: &mut Games) -> Item {
    let (rules, (spec, rest)) = (games.of_line(text), split_spec(text));
    let (cells, tail) = split_diagram(rest);
    if !is_diagram(cells) {
        // A game's name alone is a title.
        let record = transcript(text, &rules).and_then(|record| match record.board.moves() {
            [] => Err("this line has no move; a remark begins with #".to_owned()),
            _ => Ok(record),
        });
        return Item { kind: Kind::Transcripts, entry: record.map(Entry::Game) };
    }
    let diagram = format!("{} {}", spec.unwrap_or(""), cells.replace(';', " "));
    if !tail.contains(':') && cells_named(tail) > 0 {
        let record = transcript(&format!("{diagram};{tail}"), &rules);
        return Item { kind: Kind::Transcripts, entry: record.map(Entry::Game) };
    }
    let has_side = cells.len() % 2 == 1 || cells.contains(is_separator);
    let (kind, position) = match parse_number(tail) {
        Some(_) if !has_side => (Kind::Egaroucid, obf::parse_labelled(&rules, &diagram, tail)),
        _ => (Kind::Obf, obf::parse(&rules, &diagram, tail)),
    };
    Item { kind, entry: position.map(Entry::Position).map_err(|why| why.to_string()) }
}

/// Parts what may be a diagram from the first word that is a move or a score.
fn split_diagram(text: &str) -> (&str, &str) {
    let is_more =
        |word: &str| word.contains(|c: char| c.is_ascii_digit() || c == ':') && !is_diagram(word);
    let words = text.split_inclusive(is_separator).take_while(|word| !is_more(word));
    let (head, tail) = text.split_at(words.map(str::len).sum());
    (head.trim_matches(is_separator), tail)
}

/// The game of a transcript. It may close with its score, or as in Logistello's files with a colon,
/// Black's margin and another number.
pub(in crate::formats) fn transcript(text: &str, rules: &Rules) -> Result<Record, String> {
    let margin = |(moves, numbers): (_, &str)| {
        let signed = numbers.split_whitespace().next().filter(|it| it.starts_with(['+', '-']))?;
        Some((moves, Some(margin_within(parse_number(signed)?, rules)?)))
    };
    let score = |(moves, last)| Some((moves, Some(parse_score(last, rules)?)));
    let scored =
        text.split_once(':').and_then(margin).or_else(|| score(text.rsplit_once(is_separator)?));
    let (moves, stated) = scored.unwrap_or((text, None));
    let board = without_last_passes(moves, |moves| rules.parse_transcript(moves))?;
    Ok(Record { stated, ..board.into() })
}

/// A line without its comment, and without the quotes and empty cells that spreadsheets add.
pub(super) fn content<'a>(line: &'a str, games: &mut Games) -> &'a str {
    let line = line.trim_matches(is_separator);
    let mut from = 0;
    // `#` also draws a hole, so no comment begins inside a diagram.
    if let Some(hole) = line.find('#') {
        let rest = split_spec(line).1;
        let (cells, tail) = split_diagram(rest);
        let head = line[..line.len() - tail.len()].trim_end_matches(is_separator);
        let head =
            head.rsplit_once(';').filter(|(_, last)| last.contains('#')).map_or(head, |it| it.0);
        let is_among_cells = line[..hole].ends_with(['X', 'O', '-']) && head.ends_with(['X', 'O']);
        if is_diagram(cells) && (is_among_cells || games.of_line(head).parse_diagram(head).is_ok())
        {
            from = head.len();
        }
    }
    let comment = COMMENT_MARKS.iter().filter_map(|mark| line[from..].find(mark)).min();
    line[..comment.map_or(line.len(), |at| from + at)].trim_matches(is_separator)
}

/// Whether `text` is meant as a diagram, even if a symbol or two are wrong.
pub(super) fn is_diagram(text: &str) -> bool {
    const FEWEST_CELLS: usize = 12;
    let fits = |byte: &u8| b"XO-.*BWYQ#".contains(&byte.to_ascii_uppercase());
    let fitting = text.bytes().filter(fits).count();
    let symbols = || text.chars().filter(|&c| !is_separator(c)).count();
    fitting >= FEWEST_CELLS && 4 * fitting >= 3 * symbols()
}

/// Whether `text` is words, as in `A1 league`, and not an entry with a mistake in it.
pub(in crate::formats) fn is_prose(text: &str) -> bool {
    let rest = split_spec(text).1;
    let is_underline = !text.contains(char::is_alphanumeric);
    let has_moves = cells_named(rest) > usize::from(has_word(rest));
    is_underline || !(has_moves || is_diagram(split_diagram(rest).0))
}

/// Whether a line that is no entry may be skipped as a title.
pub(super) fn is_title(text: &str, games: &mut Games) -> bool {
    let first = text.get(..2).filter(|start| cells_named(start) == 1);
    let begins_game = first.is_some_and(|first| games.unnamed.parse_transcript(first).is_ok());
    is_prose(text) && !begins_game && !(text.contains('=') && cells_named(text) > 0)
}

/// Whether `text` has a word that is no move.
fn has_word(text: &str) -> bool {
    let is_word = |word: &str| word.len() > 2 && !word.eq_ignore_ascii_case("pass");
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

/// How often the letter of a column is followed by a digit.
pub(super) fn cells_named(text: &str) -> usize {
    let is_cell = |pair: &&[u8]| matches!(pair, [b'a'..=b'p' | b'A'..=b'P', b'0'..=b'9']);
    text.as_bytes().windows(2).filter(is_cell).count()
}
