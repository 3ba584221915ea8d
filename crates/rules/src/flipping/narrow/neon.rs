//! The 8×8 kernels of NEON. One lane holds the board, and the other the board turned half round,
//! so that a step up in both covers both directions of an axis. `portable` is their safe twin; the
//! only reason for `unsafe` is that the compiler cannot see what the [`Neon`] token proves.

use std::arch::aarch64::*;

use outflank_game::simd::Neon;

use super::{INNER_FILES, RAYS, STEPS};

#[inline(always)]
fn lanes(_: Neon, first: u64, second: u64) -> uint64x2_t {
    // SAFETY: the token proves NEON.
    unsafe { vcombine_u64(vcreate_u64(first), vcreate_u64(second)) }
}

#[inline(always)]
fn both_ways(proof: Neon, cells: u64) -> uint64x2_t {
    lanes(proof, cells, cells.reverse_bits())
}

#[inline(always)]
fn union(_: Neon, sets: uint64x2_t) -> u64 {
    // SAFETY: the token proves NEON.
    unsafe { vgetq_lane_u64::<0>(sets) | vgetq_lane_u64::<1>(sets).reverse_bits() }
}

#[inline(always)]
pub fn run_ends(proof: Neon, own: u64, other: u64) -> u64 {
    let (own, all) = (both_ways(proof, own), both_ways(proof, other));
    // SAFETY: the token proves NEON.
    unsafe {
        let (unwrapped, mut ends) = (vandq_u64(all, vdupq_n_u64(INNER_FILES)), vdupq_n_u64(0));
        for step in STEPS {
            let inner = if step == 8 { all } else { unwrapped };
            let (one, two) = (vdupq_n_s64(step.into()), vdupq_n_s64((2 * step).into()));
            let mut run = vandq_u64(inner, vshlq_u64(own, one));
            run = vorrq_u64(run, vandq_u64(inner, vshlq_u64(run, one)));
            let pairs = vandq_u64(inner, vshlq_u64(inner, one));
            for _ in 0..2 {
                run = vorrq_u64(run, vandq_u64(pairs, vshlq_u64(run, two)));
            }
            ends = vorrq_u64(ends, vshlq_u64(run, one));
        }
        union(proof, ends)
    }
}

#[inline(always)]
pub fn flips(proof: Neon, own: u64, other: u64, bit: usize) -> u64 {
    let (own, other) = (both_ways(proof, own), both_ways(proof, other));
    // SAFETY: the token proves NEON.
    unsafe {
        let mut flips = vdupq_n_u64(0);
        for (&ray, &turned) in RAYS[bit].up.iter().zip(&RAYS[63 - bit].up) {
            let ray = lanes(proof, ray, turned);
            let stops = vbicq_u64(ray, other);
            let closer = vandq_u64(vbicq_u64(stops, vsubq_u64(stops, vdupq_n_u64(1))), own);
            // Without a closer the subtraction saturates, and nothing is flipped.
            flips = vorrq_u64(flips, vandq_u64(ray, vqsubq_u64(closer, vdupq_n_u64(1))));
        }
        union(proof, flips)
    }
}
