//! The solver's middle tier, for games that fill their board.
//!
//! With about a dozen empty cells left, the evaluator, the shared table, pruning and other threads
//! all cost more than they save. What is left is a null-window search in whole margins, with a
//! small private cache. The game itself takes over for the last few moves.

use outflank_game::simd::{Simd, prefetch};
use outflank_game::{Action, Evaluator, Game, Margin, Score};

use crate::worker::Worker;

/// The tier takes positions up to this horizon, which also bounds their moves.
pub const MAX_EMPTIES: u32 = 12;
/// A power of two above that, so that an index needs a mask and no check.
const ROOM: usize = 16;

/// Bounds on a position's margin. The whole position is kept, so a hit is never false.
struct Bounds<G: Game> {
    position: G::Position,
    epoch: u16,
    lower: i16,
    upper: i16,
    action: Action,
}

/// The position after a move, its own moves, and the move.
type Reply<G> = (<G as Game>::Position, <G as Game>::Actions, Action);

/// A direct-mapped table that fits a core's own cache.
pub struct Cache<G: Game> {
    slots: Vec<Bounds<G>>,
    /// For each horizon, the children of the position being searched there, with their moves.
    children: Box<[[Reply<G>; ROOM]; ROOM]>,
    epoch: u16,
}

impl<G: Game> Cache<G> {
    const MAX_SLOTS: usize = 1 << 13;

    /// A cache to go with a shared table of `table_bytes`.
    pub fn new(game: &G, table_bytes: usize) -> Self {
        let position = game.start();
        let blank = |_| Bounds { position, epoch: 0, lower: 0, upper: 0, action: Action::PASS };
        let count = (table_bytes / 256).next_power_of_two().clamp(1024, Self::MAX_SLOTS);
        let row = |_| std::array::from_fn(|_| (position, game.actions(&position), Action::PASS));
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
            return self.game.solve_tail(position, alpha, &mut self.nodes);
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
            || {
                self.nodes += 1;
                let hash = self.game.hash(&position);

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
        // A rank carries its child's number in its low bits, so the greatest names the next move.
        let mut ranks = [0; ROOM];
        let level = self.game.horizon(position) as usize % ROOM;
        let (count, mut top) = (actions.len().min(ROOM), i32::MIN);
        for (number, action) in actions.enumerate() {
            let child = self.game.play(position, action);
            if level as u32 > G::TAIL + 1 {
                prefetch(self.scratch.cache.slot(self.game.hash(&child)));
            }
            let replies = self.game.actions(&child);
            let promise = self.game.promise(position, action, &child, &replies);
            let rank = if action == hint { i32::from(i16::MAX) } else { promise };
            ranks[number % ROOM] = rank * ROOM as i32 + number as i32;
            top = top.max(ranks[number % ROOM]);
            self.scratch.cache.children[level][number % ROOM] = (child, replies, action);
        }

        let mut best = (Margin::MIN, hint);
        for left in (0..count).rev() {
            let (child, replies, action) =
                self.scratch.cache.children[level][top as usize % ROOM].clone();
            let margin = -self.solve_margin(&child, &replies, -alpha - 1);
            if margin > best.0 {
                best = (margin, action);
            }
            if margin > alpha || left == 0 {
                break;
            }
            let next = |most: i32, &rank: &i32| most.max(if rank < top { rank } else { i32::MIN });
            top = ranks[..count].iter().fold(i32::MIN, next);
        }
        best
    }
}
