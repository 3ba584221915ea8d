//! A run of training over a data set.
//!
//! Each epoch shuffles the blocks, and reads them a few at a time into a *shuffle buffer*, whose
//! games it shuffles. Those are replayed a *window* at a time, whose positions are shuffled in turn.
//! The next window is made ready while the model steps through this one.

use outflank_data::Dataset;
use outflank_eval::TrainingRecord;
use outflank_game::random::{Stream, stream};
use outflank_records::PositionFile;
use outflank_rules::Rules;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::model::MAX_BATCH;
use crate::network::Network;
use crate::samples::Samples;
use crate::shuffle_buffer::{TrainingItem, buffer, buffers};
use crate::step::Scratch;
use crate::{Device, Loss, Model, Schedule, TrainError, Training};

/// So many features tell how often weights from a file have seen even their rare ones.
const TELLING_FEATURES: usize = 64 << 20;
/// Weights decay in steps of about this exponent, since each step sweeps them all.
const DECAY_STEP: f64 = 0.04;

/// How to train.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingPlan {
    /// The seed of the shuffles.
    pub seed: u64,
    /// How many games to go through. More than the data holds makes several epochs.
    pub games: u64,
    /// The λ of the targets: 0 for the search scores, 1 for the results.
    pub lambda: f64,
    /// A factor on all learning rates.
    pub rate: f64,
    /// How the rates fall.
    pub schedule: Schedule,
    /// How fast sparse weights decay, for each game, before the schedule lowers that.
    #[serde(default)]
    pub decay: f64,
}

/// The errors of one pass over the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// On each sample just before it was trained on.
    pub train: Loss,
    /// On the games that are held out, each measured when its shuffle buffer has been trained on.
    pub validation: Loss,
}

/// How far a training is. With its model, this is all that it takes to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrainingState {
    /// The games gone through.
    pub games: u64,
    /// The epochs that are complete.
    pub epochs: Vec<Epoch>,
    current: Epoch,
    #[serde(rename = "bag")]
    buffer: usize,
    /// The exponent of the decay that is still due.
    #[serde(default)]
    decay: f64,
}

impl TrainingState {
    /// The samples trained on.
    pub fn samples(&self) -> u64 {
        self.epochs.iter().chain([&self.current]).map(|epoch| epoch.train.samples()).sum()
    }
}

/// Whether a training has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// Call [`TrainingPlan::advance`] again.
    Ongoing,
    /// All games have been gone through.
    Finished,
}

impl TrainingPlan {
    /// A training through so many `games`, after which the model will know so many.
    /// The more it knows, the less its weights need to be held towards zero. They decay at the pace at
    /// which they learn, or a low rate would erase them.
    pub fn new(training: &Training, seed: u64, games: u64, known_games: u64) -> Self {
        let &Training { lambda, rate, schedule, network, .. } = training;
        let decay = rate * network.map_or(0.0, |network| network.decay) / known_games.max(1) as f64;
        Self { seed, games, lambda, rate, schedule, decay }
    }

    /// The games that weights know after some trainings. Files do not tell whether two trainings had
    /// the same games, so those count twice. Positions that came without a game count as if each had
    /// been seen twice.
    pub fn known_games(records: &[TrainingRecord], rules: &Rules) -> u64 {
        let games = |it: &TrainingRecord| match it.games {
            0 => it.samples / 2 / u64::from(rules.typical_plies()),
            games => games,
        };
        records.iter().map(games).fold(0, u64::saturating_add)
    }

    /// Trains on one more shuffle buffer of games and positions, which takes a few seconds.
    pub fn advance(
        &self,
        model: &mut Model,
        (data, position_files): (&Dataset, &[PositionFile]),
        device: &Device,
        standing: &mut TrainingState,
    ) -> Result<Advance, TrainError> {
        if data.rules() != &model.rules {
            return Err(TrainError::OtherGame {
                weights: model.rules.clone(),
                data: data.rules().clone(),
            });
        }
        if data.games() == 0 && position_files.is_empty() {
            return Err(TrainError::NoGames);
        }
        if standing.games >= self.games {
            return Ok(Advance::Finished);
        }

        let epoch = standing.epochs.len() as u64;
        let buffers = buffers((data, position_files));
        let mut random = stream(self.seed, "bag", epoch << 32 | standing.buffer as u64);
        let mut games = buffer((data, position_files), self.seed, epoch, standing.buffer)?;
        games.shuffle(&mut random);
        games.truncate((self.games - standing.games).try_into().unwrap_or(usize::MAX));

        let count = games.len() as u64;
        // Inside the pool, handing out a step's tasks wakes no thread.
        rayon::scope(|_| self.train_on(model, games, device, &mut random, standing))?;
        check(model, standing.current.validation)?;
        (standing.games, standing.buffer) =
            (standing.games + count, (standing.buffer + 1) % buffers);
        if standing.buffer == 0 || standing.games == self.games {
            standing.epochs.push(std::mem::take(&mut standing.current));
        }
        Ok(if standing.games == self.games { Advance::Finished } else { Advance::Ongoing })
    }

