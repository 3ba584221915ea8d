//! Game, evaluator and search bound into an engine.
//!
//! All generic code is instantiated here, so the crates above need no type parameter for the game.

mod baseline;
mod bound;
mod calibration;
mod engine;
mod inputs;
mod pool;
mod search_engine;
mod search_player;
mod settings;
mod snapshots;
mod trace;

pub use baseline::Baseline;
pub use bound::has_fast_solver;
pub use calibration::with_pruning;
pub use engine::{Choice, Clock, Crowding, Engine, Fault, Player, StartError};
pub use inputs::pinned_inputs;
pub use outflank_search::{Constants, MAX_DEPTH, MAX_PRUNE};
pub use pool::Pool;
pub use search_engine::{Analysis, Line, Query, SearchEngine};
pub use search_player::SearchPlayer;
pub use settings::{MAX_HASH_MB, MAX_THREADS, Settings};
pub use snapshots::Snapshots;
pub use trace::{Trace, Tracer};
