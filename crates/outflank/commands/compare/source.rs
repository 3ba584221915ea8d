//! Where the openings of a match come from.

use std::path::PathBuf;

use outflank_arena::Openings;
use outflank_engine::{Player, Searcher};
use outflank_rules::{Board, Rules};
use outflank_store::fingerprint;

pub enum Source {
    Judge(Searcher),
    List(PathBuf, Vec<Board>),
}

impl Source {
    pub fn openings(&self, rules: &Rules, seed: u64) -> Openings<'_> {
        match self {
            Self::Judge(judge) => Openings::balanced(rules, seed, judge),
            Self::List(_, boards) => Openings::shuffled(boards.clone(), seed),
        }
    }

    /// A list is known by what it says, not by its name or how it was saved.
    pub fn identity(&self) -> String {
        let Self::List(_, boards) = self else { return "generated".to_owned() };
        let lines: String = boards.iter().map(|board| board.transcript() + "\n").collect();
        format!("list {}", fingerprint(lines.as_bytes()))
    }

    pub fn judge(&self) -> Option<String> {
        if let Self::Judge(judge) = self { Some(judge.identity()) } else { None }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Judge(judge) => format!("random, judged by {}", judge.name),
            Self::List(path, _) => format!("from {}", path.display()),
        }
    }
}
