//! Results files: CSV with the columns `black`, `white` and `margin`, ours or anyone's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use outflank_stats::Wdl;
use outflank_store::{
    At, FileError, MATCH_GAMES, Problem, Row, Table, Text, open_text, parse_number,
};

use crate::Contest;
use crate::names::{outline, tidied};

/// Rating a pool takes time with the cube of its size: seconds at this limit.
const MAX_PLAYERS: usize = 2000;

const COLUMNS: [&str; 3] = ["black", "white", "margin"];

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
        self.parse(open_text(&file)?).at(&file)
    }

    fn parse(&mut self, text: Text) -> Result<(), Problem> {
        let fits = |found: &[String]| COLUMNS.iter().all(|name| found.iter().any(|it| it == name));
        let Some(mut table) = Table::new(text, fits)? else {
            let why = "no header with the columns black, white and margin (Black's final lead)";
            return Err(Problem::Other(why.to_owned()));
        };
        while let Some(row) = table.row()? {
            self.add(row).map_err(|why| Problem::Line(row.line, why))?;
            table.use_row();
        }
        Ok(())
    }

    fn add(&mut self, row: Row) -> Result<(), String> {
        row.check_length()?;
        let cell = |column| Some(row.get(column)).filter(|cell| !cell.is_empty());
        let [Some(black), Some(white), Some(margin)] = COLUMNS.map(cell) else {
            return Err(
                "a game needs black, white and margin; fill them in or remove the line".into()
            );
        };
        // Ratings need only its sign, so `1,5` is not ambiguous.
        let margin = parse_number(margin).ok_or_else(|| {
            format!("the margin {margin:.20?} is not a number; give Black's lead, such as -12")
        })?;
        let sign = i32::from(margin > 0.0) - i32::from(margin < 0.0);
        let [black, white] = [black, white].map(tidied);
        if black == white {
            self.against_self += 1;
            return Ok(());
        }
        let players = [self.number(black), self.number(white)];
        if self.names.len() > MAX_PLAYERS {
            return Err(format!("more players than the limit of {MAX_PLAYERS}; rate a part"));
        }
        match cell("game_key") {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Results, String> {
        let mut results = Results::default();
        let source = Box::new(std::io::Cursor::new(text.to_owned()));
        results
            .parse(Text::new(source, b"").unwrap())
            .map(|()| results)
            .map_err(|why| why.to_string())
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
