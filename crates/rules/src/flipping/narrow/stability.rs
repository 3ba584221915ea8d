//! Discs that can never be flipped.

use super::{FILE_A, FILE_H, INNER_FILES};

/// The own discs that, along each axis, lie in a full line or next to the rim, to a missing cell
/// or to another such disc.
#[inline(always)]
pub fn stable(own: u64, empty: u64, cells: u64) -> u64 {
    let safe_along = |step: u32, not_first: u64, not_last: u64| {
        let inner = not_first & not_last & cells << step & cells >> step;
        !(inner & lines_through(empty, step, not_first, not_last))
    };
    let safe = [
        (1, safe_along(1, !FILE_A, !FILE_H)),
        (8, safe_along(8, u64::MAX, u64::MAX)),
        (9, safe_along(9, !FILE_A, !FILE_H)),
        (7, safe_along(7, !FILE_H, !FILE_A)),
    ];
    // A shift that wraps round the side lands outside `INNER_FILES`, where its axis is safe anyway.
    debug_assert_eq!(safe[0].1 | INNER_FILES, u64::MAX);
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
