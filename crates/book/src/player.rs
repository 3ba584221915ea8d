//! Playing from a book.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_engine::{Choice, Clock, Crowding, Engine, Fault, Player, SearchPlayer, StartError};
use outflank_game::Move;
use outflank_rules::{Board, Rules};

use crate::{Book, BookMove};

/// Our search, which plays the book's move wherever that has one.
#[derive(Clone, Debug)]
pub struct BookPlayer {
    /// What plays outside the book.
    pub searcher: SearchPlayer,
    /// A book of the game that is played.
    pub book: Arc<Book>,
}

impl Player for BookPlayer {
    fn name(&self) -> String {
        self.searcher.name()
    }

    fn identity(&self) -> String {
        format!("{},book {}", self.searcher.identity(), self.book.fingerprint())
    }

    fn clock(&self) -> Option<Clock> {
        self.searcher.clock()
    }

    fn crowding(&self) -> Crowding {
        self.searcher.crowding()
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        let made_for = &self.book.summary().game;
        if made_for != rules {
            return Err(StartError(format!(
                "{} has a book for {made_for}, not {rules}",
                self.name()
            )));
        }
        Ok(Box::new(Running { book: self.book.clone(), engine: self.searcher.start(rules)? }))
    }
}

struct Running {
    book: Arc<Book>,
    engine: Box<dyn Engine>,
}

impl Running {
    fn book_choice(&self, board: &Board) -> Option<Choice> {
        let BookMove { mv, score, .. } = self.book.choose(board)?;
        Some(Choice { score: Some(score), nodes: Some(0), ..mv.into() })
    }
}

impl Engine for Running {
    fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.engine.stop_on(flag);
    }

    fn new_game(&mut self, board: &Board, seed: u64) -> Result<(), Fault> {
        self.engine.new_game(board, seed)
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        self.book_choice(board).map_or_else(|| self.engine.choose(board, clock), Ok)
    }

    fn choose_line(
        &mut self,
        board: &Board,
        clock: Option<Clock>,
    ) -> Result<(Choice, Vec<Move>), Fault> {
        match self.book_choice(board) {
            Some(choice) => Ok((choice, self.book.line(board))),
            None => self.engine.choose_line(board, clock),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Node;
    use crate::{Counts, Summary};

    /// It always expects three passes.
    struct Passer;

    impl Engine for Passer {
        fn new_game(&mut self, _: &Board, _: u64) -> Result<(), Fault> {
            Ok(())
        }

        fn choose(&mut self, _: &Board, _: Option<Clock>) -> Result<Choice, Fault> {
            Ok(Move::Pass.into())
        }

        fn choose_line(
            &mut self,
            _: &Board,
            _: Option<Clock>,
        ) -> Result<(Choice, Vec<Move>), Fault> {
            Ok((Move::Pass.into(), vec![Move::Pass; 3]))
        }
    }

    #[test]
    fn the_line_is_the_books_and_beyond_that_the_engines() {
        let (game, engine) = (Rules::othello(), String::new());
        let boards = ["", "f5", "f5d6"].map(|moves| game.parse_transcript(moves).unwrap());
        let node = |board: &Board| {
            let (ply, counts) = (board.moves().len(), Counts::default());
            (board.position_key(), Node { ply, counts, score: 0, exit: None })
        };
        let summary =
            Summary { game, positions: 3, games: 1, plies: 2, min_games: 1, grown: 0, engine };
        let nodes = boards.iter().map(node).collect();
        let book = Arc::new(Book { summary, fingerprint: String::new(), nodes });
        let mut running = Running { book, engine: Box::new(Passer) };
        for (board, length) in boards.iter().zip([2, 1, 3]) {
            let (choice, line) = running.choose_line(board, None).unwrap();
            assert_eq!((line[0], line.len()), (choice.mv, length));
            assert_eq!(running.choose(board, None), Ok(choice));
        }
    }
}
