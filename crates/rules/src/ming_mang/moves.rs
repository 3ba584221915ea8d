//! The moves of a position, found one at a time.

use outflank_game::{Action, Bits256, CellSet};

use super::field::DIRECTIONS;

/// The code of a move: its first bit, then how the second differs. A move along a row or a column
/// changes only half of that byte, so none has the code of the pass.
#[inline(always)]
pub fn encode(from: u32, to: u32) -> Action {
    Action((from << 8 | from ^ to) as u16)
}

/// The bits from and to which a piece moves.
#[inline(always)]
pub fn decode(action: Action) -> (u32, u32) {
    let [from, difference] = action.0.to_be_bytes();
    (from.into(), (from ^ difference).into())
}

/// The piece moves by direction, and then the pass.
#[derive(Clone, Debug)]
pub(crate) struct Moves {
    own: Bits256,
    targets: [Bits256; 4],
    direction: usize,
    left: usize,
}

impl Moves {
    pub const NONE: Self =
        Self { own: Bits256::EMPTY, targets: [Bits256::EMPTY; 4], direction: 0, left: 0 };

    #[inline(always)]
    pub fn new(own: Bits256, targets: [Bits256; 4]) -> Self {
        let [a, b, c, d] = targets;
        let left = 1 + (a.count() + b.count() + c.count() + d.count()) as usize;
        Self { own, targets, direction: 0, left }
    }
}

impl Iterator for Moves {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        self.left = self.left.checked_sub(1)?;
        if self.left == 0 {
            return Some(Action::PASS);
        }
        while self.targets[self.direction].is_empty() {
            self.direction += 1;
        }
        let targets = &mut self.targets[self.direction];
        let to = targets.first();
        *targets = targets.rest();
        let mut from = to;
        while !self.own.has(from) {
            from = from.wrapping_add_signed(-DIRECTIONS[self.direction]);
        }
        Some(encode(from, to))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Moves {}
