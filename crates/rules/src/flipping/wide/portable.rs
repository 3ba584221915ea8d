//! The 11×11 kernels in plain Rust.

use super::Rays;
use crate::plane::{Plane, each_axis, run_ends};

#[inline(always)]
fn whole([low, high]: &[[u64; 4]; 2], axis: usize) -> u128 {
    u128::from(low[axis]) | u128::from(high[axis]) << 64
}

/// The cells just behind a run of the other's discs that begins next to an own disc. It is too
/// long to inline.
#[inline(never)]
pub fn ends(inner: &[[u64; 4]; 2], own: u128, other: u128) -> u128 {
    let [a, b, c, d] =
        each_axis!(|axis| run_ends::<_, false>(own, other & whole(inner, axis), u128::STEPS[axis]));
    a | b | c | d
}

/// The runs of the other's discs that begin `rays` and end at an own disc.
#[inline(never)]
pub fn flips(inner: &[[u64; 4]; 2], own: u128, other: u128, rays: &Rays) -> u128 {
    let mut flips = 0;
    for axis in 0..4 {
        let run = other & whole(inner, axis);
        let ray = whole(&rays.up, axis);
        let stops = ray & !run;
        flips |= ray & (stops & stops.wrapping_neg() & own).saturating_sub(1);

        let ray = whole(&rays.down, axis);
        let closer = (1 << (ray & !run | 1).ilog2()) & ray & own;
        flips |= ray & (closer << 1).wrapping_neg();
    }
    flips
}
