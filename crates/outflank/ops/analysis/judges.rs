//! The engine of `analyze`, for files that may mix several games.

use outflank_analysis::Judge;
use outflank_engine::SearchPlayer;
use outflank_records::Record;

use crate::ops::prelude::*;

/// Each takes weights of its own.
const MOST_RULES: usize = 100;

/// Weights for every game of some records.
pub struct Judges(Vec<SearchPlayer>);

impl Judges {
    pub fn new(engine: &Option<EngineSpec>, games: &[Record], control: &Control) -> Result<Self> {
        let mut judges = Self(Vec::new());
        for game in games {
            if judges.place(game).is_none() {
                ensure!(
                    judges.0.len() < MOST_RULES,
                    Input,
                    "the games are of more than {MOST_RULES} kinds; take a part with ‹only›"
                );
                let (_, player) = engines::one_or_untrained(
                    &engines::spec(engine),
                    Some(game.board.rules()),
                    control,
                )?;
                judges.0.push(engines::analysing(player)?);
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
