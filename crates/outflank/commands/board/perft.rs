//! `outflank perft`

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::BoardArgs;
use crate::output::{JsonArg, count};

/// Enough to play out any board of flipping, and far more than can be counted from a start.
const MAX_DEPTH: i64 = 512;

#[derive(Args)]
pub struct Perft {
    /// The length in plies. A pass is a ply, and a game that ends earlier counts once
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_DEPTH))]
    depth: u32,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    json: JsonArg,
}

#[derive(Serialize)]
struct Counted {
    game: String,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

impl Perft {
    pub fn run(self) -> Result<()> {
        let board = self.board.board()?;
        let began = Instant::now();
        let nodes = board.perft(self.depth);
        let seconds = began.elapsed().as_secs_f64();
        self.json.print(&Counted { game: board.resolved_spec(), depth: self.depth, nodes, seconds })
    }
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, depth, nodes, seconds } = self;
        write!(f, "{game}, depth {depth}: {} nodes in {seconds:.3} s", count(*nodes))
    }
}
