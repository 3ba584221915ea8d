//! The solver's shortcuts for games of flipping: move order, stable discs and the last few moves.
//!
//! Every search here has a null window: it answers whether the margin is above `alpha`, with a
//! bound that is as tight as it happened to find.

use outflank_game::simd::Simd;
use outflank_game::{CellSet, Margin};

use super::{Discs, Flipping, Grid};

/// From here on, sorting moves and looking in a table cost more than they save.
pub const MAX_EMPTIES: u32 = 5;

/// Lower than any margin.
const NO_MOVE: Margin = -1000;

// The terms of the solver's move order, tuned on node counts.
pub const PER_REPLY: i32 = -256;
pub const PER_CORNER_REPLY: i32 = -256;
pub const PER_OPEN_CELL: i32 = -32;
pub const FOR_CORNER: i32 = 160;
pub const FOR_ODD_REGION: i32 = 64;

impl<B: Grid> Flipping<B> {
    /// Fastest first: moves that leave few replies, now and later, have small trees. `odd` has the
    /// empty cells of the parent's odd regions.
    #[inline(always)]
    pub(super) fn solver_order(
        &self,
        odd: B::Cells,
        bit: u32,
        child: Discs<B::Cells>,
        replies: B::Cells,
    ) -> i32 {
        let corners = self.grid.corners();
        let open = self.grid.around(child.other) & self.empty(child);
        PER_REPLY * replies.count() as i32
            + PER_CORNER_REPLY * self.sign * (replies & corners).count() as i32
            + PER_OPEN_CELL * open.count() as i32
            + FOR_CORNER * self.sign * i32::from(corners.has(bit))
            + FOR_ODD_REGION * i32::from(odd.has(bit))
    }

    /// The bound from discs that are lost for good, if it is at most `alpha`.
    #[inline(always)]
    pub(super) fn stability_ceiling(
        &self,
        discs: Discs<B::Cells>,
        alpha: Margin,
    ) -> Option<Margin> {
        let ceiling = |lost: B::Cells| self.size - 2 * lost.count() as Margin;
        // Stable discs are slow to find. So look only if alpha is high for the cells that are left,
        // and if it would do that most of the other's discs are stable.
        let empties = self.empty(discs).count() as Margin;
        if self.sign < 0 || ceiling(discs.other) + empties > alpha || alpha < 2 * empties - 4 {
            return None;
        }
        let bound = ceiling(self.grid.stable(discs.other, discs.own));
        (bound <= alpha).then_some(bound)
    }

    /// Searches up to [`MAX_EMPTIES`] empty cells, those of odd regions first. The window for the
    /// other player is `!alpha`, which is `-alpha - 1`.
    pub(super) fn tail(
        &self,
        discs: Discs<B::Cells>,
        moves: B::Cells,
        alpha: Margin,
        nodes: &mut u64,
    ) -> Margin {
        self.grid.simd().enter(
            #[inline(always)]
            move || {
                // Counted in a register, and four empty cells are searched without a call.
                let mut visited = 0;
                let margin = self.try_moves(
                    (discs, moves),
                    alpha,
                    &mut visited,
                    #[inline(always)]
                    |child, alpha, nodes| {
                        let moves = self.grid.moves(child.own, child.other);
                        if self.empty(child).count() != 4 {
                            return self.other_tail(child, moves, alpha, nodes);
                        }
                        self.try_moves(
                            (child, moves),
                            alpha,
                            nodes,
                            #[inline(always)]
                            |child, alpha, nodes| {
                                let rest = self.empty(child);
                                self.last_three(
                                    child,
                                    alpha,
                                    in_order(self.grid.odd_regions(rest), rest),
                                    nodes,
                                )
                            },
                        )
                    },
                );
                *nodes += visited;
                margin
            },
        )
    }

    /// [`Self::tail`] for the rare position that the solver does not enter with five empty cells.
    #[inline(always)]
    fn other_tail(
        &self,
        discs: Discs<B::Cells>,
        moves: B::Cells,
        alpha: Margin,
        nodes: &mut u64,
    ) -> Margin {
        let mut visited = 0;
        let margin = self.tail(discs, moves, alpha, &mut visited);
        *nodes += visited;
        margin
    }

