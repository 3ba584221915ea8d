//! Alpha-beta search and endgame solver for any [`Game`](outflank_game::Game) and
//! [`Evaluator`](outflank_game::Evaluator).
//!
//! There is one search. [`Search::run`] deepens it pass by pass (`plan`, `root`); `node` is its
//! recursion, which draws on `order`, `probcut` and `table`, and shares work through `team`. A
//! search as deep as the game is long is the solver, and hands its last moves to `endgame`.

mod constants;
mod endgame;
mod knockout;
mod limits;
mod node;
mod order;
mod plan;
mod probcut;
mod recent;
mod root;
mod search;
mod table;
mod team;
mod worker;

pub use constants::Constants;
pub use limits::{Deadline, Limits, MAX_DEPTH};
pub use probcut::MAX_PRUNE;
pub use search::{Report, Search, Variation};
