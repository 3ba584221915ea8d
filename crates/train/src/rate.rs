//! The learning rate of a sparse weight, which falls as the weight is seen.

use std::array::from_fn;

use outflank_eval::Layout;

/// The numbers in one vector.
pub const LANES: usize = 8;
pub type Lanes = [f32; LANES];

/// A weight that has been seen `n` times learns at `RATE / √n`, and at first at `FIRST_RATE`.
/// Three times that diverges.
const RATE: f32 = 0.12;
const FIRST_RATE: f32 = 0.005;
/// About the leverage of 8×8. A board with more symmetries would overshoot at the first rate.
const USUAL_LEVERAGE: f32 = 280.0;

/// The derivative of `RATE / √n` is `−WEAR · rate³`, so rates keep to that curve with no count,
/// root or division.
pub const WEAR: f32 = 1.0 / (2.0 * RATE * RATE);

/// The rate of a weight that was never seen.
pub fn first(layout: &Layout) -> f32 {
    FIRST_RATE * (USUAL_LEVERAGE / layout.leverage() as f32).min(1.0)
}

/// The rates after one step, in which each weight takes its share of [`WEAR`].
#[inline(always)]
pub fn after_step(rates: Lanes, wear: Lanes) -> Lanes {
    from_fn(|lane| rates[lane] - (rates[lane] * rates[lane]) * (rates[lane] * wear[lane]))
}

/// The rates after any number of `steps`.
pub fn after_steps(rates: Lanes, steps: Lanes) -> Lanes {
    let worn = |rate: f32, steps: f32| rate / (1.0 + 2.0 * WEAR * steps * rate * rate).sqrt();
    from_fn(|lane| worn(rates[lane], steps[lane]))
}
