//! The search's opinion of a move.

use std::sync::Arc;
use std::time::Duration;

use outflank_engine::{Analysis, Line, Pool, Query, Settings};
use outflank_eval::Weights;
use outflank_game::Move;
use outflank_job::Control;
use outflank_records::Record;
use outflank_rules::Board;
use rayon::prelude::*;
use serde::Serialize;

use crate::effort::settings_for;
use crate::unit::rounded;
use crate::{Review, spell};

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
/// Each position is searched from an empty table, and turned to the one form that all its mirror
/// images share. Unless a time limit cuts in, a move thus has one score: whatever the threads, the
/// positions judged before or the way the board lies, and in a verdict as among the candidates.
pub struct Judge {
    pool: Pool,
    settings: Settings,
    longest: Option<Duration>,
}

impl Judge {
    /// How many moves a review offers where a game breaks off.
    pub const CANDIDATES: usize = 3;

    /// A judge whose effort is the default one unless `settings` has a depth, nodes or a time.
    pub fn new(weights: Arc<Weights>, settings: Settings) -> Self {
        Self { pool: Pool::new(weights), settings, longest: None }
    }

    /// The same judge, with no search lasting more than `longest`.
    pub fn within(self, longest: Duration) -> Self {
        Self { longest: Some(longest), ..self }
    }

    /// Reviews a game, its moves in parallel. There is no review if it was stopped.
    pub fn review(&self, game: Record, control: &Control) -> Option<Review> {
        let board = &game.board;
        let verdict = |(ply, &played)| {
            let is_wanted = !control.is_stopped();
            is_wanted.then(|| self.verdict(&board.rewound(ply), played, control))
        };
        let (verdicts, next): (Option<Vec<_>>, _) = rayon::join(
            || board.moves().par_iter().enumerate().with_max_len(1).map(verdict).collect(),
            || self.candidates(board, Self::CANDIDATES, control),
        );
        verdicts.filter(|_| !control.is_stopped()).map(|all| Review::new(game, all, next))
    }

    /// The `most` best moves, best first; none at the end of the game.
    pub fn candidates(&self, board: &Board, most: usize, control: &Control) -> Vec<Candidate> {
        if board.margin().is_some() || most == 0 {
            return Vec::new();
        }
        let (best, mut moves) =
            (self.search(board, self.settings_for(board), 1, control), board.legal());
        if most < moves.len() {
            let others = self.search(board, self.settings_for(board), most, control).lines;
            moves = best
                .lines
                .iter()
                .chain(&others)
                .filter_map(|line| line.moves.first().copied())
                .collect();
            moves.sort_unstable();
            moves.dedup();
        }
        let rounds = moves.len().div_ceil(rayon::current_num_threads()) as u32;
        let candidate = |&mv: &Move| {
            let (Line { score, moves: line }, exact) =
                self.line_of(mv, board, &best, rounds, control);
            Candidate { mv, score: rounded(board.rules().scale().margin(score)), exact, line }
        };
        let mut candidates: Vec<_> = moves.par_iter().with_max_len(1).map(candidate).collect();
        let is_best = |it: &Candidate| best.lines[0].moves.first() == Some(&it.mv);
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(is_best(b).cmp(&is_best(a))));
        candidates.truncate(most);
        candidates
    }

    /// Judges `played`, which must be legal on `board`.
    pub fn verdict(&self, board: &Board, played: Move, control: &Control) -> Verdict {
        let found = self.search(board, self.settings_for(board), 1, control);
        let (own, exact) = self.line_of(played, board, &found, 1, control);
        let margin = |score| rounded(board.rules().scale().margin(score));
        let (reached, best) = (margin(own.score), &found.lines[0]);
        let best =
            if own.score == best.score || best.moves.is_empty() { own } else { best.clone() };
        let score = margin(best.score);
        Verdict {
            best: best.moves[0],
            score,
            loss: rounded(score - reached),
            exact,
            line: best.moves,
        }
    }

    fn settings_for(&self, board: &Board) -> Settings {
        let settings = settings_for(&self.settings, board);
        Settings { time: settings.time.into_iter().chain(self.longest).min(), ..settings }
    }

    /// The last pass that was finished, so that all its scores have the depth that it states.
    fn search(
        &self,
        board: &Board,
        settings: Settings,
        lines: usize,
        control: &Control,
    ) -> Analysis {
        let (turned, back) = board.canonical();
        let (query, mut finished) =
            (Query { lines, stop: Some(control.stop_flag()), ..Query::default() }, None);
        let last = self.pool.with(settings, |engine| {
            engine.analyse(&turned, &query, &mut |pass| finished = Some(pass.clone()))
        });
        let mut found = finished.unwrap_or(last);
        for mv in found.lines.iter_mut().flat_map(|line| &mut line.moves) {
            *mv = board.image(*mv, back);
        }
        found
    }

    /// The line of `mv` where a best one was `found`, and whether it is exact. It is one of so many
    /// `rounds` of searches that share a time limit.
    fn line_of(
        &self,
        mv: Move,
        board: &Board,
        found: &Analysis,
        rounds: u32,
        control: &Control,
    ) -> (Line, bool) {
        let best = &found.lines[0];
        let image = |symmetry| best.moves.iter().map(|&mv| board.image(mv, symmetry)).collect();
        let mut images = board.own_symmetries().into_iter().map(image);
        if let Some(moves) = images.find(|moves: &Vec<_>| moves.first() == Some(&mv)) {
            return (Line { score: best.score, moves }, found.exact);
        }
        let after = |&mv: &Move| {
            let mut child = board.clone();
            child.play(mv).expect("the move is legal");
            child
        };
        let (child, mut settings) = (after(&mv), self.settings_for(board));
        settings.time = settings.time.map(|time| time / rounds);
        if !found.exact {
            // Scores swing with the parity of the depth, so only one of the same reach compares.
            settings.depth = Some(found.depth.saturating_sub(1).max(1));
            (settings.exact, settings.prune) = (Some(0), Some(found.prune));
        } else if found.depth >= board.empties() {
            // Where the best move was solved, this one is worth solving.
            (settings.exact, settings.prune) = (Some(child.empties()), Some(0));
            settings.nodes = settings.nodes.map(|nodes| nodes.saturating_mul(4));
        }
        let (score, sequel, exact) = if found.depth <= 1 && !found.exact && child.margin().is_none()
        {
            (
                -self.pool.with(settings, |engine| engine.evaluate(&child.canonical().0)),
                Vec::new(),
                false,
            )
        } else {
            let Analysis { score, lines, exact, .. } = self.search(&child, settings, 1, control);
            (-score, lines.into_iter().next().map(|line| line.moves).unwrap_or_default(), exact)
        };
        let is_alike = best
            .moves
            .first()
            .map(after)
            .is_some_and(|it| it.position_key() == child.position_key());
        // A pruned search may have passed over the move, which then counts as no worse.
        let score = if is_alike { best.score } else { score.min(best.score) };
        (Line { score, moves: [vec![mv], sequel].concat() }, exact && found.exact)
    }
}
