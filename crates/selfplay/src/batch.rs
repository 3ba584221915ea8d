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

use outflank_records::{Batch, Chunk, DATA_FOLDER, GameRecord};
use outflank_store::{FileError, Problem};
use rayon::prelude::*;

use crate::runs::Runs;
use crate::{Recipe, SelfplayError, Table};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Room for about half a second of a thread's fastest games, so that none waits for a write.
const POST_PER_THREAD: u64 = 8192;
/// Bounds the memory that a stalled disk can take, however many threads play.
const MAX_POST: u64 = 1 << 17;

/// How far a range of games is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The games in the range.
    pub total: u64,
    /// Those that the folder held before.
    pub found: u64,
    /// Those that have been played since.
    pub played: u64,
}

impl Progress {
    /// The games that are finished.
    pub fn done(self) -> u64 {
        self.found + self.played
    }
}

impl Recipe<'_> {
    /// Plays and saves those games of `numbers` that `folder` lacks, until `stop` is raised.
    /// Other processes may fill the same folder meanwhile. `report` is called many times a second.
    pub fn fill(
        &self,
        folder: &Path,
        numbers: Range<u64>,
        stop: &AtomicBool,
        report: impl FnMut(Progress) + Send,
    ) -> Result<Progress, SelfplayError> {
        // An engine that cannot start must not be pinned to the folder.
        let first_table = Table::new(*self)?;
        let settings = self.settings();
        DATA_FOLDER.pin(folder, &settings)?;
        let batch = settings.batch();
        let missing = missing(folder, &batch, &numbers)?;
        let (total, lacking) = (length(&numbers), missing.iter().map(length).sum::<u64>());
        let progress = Progress { total, found: total - lacking, played: 0 };

        let threads = lacking.min(rayon::current_num_threads() as u64);
        let room = lacking.min(threads * POST_PER_THREAD).min(MAX_POST);
        let (post, inbox) = sync_channel(room as usize);
        thread::scope(|scope| {
            let writer = scope.spawn(|| save(inbox, &batch, folder, progress, report));
            let played = self.play_all(first_table, threads, missing, post, stop);
            writer.thread().unpark();
            let saved = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            played.and(saved.map_err(Into::into))
        })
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
    batch: &Batch,
    folder: &Path,
    mut progress: Progress,
    mut report: impl FnMut(Progress),
) -> Result<Progress, FileError> {
    let mut runs = Runs::new(batch.block());
    loop {
        let now = Instant::now();
        // A block at most between writes, lest a full inbox keep this thread from ever writing.
        let ended = (0..batch.block()).try_for_each(|_| {
            runs.add(inbox.try_recv()?, now);
            progress.played += 1;
            Ok(())
        });
        report(progress);
        runs.take_due(now).try_for_each(|games| batch.write(folder, &games))?;
        match ended {
            Ok(()) => {}
            Err(TryRecvError::Empty) => thread::park_timeout(POLL_INTERVAL),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    runs.take_all().try_for_each(|games| batch.write(folder, &games))?;
    Ok(progress)
}

/// The parts of `numbers` for which `folder` has no chunk.
fn missing(
    folder: &Path,
    batch: &Batch,
    numbers: &Range<u64>,
) -> Result<Vec<Range<u64>>, FileError> {
    let mut chunks = Chunk::all_in(folder)?;
    chunks.sort_by_key(|chunk| chunk.numbers().start);
    let (mut gaps, mut next) = (Vec::new(), numbers.start);
    for chunk in chunks {
        if chunk.batch().id() != batch.id() {
            let why = "this chunk is damaged or of another batch; move it out of the folder";
            return Err(Problem::Other(why.to_owned()).at(chunk.path()));
        }
        gaps.push(next..chunk.numbers().start.min(numbers.end));
        next = next.max(chunk.numbers().end);
    }
    gaps.push(next..numbers.end);
    gaps.retain(|gap| !gap.is_empty());
    Ok(gaps)
}

fn length(numbers: &Range<u64>) -> u64 {
    numbers.end.saturating_sub(numbers.start)
}
