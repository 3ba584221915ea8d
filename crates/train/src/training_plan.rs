//! A run of training over a data set.
//!
//! Each epoch shuffles the blocks, and reads them a few at a time into a *shuffle buffer* whose games it
//! shuffles. The positions of a game stay in order: they share most of their weights, which keeps
//! those in the cache, and shuffling them too gave no lower loss. One thread descends on a
//! *portion* of games while another prepares the next, so the result never depends on threads.

use outflank_data::Dataset;
use outflank_game::random::stream;
use outflank_records::PositionFile;
use outflank_store::FileError;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::samples::{Sampler, Samples};
use crate::shuffle_buffer::{Part, TrainingItem, read};
use crate::{Loss, Model, Schedule, TrainError, Training};

/// The blocks in a shuffle buffer: about 8 million positions in 70 MB.
const BUFFER_BLOCKS: usize = 4;
/// A network is slower, and a kill should lose no more time.
const NETWORK_BUFFER_BLOCKS: usize = 2;
/// About how many positions a portion has, unless it is a network's batch. It should stay in the
/// processor's cache.
const PORTION_POSITIONS: u32 = 1024;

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
    /// A training through so many `games`.
    pub fn new(&Training { lambda, rate, schedule, .. }: &Training, seed: u64, games: u64) -> Self {
        Self { seed, games, lambda, rate, schedule }
    }

    /// Trains on one more shuffle buffer, which takes a few seconds.
    pub fn advance(
        &self,
        model: &mut Model,
        data: &Dataset,
        standing: &mut TrainingState,
    ) -> Result<Advance, TrainError> {
        self.advance_with(model, data, &[], standing)
    }

    /// As [`TrainingPlan::advance`], for `data` that is mixed with `position_files` of positions.
    pub(crate) fn advance_with(
        &self,
        model: &mut Model,
        data: &Dataset,
        position_files: &[PositionFile],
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
        let mut blocks: Vec<_> = data
            .blocks()
            .iter()
            .map(Part::Games)
            .chain(position_files.iter().map(Part::Positions))
            .collect();
        blocks.shuffle(&mut stream(self.seed, "blocks", epoch));
        let buffers = blocks.len().div_ceil(if model.network.is_some() {
            NETWORK_BUFFER_BLOCKS
        } else {
            BUFFER_BLOCKS
        });
        let mut random = stream(self.seed, "bag", epoch << 32 | standing.buffer as u64);
        let mut games = read(blocks.into_iter().skip(standing.buffer).step_by(buffers).collect())?;
        games.shuffle(&mut random);
        games.truncate((self.games - standing.games).try_into().unwrap_or(usize::MAX));

        let count = games.len() as u64;
        // Inside the pool, handing over a portion wakes no thread.
        rayon::scope(|_| self.train_on(model, data, games, standing))?;
        // No sane evaluation errs by the largest margin twice over.
        let sane = 0.0..2.0 * f64::from(data.rules().shape().max_margin);
        let losses = [standing.current.train, standing.current.validation];
        let mut losses = losses.iter().filter_map(|loss| loss.overall(data.rules().scale()));
        if losses.any(|loss| !sane.contains(&loss)) {
            return Err(TrainError::Diverged(None));
        }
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
        data: &Dataset,
        games: Vec<TrainingItem>,
        standing: &mut TrainingState,
    ) -> Result<(), FileError> {
        let sampler = Sampler::new(data.rules(), &model.layout, self.lambda as f32);
        let buffer_games = games.len();
        let (games, held_out) = TrainingItem::split(games, data.rules());
        let positions =
            model.network.as_ref().map_or(PORTION_POSITIONS, |network| network.settings.batch);
        let portion = (positions / data.rules().typical_plies()).max(1) as usize;
        let (mut ready, mut next) = (Samples::default(), Samples::default());
        if let Some(network) = &mut model.network {
            network.head = network.head.bounded();
            network.restart_optimizer();
        }

        if model.experience.unrated != [0; 2] {
            let positions: usize = games.iter().map(TrainingItem::positions).sum();
            for games in games.chunks(portion) {
                sampler.fill(games, &mut next)?;
                model.wear(&next, 1.0 / positions as f32);
            }
            model.experience.unrated = [0; 2];
        }

        // One round more than there are portions: the first only prepares, the last only trains.
        let portions = games.len().div_ceil(portion);
        for (round, games) in games.chunks(portion).chain([&[][..]]).enumerate() {
            let done =
                standing.games + (round.saturating_sub(1) * buffer_games / portions.max(1)) as u64;
            let descend = || model.descend(&ready, self.pace(done), &mut standing.current.train);
            let prepare = || sampler.fill(games, &mut next);
            rayon::join(descend, prepare).1?;
            std::mem::swap(&mut ready, &mut next);
        }

        for games in held_out.chunks(portion) {
            sampler.fill(games, &mut next)?;
            model.measure(&next, &mut standing.current.validation);
        }
        Ok(())
    }

    /// The factor on the rates after `done` games.
    fn pace(&self, done: u64) -> f32 {
        self.rate as f32 * self.schedule.factor(done as f32 / self.games as f32)
    }
}
