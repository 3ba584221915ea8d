//! Who beat whom, from a tournament or from files in any format.

use std::collections::{BTreeMap, HashMap, HashSet};

use outflank_records::{ReadError, Reader};
use outflank_stats::Wdl;
use outflank_store::fingerprint_number;

use crate::Tournament;
use crate::names::{outline, tidied};
use crate::roster::{Mention, Roster};

/// Rating a pool takes memory with the square of its size: 400 MB at this limit.
const MAX_PLAYERS: usize = 10_000;

/// Who took what from whom.
#[derive(Debug, Default)]
pub struct Results {
    pub(crate) names: Vec<String>,
    /// The first one's results, for two players by number. They may be here both ways round.
    pub(crate) met: BTreeMap<[usize; 2], Wdl>,
    /// Games that were left out because the same players had played them before.
    pub repeats: u64,
    /// Games that were left out because one name is on both sides.
    pub against_self: u64,
    /// Records that were left out for lack of a name or a result.
    pub incomplete: u64,
}

impl Results {
    /// Players with different names, before any game.
    pub fn among(names: Vec<String>) -> Self {
        Self { names, ..Self::default() }
    }

    /// The results of a tournament.
    pub fn of(tournament: &Tournament) -> Self {
        let tallies = tournament.tallies();
        let distinct = tallies.iter().map(|tally| tally.distinct);
        Self {
            met: tournament.pairings.iter().copied().zip(distinct).collect(),
            repeats: tallies.iter().map(|tally| tally.all.games() - tally.distinct.games()).sum(),
            ..Self::among(tournament.names())
        }
    }

    /// The players, in the order in which they first appeared.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of games, those that were left out included.
    pub fn games(&self) -> u64 {
        self.met.values().map(|wdl| wdl.games()).sum::<u64>()
            + self.repeats
            + self.against_self
            + self.incomplete
    }

    /// The number of the player who has this name, or one that looks the same.
    pub fn find(&self, name: &str) -> Option<usize> {
        let alike = || self.names.iter().position(|other| tidied(other) == tidied(name));
        self.names
            .iter()
            .position(|other| other == name)
            .or_else(alike)
            .or_else(|| self.find(name.strip_suffix(".weights")?))
    }

    /// Names that are rated apart, but so alike that they may be one player's.
    pub fn lookalikes(&self) -> Vec<[&str; 2]> {
        let mut outlines = HashMap::new();
        let names = self.names.iter().map(String::as_str);
        names.filter_map(|name| Some([outlines.insert(outline(name), name)?, name])).collect()
    }

    /// The results of all that `reader` gives. A game counts once for the same players and colours.
    pub fn read(reader: &mut Reader) -> Result<Self, ReadError> {
        let (mut results, mut roster, mut games) = (Self::default(), Roster::default(), Vec::new());
        for entry in reader.by_ref() {
            let record = entry?.into_record();
            let (details, key) = (&record.details, record.key());
            let (Some(black), Some(white), Some(outcome)) =
                (&details.black, &details.white, record.outcome())
            else {
                results.incomplete += 1;
                continue;
            };
            let mentions = [(black, 0), (white, 1)].map(|(name, side)| {
                let engine = details.engines[side].clone();
                // A bare table of results does not say of which game they are.
                let game =
                    (key.is_some() || engine.is_some()).then(|| record.board.rules().clone());
                Mention { name: tidied(name), game, engine }
            });
            if mentions[0] == mentions[1] {
                results.against_self += 1;
                continue;
            }
            let key = key.map(|key| fingerprint_number(key.as_bytes()));
            games.push((mentions.map(|it| roster.number(it) as u32), outcome.sign(), key));
            if roster.len() > MAX_PLAYERS {
                let why = format!("more players than the limit of {MAX_PLAYERS}; rate a part");
                return Err(record.origin.error(why).into());
            }
        }
        let (names, players) = roster.players(|id| reader.identity(id));
        let mut seen = HashSet::new();
        for (mentions, sign, key) in games {
            let players = mentions.map(|mention| players[mention as usize]);
            if key.is_some() && !seen.insert((players, sign, key)) {
                results.repeats += 1;
            } else {
                results.met.entry(players).or_default().add(sign);
            }
        }
        Ok(Self { names, ..results })
    }
}

#[cfg(test)]
mod tests {
    use outflank_records::ReadOptions;

    use super::*;

    fn parse(text: &str) -> Result<Results, String> {
        let options = ReadOptions { results_only: true, ..ReadOptions::default() };
        Results::read(&mut Reader::from_bytes("r", text, options)).map_err(|why| why.to_string())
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
            ("a,b,7,4", "more cells"),
        ] {
            let said = parse(&format!("black,white,margin\na,b,1\n\n{row}\n")).unwrap_err();
            assert!(said.contains("line 4: ") && said.contains(why), "{said}");
        }
        assert!(parse("a,b,c\n1,2,3").unwrap_err().contains("no header"));
    }

    #[test]
    fn a_game_counts_once_for_the_same_players_and_colours() {
        let results = parse("black,white,margin,game_key\na,b,2,k1\na,b,2,k1\nb,a,2,k1").unwrap();
        assert_eq!((results.repeats, results.met.values().map(|wdl| wdl.games()).sum()), (1, 2));
    }
}
