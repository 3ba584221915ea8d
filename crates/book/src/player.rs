//! Playing from a book.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use outflank_engine::{Choice, Clock, Engine, Fault, Player, SearchPlayer, StartError};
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

impl Engine for Running {
    fn stop_on(&mut self, flag: &Arc<AtomicBool>) {
        self.engine.stop_on(flag);
    }

    fn new_game(&mut self, board: &Board, seed: u64) -> Result<(), Fault> {
        self.engine.new_game(board, seed)
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        match self.book.choose(board) {
            Some(BookMove { mv, score, .. }) => {
                Ok(Choice { score: Some(score), nodes: Some(0), ..mv.into() })
            }
            None => self.engine.choose(board, clock),
        }
    }
}
