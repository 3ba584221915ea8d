//! The 8×8 kernels in plain Rust.

use super::{INNER_FILES, RAYS, STEPS};

/// The cells just behind a run of the other's discs that begins next to an own disc.
#[inline(always)]
pub fn run_ends(own: u64, other: u64) -> u64 {
    let mut ends = 0;
    for step in STEPS {
        // A run that leaves its column must not wrap round the board's side.
        let inner = if step == 8 { other } else { other & INNER_FILES };
        let (mut up, mut down) = (inner & own << step, inner & own >> step);
        up |= inner & up << step;
        down |= inner & down >> step;
        let pairs_up = inner & inner << step;
        let pairs_down = pairs_up >> step;
        for _ in 0..2 {
            up |= pairs_up & up << (2 * step);
            down |= pairs_down & down >> (2 * step);
        }
        ends |= up << step | down >> step;
    }
    ends
}

/// The runs of the other's discs that begin next to `bit` and end at an own disc.
#[inline(always)]
pub fn flips(own: u64, other: u64, bit: usize) -> u64 {
    let (rays, mut flips) = (&RAYS[bit], 0);
    for ray in rays.up {
        let stops = ray & !other;
        let closer = stops & stops.wrapping_neg() & own;
        flips |= ray & closer.saturating_sub(1);
    }
    for ray in rays.down {
        let closer = (1 << (ray & !other | 1).ilog2()) & ray & own;
        flips |= ray & (closer << 1).wrapping_neg();
    }
    flips
}
