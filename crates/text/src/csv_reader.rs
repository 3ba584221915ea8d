//! CSV as people and spreadsheets save it, a row at a time.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};
use outflank_store::Problem;

use crate::{MAX_RECORD_BYTES, Text, is_comment, parse_number, too_long, unguarded};

/// Titles and remarks may take this many lines before a header or a first game.
pub const PREAMBLE_LINES: usize = 20;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// Tells whether these columns, in lower case, are those that a reader looks for.
type Fits = fn(&[String]) -> bool;

/// The rows of a table below its header.
pub struct CsvReader {
    reader: csv::Reader<Feed>,
    /// The names of the columns, in lower case.
    columns: Vec<String>,
    cells: StringRecord,
    /// Whether `cells` has been read and not yet used.
    is_held: bool,
}

/// A row, whose cells are known by their columns.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    columns: &'a [String],
    cells: &'a StringRecord,
    /// The line on which it begins.
    pub line: usize,
}

impl<'a> Row<'a> {
    /// The names of the columns, in lower case.
    pub fn columns(self) -> &'a [String] {
        self.columns
    }

    /// The text of a cell, which is empty if there is no such column.
    pub fn get(self, column: &str) -> &'a str {
        let at = self.columns.iter().position(|name| name == column);
        at.and_then(|at| self.cells.get(at)).unwrap_or("").trim()
    }

    /// Refuses a row that goes on beyond the header.
    pub fn check_length(self) -> Result<(), String> {
        if self.cells.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(
                "more cells than the header has; put quotes around text with a comma".into()
            );
        }
        Ok(())
    }
}

/// The delimiter and the columns, if `line` is a header that `fits`.
fn header(line: &str, fits: Fits) -> Option<(u8, Vec<String>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let columns: Vec<_> = line.split(char::from(delimiter)).map(column_name).collect();
        fits(&columns).then_some((delimiter, columns))
    })
}

fn column_name(cell: &str) -> String {
    cell.trim().trim_matches('"').trim().to_lowercase()
}

impl CsvReader {
    /// Whether `line` is a header that `fits`.
    pub fn is_header(line: &str, fits: Fits) -> bool {
        header(line, fits).is_some()
    }

    /// The table below the first header that `fits`, if one comes within the preamble.
    pub fn new(mut text: Text, fits: Fits) -> Result<Option<Self>, Problem> {
        let mut lines = 0;
        let (delimiter, columns) = loop {
            match text.next_line()?.filter(|_| lines <= PREAMBLE_LINES) {
                None => return Ok(None),
                Some((_, line)) if line.trim().is_empty() || is_comment(line) => {}
                Some((_, line)) if let Some(found) = header(line, fits) => break found,
                Some(_) => lines += 1,
            }
        };
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let feed =
            Feed { text, delimiter: delimiter.into(), record: String::new(), given: 0, line: 0 };
        let reader = builder.from_reader(feed);
        Ok(Some(Self { reader, columns, cells: StringRecord::new(), is_held: false }))
    }

    /// The names of its columns, in lower case.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The next row, which comes again until it is [used](Self::use_row).
    pub fn row(&mut self) -> Result<Option<Row<'_>>, Problem> {
        while !self.is_held {
            self.reader.get_mut().begin_record();
            if !self.reader.read_record(&mut self.cells).map_err(io::Error::from)? {
                return Ok(None);
            }
            self.check_quotes()?;
            if self.cells.as_slice().contains('\'') {
                self.cells = self.cells.iter().map(unguarded).collect();
            }
            let is_blank = self.cells.iter().all(|cell| cell.trim().is_empty());
            let is_remark = self.cells.len() == 1 && is_comment(&self.cells[0]);
            // Files that were joined repeat their header.
            let names = self.cells.iter().map(column_name).zip(&self.columns);
            let is_header =
                self.cells.len() > 1 && names.take(3).all(|(name, column)| name == *column);
            self.is_held = !(is_blank || is_remark || is_header);
        }
        let line = self.reader.get_ref().line;
        Ok(Some(Row { columns: &self.columns, cells: &self.cells, line }))
    }

    /// Refuses a cell that has taken in the rows below it.
    fn check_quotes(&self) -> Result<(), Problem> {
        let Feed { record, delimiter, line, .. } = self.reader.get_ref();
        let is_closed = |cell: &str| record.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let is_row = |text: &str| {
            let mut cells = text.split(*delimiter);
            cells.clone().count() >= self.columns.len().max(3)
                && cells.any(|it| parse_number(it).is_some())
        };
        let mut long_cells = self.cells.iter().filter(|cell| cell.contains('\n'));
        if long_cells.all(|cell| is_closed(cell) && !cell.lines().skip(1).any(is_row)) {
            return Ok(());
        }
        let why =
            "a quote is not closed, so the rows below are part of its cell; close or remove it";
        Err(Problem::Line(*line, why.into()))
    }

    /// Goes on to the row after it.
    pub fn use_row(&mut self) {
        self.is_held = false;
    }
}

/// Whole lines of a [`Text`] for a parser that takes bytes, one at a time, so that it never reads
/// beyond the record that it is asked for.
struct Feed {
    text: Text,
    delimiter: char,
    /// The lines of the present record so far.
    record: String,
    /// How many of their bytes have been handed over.
    given: usize,
    /// The line on which the record began.
    line: usize,
}

impl Feed {
    fn begin_record(&mut self) {
        self.record.clear();
        self.given = 0;
    }

    fn feed(&mut self, into: &mut [u8]) -> Result<usize, Problem> {
        while self.given == self.record.len() {
            let Some((number, line)) = self.text.next_line()? else { return Ok(0) };
            if self.record.is_empty() {
                if line.is_empty() {
                    continue;
                }
                self.line = number;
            }
            push_line(&mut self.record, line, self.delimiter);
            if self.record.len() > MAX_RECORD_BYTES {
                return Err(too_long(self.line));
            }
        }
        let count = (&self.record.as_bytes()[self.given..]).read(into)?;
        self.given += count;
        Ok(count)
    }
}

/// Appends a line without any spaces before a cell's opening quote, which would make that text.
fn push_line(record: &mut String, line: &str, delimiter: char) {
    // Only a quoted cell goes on from an earlier line.
    let mut in_quotes = !record.is_empty();
    for part in line.split_inclusive('"') {
        let before = part.strip_suffix('"').map(|text| text.trim_end_matches(' '));
        let begins_cell =
            |text: &&str| text.ends_with(delimiter) || text.is_empty() && record.is_empty();
        match before.filter(begins_cell) {
            Some(before) if !in_quotes => record.extend([before, "\""]),
            _ => record.push_str(part),
        }
        in_quotes = !in_quotes;
    }
    record.push('\n');
}

impl Read for Feed {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.feed(into).map_err(io::Error::other)
    }
}
