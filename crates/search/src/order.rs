//! Move ordering, by the evaluator and by the game's own sense of which moves have small trees.

use outflank_game::simd::Simd;
use outflank_game::{Evaluator, Game};

use crate::probcut::SCOUTING_PRUNE;
use crate::worker::{Child, INFINITY, Node, Stopped, Window, Worker};

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// The depth of the searches that rank the moves of a node of `depth`, if any are worth their cost.
    fn ranking_depth(&self, depth: u32, solving: bool, window: Window) -> Option<u32> {
        let constants = &self.constants;
        // A mistake on the principal variation costs the most.
        let stakes = depth + if window.is_null() { 0 } else { 2 };
        let onset = match (solving, self.prune) {
            (true, _) => constants.solving_ranking_onset(),
            (false, 0) => constants.ranking_onset(),
            (false, _) => constants.pruned_ranking_onset(),
        };
        (!solving || depth > constants.blind_empties() as u32)
            .then(|| stakes.saturating_sub(onset as u32) / 3)
    }

    /// Ranks the children from `first` to the top of the stack.
    pub fn rank_children(
        &mut self,
        node: &Node<G, E>,
        first: usize,
        depth: u32,
        window: Window,
    ) -> Result<(), Stopped> {
        let solving = G::TAIL > 0 && self.is_solving(node, depth);
        let ranking_depth = self.ranking_depth(depth, solving, window);
        // A deep tree's size matters more than a shallow one's, and a pruned one's not at all.
        let promise_weight = match (solving, self.prune) {
            (true, _) => self.constants.solving_promise_weight(),
            (false, 0) => self.constants.promise_weight().min(depth as i32 - 2),
            (false, _) => 0,
        };
        let window = Window {
            alpha: (window.alpha - self.constants.ranking_margin()).max(-INFINITY),
            beta: INFINITY,
        };

        if ranking_depth == Some(0) && self.evaluator.takes_batches() {
            self.prepare(
                self.scratch.children[first..].iter().map(|child| child.position).collect(),
            )?;
        }

        // The order cannot change the result, so even an exact search may prune to find it.
        let prune = self.prune;
        self.prune = prune.max(SCOUTING_PRUNE);
        let done = self.game.simd().enter(
            #[inline(always)]
            || {
                for index in first..self.scratch.children.len() {
                    let Child { position, action, .. } = self.scratch.children[index];
                    let mut rank = match ranking_depth {
                        None => 0,
                        Some(0) => self.search_child(node, position, 0, window)?,
                        Some(depth) => self.search_move(node, position, depth, window)?,
                    };
                    if G::TAIL > 0 && promise_weight > 0 {
                        let replies = self.game.actions(&position);
                        rank += promise_weight
                            * self.game.promise(&node.position, action, &position, &replies)
                            / 16;
                    }
                    self.scratch.children[index].rank = rank;
                }
                Ok(())
            },
        );
        self.prune = prune;
        done
    }

    /// Brings the best of the children from `index` on to that place. Most nodes need only the
    /// first few, so this beats sorting.
    #[inline(always)]
    pub fn pick(&mut self, index: usize) -> Child<G> {
        let rest = &mut self.scratch.children[index..];
        let (mut best, mut highest) = (0, i32::MIN);
        for (place, child) in rest.iter().enumerate() {
            if child.rank > highest {
                (best, highest) = (place, child.rank);
            }
        }
        rest.swap(0, best);
        rest[0]
    }
}
