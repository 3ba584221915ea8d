//! A player that answers as a function says, and counts its engines.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use outflank_engine::{Choice, Clock, Engine, Fault, Player, StartError};
use outflank_rules::{Board, Rules};

type Answer = fn(&Board, Option<Clock>) -> Result<Choice, Fault>;

#[derive(Default)]
pub struct Starts {
    pub started: AtomicUsize,
    pub most_alive: AtomicUsize,
    alive: AtomicUsize,
}

#[derive(Clone)]
pub struct Scripted {
    pub answer: Answer,
    pub clock: Option<Clock>,
    /// It starts this many engines, and then no more.
    pub lives: usize,
    pub starts: Arc<Starts>,
}

impl Scripted {
    pub fn new(answer: Answer) -> Self {
        Self { answer, clock: None, lives: usize::MAX, starts: Arc::default() }
    }

    /// Plays the first legal move, and must never be asked for a forced pass.
    pub fn first_move() -> Self {
        Self::new(|board, _| {
            assert!(!board.must_pass());
            Ok(board.legal()[0].into())
        })
    }
}

impl Player for Scripted {
    fn name(&self) -> String {
        "scripted".to_owned()
    }

    fn identity(&self) -> String {
        self.name()
    }

    fn clock(&self) -> Option<Clock> {
        self.clock
    }

    fn start(&self, _: &Rules) -> Result<Box<dyn Engine>, StartError> {
        if self.starts.started.fetch_add(1, Relaxed) >= self.lives {
            return Err(StartError("no lives left".to_owned()));
        }
        self.starts.most_alive.fetch_max(self.starts.alive.fetch_add(1, Relaxed) + 1, Relaxed);
        Ok(Box::new(Running(self.clone())))
    }
}

struct Running(Scripted);

impl Engine for Running {
    fn new_game(&mut self, _: &Board, _: u64) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, board: &Board, clock: Option<Clock>) -> Result<Choice, Fault> {
        (self.0.answer)(board, clock)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.starts.alive.fetch_sub(1, Relaxed);
    }
}

/// Does `work` on a pool of so many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
