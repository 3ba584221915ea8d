//! Training a generation, so that a kill loses only seconds of it.

use std::sync::atomic::AtomicBool;

use outflank_records::{Corpus, DATA_FOLDER, Dataset};
use outflank_train::{Course, Model, Progress, Standing, TrainError, Work};
use serde::{Deserialize, Serialize};

use crate::cost::{Cost, Meter};
use crate::{Homework, LearnError, State};

/// The note in a run's checkpoint.
pub(crate) type Study = Work<Effort>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Effort {
    /// What the training has taken, earlier attempts included.
    pub cost: Cost,
}

impl State {
    /// Trains `model` on the `homework`, which has so many `new_games`, and on the games before it.
    /// It goes on from the checkpoint of an earlier attempt, and is done unless `stop` is raised.
    pub(crate) fn study(
        &self,
        homework: &Homework,
        new_games: u64,
        model: &mut Model,
        stop: &AtomicBool,
        mut on_games: impl FnMut(u64, u64),
    ) -> Result<Option<Study>, LearnError> {
        let Self { folder, settings, latest, .. } = self;
        let (Homework { generation, plan, .. }, meter) = (homework, Meter::start());
        // Old games may have been deleted to make room.
        let window = (plan.oldest..=*generation).map(|generation| folder.games(generation));
        let data =
            Dataset::open(&window.filter(|path| DATA_FOLDER.recognises(path)).collect::<Vec<_>>())?;
        let games = (plan.replay * new_games.min(data.games().div_ceil(2)) as f64).ceil() as u64;
        let usual = Course::new(&settings.training, homework.seed("training"), games);
        let (data, course) = (Corpus::from(data), Course { lambda: plan.lambda, ..usual });
        let mut study = Study::new(&data, course, Effort::default());

        let path = folder.checkpoint(*generation);
        // One that cannot be read, or is of another plan, only means training again.
        if let Ok((begun, note)) = Model::load::<Study>(&path, latest, settings.training.network)
            && (&note.data, note.course) == (&study.data, course)
        {
            (*model, study) = (begun, note);
        }
        on_games(study.standing.games, games);
        let earlier = study.more.cost;
        let after_bag = |standing: &Standing, effort: &mut Effort| {
            effort.cost = earlier + meter.read();
            on_games(standing.games, games);
        };
        let progress = study.pursue(model, &data, &path, stop, after_bag);
        let progress = progress.map_err(|error| self.explain(error))?;
        Ok((progress == Progress::Finished).then_some(study))
    }

    /// What an `error` in training the next generation means for the run.
    pub(crate) fn explain(&self, error: TrainError) -> LearnError {
        let TrainError::Diverged(_) = error else { return error.into() };
        let has_learnt = self.settings.from.is_some() || self.history.best().generation > 0;
        let kept = has_learnt.then(|| self.folder.best());
        LearnError::Diverged(self.history.last().generation + 1, kept)
    }
}