    /// Searches the `moves` of a position, or after a pass those of the other player, with `next`
    /// below them.
    #[inline(always)]
    fn try_moves(
        &self,
        (mut discs, mut moves): (Discs<B::Cells>, B::Cells),
        mut alpha: Margin,
        nodes: &mut u64,
        next: impl Fn(Discs<B::Cells>, Margin, &mut u64) -> Margin,
    ) -> Margin {
        *nodes += 1;
        let mut sign = 1;
        if moves.is_empty() {
            moves = self.grid.moves(discs.other, discs.own);
            if moves.is_empty() {
                return self.final_margin(discs);
            }
            (discs, alpha, sign) = (discs.passed(), !alpha, -1);
            *nodes += 1;
        }
        if let Some(bound) = self.stability_ceiling(discs, alpha) {
            return sign * bound;
        }
        let (odd, mut best) = (self.grid.odd_regions(self.empty(discs)), NO_MOVE);
        while best <= alpha && !moves.is_empty() {
            let bit = first_of(odd, moves);
            moves = moves ^ B::Cells::single(bit);
            best = best.max(-next(
                discs.placed(bit, self.grid.flips(discs.own, discs.other, bit)),
                !alpha,
                nodes,
            ));
        }
        sign * best
    }

    /// With so few cells left, trying each is cheaper than finding the legal ones.
    #[inline(always)]
    fn last_three(
        &self,
        discs: Discs<B::Cells>,
        alpha: Margin,
        [a, b, c]: [u32; 3],
        nodes: &mut u64,
    ) -> Margin {
        self.try_each(
            discs,
            alpha,
            [(a, [b, c]), (b, [a, c]), (c, [a, b])],
            nodes,
            #[inline(always)]
            |child, alpha, rest, nodes| self.last_two(child, alpha, rest, nodes),
        )
    }

    #[inline(always)]
    fn last_two(
        &self,
        discs: Discs<B::Cells>,
        alpha: Margin,
        [a, b]: [u32; 2],
        nodes: &mut u64,
    ) -> Margin {
        self.try_each(
            discs,
            alpha,
            [(a, b), (b, a)],
            nodes,
            #[inline(always)]
            |child, _, last, nodes| self.last_one(child, last, nodes),
        )
    }

    /// Searches the `options`, each an empty cell and what it leaves, with `next` below them.
    #[inline(always)]
    fn try_each<Rest: Copy, const N: usize>(
        &self,
        mut discs: Discs<B::Cells>,
        mut alpha: Margin,
        options: [(u32, Rest); N],
        nodes: &mut u64,
        next: impl Fn(Discs<B::Cells>, Margin, Rest, &mut u64) -> Margin,
    ) -> Margin {
        let mut sign = 1;
        loop {
            *nodes += 1;
            let mut best = NO_MOVE;
            for &(bit, rest) in &options {
                let flips = self.grid.flips(discs.own, discs.other, bit);
                if !flips.is_empty() {
                    best = best.max(-next(discs.placed(bit, flips), !alpha, rest, nodes));
                    if best > alpha {
                        return sign * best;
                    }
                }
            }
            if best != NO_MOVE {
                return sign * best;
            }
            if sign < 0 {
                return -self.final_margin(discs);
            }
            (discs, alpha, sign) = (discs.passed(), !alpha, -1);
        }
    }

    #[inline(always)]
    fn last_one(&self, discs: Discs<B::Cells>, bit: u32, nodes: &mut u64) -> Margin {
        *nodes += 1;
        let lead = 2 * discs.own.count() as Margin - (self.size - 1);
        let gained = self.grid.last_flips(discs.own, discs.other, bit) as Margin;
        if gained > 0 {
            return self.sign * (lead + 2 * gained + 1);
        }
        let lost = self.grid.last_flips(discs.other, discs.own, bit) as Margin;
        self.sign * if lost > 0 { lead - 2 * lost - 1 } else { lead + lead.signum() }
    }
}

/// The lowest bit of `cells`, or rather of those that are `preferred`.
#[inline(always)]
fn first_of<C: CellSet>(preferred: C, cells: C) -> u32 {
    let both = cells & preferred;
    if both.is_empty() { cells } else { both }.first()
}

/// The bits of `cells`, the `preferred` ones first.
#[inline(always)]
fn in_order<C: CellSet, const N: usize>(preferred: C, mut cells: C) -> [u32; N] {
    let mut bits = [0; N];
    for bit in &mut bits {
        *bit = first_of(preferred, cells);
        cells = cells ^ C::single(*bit);
    }
    bits
}
