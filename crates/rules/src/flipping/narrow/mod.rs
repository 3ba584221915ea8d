//! Boards that fit 8×8: a `u64` with `a1` as bit 0 and eight bits a row.
//!
//! A cell that is missing holds no disc, so it ends a run just as an empty cell does. The kernels
//! therefore serve every such board, and only the moves are masked.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod avx512;
mod last;
#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod portable;
mod stability;

use outflank_game::simd::Simd;
use outflank_game::{Cell, CellSet, Margin};

use super::{DiscChildren, Discs, Grid};

const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;
const INNER_FILES: u64 = !(FILE_A | FILE_H);
/// The change in bit number of a step right, down, down-right and down-left.
const STEPS: [u32; 4] = [1, 8, 9, 7];
const QUADRANT: u64 = 0x0F0F_0F0F;

/// From one cell to the rim, along each of [`STEPS`] and against it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays {
    up: [u64; 4],
    down: [u64; 4],
}

static RAYS: [Rays; 64] = {
    const fn ray(bit: usize, columns: i32, rows: i32) -> u64 {
        let (column, row) = (bit as i32 % 8 + columns, bit as i32 / 8 + rows);
        if column < 0 || column > 7 || row < 0 || row > 7 {
            return 0;
        }
        let next = (8 * row + column) as usize;
        1 << next | ray(next, columns, rows)
    }
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut bit = 0;
    while bit < 64 {
        rays[bit].up = [ray(bit, 1, 0), ray(bit, 0, 1), ray(bit, 1, 1), ray(bit, -1, 1)];
        rays[bit].down = [ray(bit, -1, 0), ray(bit, 0, -1), ray(bit, -1, -1), ray(bit, 1, -1)];
        bit += 1;
    }
    rays
};

/// Calls the function of that name in the kernel that `$simd`, an `S`, stands for.
macro_rules! kernel {
    ($simd:expr, $function:ident($($argument:expr),*)) => {
        match ($simd.avx2(), $simd.neon()) {
            _ if S::HAS_ZMM => avx512::$function($simd, $($argument),*),
            #[cfg(target_arch = "x86_64")]
            (Some(proof), _) => avx2::$function(proof, $($argument),*),
            #[cfg(target_arch = "aarch64")]
            (_, Some(proof)) => neon::$function(proof, $($argument),*),
            _ => portable::$function($($argument),*),
        }
    };
}

/// Some of the cells of an 8×8 grid.
#[derive(Clone, Copy)]
pub(crate) struct Narrow<S> {
    simd: S,
    cells: u64,
    corners: u64,
    /// For each of [`STEPS`], the cells that have a cell on both sides along it.
    between: [u64; 4],
    /// No line has a hole between two of its cells.
    convex: bool,
}

impl<S: Simd> Narrow<S> {
    pub fn new(simd: S, cells: u64) -> Self {
        let between = |step: u32| {
            let inner = if step == 8 { u64::MAX } else { INNER_FILES };
            inner & cells << step & cells >> step
        };
        let corners = STEPS.into_iter().fold(cells, |corners, step| corners & !between(step));
        let convex = (!cells).bits().map(|hole| &RAYS[hole as usize]).all(|Rays { up, down }| {
            up.iter().zip(down).all(|(up, down)| up & cells == 0 || down & cells == 0)
        });
        Self { simd, cells, corners, between: STEPS.map(between), convex }
    }
}

impl<S: Simd> Grid for Narrow<S> {
    type Simd = S;
    type Cells = u64;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn cell(&self, bit: u32) -> Cell {
        Cell::from_byte((bit / 8 * 16 + bit % 8) as u8)
    }

    #[inline(always)]
    fn bit(&self, cell: Cell) -> Option<u32> {
        (cell.column() < 8 && cell.row() < 8).then_some((8 * cell.row() + cell.column()) as u32)
    }

    #[inline(always)]
    fn cells(&self) -> u64 {
        self.cells
    }

