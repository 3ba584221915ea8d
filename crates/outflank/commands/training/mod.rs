//! Commands that make weights.

mod compare;
mod data;
mod learn;
mod outcome;
mod train;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use outflank_eval::{Kind, Weights};
use outflank_rules::Rules;
use outflank_train::Training;

use crate::{engines, output};

#[derive(Subcommand)]
pub enum Command {
    /// Go from no knowledge to strong weights: play, train, rate, and round again
    Learn(learn::Learn),
    /// Fit weights to self-play games
    Train(train::Train),
    /// Rate several runs on one scale, and chart strength against games and CPU time
    Compare(compare::Compare),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Learn(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Compare(command) => command.run(),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Model {
    /// Pattern tables by game phase
    Pattern,
    /// Pattern tables, and a network that corrects their sum
    Neural,
}

/// What both commands say about the model and its training.
#[derive(Args)]
#[command(next_help_heading = "Training")]
struct ModelArgs {
    /// The kind of evaluator [default: that of --from; else neural when learning 8×8 Othello,
    /// else pattern]
    #[arg(long, value_enum)]
    model: Option<Model>,

    /// The trainer's settings, such as a changed copy of a run's training.toml
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,

    /// Go on from a weights file, a run folder's best, or default [default: from zero]
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<PathBuf>,

    /// How far targets look ahead: 0 is a position's search score, 1 the game's result
    /// [default: 0.82 in Othello]
    #[arg(long, value_name = "X", value_parser = between(0.0, 1.0))]
    lambda: Option<f64>,

    /// A factor on all learning rates [default: 1]
    #[arg(long, value_name = "X", value_parser = between(0.001, 10.0))]
    rate: Option<f64>,
}

impl ModelArgs {
    /// The settings of `base`, changed by the file and then by the flags.
    fn training(&self, base: Training) -> Result<Training> {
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
            output::note("warning: the pattern model goes on without the network of --from");
        }
        Ok(training)
    }

    /// The weights of `--from`, which must be for `game` if that is known.
    fn origin(&self, game: Option<&Rules>) -> Result<Option<Arc<Weights>>> {
        let Some(path) = &self.from else { return Ok(None) };
        let weights = engines::weights(path, game)?;
        match game {
            Some(game) if game != weights.rules() => {
                bail!("{} is for {}, not {game}", path.display(), weights.rules())
            }
            _ => Ok(Some(weights)),
        }
    }
}

fn between(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("give a number from {low} to {high}"))
    }
}

fn loss_text(loss: Option<f64>) -> String {
    loss.map_or("n/a".to_owned(), |loss| format!("{loss:.2}"))
}
