//! Measuring how far deeper searches stray from shallow ones, which pruning needs to know.

use std::sync::Arc;

use outflank_eval::{ProbCutModel, ScoresByDepth, Weights};
use outflank_rules::Board;
use rayon::prelude::*;

use crate::{Engine, SearchEngine, Settings};

/// The searches go no deeper, however cheap that is.
const MAX_DEPTH: u32 = 16;

/// The same `weights` with statistics from searches of about so many `nodes` in each of some `positions`.
pub fn with_pruning(weights: &Arc<Weights>, positions: &[Board], nodes: u64) -> Weights {
    let engine = || SearchEngine::new(weights.clone(), Settings::default());
    let search = |engine: &mut SearchEngine, board| scores_by_depth(engine, board, nodes);
    let all: Vec<_> =
        positions.par_iter().with_min_len(16).map_init(engine, search).flatten().collect();
    weights.with_deviation(ProbCutModel::fit(weights.rules().shape(), &all))
}

/// Searches ever deeper until a third of `nodes` is spent, as the next depth would take the rest.
fn scores_by_depth(engine: &mut SearchEngine, board: &Board, nodes: u64) -> Option<ScoresByDepth> {
    let max = board.rules().scale().max();
    engine.forget();
    let (mut scores, mut spent) = (vec![engine.evaluate(board)], 0);
    for depth in 1..=MAX_DEPTH {
        *engine.settings_mut() = Settings { hash_mb: Some(0), ..Settings::fixed(depth, 0) };
        let choice = engine.choose(board, None).ok()?;
        scores.push(choice.score?.clamp(-max, max));
        spent += choice.nodes?;
        if choice.exact || depth >= 2 && 3 * spent > nodes {
            break;
        }
    }
    Some(ScoresByDepth { stage: board.stage(), scores })
}
