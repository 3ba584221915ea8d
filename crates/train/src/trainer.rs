//! One training from data to a weights file, which can be stopped and taken up again.

use std::path::{Path, PathBuf};

use outflank_eval::{CHECKPOINT, TrainingRecord, Weights};
use outflank_job::Control;
use outflank_records::TrainingData;
use outflank_store::{At, folder_of, sweep_drafts, write_whole};
use serde::{Deserialize, Serialize};

use crate::{
    Advance, CalibrationSet, Device, Model, TrainError, Training, TrainingPlan, TrainingState,
    checkpoint,
};

type Resumable = crate::Resumable<Origin>;

/// The nodes spent on pruning statistics, for each game of the data and at most.
const FIT_NODES: (u64, u64) = (20, 30_000_000);

/// What to train, and on what.
pub struct Trainer<'a> {
    /// The games and positions.
    pub data: &'a TrainingData,
    /// The weights to go on from.
    pub from: Option<&'a Weights>,
    /// The model and its training.
    pub training: &'a Training,
    /// The passes over the data.
    pub epochs: u64,
    /// The seed of all random choices.
    pub seed: u64,
    /// What trains.
    pub device: &'a Device,
    /// The weights file to write.
    pub out: &'a Path,
}

/// What a job was begun with, besides its data and training.
#[derive(Serialize, Deserialize)]
struct Origin {
    from: Option<String>,
    training: Training,
}

impl Resumable {
    fn contradiction(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.more.training, &other.more.training);
        let agreements = [
            ("other data", self.data == other.data),
            ("another ‹from›", self.more.from == other.more.from),
            ("another ‹seed›", self.plan.seed == other.plan.seed),
            ("another ‹epochs›", self.plan.games == other.plan.games),
            ("another ‹model›", ours.model == theirs.model),
            ("another ‹lambda›", ours.lambda == theirs.lambda),
            ("another ‹rate›", ours.rate == theirs.rate),
            ("other ‹settings›", ours == theirs),
        ];
        agreements.iter().find(|(_, agrees)| !agrees).map(|&(what, _)| what)
    }
}

impl Trainer<'_> {
    /// Where the job that writes `out` keeps its checkpoint.
    pub fn checkpoint(out: &Path) -> PathBuf {
        out.with_added_extension("checkpoint")
    }

    /// The seed and the settings of the unfinished job that writes `out`, if there is one.
    pub fn begun(out: &Path) -> Result<Option<(u64, Training)>, TrainError> {
        Ok(Self::stored(out)?.map(|work| (work.plan.seed, work.more.training)))
    }

    fn stored(out: &Path) -> Result<Option<Resumable>, TrainError> {
        let path = Self::checkpoint(out);
        Ok(CHECKPOINT.recognises(&path).then(|| checkpoint::note(&path)).transpose()?)
    }

    /// Trains and writes the weights, unless it is stopped. The checkpoint of another job is
    /// refused, or with `force` replaced.
    pub fn run(
        &self,
        force: bool,
        control: &Control,
    ) -> Result<Option<(Weights, TrainingState)>, TrainError> {
        let (origin, path) = (
            self.training.origin(self.data.games().rules(), self.from)?,
            Self::checkpoint(self.out),
        );
        let (mut model, mut work) = self.take_up(&origin, force)?;
        sweep_drafts(folder_of(self.out));
        // A place that cannot be written should show now, not after the training.
        model.save(&path, &work)?;
        let progress = work.pursue(&mut model, self.data, self.device, &path, control, |_, _| {});
        let written = match progress {
            Ok(Advance::Ongoing) => return Ok(None),
            Ok(Advance::Finished) if work.standing.samples() == 0 => Err(TrainError::NoGames),
            Ok(Advance::Finished) => self.write(&model, &origin, &work.standing),
            Err(error) => Err(error),
        };
        let weights = match written {
            Ok(weights) => weights,
            Err(error @ (TrainError::Diverged(_) | TrainError::NoGames)) => {
                return Err(self.give_up(&origin, error)?);
            }
            Err(error) => return Err(error),
        };
        std::fs::remove_file(&path).at(&path)?;
        Ok(Some((weights, work.standing)))
    }

    /// The model and the work of the checkpoint if there is one, else new ones.
    fn take_up(&self, origin: &Weights, force: bool) -> Result<(Model, Resumable), TrainError> {
        let from = self.from.map(|weights| weights.fingerprint().to_owned());
        let known = self
            .data
            .size()
            .saturating_add(TrainingPlan::known_games(origin.training(), origin.rules()));
        let plan =
            TrainingPlan::new(self.training, self.seed, self.epochs * self.data.size(), known);
        let work =
            Resumable::new(self.data, plan, Origin { from, training: self.training.clone() });
        let path = Self::checkpoint(self.out);
        match Self::stored(self.out)?.map(|stored| stored.contradiction(&work)) {
            Some(None) => Ok(Model::load(&path, origin, self.training.network)?),
            Some(Some(what)) if !force => Err(TrainError::OtherJob(path, what)),
            _ => Ok((Model::new(origin, self.training.network, self.seed), work)),
        }
    }

    fn write(
        &self,
        model: &Model,
        origin: &Weights,
        standing: &TrainingState,
    ) -> Result<Weights, TrainError> {
        let training_record = TrainingRecord {
            command: "train".into(),
            seed: self.seed,
            games: self.data.games().games(),
            samples: standing.samples(),
            settings: format!("epochs {}, {}", self.epochs, self.training),
        };
        let training = [origin.training(), &[training_record]].concat();
        let nodes = (FIT_NODES.0 * self.data.size()).min(FIT_NODES.1);
        let weights = CalibrationSet::of_data(self.data)?.weights(model, training, nodes)?;
        write_whole(self.out, &weights.to_bytes())?;
        Ok(weights)
    }

    /// Writes what the checkpoint has learnt, and removes it: the remedy is other data or another
    /// rate, which it would refuse. Gives the error to report.
    fn give_up(&self, origin: &Weights, error: TrainError) -> Result<TrainError, TrainError> {
        let path = Self::checkpoint(self.out);
        let (model, work): (_, Resumable) = Model::load(&path, origin, self.training.network)?;
        let has_learnt = matches!(error, TrainError::Diverged(_)) && work.standing.samples() > 0;
        let keeps = match has_learnt.then(|| self.write(&model, origin, &work.standing)) {
            None | Some(Err(TrainError::Diverged(_))) => false,
            Some(written) => written.map(|_| true)?,
        };
        std::fs::remove_file(&path).at(&path)?;
        Ok(if keeps { TrainError::Diverged(Some(self.out.into())) } else { error })
    }
}
