//! The engine of `analyze`, for files that may mix several games.

use outflank_analysis::Judge;
use outflank_engine::{Crowding, Player, SearchPlayer, Settings};
use outflank_records::Record;

use crate::ops::prelude::*;

/// Each takes weights of its own.
const MOST_RULES: usize = 100;
const MODEL_DEPTH: u32 = 4;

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
                let mut searcher = engines::analysing(player)?;
                let Settings { depth, nodes, time, .. } = searcher.settings;
                // The usual effort would take a user's model minutes for each game.
                if searcher.weights.is_foreign() && (depth, nodes, time) == (None, None, None) {
                    searcher.settings.depth = Some(MODEL_DEPTH);
                }
                judges.0.push(searcher);
            }
        }
        Ok(judges)
    }

    /// Fails if a user's model has.
    pub fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(engines::check_model)
    }

    /// What many searches at once do to each.
    pub fn crowding(&self) -> impl Iterator<Item = Crowding> {
        self.0.iter().map(SearchPlayer::crowding)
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
