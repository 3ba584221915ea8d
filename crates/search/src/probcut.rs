//! Multi-ProbCut (Buro, 1997): a shallow search that is far outside the window stands in for the
//! deep one.

use outflank_game::simd::Simd;
use outflank_game::{Evaluator, Game, Score};

use crate::worker::{Node, Stopped, Window, Worker};

/// For each level from 1, how many standard deviations outside the window a shallow score must be.
const CONFIDENCE: [f32; 5] = [2.6, 2.0, 1.5, 1.1, 0.8];

/// The boldest level of pruning.
pub const MAX_PRUNE: u8 = CONFIDENCE.len() as u8;

/// The level of searches that only prepare another.
pub const SCOUTING_PRUNE: u8 = 4;

/// The depth that stands in for `depth`. It has the same parity, as the side that moves last in a
/// search sees things too brightly. Plies near the end of a game are cheap, so there it is less.
fn shallow_depth(depth: u32, solving: bool) -> u32 {
    2 * (depth / if solving { 9 } else { 4 }) + depth % 2
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// A bound on the side of `alpha` on which a search to `depth` will very probably end.
    pub fn probcut(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        alpha: Score,
    ) -> Result<Option<Score>, Stopped> {
        let stage = self.game.stage(&node.position);
        let shallow = shallow_depth(depth, self.is_solving(node, depth));
        let confidence = CONFIDENCE[usize::from(self.prune) - 1];
        let margin = |shallow| {
            Some((confidence * self.evaluator.deviation(stage, shallow, depth)?) as Score)
        };
        let (Some(margin), Some(static_margin)) = (margin(shallow), margin(0)) else {
            return Ok(None);
        };
        let (low, high) = (alpha - margin, alpha + margin);
        if low <= -self.scale.max() || high >= self.scale.max() {
            return Ok(None);
        }

        // The static evaluation says which side is worth a try, or settles it alone.
        let guess = self.game.simd().enter(
            #[inline(always)]
            || self.evaluate(node),
        );
        self.nodes += 1;
        let sure = if shallow == 0 { margin } else { static_margin * 3 / 2 };
        let hopeful = margin / 4;
        if guess > alpha + hopeful {
            let cut = guess > alpha + sure
                || shallow > 0 && self.search(node, shallow, Window::above(high))? > high;
            return Ok(cut.then_some(alpha + 1));
        }
        if guess <= alpha - hopeful {
            let cut = guess <= alpha - sure
                || shallow > 0 && self.search(node, shallow, Window::above(low))? <= low;
            return Ok(cut.then_some(alpha));
        }
        Ok(None)
    }
}
