//! A training that can be stopped, and taken up again from its checkpoint.

use std::path::Path;
use std::time::{Duration, Instant};

use outflank_job::Control;
use outflank_records::TrainingData;
use serde::{Deserialize, Serialize};

use crate::{Advance, Device, Model, TrainError, TrainingPlan, TrainingState};

/// The most work that a kill can lose, give or take a shuffle buffer.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(4);
/// A large model is saved less often: after so many times as long as saving it took.
const WORK_PER_SAVE: u32 = 30;

/// The note in a checkpoint: what is trained on, and how far that is.
#[derive(Serialize, Deserialize)]
pub struct Resumable<T> {
    /// The fingerprint of the data.
    pub data: String,
    /// How it is trained on.
    #[serde(rename = "course")]
    pub plan: TrainingPlan,
    /// How far that is.
    pub standing: TrainingState,
    /// What else its owner keeps.
    #[serde(flatten)]
    pub more: T,
}

impl<T: Serialize> Resumable<T> {
    /// A training that has not begun.
    pub fn new(data: &TrainingData, plan: TrainingPlan, more: T) -> Self {
        Self { data: data.fingerprint(), plan, standing: TrainingState::default(), more }
    }

    /// Trains to the end or until it is stopped, and saves the model with this note as a
    /// `checkpoint` on the way.
    pub fn pursue(
        &mut self,
        model: &mut Model,
        data: &TrainingData,
        device: &Device,
        checkpoint: &Path,
        control: &Control,
        mut after_buffer: impl FnMut(&TrainingState, &mut T),
    ) -> Result<Advance, TrainError> {
        let mut due = Instant::now() + CHECKPOINT_INTERVAL;
        loop {
            let epoch = self.standing.epochs.len() + 1;
            control.progress(
                "games",
                self.standing.games,
                self.plan.games,
                format_args!("(epoch {epoch})"),
            );
            let progress = self.plan.advance(
                model,
                (data.games(), data.position_files()),
                device,
                &mut self.standing,
            )?;
            after_buffer(&self.standing, &mut self.more);

            if progress == Advance::Finished {
                return Ok(progress);
            }
            let (is_stopped, now) = (control.is_stopped(), Instant::now());
            if is_stopped || now >= due {
                model.save(checkpoint, self)?;
                due = Instant::now() + CHECKPOINT_INTERVAL.max(WORK_PER_SAVE * now.elapsed());
            }
            if is_stopped {
                return Ok(progress);
            }
        }
    }
}
