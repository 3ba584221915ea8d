//! Iterative deepening: the passes of a search, each of which prepares the next.
//!
//! A search has a *ration* if a limit of nodes or time may end it before its last pass.

use crate::probcut::SCOUTING_PRUNE;
use crate::{Limits, MAX_DEPTH};

/// One search of the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub depth: u32,
    pub prune: u8,
}

/// Levels of pruning for the passes to the end of the game that come before the exact one, each
/// with the least horizon at which it pays.
const SELECTIVE_PASSES: [(u8, u32); 3] = [(SCOUTING_PRUNE, 17), (3, 22), (2, 25)];
/// Under a ration any pass may be the last, so there all of these pay.
const RATIONED_PASSES: [(u8, u32); 3] = [(5, 0), (4, 0), (3, 0)];
/// The midgame passes before a solve end so many plies short of the game's end; under a ration,
/// which the solve may not fit, much nearer.
const SHORTFALL: u32 = 11;

/// What the passes depend on, besides the limits.
#[derive(Clone, Copy)]
pub struct RootInfo {
    pub horizon: u32,
    pub empties: u32,
    /// Whether the game has a fast solver.
    pub fills: bool,
    /// Whether the evaluator has statistics for pruning.
    pub can_prune: bool,
}

/// The passes for a position.
pub fn passes(limits: &Limits, root_info: RootInfo) -> impl Iterator<Item = Pass> {
    let RootInfo { horizon, empties, fills, can_prune } = root_info;
    let solves = horizon <= MAX_DEPTH && (empties <= limits.exact || horizon <= limits.depth);
    let rationed = limits.is_rationed();
    let (last, prune) = match (solves, fills, rationed) {
        (false, ..) => (limits.depth.min(MAX_DEPTH), limits.prune),
        (true, false, true) => (horizon.saturating_sub(1), limits.prune),
        (true, false, false) => (horizon.min(empties) / 2, limits.prune),
        (true, true, true) => (
            (horizon.saturating_sub(limits.constants.shortfall() as u32) & !1).max(1),
            limits.prune,
        ),
        (true, true, false) => (horizon.saturating_sub(SHORTFALL).min(horizon / 2), SCOUTING_PRUNE),
    };
    // Ranking the moves is already a search to depth 1. Scores swing with the parity of the depth,
    // so passes keep to one, unless a ration might not cover two more plies of a wider game.
    let (first, step) = if rationed && !fills || last < 2 { (1, 1) } else { (2 + last % 2, 2) };
    let midgame = (first..=last).step_by(step).map(move |depth| Pass { depth, prune });

    let is_selective = solves && fills && can_prune && prune > 0;
    let pays =
        move |&(level, least): &(u8, u32)| is_selective && horizon >= least && level <= prune;
    let selective = if rationed { RATIONED_PASSES } else { SELECTIVE_PASSES };
    let selective = selective.into_iter().filter(pays).map(|(prune, _)| prune);
    midgame.chain(
        selective.chain(solves.then_some(0)).map(move |prune| Pass { depth: horizon, prune }),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(limits: Limits, empties: u32) -> Vec<(u32, u8)> {
        let root_info = RootInfo { horizon: empties, empties, fills: true, can_prune: true };
        passes(&limits, root_info).map(|pass| (pass.depth, pass.prune)).collect()
    }

    #[test]
    fn the_last_pass_is_the_one_that_was_asked_for() {
        assert_eq!(plan(Limits::depth(1), 40), [(1, 0)]);
        assert_eq!(plan(Limits::depth(7), 40), [(3, 0), (5, 0), (7, 0)]);
        assert_eq!(plan(Limits { nodes: Some(9), ..Limits::depth(5) }, 40), [(3, 0), (5, 0)]);
        assert_eq!(
            plan(Limits { nodes: Some(9), prune: 5, ..Limits::depth(MAX_DEPTH) }, 10),
            [(2, 5), (4, 5), (6, 5), (10, 5), (10, 4), (10, 3), (10, 0)]
        );
        assert_eq!(plan(Limits { exact: 8, ..Limits::depth(2) }, 8), [(8, 0)]);
        assert_eq!(
            plan(Limits { exact: 30, prune: 5, ..Limits::depth(2) }, 26).last(),
            Some(&(26, 0))
        );
    }
}
