//! How well the page's opponent plays.

use std::sync::Arc;
use std::time::Duration;

use outflank_engine::{Baseline, Engine, Player, SearchEngine, Settings};
use outflank_eval::Weights;
use outflank_rules::Rules;

/// No level thinks longer about a move.
const LONGEST: Duration = Duration::from_secs(2);

pub enum Level {
    Baseline(Baseline),
    Depth(u32),
    Time(Duration),
}

/// The levels with their names, weakest first.
pub const LEVELS: [(&str, Level); 8] = [
    ("random moves", Level::Baseline(Baseline::Random)),
    ("greedy", Level::Baseline(Baseline::Greedy)),
    ("1 move ahead", Level::Depth(1)),
    ("2 moves ahead", Level::Depth(2)),
    ("4 moves ahead", Level::Depth(4)),
    ("6 moves ahead", Level::Depth(6)),
    ("0.2 s a move", Level::Time(Duration::from_millis(200))),
    ("2 s a move", Level::Time(LONGEST)),
];

impl Level {
    /// Whether it uses the weights.
    pub fn searches(&self) -> bool {
        !matches!(self, Self::Baseline(_))
    }

    pub fn engine(&self, rules: &Rules, weights: Arc<Weights>) -> Box<dyn Engine> {
        let (depth, time) = match *self {
            Self::Baseline(baseline) => return baseline.start(rules).expect("it plays any game"),
            Self::Depth(depth) => (Some(depth), LONGEST),
            Self::Time(time) => (None, time),
        };
        Box::new(SearchEngine::new(
            weights,
            Settings { depth, time: Some(time), ..Settings::default() },
        ))
    }
}
