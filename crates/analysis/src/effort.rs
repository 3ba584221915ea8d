//! How hard a position is searched when the user sets no limit.

use outflank_engine::{Settings, has_fast_solver};
use outflank_rules::{Board, Rules};

/// The nodes for all the estimated scores of a game of the usual length. Unlike a depth, nodes take
/// about the same time in every game; unlike a time, they give the same result on every machine.
const NODES_A_GAME: u64 = 18_000_000;
/// Shorter games are not searched any harder.
const FEWEST_PLIES: u32 = 60;
/// Enough for those nodes and for Othello's solves.
const HASH_MB: usize = 16;

/// The empty cells from which a game is solved whatever it takes.
fn solved_from(rules: &Rules) -> u32 {
    match has_fast_solver(rules) {
        true if rules.is_othello() => 20,
        true => 14,
        false => 0,
    }
}

/// The settings for one position: those `given`, and the default effort if they have no limit.
pub fn settings_for(given: &Settings, board: &Board) -> Settings {
    if given.depth.is_some() || given.nodes.is_some() || given.time.is_some() {
        return given.clone();
    }
    let rules = board.rules();
    let exact = given.exact.unwrap_or_else(|| solved_from(rules));
    let solves = board.empties() <= exact && has_fast_solver(rules);
    let nodes = NODES_A_GAME / u64::from(rules.typical_plies().max(FEWEST_PLIES));
    Settings {
        exact: Some(exact),
        nodes: (!solves).then_some(nodes),
        hash_mb: given.hash_mb.or(given.exact.is_none().then_some(HASH_MB)),
        ..given.clone()
    }
}
