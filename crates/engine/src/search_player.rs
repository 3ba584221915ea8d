//! Our search as a player.

use std::sync::Arc;

use outflank_eval::Weights;
use outflank_rules::Rules;

use crate::{Clock, Crowding, Engine, Player, SearchEngine, Settings, StartError};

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

    fn crowding(&self) -> Crowding {
        const LIGHT_TABLE: usize = 4 << 20;
        let Settings { time, clock, .. } = self.settings;
        match self.settings.resources(false) {
            _ if time.is_some() || clock.is_some() => Crowding::Harms,
            (1, ..=LIGHT_TABLE) if self.weights.is_foreign() => Crowding::Helps,
            (1, ..=LIGHT_TABLE) => Crowding::Indifferent,
            _ => Crowding::Harms,
        }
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
