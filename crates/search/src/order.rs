//! Move ordering, by the evaluator and by the game's own sense of which moves have small trees.

use outflank_game::simd::Simd;
use outflank_game::{Evaluator, Game, Score};

use crate::endgame;
use crate::probcut::SCOUTING_PRUNE;
use crate::worker::{Child, INFINITY, Node, Stopped, Window, Worker};

/// A move that looks this much worse than alpha need not be ranked more finely: 8 discs in Othello.
const HOPELESS: Score = 1024;

/// The depth of the searches that rank the moves of a node of `depth`, if any are worth their cost.
fn ranking_depth(depth: u32, solving: bool, window: Window) -> Option<u32> {
    // A mistake on the principal variation costs the most.
    let extra = if window.is_null() { 0 } else { 2 };
    match solving {
        true if depth <= endgame::MAX_EMPTIES => None,
        true => Some((depth + extra).saturating_sub(tune(0, 15) as u32) / tune(1, 3) as u32),
        false => Some((depth + extra).saturating_sub(tune(2, 6) as u32) / tune(3, 3) as u32),
    }
}

pub fn tune(index: usize, default: i32) -> i32 {
    static VALUES: std::sync::LazyLock<Vec<Option<i32>>> = std::sync::LazyLock::new(|| {
        (0..32).map(|i| std::env::var(format!("T{i}")).ok().map(|v| v.parse().unwrap())).collect()
    });
    VALUES[index].unwrap_or(default)
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// Ranks the children from `first` to the top of the stack.
    pub fn rank_children(
        &mut self,
        node: &Node<G, E>,
        first: usize,
        depth: u32,
        window: Window,
    ) -> Result<(), Stopped> {
        let solving = G::TAIL > 0 && depth == self.game.horizon(&node.position);
        let ranking_depth = ranking_depth(depth, solving, window);
        // Sixteenths of the game's promise count beside the score. A deep tree's size matters
        // more than a shallow one's.
        let haste = if solving { tune(4, 12) } else { (depth as i32 - 2).min(tune(5, 4)) };
        let window = Window { alpha: (window.alpha - HOPELESS).max(-INFINITY), beta: INFINITY };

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
                    if G::TAIL > 0 && haste > 0 {
                        let replies = self.game.actions(&position);
                        rank += haste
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
