//! The board of `ming-mang` and `gundru`: where pieces go, what they take, and who owns what.

use outflank_game::{Bits256, Cell, CellSet, Margin, Shape};

use crate::plane::{Plane, Shift, between, each_axis, enclosed};
use crate::ring::Ring;

/// The change in bit number of a step right, down, left and up.
pub const DIRECTIONS: [i32; 4] = [1, 16, -1, -16];

/// `set` moved so many `cells` in one of the [`DIRECTIONS`].
#[inline(always)]
fn moved(set: Bits256, direction: usize, cells: u32) -> Bits256 {
    let step = DIRECTIONS[direction];
    if step > 0 { set.up(step.unsigned_abs(), cells) } else { set.down(step.unsigned_abs(), cells) }
}

/// A square board with its options.
#[derive(Debug)]
pub(crate) struct Field {
    pub side: u32,
    pub cells: Bits256,
    /// The cells that a step in each direction can reach.
    enterable: [Bits256; 4],
    /// The cells that can be enclosed along a row, and along a column.
    inner: [Bits256; 2],
    longest_run: u32,
    /// The rim of `gundru`, where the last piece may also jump.
    rim: Option<Ring<Bits256>>,
}

impl Field {
    pub fn new(shape: &Shape, longest_run: Option<u8>) -> Self {
        let all = || shape.cells.iter().copied();
        let cells = Bits256::of(all());
        let has_behind = |cell: &Cell, by| cell.offset(by).is_some_and(|from| shape.contains(from));
        let enterable = [(-1, 0), (0, -1), (1, 0), (0, 1)]
            .map(|back| Bits256::of(all().filter(|cell| has_behind(cell, back))));
        let [rows, columns, ..] = between(cells, shape.lattice.axes());
        Self {
            side: shape.width() as u32,
            cells,
            enterable,
            inner: [rows, columns],
            longest_run: longest_run.map_or(u32::MAX, u32::from),
            rim: shape.lines.iter().find(|line| line.closed).map(|line| Ring::new(&line.cells)),
        }
    }

    #[inline(always)]
    fn step(&self, set: Bits256, direction: usize) -> Bits256 {
        moved(set, direction, 1) & self.enterable[direction]
    }

    #[inline(always)]
    fn neighbours(&self, set: Bits256) -> Bits256 {
        self.step(set, 0) | self.step(set, 1) | self.step(set, 2) | self.step(set, 3)
    }

    /// The cells of `through` that `from` reaches in one direction without leaving them.
    #[inline(always)]
    fn fill(&self, from: Bits256, through: Bits256, direction: usize) -> Bits256 {
        let one = through & self.enterable[direction];
        let two = one & moved(one, direction, 1);
        let four = two & moved(two, direction, 2);
        let mut reached = one & moved(from, direction, 1);
        reached = reached | one & moved(reached, direction, 1);
        reached = reached | two & moved(reached, direction, 2);
        reached = reached | four & moved(reached, direction, 4);
        if self.side > 9 {
            reached = reached | four & moved(reached, direction, 4);
            reached = reached | four & moved(reached, direction, 4);
        }
        reached
    }

    #[inline(always)]
    pub fn may_jump(&self, own: Bits256) -> bool {
        self.rim.is_some() && own.count() == 1
    }

    /// Where the own pieces can go in one direction. The nearest behind each cell is the one.
    #[inline(always)]
    pub fn targets(&self, own: Bits256, other: Bits256, direction: usize) -> Bits256 {
        let empty = self.cells & !(own | other);
        let slides = self.fill(own, empty, direction);
        if !self.may_jump(own) {
            return slides;
        }
        slides | self.step(self.step(own, direction) & other, direction) & empty
    }

    #[inline(always)]
    pub fn can_move(&self, own: Bits256, other: Bits256) -> bool {
        let empty = self.cells & !(own | other);
        !(self.neighbours(own) & empty).is_empty() || self.can_jump(own, other)
    }

    #[cold]
    fn can_jump(&self, own: Bits256, other: Bits256) -> bool {
        (0..4).any(|direction| !self.targets(own, other, direction).is_empty())
    }

    /// What a piece takes on arriving at `bit`, which is not among `own`.
    #[inline(always)]
    pub fn captures(&self, own: Bits256, other: Bits256, bit: u32) -> Bits256 {
        let straight = enclosed(own, other & self.inner[0], bit, 1, self.longest_run)
            | enclosed(own, other & self.inner[1], bit, Bits256::SIDE, self.longest_run);
        match &self.rim {
            Some(rim) => straight | rim.flips(own, other, bit, self.longest_run),
            None => straight,
        }
    }

    /// The most that one move takes by enclosing, and the number of cells on which one does. It
    /// overlooks that the piece which moves round the rim may be the one that should close the run.
    #[inline(always)]
    pub fn threats(&self, own: Bits256, other: Bits256) -> (u32, u32) {
        let empty = self.cells & !(own | other);
        let [mut reach, mut ends] = [Bits256::EMPTY; 2];
        each_axis!(|direction| {
            reach = reach | self.fill(own, empty, direction);
            ends = ends | self.step(self.fill(own, other, direction), direction);
        });
        if let Some(rim) = &self.rim {
            ends = ends | rim.run_ends(own, other);
        }
        let (mut most, mut cells) = (0, 0);
        for bit in (reach & ends).bits() {
            let taken = self.captures(own, other, bit).count();
            (most, cells) = (most.max(taken), cells + u32::from(taken > 0));
        }
        (most, cells)
    }

    /// The own pieces and the empty regions that touch only them, less the same for the other.
    #[cold]
    pub fn count(&self, own: Bits256, other: Bits256) -> Margin {
        let empty = self.cells & !(own | other);
        // A region that touches both is in both sums.
        let spread = |mut area: Bits256| loop {
            let grown = area | self.neighbours(area) & empty;
            if grown == area {
                return area.count() as Margin;
            }
            area = grown;
        };
        spread(own) - spread(other)
    }
}
