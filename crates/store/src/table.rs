//! CSV as people and spreadsheets save it, a row at a time.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};

use crate::{MAX_RECORD_BYTES, Problem, Text, is_comment, too_long, unguarded};

/// Titles and remarks may take this many lines before a header or a first game.
pub const PREAMBLE_LINES: usize = 20;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// Tells whether these columns, in lower case, are those that a reader looks for.
type Fits = fn(&[String]) -> bool;

/// The rows of a table below its header.
pub struct Table {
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
    /// The text of a cell, which is empty if there is no such column.
    pub fn get(self, column: &str) -> &'a str {
        let at = self.columns.iter().position(|name| name == column);
        unguarded(at.and_then(|at| self.cells.get(at)).unwrap_or("").trim())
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

impl Table {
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
        let reader = builder.from_reader(Feed { text, given: 0, record: (0, 0) });
        Ok(Some(Self { reader, columns, cells: StringRecord::new(), is_held: false }))
    }

    /// Whether it has this column.
    pub fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|name| name == column)
    }

    /// The next row, which comes again until it is [used](Self::use_row).
    pub fn row(&mut self) -> Result<Option<Row<'_>>, Problem> {
        while !self.is_held {
            self.reader.get_mut().record = (0, 0);
            if !self.reader.read_record(&mut self.cells).map_err(io::Error::from)? {
                return Ok(None);
            }
            let is_blank = self.cells.iter().all(|cell| cell.trim().is_empty());
            let is_remark = self.cells.len() == 1 && is_comment(&self.cells[0]);
            // Files that were joined repeat their header.
            let names = self.cells.iter().map(column_name).zip(&self.columns);
            let is_header =
                self.cells.len() > 1 && names.take(3).all(|(name, column)| name == *column);
            self.is_held = !(is_blank || is_remark || is_header);
        }
        let line = self.reader.get_ref().record.0;
        Ok(Some(Row { columns: &self.columns, cells: &self.cells, line }))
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
    /// The bytes of the next line that have been handed over.
    given: usize,
    /// The line on which the present record began, and its length so far.
    record: (usize, usize),
}

impl Feed {
    fn feed(&mut self, into: &mut [u8]) -> Result<usize, Problem> {
        let number = self.text.line();
        let Some(length) = self.text.peek_line()?.map(|line| line.len() + 1) else { return Ok(0) };
        if self.record.1 == 0 && length > 1 {
            self.record.0 = number;
        }
        let count = (&self.text.rest().as_bytes()[self.given..length]).read(into)?;
        self.given += count;
        if self.given == length {
            self.text.take(std::mem::take(&mut self.given));
        }
        self.record.1 += if length > 1 || self.record.1 > 0 { count } else { 0 };
        if self.record.1 > MAX_RECORD_BYTES { Err(too_long(self.record.0)) } else { Ok(count) }
    }
}

impl Read for Feed {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.feed(into).map_err(io::Error::other)
    }
}
