//! What `train` prints.

use outflank_game::Scale;
use outflank_train::{Epoch, PHASES};

use super::model::loss_text;
use crate::ops::prelude::*;

/// Root mean square errors in the game's unit. Phases run from the opening to the end.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// On each sample just before it was trained on.
    pub train_loss: Option<f64>,
    /// On what was held out.
    pub validation_loss: Option<f64>,
    train_loss_by_phase: [Option<f64>; PHASES],
    validation_loss_by_phase: [Option<f64>; PHASES],
}

impl Losses {
    pub(super) fn of(epoch: &Epoch, scale: Scale) -> Self {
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

/// A finished training.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TrainReport {
    /// The file that it wrote.
    pub weights: PathBuf,
    /// Its seed.
    pub seed: u64,
    /// The finished games from the usual start.
    pub games: u64,
    /// The positions that are part of none of those.
    pub positions: u64,
    /// The positions that were trained on, in all epochs.
    pub samples: u64,
    /// The training loss of the last epoch.
    pub train_loss: Option<f64>,
    /// Its validation loss.
    pub validation_loss: Option<f64>,
    /// The time that this call took.
    pub seconds: f64,
    /// The losses of each epoch.
    pub epochs: Vec<Losses>,
}

impl fmt::Display for TrainReport {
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
        let sources = [(*games, "game"), (*positions, "position")].into_iter();
        let sources = sources.filter(|it| it.0 > 0).map(|(number, noun)| counted(number, noun));
        let (samples, sources) =
            (counted(*samples, "sample"), Vec::from_iter(sources).join(" and "));
        write!(f, "{samples} from {sources} in {seconds:.1} s: {}", weights.display())
    }
}
