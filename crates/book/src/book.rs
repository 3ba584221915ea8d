//! A book, and what it says about a position.

use std::cmp::Reverse;
use std::collections::HashMap;

use outflank_game::{Move, Score};
use outflank_rules::{Board, Rules};
use serde::{Deserialize, Serialize};

/// Positions with their counts and scores. One stands for all its symmetric forms.
#[derive(Debug)]
pub struct Book {
    pub(crate) summary: Summary,
    pub(crate) fingerprint: String,
    /// By [`Board::position_key`].
    pub(crate) nodes: HashMap<u64, Node>,
}

/// What a book is of, and how it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The game.
    pub game: Rules,
    /// Its positions.
    pub positions: usize,
    /// The games that were counted.
    pub games: u64,
    /// How many plies of each.
    pub plies: usize,
    /// The fewest games in which each of their positions occurs.
    pub min_games: u32,
    /// The positions that were added by search, and are in no game.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub grown: usize,
    /// The identity of the engine that searched.
    pub engine: String,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The games in which a position occurs, and the results of those that have one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// All of them.
    pub games: u32,
    /// Those that the player won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
    /// Those that the player lost.
    pub losses: u32,
}

/// A position of a book. Its counts and scores are for the side to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// The fewest plies that reach it. Only moves to a later ply count as the book's, so that no
    /// line goes round in a circle.
    pub ply: usize,
    pub counts: Counts,
    pub score: Score,
    /// The best move that leaves the book, by the key of where it leads, and its score.
    pub exit: Option<(u64, Score)>,
}

/// A move that a book knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Its score for the mover.
    pub score: Score,
    /// For the mover, the games that reached its position in any way; none if it leaves the book.
    pub counts: Option<Counts>,
}

impl Book {
    /// What it is of, and how it was made.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The fingerprint of its file.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The score and the counts of a position for the side to move, if the book has it.
    pub fn position(&self, board: &Board) -> Option<(Score, Counts)> {
        self.nodes.get(&board.position_key()).map(|node| (node.score, node.counts))
    }

    /// The moves that stay in the book and the best that leaves it, by score and then by games.
    pub fn moves(&self, board: &Board) -> Vec<BookMove> {
        let Some(node) = self.nodes.get(&board.position_key()) else { return Vec::new() };
        let known = |(mv, child): (Move, Board)| {
            let key = child.position_key();
            let (score, counts) = match self.nodes.get(&key).filter(|next| next.ply > node.ply) {
                Some(next) => (-next.score, Some(next.counts.for_other_side())),
                None => (node.exit.filter(|&(exit, _)| exit == key)?.1, None),
            };
            Some(BookMove { mv, score, counts })
        };
        let mut moves: Vec<_> = children(board).filter_map(known).collect();
        moves.sort_by_key(|it| Reverse((it.score, it.counts.map(|counts| counts.games))));
        moves
    }

    /// The move to play. At the end of a line there is none: the book knows no more there than a
    /// search does.
    pub fn choose(&self, board: &Board) -> Option<BookMove> {
        let moves = self.moves(board);
        moves.iter().any(|it| it.counts.is_some()).then(|| moves[0])
    }

    /// The best play of both sides from `board`, up to the move that leaves the book.
    pub fn line(&self, board: &Board) -> Vec<Move> {
        let (mut board, mut line) = (board.clone(), Vec::new());
        while let Some(&BookMove { mv, counts, .. }) = self.moves(&board).first() {
            line.push(mv);
            if counts.is_none() || board.play(mv).is_err() {
                break;
            }
        }
        line
    }
}

impl Counts {
    /// Adds a game, with the sign of its result for the player.
    pub(crate) fn add(&mut self, result: Option<i32>) {
        let one = |count: &mut u32, is: bool| *count = count.saturating_add(is.into());
        one(&mut self.games, true);
        one(&mut self.wins, result == Some(1));
        one(&mut self.draws, result == Some(0));
        one(&mut self.losses, result == Some(-1));
    }

    fn for_other_side(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }
}

/// Each legal move, and where it leads.
pub(crate) fn children(board: &Board) -> impl Iterator<Item = (Move, Board)> {
    board.legal().into_iter().map(|mv| {
        let mut child = board.clone();
        child.play(mv).expect("the move is legal");
        (mv, child)
    })
}
