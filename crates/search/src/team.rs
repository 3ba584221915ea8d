//! Threads inside one search: young brothers wait.
//!
//! A deep node whose first move did not refute is opened to all threads, which take its moves one
//! at a time. An idle thread joins the deepest open node. An owner that runs out of moves before
//! its helpers are done helps them in turn, but only below its own node, so that it is free again
//! when they are.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use outflank_game::{Evaluator, Game, Score, Trail};

use crate::worker::{Best, Child, Node, Stopped, Window, Worker};

/// The least depths at which a node's moves take far longer than handing them over.
const MIN_DEPTH: u32 = 6;
const MIN_SOLVING_DEPTH: u32 = 14;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no search thread panics")
}

/// Runs its closure when it is dropped, so that no thread waits for one that has panicked.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A node whose remaining moves any thread may search.
pub struct Split<G: Game, E: Evaluator<G>> {
    parent: Option<Arc<Self>>,
    node: Node<G, E>,
    trail: Trail,
    ply: Score,
    prune: u8,
    depth: u32,
    window: Window,
    /// The moves that nobody has taken, the most promising last, and the best of those done.
    work: Mutex<(Vec<Child<G>>, Best)>,
    /// Whether a move has reached beta.
    refuted: AtomicBool,
    helpers: AtomicUsize,
}

impl<G: Game, E: Evaluator<G>> Split<G, E> {
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node or one above it has been refuted.
    pub fn is_needless(&self) -> bool {
        self.ancestry().any(|split| split.refuted.load(Ordering::Relaxed))
    }

    /// The next move and the window that it must beat.
    fn take(&self) -> Option<(Child<G>, Window)> {
        let (children, best) = &mut *lock(&self.work);
        Some((children.pop()?, Window { alpha: self.window.alpha.max(best.score), ..self.window }))
    }

    fn report(&self, score: Score, child: &Child<G>) {
        let (children, best) = &mut *lock(&self.work);
        best.consider(score, child.action);
        if score >= self.window.beta {
            children.clear();
            self.refuted.store(true, Ordering::Relaxed);
        }
    }
}

/// The nodes that are open to all threads.
pub struct Team<G: Game, E: Evaluator<G>> {
    has_helpers: bool,
    open: Mutex<Vec<Arc<Split<G, E>>>>,
    /// How many nodes were ever opened.
    opened: AtomicUsize,
    dismissed: AtomicBool,
}

impl<G: Game, E: Evaluator<G>> Team<G, E> {
    pub fn new(has_helpers: bool) -> Self {
        Self {
            has_helpers,
            open: Mutex::default(),
            opened: AtomicUsize::new(0),
            dismissed: AtomicBool::new(false),
        }
    }

    /// Signs up for the deepest open node that has moves left, `below` a given one if any.
    fn join(&self, below: Option<&Split<G, E>>) -> Option<Arc<Split<G, E>>> {
        let open = lock(&self.open);
        let suits = |split: &&Arc<Split<G, E>>| {
            below.is_none_or(|top| split.ancestry().any(|above| std::ptr::eq(above, top)))
                && !split.is_needless()
                && !lock(&split.work).0.is_empty()
        };
        let split = open.iter().filter(suits).max_by_key(|split| split.depth)?;
        // Under the lock: once the owner has closed the node, it knows all of its helpers.
        split.helpers.fetch_add(1, Ordering::Relaxed);
        Some(split.clone())
    }

    /// A guard that ends the helper threads when it is dropped, even by a panic.
    pub fn dismiss_on_drop(&self) -> impl Drop {
        Finally(|| self.dismissed.store(true, Ordering::Relaxed))
    }
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    #[inline(always)]
    pub fn is_worth_sharing(&self, node: &Node<G, E>, depth: u32, moves_left: usize) -> bool {
        self.shared.team.has_helpers
            && moves_left > 1
            && depth >= if self.is_solving(node, depth) { MIN_SOLVING_DEPTH } else { MIN_DEPTH }
    }

    /// Searches the ranked children from `first` on together with any threads that are idle.
    pub fn share(
        &mut self,
        node: &Node<G, E>,
        first: usize,
        depth: u32,
        window: Window,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let mut children = self.scratch.children[first..].to_vec();
        children.sort_by_key(|child| child.rank);
        let split = Arc::new(Split {
            parent: self.split.clone(),
            node: Node { position: node.position, state: node.state.clone() },
            trail: self.trail.clone(),
            ply: self.ply,
            prune: self.prune,
            depth,
            window,
            work: Mutex::new((children, *best)),
            refuted: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
        });

        let team = &self.shared.team;
        lock(&team.open).push(split.clone());
        team.opened.fetch_add(1, Ordering::Release);
        self.work_at(&split);
        lock(&team.open).retain(|open| !Arc::ptr_eq(open, &split));
        self.help_while(Some(&split), || split.helpers.load(Ordering::Acquire) > 0);

        // A move is only left unfinished if this node is refuted, or if what follows fails.
        *best = lock(&split.work).1;
        self.go_on()
    }

    /// A helper thread's whole life.
    pub fn serve(&mut self) {
        let team = &self.shared.team;
        self.help_while(None, || !team.dismissed.load(Ordering::Relaxed));
    }

    fn help_while(&mut self, below: Option<&Split<G, E>>, wanted: impl Fn() -> bool) {
        let team = &self.shared.team;
        while wanted() {
            let opened = team.opened.load(Ordering::Acquire);
            match team.join(below) {
                Some(split) => {
                    let _leave = Finally(|| _ = split.helpers.fetch_sub(1, Ordering::Release));
                    self.work_at(&split);
                    self.charge();
                }
                // Waiting on a counter keeps idle threads off the locks that busy ones need.
                None => {
                    while wanted() && team.opened.load(Ordering::Acquire) == opened {
                        std::thread::yield_now();
                    }
                }
            }
        }
    }

    /// Searches moves of `split` until none is left, and then returns to where it was.
    fn work_at(&mut self, split: &Arc<Split<G, E>>) {
        let own_split = self.split.replace(split.clone());
        let own_trail = std::mem::replace(&mut self.trail, split.trail.clone());
        let (own_ply, own_prune) = (self.ply, self.prune);
        (self.ply, self.prune) = (split.ply, split.prune);

        while let Some((child, window)) = split.take()
            && let Ok(score) = self.scout(&split.node, child.position, split.depth - 1, window)
        {
            split.report(score, &child);
        }
        (self.split, self.trail, self.ply, self.prune) = (own_split, own_trail, own_ply, own_prune);
    }
}