    #[inline(always)]
    fn moves(&self, own: u64, other: u64) -> u64 {
        kernel!(self.simd, run_ends(own, other)) & self.cells & !(own | other)
    }

    #[inline(always)]
    fn flips(&self, own: u64, other: u64, bit: u32) -> u64 {
        kernel!(self.simd, flips(own, other, bit as usize % 64))
    }

    #[inline(always)]
    fn last_flips(&self, own: u64, other: u64, bit: u32) -> u32 {
        if self.convex { last::flip_count(own, bit) } else { self.flips(own, other, bit).count() }
    }

    #[inline(always)]
    fn corners(&self) -> u64 {
        self.corners
    }

    #[inline(always)]
    fn around(&self, cells: u64) -> u64 {
        let row = cells | (cells & !FILE_H) << 1 | (cells & !FILE_A) >> 1;
        row | row << 8 | row >> 8
    }

    #[inline(always)]
    fn odd_regions(&self, empty: u64) -> u64 {
        // Folds each quadrant's parity into its first cell, then spreads it over the quadrant.
        let mut parity = empty;
        for step in [1, 2, 8, 16] {
            parity ^= parity >> step;
        }
        empty & ((parity & 0x11_0000_0011) * QUADRANT)
    }

    #[inline(always)]
    fn stable(&self, own: u64, other: u64) -> u64 {
        let empty = self.cells & !(own | other);
        match self.simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => avx2::stable(proof, own, empty, self.between),
            _ => stability::stable(own, empty, self.between),
        }
    }

    #[inline(always)]
    fn expand(
        &self,
        discs: Discs<u64>,
        moves: u64,
        sign: Margin,
        children: &mut DiscChildren<u64>,
    ) -> Option<()> {
        if S::HAS_ZMM { avx512::expand(self, discs, moves, sign, children) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use outflank_game::random::stream;
    use outflank_game::simd::{EmulatedAvx512, Kernel, Portable};
    use outflank_game::{Action, Children, Game, with_simd};
    use rand::Rng;

    use super::*;
    use crate::flipping::{Flipping, Placements};

    /// The rule as it is written, cell by cell.
    fn plain_flips(own: u64, other: u64, bit: u32) -> u64 {
        let mut flips = 0;
        for (columns, rows) in (0..9).map(|n| (n % 3 - 1, n / 3 - 1)).filter(|&by| by != (0, 0)) {
            let (mut column, mut row, mut run) = (bit as i32 % 8, bit as i32 / 8, 0);
            loop {
                (column, row) = (column + columns, row + rows);
                let inside = (0..8).contains(&column) && (0..8).contains(&row);
                let here = if inside { 1 << (8 * row + column) } else { 0 };
                if here & other == 0 {
                    flips |= if here & own == 0 { 0 } else { run };
                    break;
                }
                run |= here;
            }
        }
        flips
    }

    fn agrees_with_the_plain_rule(grid: Narrow<impl Simd>) {
        let mut random = stream(1, "test", 0);
        for _ in 0..3000 {
            let filled = random.next_u64() | random.next_u64();
            let own = filled & random.next_u64() & (random.next_u64() | random.next_u64());
            let other = filled & !own;
            let mut moves = 0;
            for bit in (!filled).bits() {
                let flips = plain_flips(own, other, bit);
                assert_eq!(grid.flips(own, other, bit), flips, "{own:x} {other:x} {bit}");
                moves |= u64::from(flips != 0) << bit;
            }
            assert_eq!(grid.moves(own, other), moves);
        }
    }

    #[test]
    fn every_kernel_follows_the_rule() {
        for kernel in Kernel::available() {
            with_simd!(kernel, |simd| agrees_with_the_plain_rule(Narrow::new(simd, u64::MAX)));
        }
    }

    /// The children, and the bounds and nodes of the last moves, in random positions.
    fn endings(simd: impl Simd) -> Vec<String> {
        let (mut random, mut found) = (stream(4, "test", 0), Vec::new());
        for round in 0..6000 {
            let cells = [u64::MAX, u64::MAX, 0x3F3F_3F3F_3F3F, !(1 << 18), 0x0F0F_0F0F][round % 5];
            let game = Flipping::new(Narrow::new(simd, cells), [0; 2], round % 7 == 0);
            let (mut filled, empties) = (cells, [4, 5, 5, 12][round % 4]);
            while (cells ^ filled).count() < empties {
                filled &= !(1 << (random.next_u32() % 64));
            }
            // A lopsided board has many passes.
            let own = filled & (0..=round % 3).fold(u64::MAX, |own, _| own & random.next_u64());
            let discs = Discs { own, other: filled ^ own };
            let discs = if round / 4 % 2 == 0 { discs } else { discs.passed() };
            let (mut nodes, alpha, moves) =
                (0, (random.next_u32() % 129) as Margin - 64, game.actions(&discs));
            let bound = (empties <= 5).then(|| game.solve_tail(&discs, &moves, alpha, &mut nodes));
            let mut children = Children {
                positions: [discs; _],
                replies: [Placements(0); _],
                promises: [0; _],
                actions: [Action::NONE; _],
            };
            game.expand(&discs, moves, &mut children);
            let child = |at: usize| {
                (
                    children.positions[at],
                    children.replies[at].0,
                    children.promises[at],
                    children.actions[at],
                )
            };
            found.push(format!(
                "{discs:x?} {bound:?} {nodes} {:x?}",
                Vec::from_iter((0..moves.len()).map(child))
            ));
        }
        found
    }

    #[test]
    fn every_kernel_ends_games_as_the_portable_one_does() {
        let native = Kernel::available().into_iter().map(|it| with_simd!(it, |simd| endings(simd)));
        let expected = endings(Portable);
        for found in native.chain([endings(EmulatedAvx512)]) {
            found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
        }
    }

    #[test]
    fn the_last_move_is_counted_right_on_any_board() {
        let mut random = stream(3, "test", 0);
        for cells in [u64::MAX, 0x3F3F_3F3F_3F3F, !(1 << 18), !1].repeat(50) {
            let (grid, own) = (Narrow::new(Portable, cells), cells & random.next_u64());
            for bit in cells.bits() {
                let [own, other] = [own, cells ^ own].map(|discs| discs & !(1 << bit));
                assert_eq!(grid.last_flips(own, other, bit), plain_flips(own, other, bit).count());
            }
        }
    }

    #[test]
    fn stable_discs_are_never_flipped() {
        let mut random = stream(2, "test", 0);
        let mut found = 0;
        for round in 0..2000 {
            let holes = if round % 2 == 0 { 0 } else { random.next_u64() & random.next_u64() };
            let grid = Narrow::new(Portable, !(holes & random.next_u64()));
            let filled = grid.cells & (random.next_u64() | random.next_u64() | random.next_u64());
            let mut own = filled & (random.next_u64() | random.next_u64());
            let mut other = filled & !own;
            let stable = grid.stable(own, other);
            for kernel in Kernel::available() {
                assert_eq!(
                    with_simd!(kernel, |simd| Narrow::new(simd, grid.cells).stable(own, other)),
                    stable
                );
            }
            found += stable.count();
            for bit in (grid.cells & !filled).bits() {
                let (mover, waiter) = match random.next_u32() % 2 {
                    0 => (&mut own, &mut other),
                    _ => (&mut other, &mut own),
                };
                let flips = grid.flips(*mover, *waiter, bit);
                assert_eq!(flips & stable, 0);
                (*mover, *waiter) = (*mover | flips | 1 << bit, *waiter ^ flips);
            }
        }
        assert!(found > 20_000, "{found}");
    }

    #[test]
    fn odd_regions_are_the_quadrants_with_an_odd_count() {
        let grid = Narrow::new(Portable, u64::MAX);
        assert_eq!(grid.odd_regions(0x8100_0000_0800_00C1), 0x8100_0000_0000_0000);
    }
}
