//! The weights in use, each with the verdicts that it has given.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use outflank_analysis::{Judge, Verdict};
use outflank_eval::Weights;
use outflank_job::Control;
use outflank_rules::{Board, Rules};
use outflank_web::Refusal;
use rayon::prelude::*;
use serde::Deserialize;

use super::{Options, runs};

/// No search of an analysis lasts longer.
const LONGEST_SEARCH: Duration = Duration::from_secs(4);
/// A request begins no more searches after this, and the page asks again for the rest.
const SLICE: Duration = Duration::from_millis(250);
const MOST_ENGINES: usize = 4;
const MOST_VERDICTS: usize = 50_000;

/// A run's generation, or its best.
#[derive(Deserialize)]
pub struct WeightsPick {
    run: String,
    generation: Option<u32>,
}

/// A game, and the file with the time of its last change: a run's best weights are replaced.
type Source = (Rules, Option<(PathBuf, Option<SystemTime>)>);

#[derive(Default)]
pub struct EngineCache(Mutex<VecDeque<(Source, Arc<CachedEngine>)>>);

pub struct CachedEngine {
    pub weights: Arc<Weights>,
    pub judge: Judge,
    pub control: Control,
    /// By a hash of the game up to and with the move.
    verdicts: Mutex<HashMap<u64, Verdict>>,
}

/// A cache is as good after a panic as before.
fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

impl WeightsPick {
    fn file(&self, folders: &[PathBuf]) -> Result<(PathBuf, Option<SystemTime>), Refusal> {
        let run = runs::find(folders).into_iter().find(|run| run.name() == self.run);
        let run =
            run.ok_or_else(|| Refusal(404, format!("the run {} is no longer there", self.run)))?;
        let file = run.weights(self.generation).map_err(Refusal::bad)?;
        let changed = file.metadata().and_then(|file| file.modified()).ok();
        Ok((file, changed))
    }
}

impl EngineCache {
    /// The engine of the weights picked, or else of the server's own for the game.
    pub fn get(
        &self,
        options: &Options,
        rules: &Rules,
        pick: Option<&WeightsPick>,
    ) -> Result<Arc<CachedEngine>, Refusal> {
        let source = (rules.clone(), pick.map(|pick| pick.file(&options.folders)).transpose()?);
        let mut recent = lock(&self.0);
        let place = recent.iter().position(|(known, _)| *known == source);
        let engine = match place.and_then(|place| recent.remove(place)) {
            Some((_, engine)) => engine,
            None => Arc::new(CachedEngine::load(options, &source)?),
        };
        recent.push_front((source, engine.clone()));
        recent.truncate(MOST_ENGINES);
        Ok(engine)
    }
}

impl CachedEngine {
    fn load(options: &Options, (rules, file): &Source) -> Result<Self, Refusal> {
        let weights = match file {
            Some((path, _)) => Arc::new(Weights::load(path).map_err(Refusal::bad)?),
            None if options.engine.weights.rules().serves(rules) => options.engine.weights.clone(),
            None => crate::shipped::or_untrained(rules),
        };
        if !weights.rules().serves(rules) {
            return Err(Refusal::bad(format!(
                "those weights are for {}, not {rules}",
                weights.rules()
            )));
        }
        let judge = Judge::new(weights.clone(), options.engine.settings.clone());
        Ok(Self {
            weights,
            judge: judge.within(LONGEST_SEARCH),
            control: options.control.clone(),
            verdicts: Mutex::default(),
        })
    }

    pub fn is_trained(&self) -> bool {
        self.weights.is_trained()
    }

    /// The verdicts on as many of a game's first plies as are known, or can be found in a moment.
    pub fn verdicts(&self, game: &Board) -> Vec<Verdict> {
        let mut hasher = DefaultHasher::new();
        game.rewound(0).transcript().hash(&mut hasher);
        let key = |(ply, mv): (usize, &outflank_game::Move)| {
            mv.hash(&mut hasher);
            (ply, hasher.finish())
        };
        let keys: Vec<_> = game.moves().iter().enumerate().map(key).collect();
        let known = |key: u64| lock(&self.verdicts).get(&key).cloned();
        let deadline = Instant::now() + SLICE;
        let verdict = |&(ply, key): &(usize, u64)| {
            known(key).or_else(|| (Instant::now() < deadline).then(|| self.find(game, ply, key)))
        };
        let mut found: Vec<_> = keys.iter().map_while(|&(_, key)| known(key)).collect();
        for batch in keys[found.len()..].chunks(2 * rayon::current_num_threads()) {
            let verdicts: Vec<_> = batch.par_iter().map(verdict).collect();
            let is_whole = verdicts.iter().all(Option::is_some);
            found.extend(verdicts.into_iter().map_while(|verdict| verdict));
            if !is_whole {
                break;
            }
        }
        found
    }

    fn find(&self, game: &Board, ply: usize, key: u64) -> Verdict {
        let verdict = self.judge.verdict(&game.rewound(ply), game.moves()[ply], &self.control);
        let mut verdicts = lock(&self.verdicts);
        if verdicts.len() >= MOST_VERDICTS {
            verdicts.clear();
        }
        verdicts.insert(key, verdict.clone());
        verdict
    }
}
