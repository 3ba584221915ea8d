//! The recursion: principal variation search, failing soft.

use outflank_game::simd::Simd;
use outflank_game::{Action, Evaluator, Game, Repetition, Score};

use crate::table::Entry;
use crate::worker::{Best, Child, INFINITY, Node, Stopped, Window, Worker};

/// From this depth on, a look at all children in the table is cheap beside searching one.
const LOOKAHEAD_DEPTH: u32 = 6;

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// The score for the parent's mover of the move that leads to `child`, searched `depth` further.
    #[inline(always)]
    pub fn search_child(
        &mut self,
        parent: &Node<G, E>,
        child: G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        if self.is_endgame(&child, depth, window) {
            return Ok(-self.solve(&child, -window.beta));
        }
        let hash = if G::REPETITION == Repetition::Impossible { 0 } else { self.game.hash(&child) };
        if self.trail.draws::<G>(hash) {
            return Ok(0);
        }
        if depth == 0
            && let Some(score) = self.recall(&child)
        {
            self.nodes += 1;
            return Ok(-score);
        }
        let child = self.step(parent, child);
        self.ply += Score::from(G::SUDDEN_WINS);
        let score = if depth == 0 {
            Ok(self.leaf(&child))
        } else if G::REPETITION == Repetition::Impossible {
            self.search(&child, depth, -window)
        } else {
            self.trail.push(hash);
            let score = self.search(&child, depth, -window);
            self.trail.pop();
            score
        };
        self.ply -= Score::from(G::SUDDEN_WINS);
        Ok(-score?)
    }

    /// [`Self::search_child`] out of line, for all callers but the hottest.
    pub fn search_move(
        &mut self,
        parent: &Node<G, E>,
        child: G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.game.simd().enter(
            #[inline(always)]
            || self.search_child(parent, child, depth, window),
        )
    }

    #[inline(always)]
    fn is_endgame(&self, position: &G::Position, depth: u32, window: Window) -> bool {
        G::TAIL > 0 && window.is_null() && depth > 0 && {
            self.game.horizon(position) <= depth.min(self.constants.lean_empties() as u32)
        }
    }

    #[inline(always)]
    fn leaf(&mut self, node: &Node<G, E>) -> Score {
        self.nodes += 1;
        match self.game.outcome(&node.position) {
            Some(margin) => self.final_score(margin),
            None => self.evaluate(node),
        }
    }

    /// The score of `node` for its mover, at a `depth` of 1 or more.
    pub fn search(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.game.simd().enter(
            #[inline(always)]
            || {
                self.nodes += 1;

                // 1. Without a move, the game is over or the player passes, which costs no depth.
                let actions = self.game.actions(&node.position);
                if actions.len() == 0 {
                    if let Some(margin) = self.game.outcome(&node.position) {
                        return Ok(self.final_score(margin));
                    }
                    let passed = self.game.play(&node.position, Action::PASS);
                    return self.search_move(node, passed, depth, window);
                }

                // 2. No game outlasts its horizon, so all searches to the end have the same depth.
                match depth.min(self.game.horizon(&node.position)) {
                    0 | 1 => self.frontier(node, actions, window),
                    depth => self.interior(node, actions, depth, window),
                }
            },
        )
    }

    /// One ply from the leaves, sorting the moves or storing the result would cost as much as the
    /// search itself.
    #[inline(always)]
    fn frontier(
        &mut self,
        node: &Node<G, E>,
        mut actions: G::Actions,
        window: Window,
    ) -> Result<Score, Stopped> {
        if let Some(score) = self.frontier_cut(node, window) {
            return Ok(score);
        }
        let killer = Some(self.killer).filter(|&killer| self.game.offers(&node.position, killer));
        let mut best = Best::NONE;
        let mut next = killer.or_else(|| actions.next());
        let mut is_prepared = !self.evaluator.takes_batches();
        while let Some(action) = next {
            // A killer is tried alone, since it often spares the others.
            if !is_prepared && (Some(action) != killer || window.beta == INFINITY) {
                is_prepared = true;
                self.prepare_moves(&node.position, action, actions.clone())?;
            }
            let child = self.game.play(&node.position, action);
            if self.trail.allows(&self.game, action, || child) {
                best.consider(self.search_child(node, child, 0, window)?, action);
                if best.score >= window.beta {
                    break;
                }
            }
            next = actions.find(|&action| Some(action) != killer);
        }
        if best.score > window.alpha {
            self.killer = best.action;
        }
        Ok(best.score)
    }

    #[cold]
    fn prepare_moves(
        &mut self,
        position: &G::Position,
        first: Action,
        rest: G::Actions,
    ) -> Result<(), Stopped> {
        self.prepare(
            [first]
                .into_iter()
                .chain(rest)
                .map(|action| self.game.play(position, action))
                .collect(),
        )
    }

    #[inline(always)]
    fn interior(
        &mut self,
        node: &Node<G, E>,
        actions: G::Actions,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.go_on()?;
        let solving = self.is_solving(node, depth);

        // 3. Discs that are lost for good may put alpha out of reach.
        if solving
            && let Some(bound) = self.game.ceiling(&node.position, self.scale.floor(window.alpha))
        {
            return Ok(self.scale.score(bound));
        }

        // 4. The table may know the answer, or at least a good move. Where the way to a position
        //    matters, only the move carries over.
        let hash = self.game.hash(&node.position);
        let entry = self.table.probe(hash);
        if let Some(entry) =
            entry.filter(|entry| Self::TRUSTS_TABLE && entry.answers(depth, self.prune))
            && let Some(score) = entry.settles(window)
        {
            return Ok(score);
        }

        // 5. A much shallower search may make the answer all but certain.
        if self.prune > 0
            && window.is_null()
            && let Some(score) = self.probcut(node, depth, window.alpha)?
        {
            return Ok(score);
        }

        // 6. Search the moves, unless the table shows that one of them is good enough.
        let first = self.list_children(&node.position, actions, depth);
        let mut best = self.known_refutation(first, depth, window.beta);
        // The best move of a shallow search may have a huge tree, which would slow the solver down.
        let hint =
            entry.filter(|entry| !solving || entry.depth == depth).and_then(|entry| entry.action);
        let done = match best.score >= window.beta {
            true => Ok(()),
            false => self.search_children(node, first, hint, depth, window, &mut best),
        };
        self.scratch.children.truncate(first);
        done?;

        self.table.store(hash, Entry::new(window, best, depth, self.prune));
        Ok(best.score)
    }

    /// Whether a score belongs to the position alone, and not also to the way there.
    pub const TRUSTS_TABLE: bool =
        matches!(G::REPETITION, Repetition::Impossible) && !G::SUDDEN_WINS;

    /// Puts the children on the stack, and says where they begin.
    #[inline(always)]
    pub fn list_children(
        &mut self,
        parent: &G::Position,
        actions: G::Actions,
        depth: u32,
    ) -> usize {
        let first = self.scratch.children.len();
        for action in actions {
            let position = self.game.play(parent, action);
            if self.trail.allows(&self.game, action, || position) {
                if depth >= LOOKAHEAD_DEPTH {
                    self.table.prefetch(self.game.hash(&position));
                }
                self.scratch.children.push(Child { position, action, rank: 0 });
            }
        }
        first
    }

    /// The enhanced transposition cut: a child that is already known to reach `beta`.
    #[inline(always)]
    fn known_refutation(&self, first: usize, depth: u32, beta: Score) -> Best {
        if Self::TRUSTS_TABLE && depth >= LOOKAHEAD_DEPTH {
            for child in &self.scratch.children[first..] {
                if let Some(entry) = self.table.probe(self.game.hash(&child.position))
                    && entry.answers(depth - 1, self.prune)
                    && -entry.upper >= beta
                {
                    return Best { score: -entry.upper, action: child.action };
                }
            }
        }
        Best::NONE
    }

    /// Searches the children from `first` to the top of the stack. `best` is kept up as it goes,
    /// and so is of use even if the search is stopped.
    pub fn search_children(
        &mut self,
        node: &Node<G, E>,
        first: usize,
        hint: Option<Action>,
        depth: u32,
        window: Window,
        best: &mut Best,
    ) -> Result<(), Stopped> {
        let children = &mut self.scratch.children;
        let end = children.len();

        // The hinted move often refutes, and then the others need not be ranked.
        let hinted = (first..end).find(|&index| Some(children[index].action) == hint);
        children.swap(first, hinted.unwrap_or(first));
        let unranked = first + usize::from(hinted.is_some());

        for index in first..end {
            if index == unranked && end - index > 1 {
                self.rank_children(node, index, depth, window)?;
            }
            // Young brothers wait: others may help once the eldest has failed to refute.
            if index > first && self.is_worth_sharing(node, depth, end - index) {
                return self.share(node, index, depth, window, best);
            }
            let child =
                if index < unranked { self.scratch.children[index] } else { self.pick(index) };
            let window = Window { alpha: window.alpha.max(best.score), ..window };
            let score = match index == first {
                true => self.search_move(node, child.position, depth - 1, window)?,
                false => {
                    match self.reduced(node, child.position, (index - first, depth), window)? {
                        Some(score) => score,
                        None => self.scout(node, child.position, depth - 1, window)?,
                    }
                }
            };
            best.consider(score, child.action);
            if score >= window.beta {
                break;
            }
        }
        Ok(())
    }

    /// A later move is probably worse, and a null window proves that soonest.
    #[inline(always)]
    pub fn scout(
        &mut self,
        node: &Node<G, E>,
        child: G::Position,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        // At the frontier a null window saves nothing, and a second search would cost.
        if depth > 1 {
            let bound = self.search_move(node, child, depth, Window::above(window.alpha))?;
            if bound <= window.alpha || bound >= window.beta {
                return Ok(bound);
            }
        }
        self.search_move(node, child, depth, window)
    }
}
