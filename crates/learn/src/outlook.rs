//! The rest of a run, as far as a short trial can foresee it.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use outflank_data::Dataset;
use outflank_engine::{Player, SearchPlayer, Settings as SearchSettings};
use outflank_eval::Weights;
use outflank_job::Control;
use outflank_records::TrainingData;
use outflank_selfplay::{BatchConfig, SelfplayError, Worker};
use outflank_store::At;
use outflank_train::{Advance, CalibrationSet, Device, Model, TrainingPlan, TrainingState};

use crate::cost::{Cost, Meter};
use crate::rating::LINKS;
use crate::{Generation, GenerationPlan, LearnError, MAX_GENERATIONS, State, Totals};

/// The positions of a trial, and the nodes for its pruning statistics.
const TRIAL_POSITIONS: u64 = 240_000;
const TRIAL_NODES: u64 = 1_000_000;

/// How long each search plays.
const TRIAL_SECONDS: f64 = 1.0;
/// The depth at which two models' speeds are compared.
const SHALLOW: u32 = 2;
/// The share of training that more cores do not shorten, as fitted to `scripts/measure-threads`.
const SERIAL_TRAINING: f64 = 0.25;

/// What a little training of a run's model has shown.
struct Trial {
    /// Weights of that model.
    weights: Arc<Weights>,
    /// What training on one game takes, on one core or on the GPU.
    game: Cost,
    is_on_cpu: bool,
}

/// A generation that is still to come.
pub struct Expected {
    /// Its games.
    pub planned: GenerationPlan,
    /// What playing, training and rating will take.
    pub cost: Cost,
}

impl State {
    /// Trains the run's model for a moment on the `device`, with games in a temporary folder.
    fn trial(&self, device: &Device, control: &Control) -> Result<Trial, LearnError> {
        let (settings, folder) = (&self.settings, tempfile::tempdir().at(&std::env::temp_dir())?);
        let games = TRIAL_POSITIONS / u64::from(settings.game.typical_plies());
        let player = SearchPlayer {
            name: String::new(),
            weights: self.latest.clone(),
            settings: SearchSettings::fixed(1, 0),
        };
        let config = BatchConfig {
            rules: &settings.game,
            player: &player,
            seed: settings.seed,
            randomness: settings.randomness,
            openings: &[],
        };
        config.fill(folder.path(), 0..games, control)?;
        let data = TrainingData::from(Dataset::open(&[folder.path().to_owned()])?);

        // In a long run, decay takes next to no time.
        let plan = TrainingPlan {
            lambda: 1.0,
            ..TrainingPlan::new(&settings.training, settings.seed, games, u64::MAX)
        };
        let mut model = Model::new(&self.latest, settings.training.network, settings.seed);
        let mut pass = || -> Result<Cost, LearnError> {
            let (meter, mut standing) = (Meter::start(), TrainingState::default());
            while plan.advance(&mut model, (data.games(), &[]), device, &mut standing)?
                == Advance::Ongoing
            {}
            Ok(meter.read() * (1.0 / games as f64))
        };
        // The first pass also maps memory, and compiles a GPU's kernels.
        let one_core =
            rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
        let is_on_cpu = matches!(device, Device::Cpu);
        let game = if is_on_cpu {
            one_core.install(|| pass().and_then(|_| pass()))
        } else {
            pass().and_then(|_| pass())
        }?;

        let weights = match self.latest.deviation() {
            Some(_) => self.latest.clone(),
            None => Arc::new(CalibrationSet::of(data.games())?.weights(
                &model,
                Vec::new(),
                TRIAL_NODES,
            )?),
        };
        Ok(Trial { weights, game, is_on_cpu })
    }

