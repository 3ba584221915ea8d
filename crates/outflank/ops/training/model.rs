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

/// What trains.
#[derive(Clone, Copy, Debug, Default, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// All threads
    #[default]
    Cpu,
    /// The best GPU, if the program was built with the feature `gpu`
    Gpu,
}

impl Device {
    pub(super) fn open(self, control: &Control) -> Result<outflank_train::Device> {
        let Self::Gpu = self else { return Ok(outflank_train::Device::Cpu) };
        let (device, line) = outflank_train::Device::gpu()?;
        control.note(line);
        Ok(device)
    }
}

/// The model, and how it is trained.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Training")]
pub struct ModelConfig {
    /// The kind of evaluator [default: that of --from; else that of the shipped weights, else pattern]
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
    /// The settings that the work was `begun` with, or else the usual ones for the game and the weights
    /// to go on `from`, changed by the file and then by the others. A new network has this `width`, if any.
    pub(super) fn training(
        &self,
        begun: Option<Training>,
        rules: &Rules,
        from: Option<&Weights>,
        width: Option<usize>,
        control: &Control,
    ) -> Result<Training> {
        let usual = |model| {
            let mut usual = Training::usual(rules, from, model);
            if let (Some(network), Some(width), None) =
                (&mut usual.network, width, from.and_then(Weights::network))
            {
                network.width = width;
            }
            usual
        };
        let asked = self.model.map(|model| match model {
            Model::Pattern => Kind::Pattern,
            Model::Neural => Kind::Neural,
        });
        let changed = |model| -> Result<Training> {
            let base = begun.clone().unwrap_or_else(|| usual(model));
            let mut training = match (&self.settings, asked) {
                (Some(path), _) => base.with_file(path, asked)?,
                (None, Some(model)) => base.with_model(model),
                (None, None) => base,
            };
            training.lambda = self.lambda.unwrap_or(training.lambda);
            training.rate = self.rate.unwrap_or(training.rate);
            Ok(training)
        };
        // The usual patterns depend on the model, which the changes may choose.
        let training = changed(Some(changed(None)?.model))?;
        match (from.and_then(Weights::network), training.network) {
            (Some(_), None) => {
                control.warn("the pattern model goes on without the network of ‹from›, so it begins almost from zero")
            }
            (had, Some(network))
                if network.hidden > 0 || had.is_some_and(|it| it.layers.hidden > 0) =>
            {
                control
                    .warn("the network goes on without its hidden layer, as those are not trained")
            }
            _ => {}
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
