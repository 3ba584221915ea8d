//! Bitboards that are wider than 8×8, and how their cells move.

use std::ops::{BitAnd, BitOr};

use outflank_game::{Bits256, Cell, CellSet};

/// Bits that can move along an axis. `step` is the change in bit number of one cell's way.
///
/// What leaves the grid at one side may come back at the other, so callers mask.
pub(crate) trait Shift: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    type Step: Copy;

    /// Moved so many `cells` towards the higher bits.
    fn up(self, step: Self::Step, cells: u32) -> Self;
    /// Moved so many `cells` towards the lower bits.
    fn down(self, step: Self::Step, cells: u32) -> Self;
}

/// A square grid, row by row from `a1`. Its side is a constant, which makes every shift one too.
pub(crate) trait Plane: CellSet + Shift<Step = u32> {
    const SIDE: u32;
    /// The steps right, down, down-right and down-left: the order of `Lattice::axes`.
    const STEPS: [u32; 4] = [1, Self::SIDE, Self::SIDE + 1, Self::SIDE - 1];

    #[inline(always)]
    fn cell(bit: u32) -> Cell {
        Cell::from_byte((bit / Self::SIDE * 16 + bit % Self::SIDE) as u8)
    }

    #[inline(always)]
    fn bit(cell: Cell) -> Option<u32> {
        let (column, row) = (cell.column() as u32, cell.row() as u32);
        (column < Self::SIDE && row < Self::SIDE).then_some(row * Self::SIDE + column)
    }

    /// The set of those `cells` that fit the grid.
    fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::from_bits(cells.into_iter().filter_map(Self::bit))
    }
}

impl Plane for u128 {
    const SIDE: u32 = 11;
}

impl Shift for u128 {
    type Step = u32;

    #[inline(always)]
    fn up(self, step: u32, cells: u32) -> Self {
        self << (step * cells)
    }

    #[inline(always)]
    fn down(self, step: u32, cells: u32) -> Self {
        self >> (step * cells)
    }
}

impl Plane for Bits256 {
    const SIDE: u32 = 16;
}

/// A row never spans two words, so a step along it needs no carry.
impl Shift for Bits256 {
    type Step = u32;

    #[inline(always)]
    fn up(self, step: u32, cells: u32) -> Self {
        let (skip, bits) = ((step * cells / 64) as usize, step * cells % 64);
        let moved = |by: usize| {
            let word = |at: usize| if at >= by { self.0[at - by] } else { 0 };
            [word(0), word(1), word(2), word(3)]
        };
        let (near, far) = (moved(skip), moved(skip + 1));
        let word =
            |at: usize| near[at] << bits | if step == 1 { 0 } else { far[at] >> 1 >> (63 - bits) };
        Self([word(0), word(1), word(2), word(3)])
    }

    #[inline(always)]
    fn down(self, step: u32, cells: u32) -> Self {
        let (skip, bits) = ((step * cells / 64) as usize, step * cells % 64);
        let moved = |by: usize| {
            let word = |at: usize| if at + by < 4 { self.0[at + by] } else { 0 };
            [word(0), word(1), word(2), word(3)]
        };
        let (near, far) = (moved(skip), moved(skip + 1));
        let word =
            |at: usize| near[at] >> bits | if step == 1 { 0 } else { far[at] << 1 << (63 - bits) };
        Self([word(0), word(1), word(2), word(3)])
    }
}

/// Evaluates `$body` for each of the four axes, into an array. Unlike a loop, it is sure to leave
/// the steps constant.
macro_rules! each_axis {
    (|$axis:ident| $body:expr) => {
        [
            {
                let $axis = 0;
                $body
            },
            {
                let $axis = 1;
                $body
            },
            {
                let $axis = 2;
                $body
            },
            {
                let $axis = 3;
                $body
            },
        ]
    };
}
pub(crate) use each_axis;

/// The cells just behind a run of `inner` cells that begins next to one of `own`, either way along
/// one axis. It finds runs of up to 12 cells, or 16 if `LONG`, by a parallel prefix.
#[inline(always)]
pub(crate) fn run_ends<T: Shift, const LONG: bool>(own: T, inner: T, step: T::Step) -> T {
    let (mut up, mut down) = (inner & own.up(step, 1), inner & own.down(step, 1));
    up = up | inner & up.up(step, 1);
    down = down | inner & down.down(step, 1);
    let (two_up, two_down) = (inner & inner.up(step, 1), inner & inner.down(step, 1));
    up = up | two_up & up.up(step, 2);
    down = down | two_down & down.down(step, 2);
    let (four_up, four_down) = (two_up & two_up.up(step, 2), two_down & two_down.down(step, 2));
    for _ in 0..2 + u32::from(LONG) {
        up = up | four_up & up.up(step, 4);
        down = down | four_down & down.down(step, 4);
    }
    up.up(step, 1) | down.down(step, 1)
}

/// The runs of at most `longest` `inner` cells that lie between `bit` and one of `own` on an axis.
/// No `inner` cell is at an end of its line, so a walk that leaves the grid stops.
#[inline(always)]
pub(crate) fn enclosed(own: Bits256, inner: Bits256, bit: u32, step: u32, longest: u32) -> Bits256 {
    let mut found = Bits256::EMPTY;
    for step in [step, step.wrapping_neg()] {
        let (mut run, mut at) = (Bits256::EMPTY, bit.wrapping_add(step) % 256);
        let mut length = 0;
        while length < longest && inner.has(at) {
            run = run | Bits256::single(at);
            (at, length) = (at.wrapping_add(step) % 256, length + 1);
        }
        if length > 0 && own.has(at) {
            found = found | run;
        }
    }
    found
}

/// Those of `cells` that have a neighbour on both sides along each of `axes`.
pub(crate) fn between<C: Plane>(cells: C, axes: &[(i32, i32)]) -> [C; 4] {
    let has = |cell: Cell, by| cell.offset(by).and_then(C::bit).is_some_and(|bit| cells.has(bit));
    let mut masks = [C::EMPTY; 4];
    for (mask, &(x, y)) in masks.iter_mut().zip(axes) {
        let all = cells.bits().map(C::cell);
        *mask = C::of(all.filter(|&cell| has(cell, (x, y)) && has(cell, (-x, -y))));
    }
    masks
}
