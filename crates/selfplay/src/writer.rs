//! Saving games while more are made.
//!
//! The threads that make games send them to one more, which sorts, packs and writes them. That
//! thread looks for games now and then instead of being woken by each, so that a game costs no
//! system call.

use std::ops::Range;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use outflank_data::{GameRecord, Inventory};
use outflank_job::Control;
use outflank_store::FileError;

use crate::chunk_store::ChunkStore;
use crate::runs::Runs;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Room for about half a second of a thread's fastest games, so that none waits for a write.
const QUEUED_PER_THREAD: u64 = 8192;
/// Bounds the memory that a stalled disk can take, however many threads play.
const MAX_QUEUED: u64 = 1 << 16;

/// How far a range of games is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filled {
    /// The games in the range.
    pub total: u64,
    /// Those that the folder held before.
    pub found: u64,
    /// Those that have been played since.
    pub played: u64,
    /// The chunks that were found damaged, and removed.
    pub damaged: u64,
}

impl Filled {
    /// The games that are finished.
    pub fn done(self) -> u64 {
        self.found + self.played
    }
}

impl ChunkStore<'_> {
    /// Has `make` send those games of `numbers` that its inventory lacks, and saves them meanwhile.
    /// Sending fails only once the writer has failed, whose error is then the result.
    pub fn fill<E: From<FileError>>(
        mut self,
        numbers: Range<u64>,
        control: &Control,
        make: impl FnOnce(&Inventory, SyncSender<GameRecord>) -> Result<(), E>,
    ) -> Result<Filled, E> {
        let inventory = self.inspect(&numbers, control)?;
        let (total, lacking) = (numbers.end - numbers.start, inventory.lacking(&numbers));
        let damaged = inventory.faults.len() as u64;
        let progress = Filled { total, found: total - lacking, played: 0, damaged };

        let room =
            lacking.min(rayon::current_num_threads() as u64 * QUEUED_PER_THREAD).min(MAX_QUEUED);
        let (sender, inbox) = sync_channel(room as usize);
        let progress = thread::scope(|scope| {
            let writer = scope.spawn(|| save(inbox, &mut self, progress, control));
            let made = make(&inventory, sender);
            writer.thread().unpark();
            let saved = writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            made.and(saved.map_err(E::from))
        })?;
        if !control.is_stopped() {
            self.tidy(&numbers)?;
        }
        Ok(progress)
    }
}

/// Writes the games of `inbox` as chunks, until its senders are gone.
fn save(
    inbox: Receiver<GameRecord>,
    store: &mut ChunkStore,
    mut progress: Filled,
    control: &Control,
) -> Result<Filled, FileError> {
    let (mut runs, began) = (Runs::new(store.block()), Instant::now());
    loop {
        let now = Instant::now();
        // A block at most between writes, lest a full inbox keep this thread from ever writing.
        let ended = (0..store.block()).try_for_each(|_| {
            runs.add(inbox.try_recv()?, now);
            progress.played += 1;
            Ok(())
        });
        let speed = progress.played as f64 / began.elapsed().as_secs_f64();
        let digits = if speed < 100.0 { 2 } else { 0 };
        control.progress(
            "games",
            progress.done(),
            progress.total,
            format_args!("({speed:.digits$} a second)"),
        );
        runs.take_due(now).try_for_each(|games| store.add(&games))?;
        match ended {
            Ok(()) => {}
            Err(TryRecvError::Empty) => thread::park_timeout(POLL_INTERVAL),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    runs.take_all().try_for_each(|games| store.add(&games))?;
    Ok(progress)
}
