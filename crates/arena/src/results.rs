//! Results files: CSV with the columns `black`, `white` and `margin`, ours or anyone's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use outflank_stats::Wdl;
use outflank_store::{At, FileError, MATCH_GAMES, Problem, read_text, unguarded};

use crate::Contest;
use crate::names::{outline, tidied};

/// Rating a pool takes time with the cube of its size: seconds at this limit.
const MAX_PLAYERS: usize = 2000;

/// The header may come after a title, within this many rows.
const HEADER_ROWS: usize = 20;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// Who took what from whom. Players are known by their names.
#[derive(Debug, Default)]
pub struct Results {
    pub(crate) names: Vec<String>,
    /// The first one's results, for two players by number. They may be here both ways round.
    pub(crate) met: BTreeMap<[usize; 2], Wdl>,
    /// Games that were left out because the same players had played them before.
    pub repeats: u64,
    /// Games that were left out because one name is on both sides.
    pub against_self: u64,
    numbers: HashMap<String, usize>,
    seen: HashSet<([usize; 2], String)>,
}

impl Results {
    /// Players with different names, before any game.
    pub fn among(names: Vec<String>) -> Self {
        Self { numbers: names.iter().cloned().zip(0..).collect(), names, ..Self::default() }
    }

    /// The results of a contest.
    pub fn of(contest: &Contest) -> Self {
        let tallies = contest.tallies();
        let distinct = tallies.iter().map(|tally| tally.distinct);
        Self {
            met: contest.pairings.iter().copied().zip(distinct).collect(),
            repeats: tallies.iter().map(|tally| tally.all.games() - tally.distinct.games()).sum(),
            ..Self::among(contest.names())
        }
    }

    /// The players, in the order in which they first appeared.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of games, those that were left out included.
    pub fn games(&self) -> u64 {
        self.met.values().map(|wdl| wdl.games()).sum::<u64>() + self.repeats + self.against_self
    }

    /// The number of the player who has this name, or one that looks the same.
    pub fn find(&self, name: &str) -> Option<usize> {
        let alike = || self.names.iter().position(|other| tidied(other) == tidied(name));
        self.numbers.get(name).copied().or_else(alike)
    }

    /// Names that are rated apart, but so alike that they may be one player's.
    pub fn lookalikes(&self) -> Vec<[&str; 2]> {
        let mut outlines = HashMap::new();
        let names = self.names.iter().map(String::as_str);
        names.filter_map(|name| Some([outlines.insert(outline(name), name)?, name])).collect()
    }

    /// Adds the games of a file, or of a match folder.
    pub fn read(&mut self, path: &Path) -> Result<(), FileError> {
        let file = if path.is_dir() { path.join(MATCH_GAMES) } else { path.to_owned() };
        self.parse(&read_text(&file)?).at(&file)
    }

