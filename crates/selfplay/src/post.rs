//! Saving games while more are made.
//!
//! The threads that make games post them to one more, which sorts, packs and writes them. That
//! thread looks for post now and then instead of being woken by it, so that a game costs no system
//! call.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use outflank_records::{GameRecord, Inventory};
use outflank_store::FileError;

use crate::runs::Runs;
use crate::shelf::Shelf;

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

impl Shelf<'_> {
    /// Has `make` post those games of `numbers` that its inventory lacks, and saves them meanwhile.
    /// Posting fails only once the writer has failed, whose error is then the result.
    pub fn fill<E: From<FileError>>(
        mut self,
        numbers: Range<u64>,
        stop: &AtomicBool,
        report: impl FnMut(Progress) + Send,
        make: impl FnOnce(&Inventory, SyncSender<GameRecord>) -> Result<(), E>,
    ) -> Result<Progress, E> {
        let inventory = self.inspect(&numbers, stop)?;
        let (total, lacking) = (numbers.end - numbers.start, inventory.lacking(&numbers));
        let damaged = inventory.faults.len() as u64;
        let progress = Progress { total, found: total - lacking, played: 0, damaged };

        let room = lacking.min(rayon::current_num_threads() as u64 * POST_PER_THREAD).min(MAX_POST);
        let (post, inbox) = sync_channel(room as usize);
        let progress = thread::scope(|scope| {
            let writer = scope.spawn(|| save(inbox, &mut self, progress, report));
            let made = make(&inventory, post);
            writer.thread().unpark();
            let saved = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            made.and(saved.map_err(E::from))
        })?;
        if !stop.load(Ordering::Relaxed) {
            self.tidy(&numbers)?;
        }
        Ok(progress)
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
