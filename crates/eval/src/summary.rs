//! What a weights file says about itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Activation, Kind};

/// One training that weights have had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingRecord {
    /// The command that gave it, such as `learn`, `train` or `import`.
    pub command: String,
    /// Its seed.
    pub seed: u64,
    /// The games that it drew on.
    pub games: u64,
    /// The positions that it trained on, each as often as it did.
    pub samples: u64,
    /// Its settings, in words.
    pub settings: String,
}

/// A description of weights, for people and scripts.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub(crate) model: Kind,
    pub(crate) activation: Option<Activation>,
    pub(crate) width: Option<usize>,
    pub(crate) hidden: Option<usize>,
    pub(crate) fingerprint: String,
    pub(crate) patterns: usize,
    pub(crate) tables: usize,
    pub(crate) parameters: usize,
    pub(crate) pruning: bool,
    pub(crate) training: Vec<TrainingRecord>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, patterns, tables, parameters, .. } = self;
        writeln!(f, "{model} model: {patterns} patterns in {tables} tables, {parameters} weights")?;
        match (self.activation, self.width, self.hidden) {
            (Some(Activation::Squared), Some(width), _) => {
                writeln!(f, "network: 8-bit embedding rows of width {width}, squared activation")?
            }
            (_, Some(width), Some(hidden)) => writeln!(
                f,
                "network: 16-bit embedding rows of width {width}, relu activation, {hidden} hidden units"
            )?,
            _ => {}
        }
        writeln!(f, "fingerprint: {}", self.fingerprint)?;
        write!(f, "pruning statistics: {}", if self.pruning { "fitted" } else { "none" })?;
        if self.training.is_empty() {
            write!(f, "\nuntrained")?;
        }
        for TrainingRecord { command, seed, games, samples, settings } in &self.training {
            let (command, settings) = (command.escape_debug(), settings.escape_debug());
            write!(
                f,
                "\n{command} with seed {seed}: {games} games, {samples} samples; {settings}"
            )?;
        }
        Ok(())
    }
}
