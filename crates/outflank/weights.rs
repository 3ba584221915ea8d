//! What an engine knows.

use std::path::Path;
use std::sync::Arc;

use crate::{Game, Result, shipped};

/// A trained evaluator of either model. Clones share their memory.
#[derive(Clone, Debug)]
pub struct Weights(pub(crate) Arc<outflank_eval::Weights>);

impl Weights {
    /// Reads a weights file, or the best weights of a run folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let file = outflank_players::weights_file(path.as_ref())?;
        Ok(Self(outflank_eval::Weights::load(&file)?.into()))
    }

    /// The weights that come with Outflank, for a game that is a preset without options.
    pub fn shipped(game: &Game) -> Result<Self> {
        shipped::weights(&game.0).map(Self)
    }

    /// The game that they are for.
    pub fn game(&self) -> Game {
        Game(self.0.rules().clone())
    }
}
