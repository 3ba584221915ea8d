//! Our search as a player.

use std::sync::Arc;

use outflank_eval::Weights;
use outflank_rules::Rules;

use crate::{Clock, Engine, Player, SearchEngine, Settings, StartError};

/// The weights and settings of a [`SearchEngine`].
#[derive(Clone, Debug)]
pub struct SearchPlayer {
    /// What results call it.
    pub name: String,
    /// What it knows.
    pub weights: Arc<Weights>,
    /// How it searches.
    pub settings: Settings,
}

impl SearchPlayer {
    /// A running engine of these.
    pub fn engine(&self) -> SearchEngine {
        SearchEngine::new(self.weights.clone(), self.settings.clone())
    }
}

impl Player for SearchPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn identity(&self) -> String {
        format!("weights {},{}", self.weights.fingerprint(), self.settings)
    }

    fn clock(&self) -> Option<Clock> {
        self.settings.clock
    }

    fn start(&self, rules: &Rules) -> Result<Box<dyn Engine>, StartError> {
        let made_for = self.weights.rules();
        if !made_for.serves(rules) {
            return Err(StartError(format!(
                "{} has weights for {made_for}, not {rules}",
                self.name
            )));
        }
        Ok(Box::new(self.engine()))
    }
}
