//! One thread's share of a search, and the small types that its recursion passes around.

use std::ops::Neg;
use std::sync::Arc;

use outflank_game::{Action, Evaluator, Game, Margin, Scale, Score, Trail};

use crate::endgame::Cache;
use crate::limits::Budget;
use crate::recent::Recent;
use crate::table::TranspositionTable;
use crate::team::{Split, Team};
use crate::{Constants, MAX_DEPTH};

/// Beyond every score.
pub const INFINITY: Score = i16::MAX as Score;

/// The search was broken off, by its limits or because another thread made it needless.
#[derive(Clone, Copy, Debug)]
pub struct Stopped;

/// A search finds the true score if that is strictly between `alpha` and `beta`. Otherwise it
/// finds a bound on that side.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The null window that asks whether the score is above `alpha`.
    #[inline(always)]
    pub const fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The best move so far at a node.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    pub score: Score,
    pub action: Action,
}

impl Best {
    pub const NONE: Self = Self { score: -INFINITY, action: Action::PASS };

    #[inline(always)]
    pub fn consider(&mut self, score: Score, action: Action) {
        if score > self.score {
            *self = Self { score, action };
        }
    }
}

/// A position with its evaluator's state.
pub struct Node<G: Game, E: Evaluator<G>> {
    pub position: G::Position,
    pub state: E::State,
}

/// A move that waits to be searched.
pub struct Child<G: Game> {
    pub position: G::Position,
    pub action: Action,
    /// Higher goes first.
    pub rank: i32,
}

impl<G: Game> Copy for Child<G> {}

impl<G: Game> Clone for Child<G> {
    fn clone(&self) -> Self {
        *self
    }
}

/// The memory that a thread keeps from one search to the next.
pub struct Scratch<G: Game> {
    pub cache: Cache<G>,
    pub recent: Recent,
    /// The children of all nodes on the way from the root, one node's after another's.
    pub children: Vec<Child<G>>,
}

/// What all threads of a search share.
pub struct Shared<'a, G: Game, E: Evaluator<G>> {
    pub game: &'a G,
    pub evaluator: &'a E,
    pub scale: Scale,
    pub table: &'a TranspositionTable,
    pub budget: Budget<'a>,
    pub team: Team<G, E>,
}

/// One thread of a search. Its methods are spread over the modules, by topic.
pub struct Worker<'a, G: Game, E: Evaluator<G>> {
    // Copies of what is hottest in `shared`.
    pub game: G,
    pub evaluator: &'a E,
    pub scale: Scale,
    pub table: &'a TranspositionTable,
    pub constants: Constants,

    pub shared: &'a Shared<'a, G, E>,
    pub scratch: &'a mut Scratch<G>,
    /// The game so far and the way down, up to the node whose moves are being searched.
    pub trail: Trail,
    /// The distance from the root; only kept up in games with sudden wins.
    pub ply: Score,
    /// The level of pruning.
    pub prune: u8,
    /// The move that last refuted at the frontier, which is likely to do so again.
    pub killer: Action,
    /// The innermost shared node that this thread is working under.
    pub split: Option<Arc<Split<G, E>>>,
    /// The nodes that the budget has not yet been charged with.
    pub nodes: u64,
    charge_at: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Worker<'a, G, E> {
    pub fn new(shared: &'a Shared<'a, G, E>, scratch: &'a mut Scratch<G>, trail: Trail) -> Self {
        scratch.children.clear();
        let &Shared { game, evaluator, scale, table, .. } = shared;
        Self {
            game: game.clone(),
            evaluator,
            scale,
            table,
            constants: shared.budget.limits.constants,
            shared,
            scratch,
            trail,
            ply: 0,
            prune: 0,
            killer: Action::PASS,
            split: None,
            nodes: 0,
            charge_at: shared.budget.charge(0),
        }
    }

    /// Books this thread's nodes with the budget.
    #[cold]
    pub fn charge(&mut self) {
        self.charge_at = self.shared.budget.charge(std::mem::take(&mut self.nodes));
    }

    /// Fails if there is no more point in what this thread is searching.
    #[inline(always)]
    pub fn go_on(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.charge_at {
            self.charge();
        }
        let needless = self.split.as_ref().is_some_and(|split| split.is_needless());
        if needless || self.shared.budget.is_spent() { Err(Stopped) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn step(&self, node: &Node<G, E>, position: G::Position) -> Node<G, E> {
        Node {
            state: self.evaluator.update(&self.game, &node.state, &node.position, &position),
            position,
        }
    }

    /// The evaluation of a position whose game is not over, which is kept for [`Self::recall`].
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<G, E>) -> Score {
        let score = self.evaluator.evaluate(&self.game, &node.state, &node.position);
        if G::PLACES_ONLY {
            self.scratch.recent.put(self.game.hash(&node.position), score);
        }
        score
    }

    /// Tells an evaluator that takes batches of the `leaves` that come next.
    #[cold]
    pub fn prepare(&mut self, mut leaves: Vec<G::Position>) -> Result<(), Stopped> {
        leaves.retain(|leaf| self.recall(leaf).is_none() && self.game.outcome(leaf).is_none());
        if !self.evaluator.prepare(&self.game, &leaves) {
            self.shared.budget.give_up();
        }
        // One batch takes as long as thousands of ordinary nodes.
        self.charge();
        self.go_on()
    }

    /// A recent evaluation. Only in games of placing does the hash cover all that it depends on.
    #[inline(always)]
    pub fn recall(&self, position: &G::Position) -> Option<Score> {
        if G::PLACES_ONLY { self.scratch.recent.get(self.game.hash(position)) } else { None }
    }

    /// Whether a search to `depth` reaches the end of the game in every line.
    #[inline(always)]
    pub fn is_solving(&self, node: &Node<G, E>, depth: u32) -> bool {
        depth >= self.game.horizon(&node.position)
    }

    /// The score of a finished game.
    #[inline(always)]
    pub fn final_score(&self, margin: Margin) -> Score {
        let score = self.scale.score(margin);
        if G::SUDDEN_WINS && score.abs() == self.scale.max() {
            return score + score.signum() * (2 * MAX_DEPTH as Score - self.ply).max(0);
        }
        score
    }
}
