//! A book's positions with their boards, and their scores.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use outflank_engine::{Player, Pool, Query, SearchEngine, SearchPlayer};
use outflank_game::{Cell, Move, Score, hash_words};
use outflank_job::Control;
use outflank_rules::Board;
use rayon::prelude::*;

use crate::book::children;
use crate::file::{self, Stored};
use crate::{Book, BookError, Counts, MAX_POSITIONS, PartialBook, PositionCounts, Summary};

/// Each thread searches about so many positions between two reports of progress.
const SEARCHES_PER_REPORT: usize = 32;

/// The most work that a kill can lose, give or take one round of searches.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// A position's best move that leaves the book, if any does, and its score.
pub(crate) type Exit = Option<(Move, Score)>;

/// The positions of a book, and the moves between them.
pub struct Tree {
    pub(crate) summary: Summary,
    /// Breadth first, so that a position comes after all that lead to it.
    pub(crate) positions: Vec<Position>,
}

pub(crate) struct Position {
    pub board: Board,
    /// The position from which it was first reached.
    parent: Option<usize>,
    counts: Counts,
    /// The moves that stay in the book, and where they lead.
    pub links: Vec<(Move, usize)>,
}

impl Tree {
    /// The positions that occur in `min_games`, and can be reached through others that do.
    pub fn of_games(counted: PositionCounts, min_games: u32) -> Result<Self, BookError> {
        let PositionCounts { rules: game, plies, starts, counts, games, .. } = counted;
        let engine = String::new();
        let summary = Summary { game, positions: 0, games, plies, min_games, grown: 0, engine };
        let common = |key| counts.get(&key).copied().filter(|counts| counts.games >= min_games);
        let tree = Self::new(summary, starts, plies, common)?;
        match tree.positions.iter().all(|position| position.links.is_empty()) {
            true => Err(BookError::NothingCommon(min_games)),
            false => Ok(tree),
        }
    }

    /// The positions of a `book`, with those whose keys are `added`.
    pub(crate) fn of_book(book: &Book, added: impl Fn(u64) -> bool) -> Result<Self, BookError> {
        let holes = book.summary.game.hole_choices();
        let starts = holes.iter().copied().map(Some).chain(holes.is_empty().then_some(None));
        let counts =
            |key| book.nodes.get(&key).map(|it| it.counts).or(added(key).then(Counts::default));
        Self::new(book.summary.clone(), starts, usize::MAX, counts)
    }

    /// All positions within `plies` of the `starts` whose keys have `counts`.
    fn new(
        summary: Summary,
        starts: impl IntoIterator<Item = Option<Cell>>,
        plies: usize,
        counts: impl Fn(u64) -> Option<Counts>,
    ) -> Result<Self, BookError> {
        let (mut positions, mut places) = (Vec::new(), HashMap::new());
        let mut place = |positions: &mut Vec<Position>, board: Board, parent| {
            let key = board.position_key();
            let counts = counts(key)?;
            Some(*places.entry(key).or_insert_with(|| {
                positions.push(Position { board, parent, counts, links: Vec::new() });
                positions.len() - 1
            }))
        };
        for hole in starts {
            place(&mut positions, summary.game.start(hole), None);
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
        Ok(Self { summary: Summary { positions: positions.len(), ..summary }, positions })
    }

    /// Searches every position, and gives the bytes of the book's file. Unless the `searcher` has a
    /// clock or threads of its own, they do not depend on the machine. The searches are kept in
    /// `partial`: a build that is stopped gives `None`, and the next goes on from there.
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
        Ok(Some(self.pack(&exits, searcher.identity())))
    }

    /// Each position's score, by negamax from the `exits`.
    fn scores(&self, exits: &[Exit]) -> Vec<Score> {
        let mut scores = vec![0; self.positions.len()];
        for (at, Position { board, links, .. }) in self.positions.iter().enumerate().rev() {
            let inside = links.iter().map(|&(_, child)| -scores[child]);
            let end =
                board.margin().map(|it| board.rules().scale().score(it * board.side().sign()));
            let best = inside.chain(exits[at].map(|(_, score)| score)).chain(end).max();
            scores[at] = best.expect("a position has a move or a result");
        }
        scores
    }

    /// The bytes of the file, with the `exits` that this `engine` has found.
    pub(crate) fn pack(&self, exits: &[Exit], engine: String) -> Vec<u8> {
        let scored = self.positions.iter().zip(self.scores(exits)).zip(exits);
        let stored = scored.map(|((Position { board, parent, counts, .. }, score), &exit)| {
            let step = board.moves().last().copied().or(board.hole().map(Move::Place));
            Stored { parent: *parent, step, exit, score, counts: *counts }
        });
        file::pack(&Summary { engine, ..self.summary.clone() }, stored)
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

impl Book {
    /// Its positions, each by a shortest line, the earlier first.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let tree = Tree::of_book(self, |_| false).expect("a book is not too large");
        tree.positions.into_iter().map(|position| position.board)
    }
}

impl Position {
    pub fn leaves_by(&self, mv: Move) -> bool {
        self.links.iter().all(|&(link, _)| link != mv)
    }

    pub fn best_exit(&self, engine: &mut SearchEngine, control: &Control) -> Exit {
        if self.links.len() == self.board.legal().len() {
            return None;
        }
        let query = Query {
            lines: self.links.len() + 1,
            stop: Some(control.stop_flag()),
            ..Query::default()
        };
        let lines = engine.analyse(&self.board, &query, &mut |_| {}).lines;
        lines.iter().map(|line| (line.moves[0], line.score)).find(|&(mv, _)| self.leaves_by(mv))
    }
}
