//! Matches and tournaments between any [`Player`](outflank_engine::Player)s.
//!
//! Every opening is played with both colours. Results are counted in the order in which they were
//! scheduled, so they do not depend on the number of threads.
//!
//! ```
//! # use outflank_job::Control;
//! # use outflank_arena::{Openings, play_pairs};
//! # use outflank_engine::Baseline::{Greedy, Random};
//! # use outflank_rules::Rules;
//! let mut openings = Openings::balanced(&Rules::othello(), 1, &Random);
//! let tally = play_pairs([&Greedy, &Random], openings.first(50)?, 1, &Control::new())?;
//! assert_eq!(tally.all.games(), 100);
//! # Ok::<(), outflank_arena::ArenaError>(())
//! ```

mod engine_pool;
mod error;
mod folder;
mod game;
mod games_file;
mod gather;
mod names;
mod openings;
mod pair;
mod panel;
mod parts;
mod results;
mod roster;
mod standings;
mod tally;
mod tournament;

pub use error::ArenaError;
pub use folder::{Folder, Settings, TestSettings};
pub use game::{Effort, Ending, Outcome, Played};
pub use gather::Finish;
pub use openings::{Half, Openings};
pub use pair::Pair;
pub use panel::Panel;
pub use results::Results;
pub use standings::{Anchor, Standing, Standings};
pub use tally::Tally;
pub use tournament::{Tournament, play_pairs};
