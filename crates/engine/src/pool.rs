//! Engines that any number of threads can borrow.

use std::sync::{Arc, Mutex};

use outflank_eval::Weights;

use crate::{SearchEngine, Settings};

/// Lends out engines of the same weights, and keeps their tables, which take time to make.
pub struct Pool {
    weights: Arc<Weights>,
    idle: Mutex<Vec<SearchEngine>>,
}

impl Pool {
    /// A pool that makes its engines as they are needed.
    pub fn new(weights: Arc<Weights>) -> Self {
        Self { weights, idle: Mutex::default() }
    }

    /// Does some `work` with an engine of these `settings` that remembers no earlier search.
    pub fn with<T>(&self, settings: Settings, work: impl FnOnce(&mut SearchEngine) -> T) -> T {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let spare = idle().pop();
        let mut engine =
            spare.unwrap_or_else(|| SearchEngine::new(self.weights.clone(), Settings::default()));
        *engine.settings_mut() = settings;
        engine.forget();
        let result = work(&mut engine);
        idle().push(engine);
        result
    }
}
