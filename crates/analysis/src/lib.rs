//! Where games were won and lost.
//!
//! A [`Judge`] gives a [`Verdict`] on each move of a game. A [`Review`] adds what a coach would
//! say of them, and is shown as text, CSV, JSON or a page, and a [`Profile`] sums up one
//! player's reviews. [`Accuracy`] judges an engine instead, and [`Balance`] a board.
//!
//! ```
//! # use {outflank_job::Control, std::sync::Arc};
//! # use outflank_analysis::Judge;
//! let rules: outflank_rules::Rules = "othello,size=4".parse().unwrap();
//! let judge = Judge::new(Arc::new(outflank_eval::Weights::untrained(&rules)), Default::default());
//! let game = rules.parse_transcript("b1").unwrap().into();
//! let review = judge.review(game, &Control::new()).unwrap();
//! assert_eq!((review.moves[0].verdict.score, review.moves[0].verdict.exact), (-10.0, true));
//! ```

mod accuracy;
mod balance;
mod coach;
mod diagram;
mod effort;
mod judge;
mod openings;
mod output;
mod profile;
mod review;
mod score_sheet;
mod spell;
mod totals;
mod unit;

pub use accuracy::Accuracy;
pub use balance::{Balance, Level};
pub use coach::{Figures, Holdings, Parity};
pub use diagram::kifu;
pub use judge::{Candidate, Judge, Verdict};
pub use openings::opening;
pub use output::{Digest, Graph, MoveTable, report};
pub use profile::{Profile, Profiler, Share, Slip};
pub use review::{Review, Step};
pub use score_sheet::{Turn, recorded, turns};
pub use totals::{Players, Totals};
pub use unit::{Grade, Unit};
