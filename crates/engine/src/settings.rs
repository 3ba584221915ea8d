//! The settings of our search, their defaults, and the management of a clock.

use std::fmt;
use std::time::{Duration, Instant};

use outflank_game::Family;
use outflank_rules::Board;
use outflank_search::{Constants, Deadline, Limits, MAX_DEPTH};

use crate::Clock;

/// The most threads in one search.
pub const MAX_THREADS: usize = 64;
/// The largest hash table, in megabytes.
pub const MAX_HASH_MB: usize = 1 << 16;

const DEFAULT_DEPTH: u32 = 4;
/// The level that plays best at equal time.
const DEFAULT_PRUNE: u8 = 5;
/// About the speed of a midgame search on a fast core.
const NODES_A_SECOND: f64 = 1e7;
/// What is kept back of a clock for the pipes and for the system's scheduler.
const RESERVE: Duration = Duration::from_millis(200);
/// A longer time is the same as this, which any `Instant` can be moved by.
const FOREVER: Duration = Duration::from_secs(1 << 30);

/// How our search is to play. What is `None` has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Plies in the midgame. Without any limit it is 4.
    pub depth: Option<u32>,
    /// Solve exactly from so many empty cells on. With a depth, it is twice that.
    pub exact: Option<u32>,
    /// The level of pruning, 0 for none. With a depth, it is 0.
    pub prune: Option<u8>,
    /// Nodes a move.
    pub nodes: Option<u64>,
    /// Time a move.
    pub time: Option<Duration>,
    /// The clock at the start of a game.
    pub clock: Option<Clock>,
    /// Threads in one search: 1.
    pub threads: Option<usize>,
    /// The size of the hash table. It defaults to what suits the other limits.
    pub hash_mb: Option<usize>,
    /// The search's own constants.
    pub constants: Constants,
}

impl Settings {
    /// A full-width search to `depth`, exact from `exact` empty cells.
    pub fn fixed(depth: u32, exact: u32) -> Self {
        Self { depth: Some(depth), exact: Some(exact), ..Self::default() }
    }

    /// The depth, the empty cells from which to solve, and the pruning.
    fn reach(&self, on_clock: bool) -> (u32, u32, u8) {
        let rationed = on_clock || self.nodes.is_some() || self.time.is_some();
        match self.depth.or((!rationed).then_some(DEFAULT_DEPTH)) {
            Some(depth) => {
                let depth = depth.clamp(1, MAX_DEPTH);
                (depth, self.exact.unwrap_or(2 * depth), self.prune.unwrap_or(0))
            }
            None => (MAX_DEPTH, self.exact.unwrap_or(0), self.prune.unwrap_or(DEFAULT_PRUNE)),
        }
    }

    /// The limits of a search of `board` that begins now.
    pub(crate) fn limits<'a>(&self, board: &Board, clock: Option<Clock>) -> Limits<'a> {
        let (depth, mut exact, prune) = self.reach(clock.is_some());
        // Empty cells only measure what is left of a game that fills its board.
        if board.rules().shape().family != Family::Flipping {
            exact = 0;
        }
        let shares = self.time.map(|time| (time, time)).into_iter();
        let shares = shares.chain(clock.map(|clock| share_of(clock, moves_to_think(board))));
        let deadline = shares.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).map(|(soft, hard)| {
            Deadline { began: Instant::now(), soft: soft.min(FOREVER), hard: hard.min(FOREVER) }
        });
        let Self { nodes, constants, .. } = *self;
        Limits { exact, prune, nodes, deadline, constants, ..Limits::depth(depth) }
    }

    /// The threads, and the bytes of the table. A shallow search is fastest with a table that
    /// stays in the processor's cache.
    pub(crate) fn resources(&self, on_clock: bool) -> (usize, usize) {
        let (depth, exact, _) = self.reach(on_clock);
        let suitable = match depth.max(exact / 2) {
            ..=6 => 256 << 10,
            7..=9 => 4 << 20,
            _ => 64 << 20,
        };
        // A search stores fewer entries than it has nodes.
        let in_time = self.time.map(|time| {
            (time.as_secs_f64() * NODES_A_SECOND * self.threads.unwrap_or(1) as f64) as u64
        });
        let nodes = self.nodes.into_iter().chain(in_time).min();
        let enough = nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(32).max(256 << 10));
        let suitable = enough.min(suitable) as usize;
        let bytes = self.hash_mb.map_or(suitable, |megabytes| megabytes.saturating_mul(1 << 20));
        (self.threads.unwrap_or(1).clamp(1, MAX_THREADS), bytes)
    }
}

