//! What `train` prints.

use std::fmt;
use std::path::PathBuf;

use outflank_game::Scale;
use outflank_train::{Epoch, PHASES};
use serde::Serialize;

use super::loss_text;
use crate::output::count;

/// Root mean square errors in the game's unit. Phases run from the opening to the end.
#[derive(Serialize)]
pub struct Losses {
    pub train_loss: Option<f64>,
    pub validation_loss: Option<f64>,
    pub train_loss_by_phase: [Option<f64>; PHASES],
    pub validation_loss_by_phase: [Option<f64>; PHASES],
}

impl Losses {
    pub fn of(epoch: &Epoch, scale: Scale) -> Self {
        let mut by_phase = [epoch.train, epoch.validation].map(|loss| loss.by_phase(scale));
        by_phase.iter_mut().for_each(|losses| losses.reverse());
        Self {
            train_loss: epoch.train.overall(scale),
            validation_loss: epoch.validation.overall(scale),
            train_loss_by_phase: by_phase[0],
            validation_loss_by_phase: by_phase[1],
        }
    }
}

#[derive(Serialize)]
pub struct Outcome {
    pub weights: PathBuf,
    pub seed: u64,
    pub games: u64,
    /// Those that are part of none of the games.
    pub positions: u64,
    pub samples: u64,
    pub train_loss: Option<f64>,
    pub validation_loss: Option<f64>,
    pub seconds: f64,
    pub epochs: Vec<Losses>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |overall, phases: [_; PHASES]| -> String {
            [overall]
                .into_iter()
                .chain(phases)
                .map(|loss| format!("{:>8}", loss_text(loss)))
                .collect()
        };
        writeln!(f, "Root mean square error, overall and by phase from the opening to the end:")?;
        writeln!(
            f,
            "epoch {:>18}{}",
            "overall",
            (1..=PHASES).map(|phase| format!("{phase:8}")).collect::<String>()
        )?;
        for (number, losses) in (1..).zip(&self.epochs) {
            writeln!(
                f,
                "{number:5} training  {}",
                row(losses.train_loss, losses.train_loss_by_phase)
            )?;
            writeln!(
                f,
                "      validation{}",
                row(losses.validation_loss, losses.validation_loss_by_phase)
            )?;
        }
        let Self { games, positions, samples, seconds, weights, .. } = self;
        let more = if *positions > 0 {
            format!(" and {} positions", count(*positions))
        } else {
            String::new()
        };
        write!(
            f,
            "{} samples from {} games{more} in {seconds:.1} s: {}",
            count(*samples),
            count(*games),
            weights.display()
        )
    }
}