    /// All coming generations up to the `goal`, on so many `cores` and that `device`.
    ///
    /// Young weights order their moves and prune badly. So if there are `shipped` ones that know more,
    /// those play the games that are timed, and their time is scaled to the speed of the run's model.
    pub fn outlook(
        &self,
        goal: Totals,
        (cores, device): (usize, &Device),
        shipped: Option<Arc<Weights>>,
        control: &Control,
    ) -> Result<Vec<Expected>, LearnError> {
        let Some(next) = self.planned(goal) else { return Ok(Vec::new()) };
        let (trial, mut known) = (self.trial(device, control)?, HashMap::new());
        let mut timed = |weights: &Arc<Weights>, settings: &SearchSettings| {
            let (weights, settings) = (weights.clone(), settings.clone());
            let player = &SearchPlayer { name: String::new(), weights, settings };
            match known.entry(player.identity()) {
                Entry::Occupied(entry) => Ok(*entry.get()),
                Entry::Vacant(entry) => time_game(BatchConfig { player, ..next.config() }, control)
                    .map(|seconds| *entry.insert(seconds)),
            }
        };
        let shipped = shipped.filter(|it| it.samples() > self.latest.samples());
        let shallow = SearchSettings::fixed(SHALLOW, 0);
        let mut game_seconds = |search: &SearchSettings| match &shipped {
            Some(shipped) if search.depth > Some(SHALLOW) => {
                let slowdown = timed(&trial.weights, &shallow)? / timed(shipped, &shallow)?;
                Ok(timed(shipped, search)? * slowdown)
            }
            _ => timed(&trial.weights, search),
        };

        let on_cores = |cpu_seconds: f64| Cost { seconds: cpu_seconds / cores as f64, cpu_seconds };
        let (mut history, mut coming) = (self.history.clone(), Vec::new());
        while let Some(planned) = self.planned_after(&history, goal) {
            let (plan, last) = (&planned.plan, history.last());
            let rating_games = 2 * plan.rating_pairs * LINKS.len().min(planned.generation) as u64;
            let playing = game_seconds(&plan.search)? * plan.games as f64
                + game_seconds(&plan.rating_search)? * rating_games as f64;
            let window = last.games + plan.games - history.generations()[plan.oldest - 1].games;
            let training = trial.game * plan.trained_games(plan.games, window) as f64;
            let shared = on_cores(training.cpu_seconds * cores as f64 / training_speed_up(cores));
            let cost = on_cores(playing) + if trial.is_on_cpu { shared } else { training };

            history.suppose(Generation {
                generation: planned.generation,
                games: last.games + plan.games,
                seconds: last.seconds + cost.seconds,
                depth: plan.depth,
                ..Generation::default()
            });
            coming.push(Expected { planned, cost });
            if coming.len() == MAX_GENERATIONS {
                control.warn(format_args!(
                    "only the next {MAX_GENERATIONS} generations are forecast; a larger \
                     ‹generation_games› makes fewer"
                ));
                break;
            }
        }
        Ok(coming)
    }
}

/// How many times as fast training is on so many `cores` as on one, by Amdahl's law.
fn training_speed_up(cores: usize) -> f64 {
    1.0 / (SERIAL_TRAINING + (1.0 - SERIAL_TRAINING) / cores as f64)
}

/// The processor time of one such game. A clock would also count the other users of a login node.
fn time_game(config: BatchConfig, control: &Control) -> Result<f64, LearnError> {
    let mut worker = Worker::new(config).map_err(SelfplayError::from)?;
    let (meter, mut games) = (Meter::start(), 0);
    while games == 0 || meter.read().seconds < TRIAL_SECONDS {
        worker.play(games, control)?;
        games += 1;
    }
    Ok(meter.read().cpu_seconds / games as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forecast_speed_up_of_training_is_near_the_measured_one() {
        for (cores, measured) in [(1, 1.0), (2, 1.9), (4, 2.1), (8, 2.5), (16, 3.0)] {
            assert!((training_speed_up(cores) / measured - 1.0).abs() < 0.2, "{cores}");
        }
    }
}
