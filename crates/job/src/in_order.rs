//! Parallel work whose results are used in the order of its tasks.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

/// Does the `tasks` on rayon's pool and hands each result to `accept`, in order, until that
/// breaks or something fails. Then `halt` is raised, on which `work` should give up with `None`.
///
/// Short games end first, and they are not a fair sample: a sequential test must not see them early.
pub fn in_order<T, R: Send, E: Send>(
    tasks: impl Iterator<Item = T> + Send,
    halt: &AtomicBool,
    work: impl Fn(T) -> Result<Option<R>, E> + Sync,
    accept: impl FnMut(R) -> Result<ControlFlow<()>, E> + Send,
) -> Result<(), E> {
    const POISONED: &str = "another worker panicked";
    let tasks = Mutex::new(tasks.enumerate());
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), due: 0, accept });
    let step = || {
        let task = tasks.lock().expect(POISONED).next();
        let Some((number, task)) = task else { return Ok(false) };
        let Some(result) = work(task)? else { return Ok(false) };
        queue.lock().expect(POISONED).deliver(number, result, halt)?;
        Ok(true)
    };
    let worker = |_| {
        while !halt.load(Ordering::Relaxed) && step()? {}
        Ok(())
    };
    let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    workers.try_for_each(|id| worker(id).inspect_err(|_| halt.store(true, Ordering::Relaxed)))
}

/// Results that wait for earlier ones.
struct Queue<R, F> {
    waiting: BTreeMap<usize, R>,
    due: usize,
    accept: F,
}

impl<R, E, F: FnMut(R) -> Result<ControlFlow<()>, E>> Queue<R, F> {
    fn deliver(&mut self, number: usize, result: R, halt: &AtomicBool) -> Result<(), E> {
        self.waiting.insert(number, result);
        while let Some(result) = self.waiting.remove(&self.due) {
            // After a break or an error `due` stays behind, so no later result is accepted.
            if (self.accept)(result)?.is_break() {
                halt.store(true, Ordering::Relaxed);
                break;
            }
            self.due += 1;
        }
        Ok(())
    }
}
