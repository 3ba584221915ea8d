//! `perft`.

use crate::ops::BoardConfig;
use crate::ops::prelude::*;

/// Enough to play out any board of flipping, and far more than can be counted from a start.
const MAX_DEPTH: u32 = 512;

/// The settings of [`perft`].
#[derive(Args, Clone, Debug, Default)]
pub struct PerftConfig {
    /// The length in plies. A pass is a ply, and a game that ends earlier counts once
    pub depth: u32,
    /// The position.
    #[command(flatten)]
    pub board: BoardConfig,
    /// The seed that places black-hole's hole [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// A count of move sequences.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PerftReport {
    /// The game.
    pub game: String,
    /// The length of the sequences.
    pub depth: u32,
    /// Their number.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
}

/// Counts the move sequences of a given length, to check or time the rules. It cannot be stopped.
pub fn perft(
    &PerftConfig { depth, ref board, seed }: &PerftConfig,
    control: &Control,
) -> Result<PerftReport> {
    ensure!(depth <= MAX_DEPTH, Usage, "the depth is at most {MAX_DEPTH}, not {depth}");
    let (board, began) = (board.seeded_board(board.rules(), seed, control)?, Instant::now());
    let nodes = board.perft(depth);
    Ok(PerftReport {
        game: board.resolved_spec(),
        depth,
        nodes,
        seconds: began.elapsed().as_secs_f64(),
    })
}

impl fmt::Display for PerftReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, depth, nodes, seconds } = self;
        write!(f, "{game}, depth {depth}: {} nodes in {seconds:.3} s", count(*nodes))
    }
}
