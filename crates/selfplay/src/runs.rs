//! Finished games on their way to the disk.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use outflank_data::GameRecord;

/// How long a game may wait for its neighbours. With the writing, it is safe within 5 seconds.
const PATIENCE: Duration = Duration::from_secs(4);

/// Games that arrive in any order, joined into runs of consecutive numbers within a block.
///
/// A run leaves when it fills its block or has waited long enough. Fast games thus make few
/// chunks, and a slow game does not hold up those after it.
pub(crate) struct Runs {
    block: u64,
    by_first: BTreeMap<u64, Run>,
}

struct Run {
    games: Vec<GameRecord>,
    since: Instant,
}

impl Runs {
    pub fn new(block: u64) -> Self {
        Self { block, by_first: BTreeMap::new() }
    }

    pub fn add(&mut self, game: GameRecord, now: Instant) {
        let (number, next) = (game.number, game.number + 1);
        let after = if next % self.block == 0 { None } else { self.by_first.remove(&next) };
        let before = self.by_first.range(number - number % self.block..number).next_back();
        let joined = before.filter(|&(first, run)| first + run.games.len() as u64 == number);
        let first = joined.map_or(number, |(&first, _)| first);
        let run = self.by_first.entry(first).or_insert(Run { games: Vec::new(), since: now });
        run.games.push(game);
        if let Some(after) = after {
            run.games.extend(after.games);
            run.since = run.since.min(after.since);
        }
    }

    /// Takes out the runs that should be written by `now`.
    pub fn take_due(&mut self, now: Instant) -> impl Iterator<Item = Vec<GameRecord>> {
        let block = self.block;
        let is_due = move |_: &u64, run: &mut Run| {
            run.games.len() as u64 == block || now - run.since >= PATIENCE
        };
        self.by_first.extract_if(.., is_due).map(|(_, run)| run.games)
    }

    pub fn take_all(self) -> impl Iterator<Item = Vec<GameRecord>> {
        self.by_first.into_values().map(|run| run.games)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(runs: &mut Runs, numbers: &[u64], now: Instant) {
        for &number in numbers {
            runs.add(GameRecord { number, hole: None, plies: Vec::new(), margin: 0 }, now);
        }
    }

    fn numbers(runs: impl Iterator<Item = Vec<GameRecord>>) -> Vec<Vec<u64>> {
        runs.map(|games| games.iter().map(|game| game.number).collect()).collect()
    }

    #[test]
    fn a_full_block_leaves_at_once_and_no_run_crosses_a_block() {
        let (mut runs, now) = (Runs::new(4), Instant::now());
        add(&mut runs, &[4, 3, 1, 7, 8, 0, 2, 6], now);
        assert_eq!(numbers(runs.take_due(now)), [[0, 1, 2, 3]]);
        assert_eq!(numbers(runs.take_all()), [vec![4], vec![6, 7], vec![8]]);
    }

    #[test]
    fn games_behind_a_slow_one_leave_in_time() {
        let (mut runs, began) = (Runs::new(64), Instant::now());
        add(&mut runs, &[2, 3], began);
        add(&mut runs, &[1, 5], began + PATIENCE / 2);
        assert_eq!(runs.take_due(began + PATIENCE / 2).count(), 0);
        assert_eq!(numbers(runs.take_due(began + PATIENCE)), [[1, 2, 3]]);
    }
}
