//! Training a generation, so that a kill loses only seconds of it.

use outflank_data::{DATA_FOLDER, Dataset};
use outflank_job::Control;
use outflank_records::TrainingData;
use outflank_train::{Advance, Device, Model, Resumable, TrainError, TrainingPlan, TrainingState};
use serde::{Deserialize, Serialize};

use crate::cost::{Cost, Meter};
use crate::{GenerationPlan, LearnError, State};

/// Weights decay so many times as slowly as in one training on the same games, because what they
/// lose of older games is not taught again. After 95,000 games of Othello that is worth 30 Elo.
const DECAY_PATIENCE: u64 = 2;

/// The note in a run's checkpoint.
pub(crate) type TrainingNote = Resumable<Effort>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Effort {
    /// What the training has taken, earlier attempts included.
    pub cost: Cost,
}

impl State {
    /// Trains `model` on the `planned` generation, which has so many `new_games`, and on the games before it.
    /// It goes on from the checkpoint of an earlier attempt, and is done unless it is stopped.
    pub(crate) fn train(
        &self,
        planned: &GenerationPlan,
        new_games: u64,
        model: &mut Model,
        device: &Device,
        control: &Control,
    ) -> Result<Option<TrainingNote>, LearnError> {
        let Self { folder, settings, latest, .. } = self;
        let (GenerationPlan { generation, plan, .. }, meter) = (planned, Meter::start());
        // Old games may have been deleted to make room.
        let window = (plan.oldest..=*generation).map(|generation| folder.games(generation));
        let data =
            Dataset::open(&window.filter(|path| DATA_FOLDER.recognises(path)).collect::<Vec<_>>())?;
        let games = plan.trained_games(new_games, data.games());
        let known = TrainingPlan::known_games(&self.origin, &settings.game)
            .saturating_add(self.history.last().games + new_games);
        let usual = TrainingPlan::new(
            &settings.training,
            planned.seed("training"),
            games,
            known.saturating_mul(DECAY_PATIENCE),
        );
        let (data, plan) =
            (TrainingData::from(data), TrainingPlan { lambda: plan.lambda, ..usual });
        let mut training = TrainingNote::new(&data, plan, Effort::default());

        let path = folder.checkpoint(*generation);
        // One that cannot be read, or is of another plan, only means training again.
        if let Ok((begun, note)) =
            Model::load::<TrainingNote>(&path, latest, settings.training.network)
            && (&note.data, note.plan) == (&training.data, plan)
        {
            (*model, training) = (begun, note);
        }

        let earlier = training.more.cost;
        let after_buffer =
            |_: &TrainingState, effort: &mut Effort| effort.cost = earlier + meter.read();
        let progress = training.pursue(model, &data, device, &path, control, after_buffer);
        let progress = progress.map_err(|error| self.explain(error))?;
        Ok((progress == Advance::Finished).then_some(training))
    }

    /// What an `error` in training the next generation means for the run.
    pub(crate) fn explain(&self, error: TrainError) -> LearnError {
        let TrainError::Diverged(_) = error else { return error.into() };
        let has_learnt = self.settings.from.is_some() || self.history.best().generation > 0;
        let kept = has_learnt.then(|| self.folder.best());
        LearnError::Diverged(self.history.last().generation + 1, kept)
    }
}
