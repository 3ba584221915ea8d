//! The learning rate of a sparse weight, which falls as the weight is seen.

use outflank_eval::Layout;
use outflank_rules::Rules;

/// A weight that has been seen `n` times learns at `RATE / √n`, and at first at `FIRST_RATE`.
/// Three times that diverges.
const RATE: f32 = 0.12;
const FIRST_RATE: f32 = 0.005;
/// About the leverage of 8×8. A board with more symmetries would overshoot at the first rate.
const USUAL_LEVERAGE: f32 = 280.0;
/// The number of features for which the rates hold. More features take smaller steps.
const USUAL_FEATURES: f32 = 65.0;
/// The length of game for which they hold. The positions of one game push the same weights the
/// same way, so longer games take smaller steps too.
const USUAL_PLIES: f32 = 60.0;

/// The derivative of `RATE / √n` is `−WEAR · rate³`, so rates keep to that curve with no count,
/// root or division. In `f32` they stop falling at about 0.00003, which still allows the largest batches.
pub const WEAR: f32 = 1.0 / (2.0 * RATE * RATE);

/// The rate of a weight that was never seen.
pub fn first(layout: &Layout) -> f32 {
    FIRST_RATE * (USUAL_LEVERAGE / layout.leverage() as f32).min(1.0)
}

/// The factor on all sparse steps that suits a game.
pub fn caution(rules: &Rules, layout: &Layout) -> f32 {
    (USUAL_FEATURES / layout.active_features() as f32).min(1.0)
        * (USUAL_PLIES / rules.typical_plies() as f32).min(1.0)
}

/// A rate after any number of `steps`.
pub fn after_steps(rate: f32, steps: f32) -> f32 {
    rate / (1.0 + 2.0 * WEAR * steps * rate * rate).sqrt()
}
