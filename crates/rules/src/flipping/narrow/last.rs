//! The number of discs that the last move of a game flips, by table.
//!
//! With one empty cell left, whatever is not an own disc is the other's, so the own discs of a
//! line, packed into a byte, decide. That fails only where a hole lies between two cells.

use super::{FILE_A, RAYS};

/// By the move's place in its line, and the line's own discs.
static FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry as u32 % 256);
        let (above, below) = (own >> (place + 1), own % (1 << place));
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        table[place][own as usize] = (up + down) as u8;
        entry += 1;
    }
    table
};

/// Moves the bits of `FILE_A` into the top byte, the first row lowest.
const FILE_TO_BYTE: u64 = 0x0102_0408_1020_4080;

#[inline(always)]
pub fn flip_count(own: u64, bit: u32) -> u32 {
    let (column, row, rays) = (bit as usize % 8, bit as usize / 8 % 8, &RAYS[bit as usize % 64]);
    let count = |place: usize, line: u64| u32::from(FLIPS[place][line as u8 as usize]);
    // A diagonal has one cell a column, so adding up the rows packs it.
    let diagonal =
        |axis: usize| (own & (rays.up[axis] | rays.down[axis])).wrapping_mul(FILE_A) >> 56;
    count(column, own >> (8 * row))
        + count(row, (own >> column & FILE_A).wrapping_mul(FILE_TO_BYTE) >> 56)
        + count(column, diagonal(2))
        + count(column, diagonal(3))
}
