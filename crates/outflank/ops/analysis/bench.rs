//! `bench`.

use outflank_engine::{Engine, SearchEngine, Settings};

use crate::ops::prelude::*;

/// Games of our own self-play, one a line.
const GAMES: &str = include_str!("../../../../data/bench.txt");
/// The plies after which each game is searched, with the depth and the level of pruning.
const SEARCHES: [(usize, u32, u8); 4] = [(14, 8, 0), (24, 13, 4), (32, 13, 4), (42, 60, 0)];

/// The nodes and the time of some fixed searches.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BenchReport {
    /// The nodes searched, which are the same on every machine.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
    /// The kernel that ran.
    pub kernel: String,
}

/// Searches fixed positions. The nodes change only with the search or the shipped weights.
pub fn bench(control: &Control) -> Result<BenchReport> {
    let rules = Rules::othello();
    let mut engine = SearchEngine::new(shipped::weights(&rules)?, Settings::default());
    let (mut nodes, mut seconds) = (0, 0.0);
    for transcript in GAMES.lines() {
        let game = rules.parse_transcript(transcript)?;
        for (plies, depth, prune) in SEARCHES {
            *engine.settings_mut() =
                Settings { prune: Some(prune), hash_mb: Some(16), ..Settings::fixed(depth, 0) };
            let board = game.rewound(plies);
            engine.new_game(&board, 0)?;
            check_stop(control, "nothing was kept")?;
            let began = Instant::now();
            nodes += engine.choose(&board, None)?.nodes.unwrap_or(0);
            seconds += began.elapsed().as_secs_f64();
        }
    }
    Ok(BenchReport { nodes, seconds, kernel: rules.kernel().to_string() })
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nodes, seconds, kernel } = self;
        let speed = *nodes as f64 / seconds / 1e6;
        write!(
            f,
            "{} nodes in {seconds:.3} s: {speed:.1} million a second, {kernel} kernel",
            count(*nodes)
        )
    }
}
