//! Growing a book at its most promising leaves, by drop-out expansion.

use std::collections::HashSet;

use outflank_engine::{Player, Pool, SearchPlayer};
use outflank_game::{Move, Score};
use outflank_job::Control;
use outflank_rules::Board;
use rayon::prelude::*;

use crate::book::children;
use crate::tree::{Exit, Position};
use crate::{Book, BookError, MAX_POSITIONS, Summary, Tree};

/// So many plies of depth cost a leaf as much as the largest margin: each is half a disc in Othello.
/// More would make the book deeper and narrower.
const PLIES_PER_MAX_MARGIN: Score = 128;

impl Book {
    /// Whether its scores are the `searcher`'s.
    pub fn is_scored_by(&self, searcher: &SearchPlayer) -> bool {
        self.summary.engine == searcher.identity()
    }

    /// The file of this book with up to so many `leaves` more. If another engine scored it, every
    /// position is searched anew. There is none if it is stopped.
    pub fn grown(
        &self,
        leaves: usize,
        searcher: &SearchPlayer,
        control: &Control,
    ) -> Result<Option<Vec<u8>>, BookError> {
        let added = self.promising(leaves.min(MAX_POSITIONS - self.nodes.len()))?;
        let mut tree = Tree::of_book(self, |key| added.contains(&key))?;
        let Summary { positions, grown, .. } = self.summary;
        tree.summary.grown = grown + tree.summary.positions.saturating_sub(positions);
        let (pool, keeps) = (Pool::new(searcher.weights.clone()), self.is_scored_by(searcher));
        let exit = |position: &Position| {
            let known =
                self.exit(&position.board).filter(|&(mv, _)| keeps && position.leaves_by(mv));
            known.or_else(|| {
                pool.with(searcher.settings.clone(), |it| position.best_exit(it, control))
            })
        };
        let exits: Option<Vec<_>> =
            tree.positions.par_iter().map(|it| (!control.is_stopped()).then(|| exit(it))).collect();
        let is_whole = !control.is_stopped() && searcher.weights.check().is_ok();
        Ok(exits.filter(|_| is_whole).map(|exits| tree.pack(&exits, searcher.identity())))
    }

    fn exit(&self, board: &Board) -> Exit {
        let (key, score) = self.nodes.get(&board.position_key())?.exit?;
        let leads_there = |(_, child): &(Move, Board)| child.position_key() == key;
        children(board).find(leads_there).map(|(mv, _)| (mv, score))
    }

    /// The keys of the positions just outside the book that cost least to reach: in the score that
    /// both sides give away on the way, and in plies.
    fn promising(&self, leaves: usize) -> Result<HashSet<u64>, BookError> {
        let positions = Tree::of_book(self, |_| false)?.positions;
        let nodes = Vec::from_iter(positions.iter().map(|it| self.nodes[&it.board.position_key()]));
        let ply_cost = self.summary.game.scale().max() / PLIES_PER_MAX_MARGIN;
        let mut costs =
            Vec::from_iter(nodes.iter().map(|it| if it.ply == 0 { 0 } else { Score::MAX }));
        let mut outside = Vec::new();
        for (at, (position, node)) in positions.iter().zip(&nodes).enumerate() {
            let here = costs[at];
            let cost = |score: Score| here.saturating_add(ply_cost + node.score - score);
            for &(_, child) in &position.links {
                costs[child] = costs[child].min(cost(-nodes[child].score));
            }
            let exit = node.exit.filter(|(key, _)| !self.nodes.contains_key(key));
            outside.extend(exit.map(|(key, score)| (cost(score), key)));
        }
        outside.sort_unstable();
        Ok(outside.into_iter().take(leaves).map(|(_, key)| key).collect())
    }
}
