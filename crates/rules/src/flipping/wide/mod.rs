//! Every board that is more than 8×8 squares: larger, hexagonal, or with a closed line.
//!
//! Up to 11×11 it is a `u128`, with kernels that do not branch; beyond that a [`Bits256`]. One mask
//! for each axis says where a disc can be enclosed. It keeps runs from wrapping round the grid, and
//! is empty for the axis that hexagons lack.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

use std::sync::Arc;

use outflank_game::simd::Simd;
use outflank_game::{Bits256, Cell, CellSet, Shape};

use super::Grid;
use crate::plane::{Plane, between, each_axis, enclosed, run_ends};
use crate::ring::Ring;

/// From one cell of the 11×11 grid to its rim, along each axis and against it: the low words of
/// the four rays, then the high words.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rays {
    up: [[u64; 4]; 2],
    down: [[u64; 4]; 2],
}

static RAYS: [Rays; 128] = {
    const SIDE: i32 = u128::SIDE as i32;
    const fn ray(bit: i32, columns: i32, rows: i32) -> u128 {
        let (column, row) = (bit % SIDE + columns, bit / SIDE + rows);
        if column < 0 || column >= SIDE || row < 0 || row >= SIDE {
            return 0;
        }
        1 << (SIDE * row + column) | ray(SIDE * row + column, columns, rows)
    }
    const fn rays(bit: i32, way: i32) -> [[u64; 4]; 2] {
        halves([ray(bit, way, 0), ray(bit, 0, way), ray(bit, way, way), ray(bit, -way, way)])
    }
    let mut all = [Rays { up: [[0; 4]; 2], down: [[0; 4]; 2] }; 128];
    let mut bit = 0;
    while bit < SIDE * SIDE {
        all[bit as usize] = Rays { up: rays(bit, 1), down: rays(bit, -1) };
        bit += 1;
    }
    all
};

/// The low words of four sets, and their high words.
const fn halves([a, b, c, d]: [u128; 4]) -> [[u64; 4]; 2] {
    let high = [(a >> 64) as u64, (b >> 64) as u64, (c >> 64) as u64, (d >> 64) as u64];
    [[a as u64, b as u64, c as u64, d as u64], high]
}

/// The search for runs along the straight lines of one width of bitboard.
pub(crate) trait Runs: Plane {
    /// For each axis, the cells in which a disc can be enclosed, laid out as the kernels like it.
    type Inner: Copy + Send + Sync;

    fn inner(masks: [Self; 4]) -> Self::Inner;
    fn ends(simd: impl Simd, inner: &Self::Inner, own: Self, other: Self) -> Self;
    fn flips(simd: impl Simd, inner: &Self::Inner, own: Self, other: Self, bit: u32) -> Self;
}

impl Runs for u128 {
    type Inner = [[u64; 4]; 2];

    fn inner(masks: [Self; 4]) -> Self::Inner {
        halves(masks)
    }

    #[inline(always)]
    fn ends(simd: impl Simd, inner: &Self::Inner, own: Self, other: Self) -> Self {
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => avx2::ends(proof, inner, own, other),
            _ => portable::ends(inner, own, other),
        }
    }

    #[inline(always)]
    fn flips(simd: impl Simd, inner: &Self::Inner, own: Self, other: Self, bit: u32) -> Self {
        let rays = &RAYS[bit as usize % RAYS.len()];
        match simd.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => avx2::flips(proof, inner, own, other, rays),
            _ => portable::flips(inner, own, other, rays),
        }
    }
}

/// These are long, so they stay out of line.
impl Runs for Bits256 {
    type Inner = [Self; 4];

    fn inner(masks: [Self; 4]) -> Self::Inner {
        masks
    }

    #[inline(never)]
    fn ends(simd: impl Simd, inner: &Self::Inner, own: Self, other: Self) -> Self {
        simd.enter(
            #[inline(always)]
            || {
                let [a, b, c, d] = each_axis!(|axis| run_ends::<_, true>(
                    own,
                    other & inner[axis],
                    Self::STEPS[axis]
                ));
                a | b | c | d
            },
        )
    }

