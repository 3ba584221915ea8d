//! Filling a folder with games.
//!
//! Each of rayon's threads plays at its own [`Table`] and posts its games to one more thread,
//! which sorts, packs and writes them. That thread looks for post now and then instead of being
//! woken by it, so that a game costs no system call.

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use outflank_records::{DATA_FOLDER, GameRecord};
use outflank_store::{FileError, FolderLock, sweep_drafts};
use rayon::prelude::*;

use crate::runs::Runs;
use crate::shelf::Shelf;
use crate::{Recipe, SelfplayError, Table};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Room for about half a second of a thread's fastest games, so that none waits for a write.
const POST_PER_THREAD: u64 = 8192;
/// Bounds the memory that a stalled disk can take, however many threads play.
const MAX_POST: u64 = 1 << 16;

/// How far a range of games is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The games in the range.
    pub total: u64,
    /// Those that the folder held before.
    pub found: u64,
    /// Those that have been played since.
    pub played: u64,
    /// The chunks that were found damaged, and removed.
    pub damaged: u64,
}

impl Progress {
    /// The games that are finished.
    pub fn done(self) -> u64 {
        self.found + self.played
    }
}

impl Recipe<'_> {
    /// Begins `folder`, or checks that it holds this batch.
    pub fn begin(&self, folder: &Path) -> Result<(), SelfplayError> {
        // An engine that cannot start must not be pinned to the folder.
        if !DATA_FOLDER.recognises(folder) {
            Table::new(*self)?;
        }
        self.shelf(folder)?;
        Ok(())
    }

    fn shelf<'s>(&'s self, folder: &'s Path) -> Result<Shelf<'s>, FileError> {
        let settings = self.settings();
        DATA_FOLDER.pin(folder, &settings)?;
        Ok(Shelf::new(self.rules, folder, settings.batch()))
    }

    /// Removes the damaged chunks among the games of `numbers` and merges the others, as
    /// [`Recipe::fill`] does, but plays nothing. Gives the games that are then missing.
    pub fn mend(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        stop: &AtomicBool,
    ) -> Result<Vec<Range<u64>>, FileError> {
        let shelf = self.shelf(folder)?;
        let inventory = shelf.inspect(&numbers, stop)?;
        if !stop.load(Ordering::Relaxed) {
            shelf.tidy(&numbers)?;
        }
        Ok(inventory.gaps(&numbers))
    }

    /// Plays and saves those games of `numbers` that `folder` lacks or holds in damaged chunks,
    /// until `stop` is raised. Other processes may fill the same folder meanwhile. `report` is
    /// called many times a second.
    pub fn fill(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        stop: &AtomicBool,
        report: impl FnMut(Progress) + Send,
    ) -> Result<Progress, SelfplayError> {
        let first_table = Table::new(*self)?;
        let mut shelf = self.shelf(folder)?;
        let _at_work = FolderLock::share(folder);
        sweep_drafts(folder);
        let inventory = shelf.inspect(&numbers, stop)?;
        let (missing, lacking) = (inventory.gaps(&numbers), inventory.lacking(&numbers));
        let (total, damaged) = (numbers.end - numbers.start, inventory.faults.len() as u64);
        let progress = Progress { total, found: total - lacking, played: 0, damaged };

        let threads = lacking.min(rayon::current_num_threads() as u64);
        let room = lacking.min(threads * POST_PER_THREAD).min(MAX_POST);
        let (post, inbox) = sync_channel(room as usize);
        let progress = thread::scope(|scope| {
            let writer = scope.spawn(|| save(inbox, &mut shelf, progress, report));
            let played = self.play_all(first_table, threads, missing, post, stop);
            writer.thread().unpark();
            let saved = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            played.and(saved.map_err(Into::into))
        })?;
        if !stop.load(Ordering::Relaxed) {
            shelf.tidy(&numbers)?;
        }
        Ok(progress)
    }

    /// Plays the `missing` games in order on `threads` threads, of which one has its table already.
    fn play_all(
        &self,
        first_table: Table,
        threads: u64,
        missing: Vec<Range<u64>>,
        post: SyncSender<GameRecord>,
        stop: &AtomicBool,
    ) -> Result<(), SelfplayError> {
        let queue = Mutex::new(missing.into_iter().flatten());
        let failed = AtomicBool::new(false);
        let next = || {
            let go_on = !failed.load(Ordering::Relaxed) && !stop.load(Ordering::Relaxed);
            go_on.then(|| queue.lock().ok()?.next()).flatten()
        };
        let work = |table: Option<Table>| {
            let mut table = table.map_or_else(|| Table::new(*self), Ok)?;
            while let Some(number) = next() {
                // A writer that has failed takes no more post, and reports its own error.
                if table.play(number, stop)?.is_none_or(|game| post.send(game).is_err()) {
                    break;
                }
            }
            Ok(())
        };
        let mut tables = vec![Some(first_table)];
        tables.resize_with(threads as usize, || None);
        let tables = tables.into_par_iter().with_max_len(1);
        tables.try_for_each(|table| {
            work(table).inspect_err(|_| failed.store(true, Ordering::Relaxed))
        })
    }
}

/// Writes the games of `inbox` as chunks, until its senders are gone.
fn save(
    inbox: Receiver<GameRecord>,
    shelf: &mut Shelf,
    mut progress: Progress,
    mut report: impl FnMut(Progress),
) -> Result<Progress, FileError> {
    let mut runs = Runs::new(shelf.block());
    loop {
        let now = Instant::now();
        // A block at most between writes, lest a full inbox keep this thread from ever writing.
        let ended = (0..shelf.block()).try_for_each(|_| {
            runs.add(inbox.try_recv()?, now);
            progress.played += 1;
            Ok(())
        });
        report(progress);
        runs.take_due(now).try_for_each(|games| shelf.add(&games))?;
        match ended {
            Ok(()) => {}
            Err(TryRecvError::Empty) => thread::park_timeout(POLL_INTERVAL),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    runs.take_all().try_for_each(|games| shelf.add(&games))?;
    Ok(progress)
}
