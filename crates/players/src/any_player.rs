//! The kinds of player that an ENGINE can stand for.

use std::sync::Arc;

use outflank_book::BookPlayer;
use outflank_engine::{Baseline, Crowding, Engine, Player, SearchPlayer, StartError};
use outflank_protocol::Program;
use outflank_rules::Rules;

/// A player, by its kind.
pub enum AnyPlayer {
    /// Our search.
    Search(SearchPlayer),
    /// Our search with `book=`.
    BookPlayer(BookPlayer),
    /// `random` or `greedy`, and its name.
    Baseline(Baseline, String),
    /// An outside program.
    Program(Box<Program>),
}

impl AnyPlayer {
    /// Our search, if it plays by that.
    pub fn searcher(&self) -> Option<&SearchPlayer> {
        match self {
            Self::Search(searcher) | Self::BookPlayer(BookPlayer { searcher, .. }) => {
                Some(searcher)
            }
            _ => None,
        }
    }

    /// The player, whatever its kind.
    pub fn player(self) -> Arc<dyn Player> {
        match self {
            Self::Search(searcher) => Arc::new(searcher),
            Self::BookPlayer(booked) => Arc::new(booked),
            Self::Baseline(baseline, name) => Arc::new(Named(baseline, name)),
            Self::Program(program) => Arc::new(*program),
        }
    }
}

/// A baseline under the name that results give it.
struct Named(Baseline, String);

impl Player for Named {
    fn name(&self) -> String {
        self.1.clone()
    }

    fn identity(&self) -> String {
        self.0.identity()
    }

    fn crowding(&self) -> Crowding {
        self.0.crowding()
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        self.0.start(rules)
    }
}
