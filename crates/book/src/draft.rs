//! From counted positions to a book with scores.

use std::collections::HashMap;

use outflank_engine::{Analyst, Player, Pool, Query, Searcher};
use outflank_game::{Move, Score};
use outflank_rules::Board;
use rayon::prelude::*;

use crate::book::children;
use crate::file::{self, Stored};
use crate::{BookError, Counts, Harvest, MAX_POSITIONS, Summary};

/// Each thread searches about so many positions between two reports of progress.
const SEARCHES_PER_REPORT: usize = 32;

/// The positions of a book that have no scores yet.
pub struct Draft {
    summary: Summary,
    /// Breadth first, so that a position comes after all that lead to it.
    positions: Vec<Position>,
}

struct Position {
    board: Board,
    /// The position from which it was first reached.
    parent: Option<usize>,
    counts: Counts,
    /// The moves that stay in the book, and where they lead.
    links: Vec<(Move, usize)>,
}

impl Draft {
    /// The positions that occur in `min_games`, and can be reached through others that do.
    pub fn new(harvest: Harvest, min_games: u32) -> Result<Self, BookError> {
        let Harvest { rules, plies, starts, counts, games, .. } = harvest;
        let (mut positions, mut places) = (Vec::new(), HashMap::new());
        let mut place = |positions: &mut Vec<Position>, board: Board, parent| {
            let key = board.position_key();
            let counts = *counts.get(&key).filter(|counts| counts.games >= min_games)?;
            Some(*places.entry(key).or_insert_with(|| {
                positions.push(Position { board, parent, counts, links: Vec::new() });
                positions.len() - 1
            }))
        };
        for hole in starts {
            place(&mut positions, rules.start(hole), None);
        }
        let mut next = 0;
        while let Some(board) = positions.get(next).map(|position| position.board.clone()) {
            for (mv, child) in children(&board).filter(|_| board.moves().len() < plies) {
                let child = place(&mut positions, child, Some(next));
                let is_later =
                    |&child: &usize| positions[child].board.moves().len() > board.moves().len();
                let link = child.filter(is_later).map(|child| (mv, child));
                positions[next].links.extend(link);
            }
            if positions.len() > MAX_POSITIONS {
                return Err(BookError::TooLarge);
            }
            next += 1;
        }
        if positions.iter().all(|position| position.links.is_empty()) {
            return Err(BookError::NothingCommon(min_games));
        }
        let engine = String::new();
        let summary =
            Summary { game: rules, positions: positions.len(), games, plies, min_games, engine };
        Ok(Self { summary, positions })
    }

    /// Searches every position, and gives the bytes of the book's file. Unless the `searcher` has a
    /// clock or threads of its own, they do not depend on the machine. `progress` gets the
    /// positions searched so far, and all.
    pub fn score(self, searcher: &Searcher, mut progress: impl FnMut(u64, u64)) -> Vec<u8> {
        let (positions, pool) = (&self.positions, Pool::new(searcher.weights.clone()));
        let search = |position: &Position| {
            pool.with(searcher.settings.clone(), |analyst| position.best_exit(analyst))
        };
        let mut exits = Vec::new();
        for batch in positions.chunks(SEARCHES_PER_REPORT * rayon::current_num_threads()) {
            exits.par_extend(batch.par_iter().map(search));
            progress(exits.len() as u64, positions.len() as u64);
        }
        let mut scores = vec![0; positions.len()];
        for (at, Position { board, links, .. }) in positions.iter().enumerate().rev() {
            let inside = links.iter().map(|&(_, child)| -scores[child]);
            let end =
                board.margin().map(|it| board.rules().scale().score(it * board.side().sign()));
            let best = inside.chain(exits[at].map(|(_, score)| score)).chain(end).max();
            scores[at] = best.expect("a position has a move or a result");
        }
        let stored = positions.iter().zip(scores).zip(exits).map(|((position, score), exit)| {
            let Position { board, parent, counts, .. } = position;
            let step = board.moves().last().copied().or(board.hole().map(Move::Place));
            Stored { parent: *parent, step, exit, score, counts: *counts }
        });
        file::pack(&Summary { engine: searcher.identity(), ..self.summary }, stored)
    }
}

impl Position {
    /// The best move that leaves the book, if any does, and its score.
    fn best_exit(&self, analyst: &mut Analyst) -> Option<(Move, Score)> {
        if self.links.len() == self.board.legal().len() {
            return None;
        }
        let query = Query { lines: self.links.len() + 1, ..Query::default() };
        let lines = analyst.analyse(&self.board, &query, &mut |_| {}).lines;
        let mut moves = lines.iter().map(|line| (line.moves[0], line.score));
        moves.find(|&(mv, _)| self.links.iter().all(|&(link, _)| link != mv))
    }
}
