//! People's text files with a transcript or an OBF problem on each line.

use std::path::{Path, PathBuf};

use outflank_rules::{Board, Rules};
use outflank_store::{FileError, Problem as FileProblem, read_text};

use crate::Problem;

/// More lines of prose than this before the first entry, and the file is something else.
const MAX_TITLE_LINES: usize = 3;
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// What one line holds.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A game, played as far as it is written.
    Transcript(Board),
    /// A position of an OBF file.
    Problem(Problem),
}

/// A text file of entries, among blank lines and comments, and perhaps under a title.
#[derive(Debug)]
pub struct Listing {
    path: PathBuf,
    text: String,
}

/// The positions of a list of transcripts or an OBF file, of which there is at least one.
pub fn read_boards(path: &Path, rules: &Rules) -> Result<Vec<Board>, FileError> {
    Ok(read_problems(path, rules)?.into_iter().map(|problem| problem.board).collect())
}

/// As [`read_boards`], with each position's line and scores. A transcript has no scores.
pub fn read_problems(path: &Path, rules: &Rules) -> Result<Vec<Problem>, FileError> {
    let problem = |(line, entry)| match entry {
        Entry::Problem(problem) => problem,
        Entry::Transcript(board) => Problem { board, scores: Vec::new(), best: None, line },
    };
    Listing::read(path)?.entries(rules).map(|entry| entry.map(problem)).collect()
}

impl Listing {
    /// Reads the text of a file, or of standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self { path: path.to_owned(), text: read_text(path)? })
    }

    /// The game with whose spec the first entry begins, as a transcript with a hole does.
    pub fn named_game(&self) -> Option<Rules> {
        let othello = Rules::othello();
        let mut lines = self.text.lines().map(|line| content(line, &othello));
        Rules::named_in(lines.find(|text| !is_prose(text))?)
    }

    /// Each entry with its line number. A file without any gives an error.
    pub fn entries(
        &self,
        rules: &Rules,
    ) -> impl Iterator<Item = Result<(usize, Entry), FileError>> {
        let mut lines = (1..)
            .zip(self.text.lines().map(|line| content(line, rules)))
            .filter(|(_, text)| !text.is_empty())
            .peekable();
        for _ in 0..MAX_TITLE_LINES {
            lines.next_if(|(_, text)| is_prose(text));
        }
        let nothing = lines.peek().is_none_or(|(_, text)| is_prose(text)).then(|| {
            let why = "holds neither transcripts, such as f5d6c3, nor OBF positions, one a line";
            Err(FileProblem::Other(why.to_owned()).at(&self.path))
        });
        nothing.into_iter().chain(lines.map(|(line, text)| match parse(rules, text, line) {
            Ok(entry) => Ok((line, entry)),
            Err(why) => Err(FileProblem::Line(line, why).at(&self.path)),
        }))
    }
}

fn parse(rules: &Rules, text: &str, line: usize) -> Result<Entry, String> {
    // After a diagram come either scores or the moves of a game that starts there.
    let (head, tail) = text.split_once(';').unwrap_or((text, ""));
    let has_moves = !tail.contains(':') && cells_named(tail) > 0;
    if is_diagram(head) && !has_moves {
        Problem::parse(rules, text, line).map(Entry::Problem).map_err(|why| why.to_string())
    } else {
        rules.parse_transcript(text).map(Entry::Transcript).map_err(|why| why.to_string())
    }
}

/// A line without its comment, and without the quotes and empty cells that spreadsheets add.
fn content<'a>(line: &'a str, rules: &Rules) -> &'a str {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';');
    let line = line.trim_matches(is_padding);
    // `#` also draws a hole, so no comment begins inside a diagram.
    let head = line.split(';').next().unwrap_or(line);
    let drawn = head.contains('#') && is_diagram(head) && rules.parse_diagram(head).is_ok();
    let from = if drawn { head.len() } else { 0 };
    let comment = COMMENT_MARKS.iter().filter_map(|mark| line[from..].find(mark)).min();
    line[..comment.map_or(line.len(), |at| from + at)].trim_matches(is_padding)
}

/// Whether `text` is meant as a diagram, even if a symbol or two are wrong.
fn is_diagram(text: &str) -> bool {
    const FEWEST_CELLS: usize = 12;
    let symbols = text.chars().filter(|c| !c.is_whitespace());
    let fitting = symbols.clone().filter(|&c| "XxOo-.*BbWwYyQq#".contains(c)).count();
    fitting >= FEWEST_CELLS && 4 * fitting >= 3 * symbols.count()
}

/// Whether `text` is words, and not an entry with a mistake in it.
fn is_prose(text: &str) -> bool {
    let opening = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let begins_with_move = opening.get(..2).is_some_and(|start| cells_named(start) == 1);
    let head = text.split(';').next().unwrap_or(text);
    let is_underline = !text.contains(char::is_alphanumeric);
    is_underline || !(begins_with_move || cells_named(text) > 1 || is_diagram(head))
}

/// How often the letter of a column is followed by a digit.
fn cells_named(text: &str) -> usize {
    let is_cell = |pair: &&[u8]| matches!(pair, [b'a'..=b'p' | b'A'..=b'P', b'0'..=b'9']);
    text.as_bytes().windows(2).filter(is_cell).count()
}