    #[inline(never)]
    fn flips(_: impl Simd, inner: &Self::Inner, own: Self, other: Self, bit: u32) -> Self {
        let along =
            |axis: usize| enclosed(own, other & inner[axis], bit, Self::STEPS[axis], Self::SIDE);
        (0..4).fold(Self::EMPTY, |flips, axis| flips | along(axis))
    }
}

/// What is worked out once for a board.
#[derive(Clone)]
pub(crate) struct Tables<C: Runs> {
    cells: C,
    corners: C,
    quadrants: [C; 4],
    inner: C::Inner,
    ring: Option<Arc<Ring<C>>>,
}

impl<C: Runs> Tables<C> {
    pub fn new(shape: &Shape) -> Self {
        let all = || shape.cells.iter().copied();
        let cells = C::of(all());
        let masks = between(cells, shape.lattice.axes());
        let ring = shape.lines.iter().find(|line| line.closed).map(|line| Ring::new(&line.cells));
        let on_ring = ring.as_ref().map_or(C::EMPTY, Ring::cells);
        let corners = masks.iter().fold(cells & !on_ring, |corners, &mask| corners & !mask);
        let (width, height) = (shape.width(), shape.height());
        let quadrant = |cell: &Cell| 2 * cell.column() / width + 2 * (2 * cell.row() / height);
        let quadrants = [0, 1, 2, 3].map(|n| C::of(all().filter(|cell| quadrant(cell) == n)));
        Self { cells, corners, quadrants, inner: C::inner(masks), ring: ring.map(Arc::new) }
    }
}

/// Some of the cells of the grid of `C`.
#[derive(Clone)]
pub(crate) struct Wide<S, C: Runs> {
    simd: S,
    tables: Tables<C>,
}

impl<S: Simd, C: Runs> Wide<S, C> {
    /// The board of `tables` less one more `hole`, which ends runs by never holding a disc.
    pub fn new(simd: S, tables: &Tables<C>, hole: Option<Cell>) -> Self {
        Self { simd, tables: Tables { cells: tables.cells & !C::of(hole), ..tables.clone() } }
    }
}

impl<S: Simd, C: Runs> Grid for Wide<S, C> {
    type Simd = S;
    type Cells = C;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn cell(&self, bit: u32) -> Cell {
        C::cell(bit)
    }

    #[inline(always)]
    fn bit(&self, cell: Cell) -> Option<u32> {
        C::bit(cell)
    }

    #[inline(always)]
    fn cells(&self) -> C {
        self.tables.cells
    }

    #[inline(always)]
    fn moves(&self, own: C, other: C) -> C {
        let mut ends = C::ends(self.simd, &self.tables.inner, own, other);
        if let Some(ring) = &self.tables.ring {
            ends = ends | ring.run_ends(own, other);
        }
        ends & self.tables.cells & !(own | other)
    }

    #[inline(always)]
    fn flips(&self, own: C, other: C, bit: u32) -> C {
        let straight = C::flips(self.simd, &self.tables.inner, own, other, bit);
        match &self.tables.ring {
            Some(ring) => straight | ring.flips(own, other, bit, u32::MAX),
            None => straight,
        }
    }

    #[inline(always)]
    fn corners(&self) -> C {
        self.tables.corners
    }

    /// It only orders moves, so it may wrap round the grid's side.
    #[inline(always)]
    fn around(&self, cells: C) -> C {
        let row = cells | cells.up(1, 1) | cells.down(1, 1);
        row | row.up(C::SIDE, 1) | row.down(C::SIDE, 1)
    }

    #[inline(always)]
    fn odd_regions(&self, empty: C) -> C {
        let mut odd = C::EMPTY;
        for quadrant in self.tables.quadrants {
            let part = empty & quadrant;
            odd = odd | if part.count() % 2 == 1 { part } else { C::EMPTY };
        }
        odd
    }
}
