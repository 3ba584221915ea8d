//! An entry on several lines: a transcript that is wrapped, or a position that is drawn.

use outflank_rules::{Drawing, narrowed};

use super::Item;
use super::line::{self, content, is_diagram};
use crate::read::Games;
use crate::{Entry, Kind};

/// The most lines of a drawing: the largest board with a frame around each cell.
const DRAWING_LINES: usize = 50;

/// The most cells in a row of a board.
const ROW_CELLS: usize = 16;

/// Takes the next line off `rest`.
pub(super) fn take<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    (!std::mem::replace(rest, after).is_empty()).then_some(line)
}

/// Takes off `rest` the lines that go on from `first`, and makes `item` the game of them all.
/// A line that is a game by itself begins one, unless this game needs it: to reach its end, a later
/// line that is none, or the next move number.
pub(super) fn unwrap(item: &mut Item, first: &str, rest: &mut &str, games: &mut Games) {
    let is_over =
        |item: &Item| matches!(&item.entry, Ok(Entry::Game(game)) if game.outcome().is_some());
    let (mut text, mut ahead) = (first.to_owned(), *rest);
    while !is_over(item)
        && let Some(next) = take(&mut ahead).map(narrowed)
    {
        let next = content(&next, games);
        // A line may end within a move.
        let plays = |text: &String| {
            let whole_moves = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            matches!(line::parse(whole_moves, games).entry, Ok(Entry::Game(_)))
        };
        let mut joined = [" ", ""]
            .into_iter()
            .filter(|_| !next.is_empty())
            .map(|gap| format!("{text}{gap}{next}"));
        let Some(joined) = joined.find(plays) else { return };
        let longer = line::parse(&joined, games);
        if line::is_prose(&text) {
            return;
        }
        let is_numbered = next.starts_with(|c: char| c.is_ascii_digit()) && !next.starts_with("1.");
        if longer.entry.is_ok()
            && (is_numbered || is_over(&longer) || line::parse(next, games).entry.is_err())
        {
            (*item, *rest) = (longer, ahead);
        }
        text = joined;
    }
}

/// Takes a drawn position off `rest`, if one begins there.
pub(super) fn drawing(rest: &mut &str, games: &mut Games) -> Option<Item> {
    let (mut drawing, mut ahead, mut rows) = (Drawing::default(), *rest, 0);
    let parse = |drawing: &Drawing, games: &mut Games| {
        let diagram = drawing.diagram();
        games.of_line(&diagram).parse_diagram(&diagram)
    };
    let mut is_whole = false;
    for _ in 0..DRAWING_LINES {
        let Some(next) = take(&mut ahead).map(narrowed) else { break };
        let mut longer = drawing.clone();
        let is_part = next.trim().is_empty() && !is_whole || longer.add(&next);
        let added = longer.cells().len().saturating_sub(drawing.cells().len());
        // After a row comes no whole board, and after a whole board no row.
        let is_entry =
            added > ROW_CELLS + 1 && line::parse(content(&next, games), games).entry.is_ok();
        if !is_part || is_entry || added > 0 && (is_whole || rows > 0 && added > ROW_CELLS + 1) {
            break;
        }
        (drawing, *rest, rows) = (longer, ahead, rows + usize::from(added > 0));
        is_whole = parse(&drawing, games).is_ok();
    }
    let has_discs = drawing.cells().contains(char::is_alphabetic);
    let is_meant =
        is_whole || has_discs && is_diagram(drawing.cells()) && (rows > 1 || drawing.has_side());
    let board = is_meant.then(|| parse(&drawing, games))?;
    let entry = board.map(|board| Entry::Position(board.into())).map_err(|why| why.to_string());
    Some(Item { kind: Kind::Obf, entry })
}
