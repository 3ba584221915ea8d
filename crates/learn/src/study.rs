//! Training a generation, so that a kill loses only seconds of it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use outflank_records::Dataset;
use outflank_train::{CHECKPOINT_INTERVAL, Course, Model, Progress, Standing, TrainError};
use serde::{Deserialize, Serialize};

use crate::cost::{Cost, Meter};
use crate::{Homework, LearnError, State};

/// The note in a run's checkpoint: what a generation is trained on, and how far that is.
#[derive(Serialize, Deserialize)]
pub(crate) struct Study {
    data: String,
    course: Course,
    pub standing: Standing,
    /// What it has taken, earlier attempts included.
    pub cost: Cost,
}

impl Study {
    /// Trains `model` on the `homework`, which has so many `new_games`, and on the games before it.
    /// It goes on from the checkpoint of an earlier attempt, and is done unless `stop` is raised.
    pub fn pursue(
        (state, homework, new_games): (&State, &Homework, u64),
        model: &mut Model,
        stop: &AtomicBool,
        mut on_games: impl FnMut(u64, u64),
    ) -> Result<Option<Self>, LearnError> {
        let State { folder, settings, latest, .. } = state;
        let (Homework { generation, plan, .. }, meter) = (homework, Meter::start());
        // Old games may have been deleted to make room.
        let window = (plan.oldest..=*generation).map(|generation| folder.games(generation));
        let data = Dataset::open(&window.filter(|path| path.exists()).collect::<Vec<_>>())?;
        let games = (plan.replay * new_games.min(data.games().div_ceil(2)) as f64).ceil() as u64;
        let usual = Course::new(&settings.training, homework.seed("training"), games);
        let course = Course { lambda: plan.lambda, ..usual };
        let (standing, cost) = Default::default();
        let mut study = Self { data: data.fingerprint(), course, standing, cost };

        let path = folder.checkpoint(*generation);
        // One that cannot be read, or is of another plan, only means training again.
        if let Ok((begun, note)) = Model::load::<Self>(&path, latest, settings.training.network)
            && (&note.data, note.course) == (&study.data, course)
        {
            (*model, study) = (begun, note);
        }
        let (earlier, mut saved) = (study.cost, Instant::now());
        loop {
            on_games(study.standing.games, games);
            let progress = course.advance(model, &data, &mut study.standing);
            study.cost = earlier + meter.read();
            match progress {
                Ok(Progress::Ongoing) => {}
                Ok(Progress::Finished) => return Ok(Some(study)),
                Err(TrainError::Diverged(_)) => {
                    return Err(LearnError::Diverged(*generation, folder.best()));
                }
                Err(error) => return Err(error.into()),
            }
            let is_stopped = stop.load(Ordering::Relaxed);
            if is_stopped || saved.elapsed() >= CHECKPOINT_INTERVAL {
                model.save(&path, &study)?;
                saved = Instant::now();
            }
            if is_stopped {
                return Ok(None);
            }
        }
    }
}
