//! A position that is drawn over several lines, as people post it and as `show` prints it.

use outflank_game::Color;

use crate::diagram::is_symbol;
use crate::transcript::{is_separator, split_spec};

/// The lines of a drawing so far.
///
/// ```
/// # use outflank_rules::Drawing;
/// let mut drawing = Drawing::default();
/// let lines = ["  a b c d", "1 . + . .", "2 . O(X).", "3 . X O .", "4 . . . .", "White to play"];
/// assert!(lines.iter().all(|line| drawing.add(line)));
/// assert_eq!(drawing.diagram(), "-----OX--XO----- O");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    spec: String,
    cells: String,
    /// The number of the first row that has one.
    first_number: Option<u32>,
    side: Option<Color>,
    /// Whether the list of legal moves has begun, which goes on in indented lines.
    in_moves: bool,
}

/// What one line of a drawing is.
enum Line<'a> {
    Spec(&'a str),
    Row {
        cells: String,
        number: Option<u32>,
    },
    Side(Color),
    /// Column letters, a frame, or a key to the symbols.
    Decoration,
}

impl Drawing {
    /// Adds a line, and says whether it is part of a drawing at all.
    pub fn add(&mut self, text: &str) -> bool {
        if text.starts_with("Legal:") || self.in_moves && text.starts_with("      ") {
            self.in_moves = true;
            return true;
        }
        match read(text) {
            Some(Line::Spec(spec)) if self.cells.is_empty() => spec.clone_into(&mut self.spec),
            Some(Line::Row { cells, number: Some(number) }) => match self.first_number {
                // Among numbered rows, any other is a frame.
                None => (self.cells, self.first_number) = (cells, Some(number)),
                Some(first) if number < first => self.cells.insert_str(0, &cells),
                Some(_) => self.cells += &cells,
            },
            Some(Line::Row { cells, .. }) if self.first_number.is_none() => self.cells += &cells,
            Some(Line::Side(side)) if self.side.is_none() => self.side = Some(side),
            Some(Line::Row { .. } | Line::Decoration) => {}
            _ => return false,
        }
        true
    }

    /// The symbols of its cells so far.
    pub fn cells(&self) -> &str {
        &self.cells
    }

    /// Whether a line has said who is to move.
    pub fn has_side(&self) -> bool {
        self.side.is_some()
    }

    /// The position on one line.
    pub fn diagram(&self) -> String {
        let side = self.side.map(|side| format!(" {}", side.symbol())).unwrap_or_default();
        format!("{} {}{side}", self.spec, self.cells).trim_start().to_owned()
    }
}

fn read(text: &str) -> Option<Line<'_>> {
    let text = text.trim();
    if let (Some(spec), "") = split_spec(text) {
        return Some(Line::Spec(spec));
    }
    if let Some(side) = side_to_move(text) {
        return Some(Line::Side(side));
    }
    let is_frame = |c: char| is_separator(c) || matches!(c, '(' | ')');
    let marks = || text.chars().filter(|&c| !is_frame(c));
    let is_next = |(a, b): (char, char)| u32::from(a) + 1 == u32::from(b);
    let are_columns =
        marks().all(|c| c.is_ascii_alphabetic()) && marks().zip(marks().skip(1)).all(is_next);
    let is_key = ["+ legal", "# hole", "# gap", "~ ", "Y marked", "Q marked", "( ) last"];
    if are_columns && marks().count() > 2 || is_key.iter().any(|start| text.starts_with(start)) {
        return Some(Line::Decoration);
    }
    let number = text.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok());
    let is_numbered = number.is_some();
    let words = text.trim_matches(|c: char| is_numbered && c.is_ascii_digit()).split(is_frame);
    // On a board of hexagons, the letter of a column may stand beside a row.
    let is_label = |word: &&str| is_numbered && matches!(word.as_bytes(), [b'c'..=b'n']);
    let cells = words.filter(|word| !is_label(word)).flat_map(str::chars);
    // `show` marks empty cells that are legal moves, or special.
    let cells: String = cells.map(|c| if matches!(c, '+' | '~' | '.') { '-' } else { c }).collect();
    match cells.chars().all(is_symbol) && cells.len() > 1 {
        true if text.starts_with("+-") => Some(Line::Decoration),
        true => Some(Line::Row { cells, number }),
        false => None,
    }
}

/// The side of `X`, `Black`, `White to play`, `To move: black` or the last line of `show`.
pub(crate) fn side_to_move(text: &str) -> Option<Color> {
    const LONGEST: usize = 100;
    let text = Some(text).filter(|text| text.len() <= LONGEST)?.trim().to_ascii_lowercase();
    let (is_shown, text) =
        (text.starts_with("black (x)"), text.strip_suffix(['.', '!']).unwrap_or(&text));
    let sentence = if is_shown { text.rsplit(". ").next()? } else { text };
    let is_telling = |word: &&str| {
        ![
            "", "to", "move", "moves", "play", "plays", "turn", "s", "must", "pass", "side", "and",
            "win",
        ]
        .contains(word)
    };
    let words = sentence.split(|c| is_separator(c) || matches!(c, ':' | '\'' | '(' | ')'));
    match words.filter(is_telling).collect::<Vec<_>>()[..] {
        ["black" | "x" | "b" | "*"] | ["black", "x"] => Some(Color::Black),
        ["white" | "o" | "w"] | ["white", "o"] => Some(Color::White),
        // The game is over, so either side will do, but a knock-out was the winner's move.
        ["white", "wins", ..] | ["draw"] if is_shown => Some(Color::Black),
        ["black", "wins", ..] if is_shown => Some(Color::White),
        _ => None,
    }
}
