//! The search's opinion of a move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use outflank_engine::{Analysis, Analyst, Line, Pool, Query, Settings};
use outflank_eval::Weights;
use outflank_game::Move;
use outflank_records::Record;
use outflank_rules::Board;
use rayon::prelude::*;
use serde::Serialize;

use crate::effort::settings_for;
use crate::unit::rounded;
use crate::{Review, spell};

/// How many moves a review offers where a game breaks off.
const CANDIDATES: usize = 3;

/// A move that was played, against the best one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The best move, which is the one played if none is better.
    #[serde(serialize_with = "spell::one")]
    pub best: Move,
    /// The score of the best move, for the mover.
    pub score: f64,
    /// How much less the move played scores.
    pub loss: f64,
    /// Whether score and loss are those of perfect play.
    pub exact: bool,
    /// The best move and the play expected after it.
    #[serde(serialize_with = "spell::each")]
    pub line: Vec<Move>,
}

/// A move that could be played.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// The move.
    #[serde(rename = "move", serialize_with = "spell::one")]
    pub mv: Move,
    /// Its score for the mover.
    pub score: f64,
    /// Whether that is the score of perfect play.
    pub exact: bool,
    /// The move and the play expected after it.
    #[serde(serialize_with = "spell::each")]
    pub line: Vec<Move>,
}

/// Our search, for any number of threads at once.
///
/// Each position is searched from an empty table. Unless a time limit cuts in, a verdict thus
/// depends neither on the number of threads nor on what was judged before.
pub struct Judge {
    pool: Pool,
    settings: Settings,
    longest: Option<Duration>,
}

impl Judge {
    /// A judge whose effort is the default one unless `settings` has a depth, nodes or a time.
    pub fn new(weights: Arc<Weights>, settings: Settings) -> Self {
        Self { pool: Pool::new(weights), settings, longest: None }
    }

    /// The same judge, with no search lasting more than `longest`.
    pub fn within(self, longest: Duration) -> Self {
        Self { longest: Some(longest), ..self }
    }

    /// Reviews a game, its moves in parallel. There is no review if `stop` was raised.
    pub fn review(&self, game: Record, stop: &AtomicBool) -> Option<Review> {
        let board = &game.board;
        let verdict = |(ply, &played)| {
            let is_wanted = !stop.load(Ordering::Relaxed);
            is_wanted.then(|| self.verdict(&board.rewound(ply), played, stop))
        };
        let (verdicts, next): (Option<Vec<_>>, _) = rayon::join(
            || board.moves().par_iter().enumerate().with_max_len(1).map(verdict).collect(),
            || self.candidates(board, CANDIDATES, stop),
        );
        verdicts.filter(|_| !stop.load(Ordering::Relaxed)).map(|all| Review::new(game, all, next))
    }

    /// The `most` best moves, best first; none at the end of the game.
    pub fn candidates(&self, board: &Board, most: usize, stop: &AtomicBool) -> Vec<Candidate> {
        if board.margin().is_some() {
            return Vec::new();
        }
        let lines = most.min(board.legal().len());
        let found = self.with_analyst(board, |analyst| search(analyst, board, lines, stop));
        let candidate = |line: Line| {
            let score = rounded(board.rules().scale().margin(line.score));
            Some(Candidate {
                mv: *line.moves.first()?,
                score,
                exact: found.exact,
                line: line.moves,
            })
        };
        found.lines.into_iter().filter_map(candidate).collect()
    }

    /// Judges `played`, which must be legal on `board`.
    pub fn verdict(&self, board: &Board, played: Move, stop: &AtomicBool) -> Verdict {
        let (best, own, exact) = self.with_analyst(board, |analyst| {
            let found = search(analyst, board, 1, stop);
            let best = found.lines[0].clone();
            if best.moves.first() == Some(&played) {
                return (best.clone(), best, found.exact);
            }
            let (own, exact) = line_of(played, analyst, board, &found, stop);
            (best, own, exact && found.exact)
        });
        let margin = |score| board.rules().scale().margin(score);
        let reached = margin(own.score);
        // A pruned search may have passed over the move, which then turns out no worse.
        let best = if own.score >= best.score || best.moves.is_empty() { own } else { best };
        let score = margin(best.score);
        let (score, loss) = (rounded(score), rounded(score - reached));
        Verdict { best: best.moves[0], score, loss, exact, line: best.moves }
    }

    fn with_analyst<T>(&self, board: &Board, work: impl FnOnce(&mut Analyst) -> T) -> T {
        let settings = settings_for(&self.settings, board);
        let time = settings.time.into_iter().chain(self.longest).min();
        self.pool.with(Settings { time, ..settings }, work)
    }
}

/// The last pass that was finished, so that all its scores have the depth that it states.
fn search(analyst: &mut Analyst, board: &Board, lines: usize, stop: &AtomicBool) -> Analysis {
    let query = Query { lines, stop: Some(stop), ..Query::default() };
    let mut finished = None;
    let last = analyst.analyse(board, &query, &mut |pass| finished = Some(pass.clone()));
    finished.unwrap_or(last)
}

/// The line of `played`, searched as far as the best one was `found`, and whether it is exact.
/// Scores swing with the parity of the depth, so the next position's own score would not compare.
fn line_of(
    played: Move,
    analyst: &mut Analyst,
    board: &Board,
    found: &Analysis,
    stop: &AtomicBool,
) -> (Line, bool) {
    let mut child = board.clone();
    child.play(played).expect("the move is legal");
    let settings = analyst.settings_mut();
    settings.depth = Some(found.depth.saturating_sub(1).max(1));
    settings.prune = Some(found.prune);
    settings.exact = Some(0);
    if found.exact {
        // What was proved of the best move is worth proving of this one.
        (settings.exact, settings.prune) = (Some(child.empties()), Some(0));
        settings.nodes = settings.nodes.map(|nodes| nodes.saturating_mul(4));
    }
    if found.depth <= 1 && !found.exact && child.margin().is_none() {
        return (Line { score: -analyst.evaluate(&child), moves: vec![played] }, false);
    }
    let reply = search(analyst, &child, 1, stop);
    let sequel = reply.lines.first().into_iter().flat_map(|line| &line.moves).copied();
    (Line { score: -reply.score, moves: [played].into_iter().chain(sequel).collect() }, reply.exact)
}
