//! What `learn` and `train` say about the model and its training.

use std::sync::Arc;

use outflank_eval::{Kind, Weights};
use outflank_train::Training;

use crate::ops::prelude::*;

/// A kind of evaluator.
#[derive(Clone, Copy, Debug, ValueEnum)]
#[non_exhaustive]
pub enum Model {
    /// Pattern tables by game phase
    Pattern,
    /// Pattern tables, and a network that corrects their sum
    Neural,
}

/// The model, and how it is trained.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Training")]
pub struct ModelConfig {
    /// The kind of evaluator [default: that of --from; else neural when learning 8×8 Othello,
    /// else pattern]
    #[arg(long, value_enum)]
    pub model: Option<Model>,

    /// The trainer's settings, such as a changed copy of a run's training.toml
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,

    /// Go on from a weights file, a run folder's best, or default [default: from zero]
    #[arg(long, value_name = "WEIGHTS")]
    pub from: Option<PathBuf>,
    /// Weights in memory to go on from, in place of `from`.
    #[arg(skip)]
    pub from_weights: Option<crate::Weights>,

    /// How far targets look ahead: 0 is a position's search score, 1 the game's result
    /// [default: 0.82 in Othello]
    #[arg(long, value_name = "X")]
    pub lambda: Option<f64>,

    /// A factor on all learning rates [default: 1]
    #[arg(long, value_name = "X")]
    pub rate: Option<f64>,
}

impl ModelConfig {
    /// The settings of `base`, changed by the file and then by the others.
    pub(super) fn training(&self, base: Training, control: &Control) -> Result<Training> {
        let mut training = match &self.settings {
            Some(path) => base.with_file(path)?,
            None => base.clone(),
        };
        training.lambda = self.lambda.unwrap_or(training.lambda);
        training.rate = self.rate.unwrap_or(training.rate);
        let training = match self.model {
            Some(Model::Pattern) => training.with_model(Kind::Pattern),
            Some(Model::Neural) => training.with_model(Kind::Neural),
            None => training,
        };
        if self.from.is_some() && (base.model, training.model) == (Kind::Neural, Kind::Pattern) {
            control.warn("the pattern model goes on without the network of ‹from›");
        }
        Ok(training)
    }

    /// Checks the numbers, and gives the weights to go on from. They must be for `game` if that is known.
    pub(super) fn origin(&self, game: Option<&Rules>) -> Result<Option<Arc<Weights>>> {
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("rate", self.rate, 0.001..=10.0)?;
        let weights = match (&self.from_weights, &self.from) {
            (Some(weights), _) => weights.0.clone(),
            (None, Some(path)) => engines::weights(path, game)?,
            (None, None) => return Ok(None),
        };
        game.cloned()
            .map(Game)
            .confirm(weights.rules(), self.from.as_deref().unwrap_or(Path::new("‹from›")))?;
        Ok(Some(weights))
    }
}

pub fn loss_text(loss: Option<f64>) -> String {
    loss.map_or("n/a".to_owned(), |loss| format!("{loss:.2}"))
}
