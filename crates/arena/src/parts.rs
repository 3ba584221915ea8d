//! A tournament that many processes play.
//!
//! Whoever holds the [`Folder`] writes an *order*: a list of the next pairs. Each other process
//! plays some of it into a file of its own under `parts/`. Those pairs are then *gathered* in the
//! scheduled order, so `games.csv` and any verdict are what one process would have come to.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::Duration;

use outflank_game::Move;
use outflank_job::{Control, in_order};
use outflank_rules::Board;
use outflank_store::{At, FileError, Format};
use rand::TryRng;

use crate::folder::Pairings;
use crate::games_file::{GamesFile, Row, lines_of, read_pairs};
use crate::pair::Referee;
use crate::{ArenaError, Pair, Tournament};

pub(crate) const PARTS: &str = "parts";
/// The part with the pairs that were played, and cannot be gathered before earlier ones are.
pub(crate) const WAITING: &str = "waiting.csv";

/// Its payload has a line for each pair: the pairing, the round and the opening.
pub(crate) const ORDER: Format =
    Format { name: "order", magic: *b"OFLORDER", version: 1, max_bytes: 1 << 30 };

/// A scheduler ends a job by a signal to all its processes, which may reach an engine before it
/// reaches us. So a forfeit only counts if we are still wanted this much later.
const SIGNAL_DELAY: Duration = Duration::from_millis(250);

/// Pairs by their pairing and round.
pub(crate) type PairsByRound = BTreeMap<(usize, u64), [Row; 2]>;

impl Tournament<'_> {
    /// Plays the pairs at these `places` of the order in `folder`, until it is stopped. Those
    /// that an earlier process has played for the same places are left out.
    pub fn play_part(
        &self,
        folder: &Path,
        places: Range<u64>,
        control: &Control,
    ) -> Result<(), ArenaError> {
        let path = folder.join(PARTS).join(ORDER.name);
        let ((), text) = ORDER.unpack(&ORDER.read(&path)?).at(&path)?;
        let text = String::from_utf8_lossy(&text);
        let parse = |line: &str| {
            let (pairing, rest) = line.split_once(' ')?;
            let (round, moves) = rest.split_once(' ')?;
            let pairing = pairing.parse().ok().filter(|&it: &usize| it < self.pairings.len())?;
            let mut opening = self.pool.rules().parse_transcript(moves).ok()?;
            if opening.must_pass() {
                opening.play(Move::Pass).ok()?;
            }
            Some((pairing, round.parse::<u64>().ok()?, opening))
        };
        let lines = text.lines().take(places.end as usize).skip(places.start as usize);
        let pairs: Option<Vec<_>> = lines.map(parse).collect();
        let mut pairs = pairs.ok_or_else(|| ORDER.damaged("not of this match").at(&path))?;
        let prefix = format!("{}-", places.start);
        let done = read_parts(&part_files(folder, &prefix)?, self)?;
        pairs.retain(|&(pairing, round, _)| !done.contains_key(&(pairing, round)));

        // Two processes may have been given the same places, even on two machines.
        let own = rand::rngs::SysRng.try_next_u64().map_err(std::io::Error::other).at(folder)?;
        let own = folder.join(PARTS).join(format!("{prefix}{own:016x}.csv"));
        let (mut file, names) = (GamesFile::open(own, |_| Ok(()))?, self.names());
        let referee = Referee::new(&self.pool, &self.pairings, self.seed, control);
        let work = |(pairing, round, opening)| {
            let pair = referee.play_pair(pairing, round, &opening)?;
            let has_forfeit = |pair: &Pair| pair.games.iter().any(|game| game.fault.is_some());
            if pair.as_ref().is_some_and(has_forfeit) {
                std::thread::sleep(SIGNAL_DELAY);
            }
            Ok::<_, ArenaError>(pair.filter(|pair| !(has_forfeit(pair) && referee.is_abandoned())))
        };
        in_order(pairs.into_iter(), &referee.halt, work, |pair| {
            file.append(&Row::of_pair(&pair, &names))?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(file.sync()?)
    }

    /// Plays one pair only to see what it takes, and gives its bytes in `games.csv`.
    pub fn try_pair(
        &self,
        pairing: usize,
        opening: &Board,
        control: &Control,
    ) -> Result<usize, ArenaError> {
        let referee = Referee::new(&self.pool, &self.pairings, self.seed, control);
        let pair = referee.play_pair(pairing, 0, opening)?;
        Ok(pair.map_or(0, |pair| lines_of(&Row::of_pair(&pair, &self.names())).len()))
    }
}

/// The parts of the folder at `path` whose names begin with `prefix`.
pub(crate) fn part_files(path: &Path, prefix: &str) -> Result<Vec<PathBuf>, FileError> {
    let folder = path.join(PARTS);
    let entries = match folder.read_dir().at(&folder) {
        Err(error) if error.is_gone() => return Ok(Vec::new()),
        entries => entries?,
    };
    let is_part = |name: &str| {
        let words = name.strip_suffix(".csv").and_then(|stem| stem.split_once('-'));
        name == WAITING
            || words.is_some_and(|(place, own)| place.parse::<u64>().is_ok() && own.len() == 16)
    };
    let is_wanted = |name: &str| name.starts_with(prefix) && is_part(name);
    let wanted =
        entries.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_wanted));
    Ok(wanted.map(|entry| entry.path()).collect())
}

/// The pairs of some parts. What follows damage in a part is left out, and so played again.
pub(crate) fn read_parts(
    parts: &[PathBuf],
    tournament: &Tournament,
) -> Result<PairsByRound, FileError> {
    let (mut pairs, pairings) =
        (PairsByRound::new(), Pairings::of(tournament, &tournament.names()));
    for path in parts {
        let _ = read_pairs(&File::open(path).at(path)?, |rows| {
            let round = rows[0].pair.checked_sub(1).ok_or("pairs are numbered from 1")?;
            pairs.insert((pairings.find(&rows)?, round), rows);
            Ok(())
        });
    }
    Ok(pairs)
}
