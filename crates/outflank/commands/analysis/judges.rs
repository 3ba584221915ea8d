//! The engine of `analyze`, for files that may mix several games.

use anyhow::{Result, ensure};
use outflank_analysis::Judge;
use outflank_engine::Searcher;
use outflank_records::Record;

use crate::engines::EngineArg;

/// Each takes weights of its own.
const MOST_RULES: usize = 100;

/// Weights for every game of some records.
pub struct Judges(Vec<Searcher>);

impl Judges {
    pub fn new(engine: &EngineArg, games: &[Record]) -> Result<Self> {
        let mut judges = Self(Vec::new());
        for game in games {
            if judges.place(game).is_none() {
                ensure!(
                    judges.0.len() < MOST_RULES,
                    "the games are of more than {MOST_RULES} kinds; take a part with --only"
                );
                judges.0.push(super::searcher(engine, Some(game.board.rules()))?.1);
            }
        }
        Ok(judges)
    }

    fn place(&self, game: &Record) -> Option<usize> {
        self.0.iter().position(|searcher| searcher.weights.rules().serves(game.board.rules()))
    }

    /// The same games in stretches, each with its judge, whose tables last as long as it does.
    pub fn share<'a>(&self, games: &'a [Record]) -> impl Iterator<Item = (Judge, &'a [Record])> {
        games.chunk_by(|a, b| self.place(a) == self.place(b)).map(|stretch| {
            let searcher = &self.0[self.place(&stretch[0]).expect("each game has weights")];
            (Judge::new(searcher.weights.clone(), searcher.settings.clone()), stretch)
        })
    }
}
