//! A user's drawing of a board. `docs/games.md` describes the format.

use std::path::Path;

use outflank_game::Lattice;
use outflank_store::{At, FileError, Problem};
use outflank_text::read_text;

use super::plan::{Plan, Spot};
use crate::is_separator;

const VERSION: u32 = 1;
/// A drawing with its comments is a page or two.
const MAX_BYTES: u64 = 1 << 20;
/// The spaces that a tab stands for.
const TAB: &str = "    ";

/// One row of a drawing: its line in the file, and its spots by their place in that line.
struct Row {
    line: usize,
    spots: Vec<(i32, Spot)>,
}

impl Plan {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        if path.metadata().at(path)?.len() > MAX_BYTES {
            return Err(Problem::Other("too large to be the drawing of a board".into()).at(path));
        }
        parse(&read_text(path)?).at(path)
    }
}

fn parse(text: &str) -> Result<Plan, Problem> {
    let (mut lattice, mut rows) = (Lattice::Square, Vec::new());
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.split('%').next().unwrap_or(text);
        if let Some((key, value)) = text.trim_matches(is_separator).split_once([':', '=']) {
            let (key, value) = (key.trim().to_lowercase(), value.trim().to_lowercase());
            match (key.as_str(), value.as_str(), value.parse()) {
                ("grid", "square", _) => lattice = Lattice::Square,
                ("grid", "hex", _) => lattice = Lattice::Hexagonal,
                ("version", _, Ok(VERSION)) => {}
                ("version", _, Ok(found @ VERSION..)) => {
                    return Err(Problem::Newer { kind: "board", found, known: VERSION });
                }
                _ if rows.is_empty()
                    && !["grid", "version"].contains(&&*key)
                    && !["hex", "square"].contains(&&*value) => {}
                _ => {
                    let known = "the settings are `grid: square`, `grid: hex` and `version: 1`";
                    return Err(Problem::Line(line, format!("{known}; a comment begins with %")));
                }
            }
        } else if !(text.chars().all(is_separator) || rows.is_empty() && is_title(text)) {
            rows.push(row(line, text)?);
        }
    }
    let spots = match lattice {
        Lattice::Square => squares(&rows)?,
        Lattice::Hexagonal => hexagons(&rows)?,
    };
    Plan::new(lattice, spots).map_err(Problem::Other)
}

fn spot(symbol: char) -> Option<Spot> {
    match symbol.to_ascii_lowercase() {
        '.' | '-' => Some(Spot::Empty),
        'x' | 'b' | '*' => Some(Spot::Black),
        'o' | 'w' => Some(Spot::White),
        '#' | '_' => Some(Spot::Missing),
        _ => None,
    }
}

/// Whether a line is words, and not a row with a mistake in it.
fn is_title(text: &str) -> bool {
    let marks = || text.chars().filter(|&c| !is_separator(c));
    let has_text = marks().any(|c| c.is_alphanumeric() && c != '0');
    has_text && 2 * marks().filter_map(spot).count() < marks().count()
}

fn row(line: usize, text: &str) -> Result<Row, Problem> {
    let spot = |(place, symbol): (i32, char)| match spot(symbol) {
        Some(spot) => Ok((place, spot)),
        None => Err(Problem::Line(
            line,
            format!(
                "{symbol:?} cannot be in a board: draw . for an empty cell, X for Black, O for White \
             and # for no cell; a comment begins with %"
            ),
        )),
    };
    let text = text.replace('\t', TAB);
    let symbols = (0..).zip(text.chars()).filter(|&(_, symbol)| !is_separator(symbol));
    Ok(Row { line, spots: symbols.map(spot).collect::<Result<_, _>>()? })
}

type Spots = Vec<((i32, i32), Spot)>;

/// Spaces mean nothing between squares, so every row must be drawn in full.
fn squares(rows: &[Row]) -> Result<Spots, Problem> {
    let mut spots = Vec::new();
    for (number, row) in (0..).zip(rows) {
        let (found, wanted) = (row.spots.len(), rows[0].spots.len());
        if found != wanted {
            return Err(Problem::Line(
                row.line,
                format!(
                    "this row has {found} symbols and the first has {wanted}; draw # where there is \
                 no cell, or begin with `grid: hex` for hexagons"
                ),
            ));
        }
        spots.extend((0..).zip(&row.spots).map(|(column, &(_, spot))| ((column, number), spot)));
    }
    Ok(spots)
}

/// Hexagons are two places apart, and each row is half a cell to the left of the one above.
fn hexagons(rows: &[Row]) -> Result<Spots, Problem> {
    let mut halves = Vec::new();
    for (number, row) in (0..).zip(rows) {
        for &(place, spot) in &row.spots {
            if (place + number - rows[0].spots[0].0) % 2 != 0 {
                let advice =
                    "put a space between hexagons, and each row under the spaces of the row above";
                return Err(Problem::Line(row.line, advice.to_owned()));
            }
            halves.push((place + number, number, spot));
        }
    }
    let cells = halves.iter().filter(|&&(.., spot)| spot != Spot::Missing);
    let left = cells.map(|&(half, ..)| half).min().unwrap_or(0);
    Ok(halves.into_iter().map(|(half, row, spot)| (((half - left) / 2, row), spot)).collect())
}
