//! Rows of five, finished and not.

use outflank_game::CellSet;

use super::BOARD;
use crate::plane::{Plane, Shift, each_axis};

/// The first cells of the stretches of `length` cells that lie within `set`.
#[inline(always)]
fn stretches(set: u128, step: u32, length: u32) -> u128 {
    let mut firsts = set;
    for cells in 1..length {
        firsts &= set.down(step, cells);
    }
    firsts
}

/// The first cells of the stretches of `length` with none of `pieces` just before or after.
#[inline(always)]
fn apart(pieces: u128, step: u32, length: u32) -> u128 {
    !pieces.up(step, 1) & !pieces.down(step, length)
}

/// Whether `pieces` have a row of exactly `length`.
#[inline(always)]
pub fn has_row(pieces: u128, length: u32) -> bool {
    let [a, b, c, d] = each_axis!(|axis| {
        let step = u128::STEPS[axis];
        stretches(pieces, step, length) & apart(pieces, step, length)
    });
    a | b | c | d != 0
}

/// How near one player is to a row of five.
#[derive(Default)]
pub struct Threats {
    /// The empty cells on which one more piece would make five.
    pub winning: u128,
    /// The axes on which one more piece would make four that are open at both ends.
    pub open_threes: u32,
    /// The places for a row of five that hold three pieces and two empty cells.
    pub threes: u32,
}

impl Threats {
    #[inline(always)]
    pub fn of(own: u128, other: u128) -> Self {
        let mut threats = Self::default();
        each_axis!(|axis| threats.add(own, other, u128::STEPS[axis]));
        threats.winning &= !own;
        threats
    }

    #[inline(always)]
    fn add(&mut self, own: u128, other: u128, step: u32) {
        let room = stretches(BOARD & !other, step, 5) & apart(own, step, 5);
        // Two full adders count the pieces in every place at once.
        let add = |a: u128, b: u128, c: u128| (a ^ b ^ c, a & b | c & (a ^ b));
        let (ones, first_two) = add(own, own.down(step, 1), own.down(step, 2));
        let (ones, second_two) = add(ones, own.down(step, 3), own.down(step, 4));
        let fours = room & first_two & second_two & !ones;
        let threes = room & (first_two ^ second_two) & ones;
        if fours != 0 {
            self.winning |= (0..5).fold(0, |cells, along| cells | fours.up(step, along));
        }
        self.open_threes += u32::from(threes & threes.down(step, 1) & !own != 0);
        self.threes += threes.count();
    }
}