    fn parse(&mut self, text: &str) -> Result<(), Problem> {
        let Some((columns, mut reader)) = DELIMITERS.iter().find_map(|&by| past_header(text, by))
        else {
            let why = "no header with the columns black, white and margin (Black's final lead)";
            return Err(Problem::Other(why.to_owned()));
        };
        for row in reader.records() {
            let row = row.map_err(std::io::Error::from)?;
            // Files that were joined repeat their header.
            if row.iter().any(|cell| !cell.is_empty()) && Columns::find(&row).is_none() {
                self.add(&columns, &row).map_err(|why| Problem::Line(line_of(&row, text), why))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, columns: &Columns, row: &StringRecord) -> Result<(), String> {
        if row.iter().skip(columns.count).any(|cell| !cell.is_empty()) {
            return Err(
                "more cells than the header has; put quotes around a name with a comma".into()
            );
        }
        let cell = |column: usize| row.get(column).filter(|cell| !cell.is_empty());
        let (Some(black), Some(white), Some(margin)) = columns.needed.map(cell).into() else {
            return Err(
                "a game needs black, white and margin; fill them in or remove the line".into()
            );
        };
        let sign = sign_of(margin).ok_or_else(|| {
            format!("the margin {margin:.20?} is not a number; give Black's lead, such as -12")
        })?;
        let [black, white] = [black, white].map(|cell| tidied(unguarded(cell)));
        if black == white {
            self.against_self += 1;
            return Ok(());
        }
        let players = [self.number(black), self.number(white)];
        if self.names.len() > MAX_PLAYERS {
            return Err(format!("more players than the limit of {MAX_PLAYERS}; rate a part"));
        }
        match columns.key.and_then(cell) {
            Some(key) if !self.seen.insert((players, key.to_owned())) => self.repeats += 1,
            _ => self.met.entry(players).or_default().add(sign),
        }
        Ok(())
    }

    /// The number of the player with this name, who may be new.
    fn number(&mut self, name: String) -> usize {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }
}

/// Where the header has what we read.
struct Columns {
    /// `black`, `white` and `margin`.
    needed: [usize; 3],
    key: Option<usize>,
    count: usize,
}

impl Columns {
    fn find(header: &StringRecord) -> Option<Self> {
        let find = |name| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let needed = [find("black")?, find("white")?, find("margin")?];
        Some(Self { needed, key: find("game_key"), count: header.len() })
    }
}

/// The columns and the rows below them, if this `delimiter` gives a header.
fn past_header(text: &str, delimiter: u8) -> Option<(Columns, Reader<&[u8]>)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let mut reader = builder.from_reader(text.as_bytes());
    let columns = reader.records().take(HEADER_ROWS).find_map(|row| Columns::find(&row.ok()?))?;
    Some((columns, reader))
}

/// The line of a row. Its position is that of any empty lines before it.
fn line_of(row: &StringRecord, text: &str) -> usize {
    let start = row.position().expect("the row was read");
    let skipped =
        text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
    start.line() as usize + skipped.count()
}

/// The sign of a number as people write it. Ratings need no more, so `1,5` is not ambiguous.
fn sign_of(cell: &str) -> Option<i32> {
    let plain = unguarded(cell).replace(['−', '–'], "-").replace(',', ".");
    let number = plain.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(i32::from(number > 0.0) - i32::from(number < 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Results, String> {
        let mut results = Results::default();
        results.parse(text).map(|()| results).map_err(|why| why.to_string())
    }

    #[test]
    fn files_give_the_same_results_however_they_were_saved() {
        for text in [
            "black,white,margin\nA a,b,4\nA a,b,0\nA a,b,-1.5\n",
            "Club night\n\n Margin ;note;WHITE;Black\n+4;;b;A a\n;;;\n-0,0;x;b;A\u{A0}a\n−1,5;;b;A a",
            "black\twhite\tmargin\n\"A a\"\tb\t4\t\nblack\twhite\tmargin\nA a\tb\t0\nA a\tb\t-2\nb\tb\t2",
        ] {
            let results = parse(text).unwrap();
            assert_eq!(results.names, ["A a", "b"]);
            assert_eq!(results.met, [([0, 1], Wdl { wins: 1, draws: 1, losses: 1 })].into());
        }
    }

    #[test]
    fn names_that_look_the_same_are_one_and_near_ones_are_pointed_out() {
        let results = parse("black,white,margin\nJosé,Ada,2\nJose\u{301},ADA.,2").unwrap();
        assert_eq!(results.names, ["José", "Ada", "ADA."]);
        assert_eq!(results.find("Jose\u{301}"), Some(0));
        assert_eq!(results.lookalikes(), [["Ada", "ADA."]]);
    }

    #[test]
    fn a_wrong_row_is_named_by_its_line() {
        for (row, why) in [
            ("a,b,33-31", "\"33-31\" is not a number"),
            ("a,b,NaN", "not a number"),
            ("a,b", "needs black, white and margin"),
            ("a,b,7,4", "more cells"),
        ] {
            let said = parse(&format!("black,white,margin\na,b,1\n\n{row}\n")).unwrap_err();
            assert!(said.starts_with("line 4: ") && said.contains(why), "{said}");
        }
        assert!(parse("a,b,c\n1,2,3").unwrap_err().contains("no header"));
    }

    #[test]
    fn a_game_counts_once_for_the_same_players_and_colours() {
        let results = parse("black,white,margin,game_key\na,b,2,k1\na,b,2,k1\nb,a,2,k1").unwrap();
        assert_eq!((results.repeats, results.met.values().map(|wdl| wdl.games()).sum()), (1, 2));
    }
}
