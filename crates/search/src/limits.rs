//! What a search is asked for, and when it must stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use outflank_game::Score;

use crate::Constants;

/// No search goes deeper, in plies that are not forced passes.
pub const MAX_DEPTH: u32 = 127;

/// When a search ends by the clock.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// When its time began.
    pub began: Instant,
    /// No pass begins after about this long: sooner if the best move is clear, and later if not.
    pub soft: Duration,
    /// The search is broken off after this.
    pub hard: Duration,
}

/// What a search is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// The depth of the last pass, unless the position is to be solved.
    pub depth: u32,
    /// Solve exactly from this many empty cells on.
    pub exact: u32,
    /// The level of pruning, 0 for none.
    pub prune: u8,
    /// Stop after about so many nodes.
    pub nodes: Option<u64>,
    /// Stop by the clock.
    pub deadline: Option<Deadline>,
    /// Stop when this is raised.
    pub stop: Option<&'a AtomicBool>,
    /// How many of the best moves to score.
    pub lines: usize,
    /// When solving, only tell whether the score is below, at or above this. At 0, that tells a win
    /// from a draw from a loss.
    pub compare_with: Option<Score>,
    /// Give each move's line of play, not only the move.
    pub whole_lines: bool,
    /// The search's own constants.
    pub constants: Constants,
}

impl Limits<'_> {
    /// A full-width search to `depth`, for the best move alone.
    pub const fn depth(depth: u32) -> Self {
        Self {
            depth,
            exact: 0,
            prune: 0,
            nodes: None,
            deadline: None,
            stop: None,
            lines: 1,
            compare_with: None,
            whole_lines: false,
            constants: Constants::USUAL,
        }
    }

    /// Whether time that is not used now can be used later, as on a clock.
    pub(crate) fn saves_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline.soft < deadline.hard)
    }

    /// Whether time or nodes may run out before the last pass.
    pub(crate) fn is_rationed(&self) -> bool {
        self.nodes.is_some() || self.deadline.is_some()
    }
}

/// What all threads of a search have used of its limits.
pub(crate) struct Budget<'a> {
    pub limits: &'a Limits<'a>,
    nodes: AtomicU64,
    spent: AtomicBool,
}

impl<'a> Budget<'a> {
    /// The nodes between two looks at the clock: some tens of microseconds.
    const POLL_NODES: u64 = 1024;

    pub fn new(limits: &'a Limits<'a>) -> Self {
        Self { limits, nodes: AtomicU64::new(0), spent: AtomicBool::new(false) }
    }

    /// Books `nodes` more, checks the limits, and says after how many more to call again.
    pub fn charge(&self, nodes: u64) -> u64 {
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        let left = self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total));
        if left == 0
            || self.limits.stop.is_some_and(|stop| stop.load(Relaxed))
            || self
                .limits
                .deadline
                .is_some_and(|deadline| deadline.began.elapsed() >= deadline.hard)
        {
            self.spent.store(true, Relaxed);
        }
        left.min(if self.limits.is_rationed() { Self::POLL_NODES } else { 32 * Self::POLL_NODES })
    }

    /// Stops all threads, as if a limit were reached.
    pub fn give_up(&self) {
        self.spent.store(true, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent.load(Relaxed)
    }

    /// `steady` is the number of passes in a row that have kept the best move.
    pub fn allows_another_pass(&self, steady: u32) -> bool {
        let percent = match steady {
            _ if !self.limits.saves_time() => 100,
            0 => self.limits.constants.unsteady_time(),
            1 | 2 => 100,
            _ => self.limits.constants.steady_time(),
        };
        let is_early = |it: Deadline| it.began.elapsed() < it.soft * percent as u32 / 100;
        !self.is_spent() && self.limits.deadline.is_none_or(is_early)
    }
}
