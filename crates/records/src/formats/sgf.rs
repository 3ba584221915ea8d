//! The Smart Game Format.

use outflank_game::{Cell, Color, Move};
use outflank_rules::{Board, Content, Rules};
use outflank_text::parse_number;

use super::tagged::{Description, Properties, capitals, description};
use super::{Unfit, margin_within, parse_score, play, push_move, turns};
use crate::read::{Games, Square};
use crate::{Outcome, Record};

/// The properties that say how a game begins.
#[derive(Default)]
struct Setup<'a> {
    size: Option<&'a str>,
    anti: Option<bool>,
    /// Black's, White's and empty cells by their symbols, in the order given.
    cells: Vec<(u8, Cell)>,
    side: Option<Color>,
}

pub(super) fn parse(text: &str, games: &mut Games) -> Result<Record, String> {
    let (mut setup, mut board, mut moves, mut result) = (Setup::default(), None, 0, "");
    let mut about = Description::default();
    for (name, value) in Properties::new(text, true) {
        let value = value.trim();
        match &capitals(name) {
            [side @ (b'B' | b'W'), b' '] => {
                let by = if *side == b'B' { Color::Black } else { Color::White };
                let board = match &mut board {
                    Some(board) => board,
                    none => none.insert(setup.begin(by, games)?),
                };
                moves += 1;
                let played = parse_move(value).and_then(|mv| play(board, mv, Some(by)));
                played.map_err(|why| format!("move {moves}: {why}"))?;
            }
            b"GM" if value != "2" => return Err("this is not Othello, which is GM[2]".to_owned()),
            b"AB" | b"AW" | b"AE" if moves > 0 => {
                return Err(format!("{name} changes the board after move {moves}, as no move can"));
            }
            b"AB" => setup.add(b'X', value)?,
            b"AW" => setup.add(b'O', value)?,
            b"AE" => setup.add(b'-', value)?,
            b"PL" => {
                setup.side = Some(if value.starts_with(['W', 'w', '2']) {
                    Color::White
                } else {
                    Color::Black
                })
            }
            b"SZ" => setup.size = Some(value),
            b"RU" => setup.anti = Some(value.eq_ignore_ascii_case("anti")),
            b"RE" => result = value,
            &name => about.add(name, &unescape(value)),
        }
    }
    let board = board.map_or_else(|| setup.begin(Color::Black, games), Ok)?;
    Ok(about.record(outcome(result, board.rules()), board))
}

impl Setup<'_> {
    /// Adds a cell, or a rectangle such as `aa:cd`.
    fn add(&mut self, symbol: u8, value: &str) -> Result<(), String> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (Move::Place(from), Move::Place(to)) = (parse_move(from)?, parse_move(to)?) else {
            return Ok(());
        };
        let row =
            |row| (from.column()..=to.column()).filter_map(move |column| Cell::new(column, row));
        for cell in (from.row()..=to.row()).flat_map(row) {
            self.cells.retain(|&(_, other)| other != cell);
            self.cells.push((symbol, cell));
        }
        Ok(())
    }

    /// The start of a game whose first move is `first`'s.
    fn begin(&self, first: Color, games: &mut Games) -> Result<Board, String> {
        let usual = Square::of(&games.unnamed).unwrap_or(Square { size: 8, anti: false });
        let size = match self.size.map(|size| size.split_once(':').unwrap_or((size, size))) {
            None => usual.size,
            Some((width, height)) => width
                .parse()
                .ok()
                .filter(|_| width == height)
                .ok_or("SZ must be one number, such as 8")?,
        };
        let rules = games.square(Square { size, anti: self.anti.unwrap_or(usual.anti) })?;
        if self.cells.is_empty() {
            return Ok(rules.start(None));
        }
        let mut diagram = vec![b'-'; (size * size) as usize];
        for &(symbol, cell) in &self.cells {
            if !rules.shape().contains(cell) {
                return Err(format!("the start has a disc on {cell}, which is off the board"));
            }
            diagram[(cell.row() * size + cell.column()) as usize] = symbol;
        }
        diagram.push(self.side.unwrap_or(first).symbol() as u8);
        games.start(&rules, str::from_utf8(&diagram).expect("the symbols are ASCII"))
    }
}

/// A cell as `f5` or, as in Go, as `fe`; or a pass.
fn parse_move(value: &str) -> Result<Move, String> {
    let letter = |byte: &u8| i32::from(byte.to_ascii_lowercase()) - i32::from(b'a');
    value.parse().map(Move::Place).or_else(|_| value.parse::<Move>()).or_else(|error| {
        match value.as_bytes() {
            [] | b"tt" | b"TT" => Ok(Move::Pass),
            [column, row] => Cell::new(letter(column), letter(row))
                .map(Move::Place)
                .ok_or_else(|| error.to_string()),
            _ => Err(error.to_string()),
        }
    })
}

/// The result of `B+4`, `W+R` or `0`.
fn outcome(text: &str, rules: &Rules) -> Option<Outcome> {
    let (winner, lead) = match text.to_ascii_uppercase().split_once('+') {
        Some(("B", lead)) => (Color::Black, parse_number(lead)),
        Some(("W", lead)) => (Color::White, parse_number(lead)),
        _ if text.eq_ignore_ascii_case("draw") => return Some(Outcome::Margin(0)),
        _ => return parse_score(text, rules).or_else(|| margin_within(parse_number(text)?, rules)),
    };
    let margin = lead.and_then(|lead| margin_within(lead * f64::from(winner.sign()), rules));
    margin.or(Some(Outcome::Winner(winner)))
}

/// `text` without the backslashes that protect a character, and without protected line ends.
fn unescape(text: &str) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        plain.extend(if c == '\\' { chars.next().filter(|&next| next != '\n') } else { Some(c) });
    }
    plain
}

/// A game on one line.
pub(crate) fn write(record: &Record) -> Result<String, Unfit> {
    let (board, rules) = (&record.board, record.board.rules());
    let Square { size, anti } = Unfit::unless_square("SGF", rules)?;
    let letter = |side: Color| if side == Color::Black { "B" } else { "W" };
    let result = match record.outcome() {
        None => "?".to_owned(),
        Some(Outcome::Margin(0)) => "0".to_owned(),
        Some(Outcome::Margin(margin)) => {
            format!("{}+{}", if margin > 0 { "B" } else { "W" }, margin.abs())
        }
        Some(Outcome::Winner(winner)) => format!("{}+", letter(winner)),
    };
    let escape = |text: &str| text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let about: String =
        description(record).map(|(name, value)| format!("{name}[{}]", escape(&value))).collect();
    let anti = if anti { "RU[anti]" } else { "" };
    let mut text = format!("(;FF[4]GM[2]CA[UTF-8]SZ[{size}]{anti}{about}RE[{result}]");
    let start = board.rewound(0);
    for side in [Color::Black, Color::White] {
        let cells =
            rules.shape().cells.iter().filter(|&&cell| start.at(cell) == Content::Disc(side));
        let values: String = cells.map(|cell| format!("[{cell}]")).collect();
        if !values.is_empty() {
            text.extend(["A", letter(side), &values]);
        }
    }
    // Without any cell, the start would be read as the usual one.
    if start.count(Color::Black) + start.count(Color::White) == 0 {
        text += "AE[a1]";
    }
    text.extend(["PL[", letter(start.side()), "]"]);
    for (side, mv) in turns(board) {
        text.extend([";", letter(side), "["]);
        if mv == Move::Pass {
            text += "PA"
        } else {
            push_move(&mut text, mv)
        }
        text.push(']');
    }
    Ok(text + ")")
}
