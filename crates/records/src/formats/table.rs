//! CSV with a game in each row, as in a match's `games.csv`; or with a position in each.

use outflank_game::Color;
use outflank_rules::Rules;
use outflank_store::Problem;
use outflank_text::{CsvReader, Row, guarded, parse_number};

use super::{Parsed, Parser, check_sign, listing, margin_within, positions};
use crate::entry::detail;
use crate::read::Games;
use crate::{Details, Entry, Outcome, Record};

pub(crate) const HEADER: &str =
    "black,white,margin,finished,event,site,date,opening,moves,black_id,white_id,game_key";

/// The test of whether some columns are those of a table that can be read.
pub(crate) fn fits(games: &Games) -> fn(&[String]) -> bool {
    if games.results_only { has_results } else { has_games_or_positions }
}

fn has_all(columns: &[String], names: &[&str]) -> bool {
    names.iter().all(|name| columns.iter().any(|column| column == name))
}

fn has_results(columns: &[String]) -> bool {
    has_all(columns, &["black", "white", "margin"]) || has_games_or_positions(columns)
}

fn has_games_or_positions(columns: &[String]) -> bool {
    columns.len() > 1 && moves_column(columns).is_some() || has_all(columns, &["board", "side"])
}

/// The column that holds a game: `moves`, `transcript`, or else one such as `game_moves`.
fn moves_column(columns: &[String]) -> Option<&str> {
    let find = |fits: fn(&str) -> bool| columns.iter().map(String::as_str).find(|name| fits(name));
    let is_of_game = |name: &str| {
        let rest = name.strip_prefix("game").map(|rest| rest.trim_start_matches(['_', '-', ' ']));
        matches!(rest, Some("moves" | "transcript"))
    };
    find(|name| name == "moves")
        .or_else(|| find(|name| name == "transcript"))
        .or_else(|| find(is_of_game))
}

impl Parser for CsvReader {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        let is_results =
            games.results_only && has_all(self.columns(), &["black", "white", "margin"]);
        if moves_column(self.columns()).is_none() && !is_results {
            return positions::next(self, games);
        }
        let parse =
            |row: Row| Parsed { line: Some(row.line), entry: game(row, games).map(Entry::Game) };
        let parsed = self.row()?.map(parse);
        self.use_row();
        Ok(parsed)
    }
}

fn game(row: Row, games: &mut Games) -> Result<Record, String> {
    row.check_length()?;
    let moves = moves_column(row.columns()).map_or("", |column| row.get(column));
    let moves = if moves.is_empty() { row.get("transcript") } else { moves };
    let rules = games.of_line(moves);
    let record =
        if games.results_only { result(row, moves, &rules) } else { played(row, moves, &rules) }?;
    let cell = |column| detail(row.get(column));
    let engine = |id, name| cell(id).or_else(|| games.engines.get(row.get(name)).cloned());
    let details = Details {
        black: cell("black"),
        white: cell("white"),
        event: cell("event").or_else(|| cell("name")),
        site: cell("site"),
        date: cell("date"),
        engines: [engine("black_id", "black"), engine("white_id", "white")],
        key: None,
    };
    let mut record = Record { details, ..record };
    record.details.key = cell("game_key").filter(|key| record.key().as_ref() != Some(key));
    Ok(record)
}

fn played(row: Row, moves: &str, rules: &Rules) -> Result<Record, String> {
    if moves.is_empty() {
        return Err("the cell for its moves is empty".into());
    }
    let mut record = listing::transcript(moves, rules)?;
    if !row.get("margin").is_empty() {
        let margin = parse_number(row.get("margin")).and_then(|it| margin_within(it, rules));
        let largest = rules.shape().max_margin;
        let wrong = || format!("the margin must be Black's lead, a number within ±{largest}");
        (record.stated, record.awarded) = (Some(margin.ok_or_else(wrong)?), true);
        // The largest margin may be that of a forfeit.
        if record.board.margin().is_some_and(|margin| margin.abs() < largest) {
            check_sign(&record)?;
        }
    }
    // In other people's tables this column may hold a name.
    if !row.get("opening").is_empty()
        && let Ok(opening) = rules.parse_transcript(row.get("opening"))
        && record.board.moves().starts_with(opening.moves())
    {
        record.imposed = opening.moves().len();
    }
    Ok(record)
}

/// A game of which only the winner matters, and what tells it from others.
fn result(row: Row, moves: &str, rules: &Rules) -> Result<Record, String> {
    let margin = row.get("margin");
    if margin.is_empty() && !moves.is_empty() {
        return listing::transcript(moves, rules);
    }
    // Moves that stop early may be only the opening, which many games share.
    let played = row.get("game_key").is_empty().then(|| listing::transcript(moves, rules).ok());
    let mut record =
        played.flatten().filter(Record::is_finished).unwrap_or_else(|| rules.start(None).into());
    if !margin.is_empty() {
        // Only the sign counts, so `1,5` is not ambiguous.
        let lead = parse_number(margin).ok_or_else(|| {
            format!("the margin {margin:.20?} is not a number; give Black's lead, such as -12")
        })?;
        let winner = if lead > 0.0 { Color::Black } else { Color::White };
        record.stated =
            Some(if lead == 0.0 { Outcome::Margin(0) } else { Outcome::Winner(winner) });
        record.awarded = true;
    }
    Ok(record)
}

/// The row of a game.
pub(crate) fn write(record: &Record) -> String {
    let (board, Details { black, white, event, site, date, engines, .. }) =
        (&record.board, &record.details);
    let [black, white, event, site, date, black_id, white_id, key] =
        [black, white, event, site, date, &engines[0], &engines[1], &record.key()]
            .map(|text| guarded(&text.as_deref().and_then(detail).unwrap_or_default()));
    let largest = board.rules().shape().max_margin;
    let margin = record.outcome().map(|it| it.margin_or(largest).to_string()).unwrap_or_default();
    let opening = (record.imposed > 0).then(|| listing::write(&board.rewound(record.imposed)));
    let [opening, moves] =
        [opening.unwrap_or_default(), listing::write(board)].map(|it| guarded(&it));
    let finished = record.is_finished().to_string();
    let cells = [
        black, white, margin, finished, event, site, date, opening, moves, black_id, white_id, key,
    ];
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any write");
    let mut row = writer.into_inner().expect("memory takes any write");
    row.pop();
    String::from_utf8(row).expect("the cells were text")
}
