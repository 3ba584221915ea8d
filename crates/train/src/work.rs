//! A course that can be stopped, and taken up again from its checkpoint.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use outflank_records::Corpus;
use serde::{Deserialize, Serialize};

use crate::{Course, Model, Progress, Standing, TrainError};

/// The most work that a kill can lose, give or take a bag.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(4);

/// The note in a checkpoint: what is trained on, and how far that is.
#[derive(Serialize, Deserialize)]
pub struct Work<T> {
    /// The fingerprint of the data.
    pub data: String,
    /// How it is trained on.
    pub course: Course,
    /// How far that is.
    pub standing: Standing,
    /// What else its owner keeps.
    #[serde(flatten)]
    pub more: T,
}

impl<T: Serialize> Work<T> {
    /// A course that has not begun.
    pub fn new(data: &Corpus, course: Course, more: T) -> Self {
        Self { data: data.fingerprint(), course, standing: Standing::default(), more }
    }

    /// Trains to the end or until `stop` is raised, and saves the model with this note as a
    /// `checkpoint` on the way.
    pub fn pursue(
        &mut self,
        model: &mut Model,
        data: &Corpus,
        checkpoint: &Path,
        stop: &AtomicBool,
        mut after_bag: impl FnMut(&Standing, &mut T),
    ) -> Result<Progress, TrainError> {
        let mut saved = Instant::now();
        loop {
            let progress =
                self.course.advance_with(model, data.games(), data.sheets(), &mut self.standing)?;
            after_bag(&self.standing, &mut self.more);
            if progress == Progress::Finished {
                return Ok(progress);
            }
            let is_stopped = stop.load(Ordering::Relaxed);
            if is_stopped || saved.elapsed() >= CHECKPOINT_INTERVAL {
                model.save(checkpoint, self)?;
                saved = Instant::now();
            }
            if is_stopped {
                return Ok(progress);
            }
        }
    }
}