    fn train_on(
        &self,
        model: &mut Model,
        games: Vec<TrainingItem>,
        device: &Device,
        random: &mut Stream,
        standing: &mut TrainingState,
    ) -> Result<(), TrainError> {
        let (count, sampler) = (games.len() as f64, model.sampler.clone());
        let (games, held_out) = TrainingItem::split(games, &model.rules);
        let game_features = model.layout.active_features() * model.rules.typical_plies() as usize;
        model.network.iter_mut().for_each(Network::restart);
        let mut descent = device.descent(model)?;
        let windows = (games.len() * game_features).div_ceil(descent.window_features());
        // Weights decay between windows, so little data has small ones.
        let size = games
            .len()
            .div_ceil(windows.max((self.decay * count / DECAY_STEP / 2.0) as usize).max(1))
            .max(1);
        let windows = games.len().div_ceil(size);
        let mut load = |games: Option<&[TrainingItem]>, samples: &mut Samples| {
            sampler
                .fill(games.unwrap_or_default(), self.lambda as f32, samples)
                .map(|()| samples.shuffle(random))
        };

        let (mut ready, mut next): (Samples, _) = Default::default();
        if model.experience.unrated != [0; 2] {
            let telling = &games[..games.len().min(TELLING_FEATURES / game_features)];
            for games in telling.chunks(size) {
                load(Some(games), &mut ready)?;
                model.wear(ready.all(), games.len() as f32 / telling.len() as f32);
            }
            model.experience.unrated = [0; 2];
        }

        let mut coming = games.chunks(size);
        load(coming.next(), &mut ready)?;
        for window in 0..windows {
            let done = [window, window + 1]
                .map(|at| standing.games as f64 + count * at as f64 / windows as f64);
            standing.decay += self.decay * (done[1] - done[0]) * f64::from(self.factor(done[0]));
            if standing.decay >= DECAY_STEP {
                descent.collect(model)?;
                model.decay(libm::exp(-std::mem::take(&mut standing.decay)) as f32);
                descent.adopt(model)?;
            }
            let pace =
                |share: f64| self.rate as f32 * self.factor(done[0] + share * (done[1] - done[0]));
            let train = || descent.descend(model, ready.all(), &pace, &mut standing.current.train);
            let games = coming.next();
            let (trained, loaded) =
                rayon::join(train, || games.map_or(Ok(()), |_| load(games, &mut next)));
            trained.and(loaded.map_err(TrainError::from))?;
            check(model, standing.current.train)?;
            std::mem::swap(&mut ready, &mut next);
        }

        descent.collect(model)?;
        model.network.iter_mut().for_each(Network::constrain);

        let mut scratch = Scratch::default();
        for games in held_out.chunks(size) {
            sampler.fill(games, self.lambda as f32, &mut ready)?;
            for batch in ready.all().chunks(MAX_BATCH) {
                model.measure(batch, &mut scratch, &mut standing.current.validation);
            }
        }
        Ok(())
    }

    /// The schedule's factor after so many games.
    fn factor(&self, done: f64) -> f32 {
        self.schedule.factor((done / self.games as f64) as f32)
    }
}

/// Fails if a model errs by the largest margin twice over, as no sane evaluation does.
fn check(model: &Model, loss: Loss) -> Result<(), TrainError> {
    let sane = 0.0..2.0 * f64::from(model.rules.shape().max_margin);
    let is_sane = loss.overall(model.rules.scale()).is_none_or(|loss| sane.contains(&loss));
    if is_sane { Ok(()) } else { Err(TrainError::Diverged(None)) }
}