/// The settings with their defaults filled in, as an ENGINE spells them.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (depth, exact, prune) = self.reach(self.clock.is_some());
        let clock = |clock: Clock| {
            format!("{}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64())
        };
        let items = [
            ("depth", (depth < MAX_DEPTH).then(|| depth.to_string())),
            ("exact", Some(exact.to_string())),
            ("prune", Some(if prune == 0 { "off".to_owned() } else { prune.to_string() })),
            ("nodes", self.nodes.map(|nodes| nodes.to_string())),
            ("time", self.time.map(|time| format!("{}s", time.as_secs_f64()))),
            ("tc", self.clock.map(clock)),
            (
                "threads",
                self.threads.filter(|&threads| threads > 1).map(|threads| threads.to_string()),
            ),
            ("hash", self.hash_mb.map(|megabytes| megabytes.to_string())),
        ];
        let given = items.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let changed =
            Constants::ALL.iter().zip(self.constants.values()).filter(|(it, now)| it.1 != *now);
        let changed = changed.map(|((name, ..), value)| format!("search.{name}={value}"));
        f.write_str(&given.chain(changed).collect::<Vec<_>>().join(","))
    }
}

/// About how many more of this player's moves will need time.
fn moves_to_think(board: &Board) -> u32 {
    /// So many empty cells are solved at once.
    const TRIVIAL_EMPTIES: u32 = 12;
    /// What a game of no fixed length is always taken to have left.
    const OPEN_ENDED: u32 = 40;
    match board.rules().shape().family {
        Family::Flipping => (board.empties().saturating_sub(TRIVIAL_EMPTIES) / 2).max(3),
        Family::Capturing | Family::Aligning => OPEN_ENDED,
    }
}

/// The time after which to begin no pass, and the time at which to stop.
fn share_of(clock: Clock, moves: u32) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(RESERVE).max(clock.remaining / 4).min(FOREVER);
    let fair = usable / moves + clock.increment.min(FOREVER);
    // What the increment brings back may be spent, as when each move has a time of its own.
    let hard = (2 * fair).min((usable / 2).max(clock.increment.min(usable)));
    ((fair / 2).min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_follow_the_limit() {
        let text = |settings: Settings| settings.to_string();
        assert_eq!(text(Settings::default()), "depth=4,exact=8,prune=off");
        assert_eq!(
            text(Settings { depth: Some(6), ..Settings::default() }),
            "depth=6,exact=12,prune=off"
        );
        assert_eq!(
            text(Settings { nodes: Some(9), ..Settings::default() }),
            "exact=0,prune=5,nodes=9"
        );
    }

    #[test]
    fn a_move_never_takes_more_than_half_of_the_clock_or_its_increment() {
        for remaining in [0, 1, 50, 101, 1000, u64::MAX].map(Duration::from_millis) {
            for increment in [Duration::ZERO, Duration::from_millis(10), Duration::MAX] {
                let (soft, hard) = share_of(Clock { remaining, increment }, 3);
                assert!(soft <= hard && hard <= (remaining / 2).max(increment));
                assert!(hard <= remaining.saturating_sub(RESERVE).max(remaining / 4));
            }
        }
    }
}
