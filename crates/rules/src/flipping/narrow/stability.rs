//! Discs that can never be flipped.

use super::{FILE_A, FILE_H, STEPS};

/// For each of [`STEPS`], the cells on which a step up may land, and one down.
pub const LANDINGS: [[u64; 4]; 2] =
    [[!FILE_A, u64::MAX, !FILE_A, !FILE_H], [!FILE_H, u64::MAX, !FILE_H, !FILE_A]];

/// The own discs that, along each axis, lie in a full line or next to the rim, to a missing cell
/// or to another such disc. `between` has the cells that have a cell on both sides along each.
#[inline(always)]
pub fn stable(own: u64, empty: u64, between: [u64; 4]) -> u64 {
    let safe: [_; 4] = std::array::from_fn(|axis| {
        let open = lines_through(empty, STEPS[axis], LANDINGS[0][axis], LANDINGS[1][axis]);
        (STEPS[axis], !(between[axis] & open))
    });
    // A shift that wraps round the side lands on the rim, where its axis is safe anyway.
    let mut stable = 0;
    loop {
        let mut grown = own;
        for (step, safe) in safe {
            grown &= safe | stable << step | stable >> step;
        }
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The lines of one axis that hold any of `seeds`. A step up may land on `not_first`, and one
/// down on `not_last`.
#[inline(always)]
fn lines_through(seeds: u64, step: u32, mut not_first: u64, mut not_last: u64) -> u64 {
    let (mut up, mut down) = (seeds, seeds);
    for shift in [step, 2 * step, 4 * step] {
        up |= not_first & up << shift;
        down |= not_last & down >> shift;
        not_first &= not_first << shift;
        not_last &= not_last >> shift;
    }
    up | down
}
