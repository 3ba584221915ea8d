//! CSV with a position in each row. Rows that follow from each other are read as one game, unless
//! its beginning is missing.

use std::io::{self, Write};

use outflank_data::Ply;
use outflank_game::{Margin, Move};
use outflank_rules::{Board, Rules};
use outflank_store::Problem;
use outflank_text::{CsvReader, Row, parse_number};

use super::{Parsed, check_sign, margin_within};
use crate::read::Games;
use crate::{Entry, Record, ScoredPosition, Visit};

/// Writes the header. Any game but Othello is named in a last column.
pub(crate) fn write_header(out: &mut dyn Write, rules: &Rules) -> io::Result<()> {
    let last = if rules.is_othello() { "" } else { ",rules" };
    writeln!(out, "game,ply,board,side,move,random,score,exact,margin{last}")
}

/// No field can hold a quote or a user's text, and only the rules a comma.
pub(crate) fn write(
    out: &mut dyn Write,
    visit: &Visit,
    game: u64,
    margin: Option<Margin>,
) -> io::Result<()> {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let Visit { board, mv, random, score, exact, .. } = *visit;
    let (ply, cells, side) = (board.moves().len(), board.cell_symbols(), board.side().symbol());
    let (mv, score, margin) = (cell(mv), cell(score), cell(margin));
    write!(out, "{game},{ply},{cells},{side},{mv},{random},{score},{exact},{margin}")?;
    if board.rules().is_othello() { writeln!(out) } else { writeln!(out, ",\"{}\"", board.rules()) }
}

/// The game that begins with the next row, or its position if it begins none.
pub(super) fn next(table: &mut CsvReader, games: &mut Games) -> Result<Option<Parsed>, Problem> {
    let Some(row) = table.row()? else { return Ok(None) };
    let (mut line, game, mut ply) = (row.line, row.get("game").to_owned(), number(row, "ply"));
    // Some files count plies from 1.
    let is_first = ply.is_none_or(|ply| ply <= 1.0);
    let (mut entry, mut rows) = (begin(row, games), 1);
    let mut goes_on = is_first && !row.get("move").is_empty();
    table.use_row();
    while goes_on && let Some(row) = table.row()? {
        ply = ply.map(|ply| ply + 1.0);
        if ply.is_none() || number(row, "ply") != ply || row.get("game") != game {
            break;
        }
        // After a mistake, the rest of its game goes with it.
        if let Ok(Entry::Game(record)) = &mut entry
            && let Err(why) = check(row, &record.board).and_then(|()| add(row, record))
        {
            (line, entry) = (row.line, Err(why));
        }
        (goes_on, rows) = (!row.get("move").is_empty(), rows + 1);
        table.use_row();
    }
    let entry = entry.and_then(|entry| match entry {
        Entry::Game(record) if !is_first || rows == 1 && !record.is_finished() => {
            Ok(Entry::Position(alone(&record)))
        }
        Entry::Game(Record { board, plies, stated, .. }) => {
            let record = Record { stated, ..Record::with_plies(board, plies) };
            check_sign(&record).map(|()| Entry::Game(record))
        }
        position => Ok(position),
    });
    Ok(Some(Parsed { line: Some(line), entry }))
}

/// The position of a row that was picked out of its game, with its score or else the game's result.
fn alone(row: &Record) -> ScoredPosition {
    let first = row.walk(|visit| {
        let solved = visit.position();
        let best = solved.best.or(visit.score_or_result(row.stated.map(|it| it.margin_or(0))));
        Err(Box::new(ScoredPosition { best, ..solved }))
    });
    *first.expect_err("the row has a move")
}

/// Its position. The spec names the hole of a board that leaves that out.
fn diagram(row: Row) -> String {
    format!("{} {} {}", row.get("rules"), row.get("board"), row.get("side"))
}

fn number(row: Row, column: &str) -> Option<f64> {
    parse_number(row.get(column))
}

/// The number in a cell that may be empty.
fn score(row: Row, column: &str, board: &Board) -> Result<Option<f64>, String> {
    let largest = board.rules().shape().max_margin;
    match number(row, column).filter(|score| score.abs() <= largest.into()) {
        None if !row.get(column).is_empty() => {
            Err(format!("the {column} must be a number within ±{largest}"))
        }
        score => Ok(score),
    }
}

fn flag(row: Row, column: &str) -> Result<bool, String> {
    match row.get(column).to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" | "" => Ok(false),
        _ => Err(format!("the column {column} takes true or false")),
    }
}

fn begin(row: Row, games: &mut Games) -> Result<Entry, String> {
    row.check_length()?;
    let rules = games.of_spec(row.get("rules"))?;
    let board = games.start(&rules, &diagram(row))?;
    if row.get("move").is_empty() {
        let best = score(row, "score", &board)?;
        let exact = flag(row, "exact")? && best.is_some();
        return Ok(Entry::Position(ScoredPosition { best, exact, ..board.into() }));
    }
    let stated = score(row, "margin", &board)?.and_then(|it| margin_within(it, board.rules()));
    let mut record = Record { stated, ..board.into() };
    add(row, &mut record).map(|()| Entry::Game(record))
}

fn check(row: Row, board: &Board) -> Result<(), String> {
    row.check_length()?;
    let (cells, side) = (row.get("board"), row.get("side"));
    let is_same = |read: Board| read.diagram() == board.diagram();
    if cells == board.cell_symbols() && side.chars().eq([board.side().symbol()])
        || board.rules().parse_diagram(&diagram(row)).is_ok_and(is_same)
    {
        return Ok(());
    }
    Err("the position does not follow from the row before".to_owned())
}

fn add(row: Row, record: &mut Record) -> Result<(), String> {
    if row.get("move").is_empty() {
        return Ok(());
    }
    let unit = f64::from(record.board.rules().scale().score(1));
    let score = score(row, "score", &record.board)?.map(|score| (score * unit).round() as i16);
    let (random, exact) = (flag(row, "random")?, flag(row, "exact")? && score.is_some());
    let wrong = |why: String| format!("move {}: {why}", record.plies.len() + 1);
    let mv = row.get("move").parse::<Move>().map_err(|why| wrong(why.to_string()))?;
    record.board.play(mv).map_err(|why| wrong(why.to_string()))?;
    record.plies.push(Ply { mv, score, random, exact });
    Ok(())
}
