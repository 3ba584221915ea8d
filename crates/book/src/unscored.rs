//! From counted positions to a book with scores.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use outflank_engine::{Player, Pool, Query, SearchEngine, SearchPlayer};
use outflank_game::{Move, Score, hash_words};
use outflank_job::Control;
use outflank_rules::Board;
use rayon::prelude::*;

use crate::book::children;
use crate::file::{self, Stored};
use crate::{BookError, Counts, MAX_POSITIONS, PartialBook, PositionCounts, Summary};

/// Each thread searches about so many positions between two reports of progress.
const SEARCHES_PER_REPORT: usize = 32;

/// The most work that a kill can lose, give or take one round of searches.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// The positions of a book that have no scores yet.
pub struct UnscoredBook {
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

impl UnscoredBook {
    /// The positions that occur in `min_games`, and can be reached through others that do.
    pub fn new(counted: PositionCounts, min_games: u32) -> Result<Self, BookError> {
        let PositionCounts { rules, plies, starts, counts, games, .. } = counted;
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
    /// clock or threads of its own, they do not depend on the machine. The searches are kept in
    /// `partial`, so that a build that is stopped gives nothing, and can go on.
    pub fn score(
        self,
        searcher: &SearchPlayer,
        partial: &PartialBook,
        control: &Control,
    ) -> Result<Option<Vec<u8>>, BookError> {
        let (positions, pool) = (&self.positions, Pool::new(searcher.weights.clone()));
        let search = |position: &Position| {
            pool.with(searcher.settings.clone(), |engine| position.best_exit(engine, control))
        };
        let (mut exits, mut saved) = (partial.load(positions.len())?, Instant::now());
        for batch in
            positions[exits.len()..].chunks(SEARCHES_PER_REPORT * rayon::current_num_threads())
        {
            let found: Vec<_> = batch.par_iter().map(search).collect();
            if control.is_stopped() || searcher.weights.check().is_err() {
                partial.save(&exits)?;
                return Ok(None);
            }
            exits.extend(found);
            if saved.elapsed() >= SAVE_INTERVAL {
                partial.save(&exits)?;
                saved = Instant::now();
            }
            control.progress("positions searched", exits.len() as u64, positions.len() as u64, "");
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
        Ok(Some(file::pack(&Summary { engine: searcher.identity(), ..self.summary }, stored)))
    }

    /// A name for the searches that it needs: its positions, and the moves that stay in the book.
    pub fn fingerprint(&self) -> String {
        let words = self.positions.iter().flat_map(|position| {
            let links = position.links.iter().map(|&(_, child)| child as u64);
            position.board.diagram().into_bytes().into_iter().map(u64::from).chain(links)
        });
        format!("{:016x}", hash_words(words))
    }
}

impl Position {
    /// The best move that leaves the book, if any does, and its score.
    fn best_exit(&self, engine: &mut SearchEngine, control: &Control) -> Option<(Move, Score)> {
        if self.links.len() == self.board.legal().len() {
            return None;
        }
        let query = Query {
            lines: self.links.len() + 1,
            stop: Some(control.stop_flag()),
            ..Query::default()
        };
        let lines = engine.analyse(&self.board, &query, &mut |_| {}).lines;
        let mut moves = lines.iter().map(|line| (line.moves[0], line.score));
        moves.find(|&(mv, _)| self.links.iter().all(|&(link, _)| link != mv))
    }
}
