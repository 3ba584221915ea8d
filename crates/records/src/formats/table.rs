//! CSV with a game in each row, as in a match's `games.csv`; or with a position in each.

use std::io;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, WriterBuilder};
use outflank_rules::Rules;
use outflank_store::{FileError, MATCH_FOLDER, MATCH_GAMES, Problem, guarded, unguarded};
use serde::Deserialize;

use super::{Parsed, Parser, listing, margin_within, parse_number, positions};
use crate::entry::detail;
use crate::read::{Feed, Games, Text};
use crate::{Details, Entry, Record};

pub(crate) const HEADER: &str = "black,white,margin,finished,event,site,date,opening,moves";

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The rows of a table below its header.
pub(crate) struct Table {
    reader: csv::Reader<Feed>,
    /// The names of the columns, in lower case.
    columns: Vec<String>,
    cells: StringRecord,
    /// Whether `cells` has been read and not yet used.
    is_held: bool,
}

/// A row, whose cells are known by their columns.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    columns: &'a [String],
    cells: &'a StringRecord,
    pub line: usize,
}

impl<'a> Row<'a> {
    /// The text of a cell, which is empty if there is no such column.
    pub fn get(self, column: &str) -> &'a str {
        let at = self.columns.iter().position(|name| name == column);
        unguarded(at.and_then(|at| self.cells.get(at)).unwrap_or("").trim())
    }

    pub fn check_length(self) -> Result<(), String> {
        if self.cells.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(
                "more cells than the header has; put quotes around text with a comma".into()
            );
        }
        Ok(())
    }
}

/// The delimiter and the columns, if `line` is the header of games or of positions.
fn header(line: &str) -> Option<(u8, Vec<String>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let columns: Vec<_> = line.split(char::from(delimiter)).map(column_name).collect();
        let has = |name: &str| columns.iter().any(|column| column == name);
        let fits = columns.len() > 1 && has("moves") || has("board") && has("side");
        fits.then_some((delimiter, columns))
    })
}

fn column_name(cell: &str) -> String {
    match cell.trim().trim_matches('"').trim().to_lowercase() {
        name if name == "transcript" => "moves".to_owned(),
        name => name,
    }
}

pub(crate) fn is_header(line: &str) -> bool {
    header(line).is_some()
}

/// The game of the match in whose folder the table at `path` is the list of games.
pub(crate) fn game_beside(path: &Path) -> Result<Option<Rules>, FileError> {
    #[derive(Deserialize)]
    struct Settings {
        game: Rules,
    }
    if !path.ends_with(MATCH_GAMES) && !path.ends_with(format!("{MATCH_GAMES}.gz")) {
        return Ok(None);
    }
    let settings: Option<Settings> =
        MATCH_FOLDER.read(&Path::new(".").join(path).with_file_name(""))?;
    Ok(settings.map(|settings| settings.game))
}

impl Table {
    pub fn new(mut text: Text) -> Result<Self, Problem> {
        let (delimiter, columns) = loop {
            let (_, line) = text.next_line()?.ok_or_else(|| Problem::Other("no header".into()))?;
            if let Some(found) = header(line).filter(|_| !listing::is_comment(line)) {
                break found;
            }
        };
        let mut builder = ReaderBuilder::new();
        let reader = builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(Feed::new(text));
        Ok(Self { reader, columns, cells: StringRecord::new(), is_held: false })
    }

    /// The next row, which comes again until it is [used](Self::use_row).
    pub(super) fn row(&mut self) -> Result<Option<Row<'_>>, Problem> {
        while !self.is_held {
            self.reader.get_mut().record = (0, 0);
            if !self.reader.read_record(&mut self.cells).map_err(io::Error::from)? {
                return Ok(None);
            }
            let is_blank = self.cells.iter().all(|cell| cell.trim().is_empty());
            let is_remark = self.cells.len() == 1 && listing::is_comment(&self.cells[0]);
            // Files that were joined repeat their header.
            let names = self.cells.iter().map(column_name).zip(&self.columns);
            let is_header =
                self.cells.len() > 1 && names.take(2).all(|(name, column)| name == *column);
            self.is_held = !(is_blank || is_remark || is_header);
        }
        let line = self.reader.get_ref().record.0;
        Ok(Some(Row { columns: &self.columns, cells: &self.cells, line }))
    }

    pub(super) fn use_row(&mut self) {
        self.is_held = false;
    }
}

impl Parser for Table {
    fn next(&mut self, games: &mut Games) -> Result<Option<Parsed>, Problem> {
        if !self.columns.iter().any(|column| column == "moves") {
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
    let moves = Some(row.get("moves")).filter(|moves| !moves.is_empty());
    let moves = moves.ok_or("the cell for its moves is empty")?;
    let rules = games.of_line(moves);
    let mut record = listing::transcript(moves, &rules)?;
    let [black, white, event, name, site, date] =
        ["black", "white", "event", "name", "site", "date"].map(|column| detail(row.get(column)));
    record.details = Details { black, white, event: event.or(name), site, date };
    if !row.get("margin").is_empty() {
        let margin = parse_number(row.get("margin")).and_then(|it| margin_within(it, &rules));
        let largest = rules.shape().max_margin;
        record.stated = Some(margin.ok_or_else(|| {
            format!("the margin must be Black's lead, a number within ±{largest}")
        })?);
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

/// The row of a game, whose moves name their game unless that is the `plain` one.
pub(crate) fn write(record: &Record, plain: &Rules) -> String {
    let (board, Details { black, white, event, site, date }) = (&record.board, &record.details);
    let [black, white, event, site, date] = [black, white, event, site, date]
        .map(|text| guarded(&text.as_deref().and_then(detail).unwrap_or_default()));
    let largest = board.rules().shape().max_margin;
    let margin = record.outcome().map(|it| it.margin_or(largest).to_string()).unwrap_or_default();
    let opening =
        (record.imposed > 0).then(|| listing::write(&board.rewound(record.imposed), plain));
    let [opening, moves] =
        [opening.unwrap_or_default(), listing::write(board, plain)].map(|it| guarded(&it));
    let cells =
        [black, white, margin, record.is_finished().to_string(), event, site, date, opening, moves];
    // Where spreadsheets part cells at semicolons, one in a name could begin a formula.
    let style = if cells.iter().any(|cell| cell.contains(';')) {
        csv::QuoteStyle::NonNumeric
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut writer =
        WriterBuilder::new().buffer_capacity(256).quote_style(style).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any write");
    let mut row = writer.into_inner().expect("memory takes any write");
    row.pop();
    String::from_utf8(row).expect("the cells were text")
}
