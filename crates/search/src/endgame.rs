//! The solver's middle tier, for games that fill their board.
//!
//! With about a dozen empty cells left, the evaluator, the shared table, pruning and other threads
//! all cost more than they save. What is left is a null-window search in whole margins, with a
//! small private cache. The game itself takes over for the last few moves.

use outflank_game::simd::{Simd, prefetch};
use outflank_game::{Action, Children, Evaluator, Game, Margin, Score};

use crate::worker::Worker;

const ROOM: usize = Children::ROOM;

/// Bounds on a position's margin. The whole position is kept, so a hit is never false.
#[repr(align(32))]
struct Bounds<G: Game> {
    position: G::Position,
    epoch: u16,
    lower: i16,
    upper: i16,
    action: Action,
}

/// A direct-mapped table that fits a core's own cache.
pub struct Cache<G: Game> {
    slots: Vec<Bounds<G>>,
    /// For each horizon, the children of the position being searched there.
    children: Box<[Children<G::Position, G::Actions>; ROOM]>,
    epoch: u16,
}

impl<G: Game> Cache<G> {
    const MAX_SLOTS: usize = 1 << 13;

    /// A cache to go with a shared table of `table_bytes`.
    pub fn new(game: &G, table_bytes: usize) -> Self {
        let position = game.start();
        let blank = |_| Bounds { position, epoch: 0, lower: 0, upper: 0, action: Action::PASS };
        let count = (table_bytes / 256).next_power_of_two().clamp(1024, Self::MAX_SLOTS);
        let row = |_| Children {
            positions: [position; _],
            replies: std::array::from_fn(|_| game.actions(&position)),
            promises: [0; _],
            actions: [Action::PASS; _],
        };
        Self {
            children: Box::new(std::array::from_fn(row)),
            slots: (0..count).map(blank).collect(),
            epoch: 1,
        }
    }

    /// Makes the cache behave as a new one.
    pub fn clear(&mut self) {
        if self.epoch == u16::MAX {
            self.slots.iter_mut().for_each(|slot| slot.epoch = 0);
            self.epoch = 0;
        }
        self.epoch += 1;
    }

    #[inline(always)]
    fn slot(&mut self, hash: u64) -> &mut Bounds<G> {
        let mask = self.slots.len() - 1;
        &mut self.slots[hash as usize & mask]
    }
}

impl<G: Game, E: Evaluator<G>> Worker<'_, G, E> {
    /// A bound on the final score that tells whether it is above `alpha`.
    #[inline(always)]
    pub fn solve(&mut self, position: &G::Position, alpha: Score) -> Score {
        let margin =
            self.solve_margin(position, &self.game.actions(position), self.scale.floor(alpha));
        self.scale.score(margin)
    }

    #[inline(always)]
    fn solve_margin(
        &mut self,
        position: &G::Position,
        actions: &G::Actions,
        alpha: Margin,
    ) -> Margin {
        if self.game.horizon(position) <= G::TAIL {
            return self.game.solve_tail(position, actions, alpha, &mut self.nodes);
        }
        self.solve_sorted(*position, actions.clone(), alpha)
    }

    fn solve_sorted(
        &mut self,
        position: G::Position,
        actions: G::Actions,
        alpha: Margin,
    ) -> Margin {
        self.game.simd().enter(
            #[inline(always)]
            move || {
                self.nodes += 1;

                // 1. A pass, or the end.
                if actions.len() == 0 {
                    if let Some(margin) = self.game.outcome(&position) {
                        return margin;
                    }
                    let passed = self.game.play(&position, Action::PASS);
                    return -self.solve_sorted(passed, self.game.actions(&passed), -alpha - 1);
                }

                // 2. Stable discs, then the cache.
                if let Some(bound) = self.game.ceiling(&position, alpha) {
                    return bound;
                }
                let hash = self.game.hash(&position);
                let epoch = self.scratch.cache.epoch;
                let mut known = Bounds {
                    position,
                    epoch,
                    lower: i16::MIN,
                    upper: i16::MAX,
                    action: Action::PASS,
                };
                let slot = self.scratch.cache.slot(hash);
                if slot.position == position && slot.epoch == epoch {
                    match (Margin::from(slot.lower), Margin::from(slot.upper)) {
                        (lower, _) if lower > alpha => return lower,
                        (_, upper) if upper <= alpha => return upper,
                        _ => known = Bounds { ..*slot },
                    }
                }

                // 3. The moves.
                let (best, action) = self.solve_moves(&position, actions, known.action, alpha);
                if best > alpha {
                    (known.lower, known.action) = (best as i16, action);
                } else {
                    known.upper = best as i16;
                }
                *self.scratch.cache.slot(hash) = known;
                best
            },
        )
    }

    /// Tries the moves, `hint` and then the most promising first, until one is above `alpha`.
    #[inline(always)]
    fn solve_moves(
        &mut self,
        position: &G::Position,
        actions: G::Actions,
        hint: Action,
        alpha: Margin,
    ) -> (Margin, Action) {
        let (level, count) = (self.game.horizon(position) as usize % ROOM, actions.len().min(ROOM));
        let Cache { children, slots, .. } = &mut self.scratch.cache;
        let children = &mut children[level];
        self.game.expand(position, actions, children);

        // A rank carries its child's number in its low bits, so the greatest names the next move.
        let (mut ranks, mut top) = ([0; ROOM], i32::MIN);
        for (number, rank) in ranks[..count].iter_mut().enumerate() {
            let hash = self.game.hash(&children.positions[number]) as usize;
            // Without a branch: children that will not look in the cache all ask for one slot.
            let reach = if level as u32 > G::TAIL + 1 { slots.len() - 1 } else { 0 };
            prefetch(slots.as_ptr().wrapping_add(hash & reach));
            let is_hinted = children.actions[number] == hint;
            let promise = if is_hinted { i16::MAX.into() } else { children.promises[number] };
            *rank = promise * ROOM as i32 + number as i32;
            top = top.max(*rank);
        }
        let mut best = (Margin::MIN, hint);
        for left in (0..count).rev() {
            let (children, number) = (&self.scratch.cache.children[level], top as usize % ROOM);
            let (child, replies) = (children.positions[number], children.replies[number].clone());
            let action = children.actions[number];
            let margin = -self.solve_margin(&child, &replies, -alpha - 1);
            if margin > best.0 {
                best = (margin, action);
            }
            if margin > alpha || left == 0 {
                break;
            }
            // The ranks below the last one wrap round to the greatest differences.
            let below = ranks[..count].iter().map(|rank| rank.wrapping_sub(top) as u32);
            top = top.wrapping_add(below.fold(0, u32::max) as i32);
        }
        best
    }
}
