//! The 8×8 kernels of AVX-512: for one position with a direction in each lane, and for the solver
//! with a child in each lane. `portable` and the generic code are their twins.

use outflank_game::simd::{Mask, Simd, Zmm};
use outflank_game::{Action, Margin};

use super::{FILE_A, FILE_H, INNER_FILES, Narrow, STEPS};
use crate::flipping::tail::{
    FOR_CORNER, FOR_ODD_REGION, PER_CORNER_REPLY, PER_OPEN_CELL, PER_REPLY,
};
use crate::flipping::{DiscChildren, Discs, Grid, Placements};

const LANES: usize = 8;

/// Seven cells from `a1` on along each of [`STEPS`], whether or not they wrap round the side.
const RAYS: [u64; 4] = [0xFE, 0x0101_0101_0101_0100, 0x8040_2010_0804_0200, 0x0002_0408_1020_4080];

/// Eight positions.
#[derive(Clone, Copy)]
struct Boards<S> {
    own: Zmm<S>,
    other: Zmm<S>,
}

#[inline(always)]
fn splat<S: Simd>(simd: S, number: i32) -> Zmm<S> {
    Zmm::splat(simd, i64::from(number) as u64)
}

impl<S: Simd> Boards<S> {
    #[inline(always)]
    fn of(simd: S, Discs { own, other }: Discs<u64>) -> Self {
        Self { own: Zmm::splat(simd, own), other: Zmm::splat(simd, other) }
    }

    /// The other's discs that a run along `step` may hold without wrapping round the side.
    #[inline(always)]
    fn inner(self, step: u32) -> Zmm<S> {
        if step == 8 { self.other } else { self.other & INNER_FILES }
    }

    /// What an own disc flips on the cell whose number each lane of `bits` holds.
    #[inline(always)]
    fn flips(self, bits: Zmm<S>) -> Zmm<S> {
        let all = |word| Zmm::splat(bits.simd(), word);
        let mut flips = all(0);
        for axis in 0..STEPS.len() {
            let inner = self.inner(STEPS[axis]);
            // Upwards, a borrow runs through the bits below the first stop.
            let ray = all(RAYS[axis]) << bits;
            let stops = ray & !inner;
            let closer = stops & !(stops - 1) & self.own;
            flips = flips | ray & (closer - 1).max(all(0));
            // Downwards, the first stop is the highest bit.
            let ray = all(RAYS[axis].reverse_bits()) >> (bits ^ 63);
            let closer = all(1 << 63) >> (ray & !inner).leading_zeros() & self.own;
            flips = flips | ray & (all(0) - (closer + closer));
        }
        flips
    }

    /// As `portable::run_ends`.
    #[inline(always)]
    fn run_ends(self) -> Zmm<S> {
        let mut ends = Zmm::splat(self.own.simd(), 0);
        for step in STEPS {
            let (inner, step) = (self.inner(step), u64::from(step));
            let (mut up, mut down) = (inner & self.own << step, inner & self.own >> step);
            (up, down) = (up | inner & up << step, down | inner & down >> step);
            let pairs_up = inner & inner << step;
            let pairs_down = pairs_up >> step;
            for _ in 0..2 {
                (up, down) =
                    (up | pairs_up & up << (2 * step), down | pairs_down & down >> (2 * step));
            }
            ends = ends | up << step | down >> step;
        }
        ends
    }

    #[inline(always)]
    fn placed(self, bits: Zmm<S>, flips: Zmm<S>) -> Self {
        Self {
            own: self.other ^ flips,
            other: self.own ^ flips ^ Zmm::splat(bits.simd(), 1) << bits,
        }
    }
}

/// `portable::flips`, with a direction in each lane.
#[inline(always)]
pub fn flips<S: Simd>(simd: S, own: u64, other: u64, bit: usize) -> u64 {
    const DOWN: Mask = 0xF0;
    let super::Rays { up, down } = super::RAYS[bit];
    let (ray, all) = (Zmm::new(simd, [up, down]), |word| Zmm::splat(simd, word));
    let stops = ray & !all(other);
    let closer = (stops & !(stops - 1)).replace(DOWN, all(1 << 63) >> stops.leading_zeros()) & own;
    (ray & (closer - 1).max(all(0)).replace(DOWN, all(0) - (closer + closer))).union()
}

/// `portable::run_ends`, with a direction in each lane. A step down is a long rotation up.
#[inline(always)]
pub fn run_ends<S: Simd>(simd: S, own: u64, other: u64) -> u64 {
    const INNER_RANKS: u64 = u64::MAX >> 16 << 8;
    const INNER: [u64; 4] =
        [INNER_FILES, INNER_RANKS, INNER_FILES & INNER_RANKS, INNER_FILES & INNER_RANKS];
    let one = Zmm::new(simd, [1_u64, 8, 9, 7, 63, 56, 55, 57]);
    let (two, inner) = (one + one, Zmm::new(simd, [INNER; 2]) & other);
    let mut run = inner & Zmm::splat(simd, own).rotate(one);
    run = run | inner & run.rotate(one);
    let pairs = inner & inner.rotate(one);
    for _ in 0..2 {
        run = run | pairs & run.rotate(two);
    }
    run.rotate(one).union()
}

/// [`Grid::expand`], with a child in each lane.
#[inline(always)]
pub fn expand<S: Simd>(
    grid: &Narrow<S>,
    discs: Discs<u64>,
    moves: u64,
    sign: Margin,
    children: &mut DiscChildren<u64>,
) -> Option<()> {
    if moves.count_ones() as usize > LANES {
        return None;
    }
    let (simd, empty) = (grid.simd, grid.cells & !(discs.own | discs.other));
    let (parent, bits) = (Boards::of(simd, discs), Zmm::bits_of(simd, moves));
    let child = parent.placed(bits, parent.flips(bits));
    let left = !(child.own | child.other) & grid.cells;
    let replies = child.run_ends() & left;

    let row = child.other | (child.other & !FILE_H) << 1 | (child.other & !FILE_A) >> 1;
    let open = (row | row << 8 | row >> 8) & left;
    let is_among = |cells| Zmm::splat(simd, cells) >> bits & 1;
    let promises = replies.count().times(splat(simd, PER_REPLY))
        + (replies & grid.corners).count().times(splat(simd, PER_CORNER_REPLY * sign))
        + open.count().times(splat(simd, PER_OPEN_CELL))
        + is_among(grid.corners).times(splat(simd, FOR_CORNER * sign))
        + is_among(grid.odd_regions(empty)).times(splat(simd, FOR_ODD_REGION));

    let [own, other, replies, promises, bits]: [[u64; LANES]; _] =
        [child.own.get(), child.other.get(), replies.get(), promises.get(), bits.get()];
    for lane in 0..LANES {
        children.positions[lane] = Discs { own: own[lane], other: other[lane] };
        children.replies[lane] = Placements(replies[lane]);
        children.promises[lane] = promises[lane] as i32;
        children.actions[lane] = Action(bits[lane] as u16);
    }
    Some(())
}
