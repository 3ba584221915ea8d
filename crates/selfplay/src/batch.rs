//! Filling a folder with games. Each of rayon's threads has its own [`Worker`].

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;

use outflank_data::{DATA_FOLDER, GameRecord};
use outflank_job::{Control, Goal, Job};
use outflank_store::FileError;
use rayon::prelude::*;

use crate::chunk_store::ChunkStore;
use crate::{BatchConfig, Filled, SelfplayError, Worker};

impl BatchConfig<'_> {
    /// Begins `folder`, or checks that it holds this batch.
    pub fn begin(&self, folder: &Path) -> Result<(), SelfplayError> {
        // An engine that cannot start must not be pinned to the folder.
        if !DATA_FOLDER.recognises(folder) {
            Worker::new(*self)?;
        }
        Ok(DATA_FOLDER.pin(folder, &self.settings(folder)?)?)
    }

    /// As [`BatchConfig::begin`], and records that the folder is to hold so many `games`.
    pub fn set_goal(&self, folder: &Path, games: u64) -> Result<(), SelfplayError> {
        self.begin(folder)?;
        Ok(Goal { games: Some(games), ..Goal::default() }.record(folder)?)
    }

    fn open<'s>(&'s self, folder: &'s Path) -> Result<(Job, ChunkStore<'s>), FileError> {
        let settings = self.settings(folder)?;
        let job = Job::share(DATA_FOLDER, folder, &settings)?;
        Ok((job, ChunkStore::new(self.rules, folder, settings.batch())))
    }

    /// Removes the damaged chunks among the games of `numbers` and merges the others, as
    /// [`BatchConfig::fill`] does, but plays nothing. Gives the games that are then missing.
    pub fn mend(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        control: &Control,
    ) -> Result<Vec<Range<u64>>, FileError> {
        let (_job, store) = self.open(folder)?;
        let inventory = store.inspect(&numbers, control)?;
        if !control.is_stopped() {
            store.tidy(&numbers)?;
        }
        Ok(inventory.gaps(&numbers))
    }

    /// Plays and saves those games of `numbers` that `folder` lacks or holds in damaged chunks,
    /// until it is stopped. Other processes may fill the same folder meanwhile.
    pub fn fill(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        control: &Control,
    ) -> Result<Filled, SelfplayError> {
        let first_worker = Worker::new(*self)?;
        let (_job, store) = self.open(folder)?;
        store.fill(numbers.clone(), control, |inventory, sender| {
            let threads = inventory.lacking(&numbers).min(rayon::current_num_threads() as u64);
            self.play_all(first_worker, threads, inventory.gaps(&numbers), sender, control)
        })
    }

    /// Plays the `missing` games in order on `threads` threads, of which one has `first_worker`.
    fn play_all(
        &self,
        first_worker: Worker,
        threads: u64,
        missing: Vec<Range<u64>>,
        sender: SyncSender<GameRecord>,
        control: &Control,
    ) -> Result<(), SelfplayError> {
        let queue = Mutex::new(missing.into_iter().flatten());
        let failed = AtomicBool::new(false);
        let next = || {
            let go_on = !failed.load(Ordering::Relaxed) && !control.is_stopped();
            go_on.then(|| queue.lock().ok()?.next()).flatten()
        };
        let work = |worker: Option<Worker>| {
            let mut worker = worker.map_or_else(|| Worker::new(*self), Ok)?;
            while let Some(number) = next() {
                if worker.play(number, control)?.is_none_or(|game| sender.send(game).is_err()) {
                    break;
                }
            }
            Ok(())
        };
        let mut workers = vec![Some(first_worker)];
        workers.resize_with(threads as usize, || None);
        let workers = workers.into_par_iter().with_max_len(1);
        workers.try_for_each(|worker| {
            work(worker).inspect_err(|_| failed.store(true, Ordering::Relaxed))
        })
    }
}
