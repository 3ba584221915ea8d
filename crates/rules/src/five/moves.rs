//! Where pieces can go.

use outflank_game::{Action, CellSet};

use super::{BLUE, BOARD, PIECES, Position};
use crate::plane::{Plane, Shift, each_axis};

/// The code of a piece that comes from the hand, in place of the bit that it leaves.
pub const HAND: u32 = 127;

#[inline(always)]
pub fn encode(from: u32, to: u32) -> Action {
    Action((from << 7 | to) as u16)
}

#[inline(always)]
pub fn decode(action: Action) -> (u32, u32) {
    (u32::from(action.0) >> 7, u32::from(action.0) & HAND)
}

/// The cells, empty or not, to which `piece` steps, jumps or hops in the direction of `next`.
#[inline(always)]
fn along(
    position: &Position,
    piece: u128,
    steps: bool,
    hops: bool,
    next: impl Fn(u128) -> u128,
) -> u128 {
    let near = next(piece);
    let mut reach = if steps { near } else { 0 };
    if steps && hops {
        reach |= next(near & (position.own | position.other));
    }
    let mut run = near & position.other;
    while run != 0 {
        reach |= next(run);
        run = next(run) & position.other;
    }
    reach
}

/// The empty blue cells that are joined to `piece` by their sides.
#[inline(always)]
fn along_blue(piece: u128, empty: u128) -> u128 {
    let mut area = piece & BLUE;
    loop {
        let beside = area.up(1, 1) | area.down(1, 1);
        let grown =
            area | (beside | area.up(u128::SIDE, 1) | area.down(u128::SIDE, 1)) & BLUE & empty;
        if grown == area {
            return area;
        }
        area = grown;
    }
}

/// Where the own piece on `bit` can go.
#[inline(always)]
pub fn targets(position: &Position, bit: u32, hops: bool) -> u128 {
    let (piece, empty) = (u128::single(bit), BOARD & !(position.own | position.other));
    let [a, b, c, d] = each_axis!(|axis| {
        let (step, steps) = (u128::STEPS[axis], axis < 2 || position.marked.has(bit));
        along(position, piece, steps, hops, |set| set.up(step, 1))
            | along(position, piece, steps, hops, |set| set.down(step, 1))
    });
    (a | b | c | d | along_blue(piece, empty)) & empty
}

/// The placements, then the moves of each piece.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    sources: [u8; PIECES as usize + 1],
    targets: [u128; PIECES as usize + 1],
    current: usize,
    left: usize,
}

impl Moves {
    #[inline(always)]
    pub fn new(position: &Position, hops: bool) -> Self {
        let mut moves = Self::default();
        if position.own.count() < PIECES {
            moves.set(0, HAND, BOARD & !(position.own | position.other));
        }
        for (number, bit) in position.own.bits().enumerate() {
            moves.set(number + 1, bit, targets(position, bit, hops));
        }
        moves
    }

    #[inline(always)]
    fn set(&mut self, number: usize, source: u32, targets: u128) {
        (self.sources[number], self.targets[number]) = (source as u8, targets);
        self.left += targets.count() as usize;
    }
}

impl Iterator for Moves {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        self.left = self.left.checked_sub(1)?;
        while self.targets[self.current] == 0 {
            self.current += 1;
        }
        let targets = self.targets[self.current];
        self.targets[self.current] = targets.rest();
        Some(encode(self.sources[self.current].into(), targets.first()))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Moves {}
