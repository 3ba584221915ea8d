//! The folder of a match or tournament: its settings and its games.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::Path;

use outflank_job::{Job, MATCH_FOLDER, MATCH_GAMES};
use outflank_rules::Rules;
use outflank_store::{At, FileError};
use outflank_text::unguarded;
use serde::{Deserialize, Serialize};

use crate::games_file::{GamesFile, Row, read_pairs};
use crate::{Openings, Pair, Tournament};

/// All that a folder must be resumed with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game.
    pub game: Rules,
    /// The seed.
    pub seed: u64,
    /// Who meets whom: `match`, `round robin` or `gauntlet`.
    pub schedule: String,
    /// `generated`, or the fingerprint of a user's list.
    pub openings: String,
    /// The identity of the engine that judges generated openings, if the folder has recorded it.
    pub judge: Option<String>,
    /// The players' names, in order.
    pub players: Vec<String>,
    /// Each name's [`Player::identity`](outflank_engine::Player::identity).
    pub identities: BTreeMap<String, String>,
    /// The files that some of them read besides; see [`outflank_engine::pinned_inputs`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Vec<String>>,
    /// The ENGINE of each name, by which a rating list starts those that a command leaves out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub engines: BTreeMap<String, String>,
    /// The sequential test. Choosing another after a look at the games would void its error rates.
    pub sprt: Option<TestSettings>,
}

impl Settings {
    /// How many of the games that were `asked` for it takes to be whole. A test may end at any number.
    pub fn needed(&self, asked: Option<u64>) -> u64 {
        asked.filter(|_| self.sprt.is_none()).unwrap_or(0)
    }
}

/// A sequential test, in the words of the command line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestSettings {
    /// The two hypotheses.
    pub sprt: [f64; 2],
    /// Their unit.
    #[serde(rename = "sprt-model")]
    pub model: String,
    /// The chance of accepting H1 wrongly.
    pub alpha: f64,
    /// The chance of accepting H0 wrongly.
    pub beta: f64,
}

/// A folder that this process alone is adding games to.
pub struct Folder {
    pub(crate) job: Job,
    pub(crate) games: GamesFile,
    names: Vec<String>,
}

impl Folder {
    /// Begins the folder, or brings a new `tournament` and its `openings` to where the folder stands.
    pub fn open(
        path: &Path,
        settings: &Settings,
        tournament: &mut Tournament,
        openings: &mut Openings,
    ) -> Result<Self, FileError> {
        let job = Job::open(MATCH_FOLDER, path, settings)?;
        let names = settings.players.clone();
        let pairings = Pairings::of(tournament, &names);
        let mut played = Vec::new();
        let games = GamesFile::open(path.join(MATCH_GAMES), |rows| {
            let tally = &mut tournament.tallies[pairings.find(&rows)?];
            let due = tally.pairs_played() + 1;
            check_due(&rows, due)?;
            if due > played.len() as u64 {
                let opening = settings.game.parse_transcript(&rows[0].opening);
                played.push(opening.map_err(|why| format!("the opening: {why}"))?);
            }
            let largest = settings.game.shape().max_margin;
            tally.add([rows[0].outcome(largest)?, rows[1].outcome(largest)?]);
            Ok(())
        })?;
        openings.resume(played);
        Ok(Self { job, games, names })
    }

    /// The folder as a job.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Stores a pair.
    pub fn append(&mut self, pair: &Pair) -> Result<(), FileError> {
        self.games.append(&Row::of_pair(pair, &self.names))
    }

    /// The pairs that each two players, by name, have played in the folder at `path`.
    pub fn pairs(path: &Path) -> Result<HashMap<[String; 2], u64>, FileError> {
        let (path, mut played) = (path.join(MATCH_GAMES), HashMap::new());
        let count = |rows: [Row; 2]| {
            *played.entry(players_of(&rows)?).or_default() += 1;
            Ok(())
        };
        if path.exists() {
            read_pairs(&File::open(&path).at(&path)?, count).at(&path)?;
        }
        Ok(played)
    }

    /// Replays the games of the folder at `path`, and gives their number. It changes nothing.
    pub fn verify(path: &Path, game: &Rules) -> Result<u64, FileError> {
        let (path, mut games, mut played) = (path.join(MATCH_GAMES), 0, HashMap::new());
        let check = |rows: [Row; 2]| {
            let due: &mut u64 = played.entry(players_of(&rows)?).or_default();
            (*due, games) = (*due + 1, games + 2);
            check_due(&rows, *due)?;
            rows.iter().try_for_each(|row| row.verify(game))
        };
        read_pairs(&File::open(&path).at(&path)?, check).at(&path)?;
        Ok(games)
    }
}

fn check_due(rows: &[Row; 2], due: u64) -> Result<(), String> {
    let is_due = rows.iter().all(|row| row.pair == due);
    is_due.then_some(()).ok_or_else(|| format!("pair {due} of these players is due here"))
}

/// The number of each pairing, by the names of its players.
pub(crate) struct Pairings(HashMap<[String; 2], usize>);

impl Pairings {
    pub(crate) fn of(tournament: &Tournament, names: &[String]) -> Self {
        let named = |players: &[usize; 2]| players.map(|player| names[player].clone());
        Self(tournament.pairings.iter().map(named).zip(0..).collect())
    }

    pub(crate) fn find(&self, rows: &[Row; 2]) -> Result<usize, &'static str> {
        let found = self.0.get(&players_of(rows)?);
        found.copied().ok_or("these players do not meet here")
    }
}

/// The first and the second player of a pair.
fn players_of([out, back]: &[Row; 2]) -> Result<[String; 2], &'static str> {
    let swapped = (&out.black, &out.white) == (&back.white, &back.black);
    let players = [unguarded(&out.black), unguarded(&out.white)];
    swapped.then_some(players).ok_or("this game and the next are not a pair")
}
