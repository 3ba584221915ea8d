//! Multi-ProbCut (Buro, 1997): a shallow search that is far outside the window stands in for the
//! deep one. Late moves are also reduced.

use outflank_game::simd::Simd;
use outflank_game::{Evaluator, Game, Score};

use crate::worker::{INFINITY, Node, Stopped, Window, Worker};

/// For each level from 1, how many standard deviations outside the window a shallow score must be.
const CONFIDENCE: [f32; 5] = [2.6, 2.0, 1.5, 1.1, 0.8];

/// The boldest level of pruning.
pub const MAX_PRUNE: u8 = CONFIDENCE.len() as u8;

/// The level of searches that only prepare another.
pub const SCOUTING_PRUNE: u8 = 4;

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// Whether the evaluator has statistics, without which there is no pruning of any kind.
    #[inline(always)]
    pub fn can_prune(&self) -> bool {
        self.evaluator.deviation(0, 0, 2).is_some()
    }

    /// The depth that stands in for `depth`. It has the same parity, as a search favours the side
    /// that moves last in it.
    fn shallow_depth(&self, depth: u32, solving: bool) -> u32 {
        let share = match (solving, self.shared.budget.limits.is_rationed()) {
            (false, _) => self.constants.shallow_share(),
            (true, true) => self.constants.solving_shallow_share(),
            (true, false) => self.constants.scouting_shallow_share(),
        };
        (2 * (depth * share as u32 / 200) + depth % 2).min(depth - 2)
    }

    /// How far from `alpha` a search to `shallow` must end to stand in for one to `depth`, in
    /// hundredths of the level's confidence.
    #[inline(always)]
    fn margin(
        &self,
        node: &Node<G, E>,
        [shallow, depth]: [u32; 2],
        alpha: Score,
        percent: i32,
    ) -> Option<Score> {
        let deviation =
            self.evaluator.deviation(self.game.stage(&node.position), shallow, depth)?;
        let margin =
            (CONFIDENCE[usize::from(self.prune) - 1] * deviation * percent as f32 / 100.0) as Score;
        (alpha.abs() + margin < self.scale.max()).then_some(margin)
    }

    /// The static evaluation, which ranking has usually asked for already.
    #[inline(always)]
    fn guess(&mut self, node: &Node<G, E>) -> Score {
        self.recall(&node.position).unwrap_or_else(
            #[inline(always)]
            || {
                self.nodes += 1;
                self.evaluate(node)
            },
        )
    }

    /// A bound on the side of `alpha` on which a search to `depth` will very probably end.
    pub fn probcut(
        &mut self,
        node: &Node<G, E>,
        depth: u32,
        alpha: Score,
    ) -> Result<Option<Score>, Stopped> {
        let (constants, solving) = (self.constants, self.is_solving(node, depth));
        let shallow = self.shallow_depth(depth, solving);
        let Some(margin) = self.margin(node, [shallow, depth], alpha, constants.margin()) else {
            return Ok(None);
        };

        // The static evaluation says which side is worth a try, or settles it alone.
        let guess = self.game.simd().enter(
            #[inline(always)]
            || self.guess(node),
        );
        let sure = match shallow {
            0 => margin,
            _ => {
                self.margin(node, [0, depth], alpha, constants.static_margin()).unwrap_or(INFINITY)
            }
        };
        let (attempt, low, high) =
            (margin * constants.attempt_margin() / 100, alpha - margin, alpha + margin);
        if guess > alpha + attempt {
            let cut = guess > alpha + sure
                || shallow > 0 && self.search(node, shallow, Window::above(high))? > high;
            return Ok(cut.then_some(alpha + 1));
        }
        if guess <= alpha - attempt {
            let cut = guess <= alpha - sure
                || shallow > 0 && self.search(node, shallow, Window::above(low))? <= low;
            return Ok(cut.then_some(alpha));
        }
        Ok(None)
    }

    /// The same one ply from the leaves, by the static evaluation alone.
    #[inline(always)]
    pub fn frontier_cut(&mut self, node: &Node<G, E>, window: Window) -> Option<Score> {
        if self.prune == 0 || !window.is_null() {
            return None;
        }
        let margin = self.margin(node, [0, 1], window.alpha, self.constants.frontier_low())?;
        let guess = self.guess(node);
        if guess
            > window.alpha + margin * self.constants.frontier_high() / self.constants.frontier_low()
        {
            return Some(window.beta);
        }
        (guess <= window.alpha - margin).then_some(window.alpha)
    }

    /// The reduction of a late move: its score if a shallower search finds it no better than alpha.
    /// `place` is the number of moves that were ranked before it.
    #[inline(always)]
    pub fn reduced(
        &mut self,
        node: &Node<G, E>,
        child: G::Position,
        (place, depth): (usize, u32),
        window: Window,
    ) -> Result<Option<Score>, Stopped> {
        let is_late = depth as i32 >= self.constants.reduce_depth()
            && place as i32 >= self.constants.reduce_place();
        let prunes = self.prune > 0 && self.can_prune();
        if !is_late || !prunes || !window.is_null() || self.is_solving(node, depth) {
            return Ok(None);
        }
        let score = self.search_move(node, child, depth - 2, window)?;
        Ok((score <= window.alpha).then_some(score))
    }
}
