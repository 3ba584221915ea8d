//! The rules, checked from outside. The modules are one program because each would compile every
//! game again.

mod known_values;

use outflank_game::simd::Kernel;
use outflank_rules::Rules;

fn rules(spec: &str) -> Rules {
    spec.parse().unwrap_or_else(|error| panic!("{spec}: {error}"))
}

/// A game on each kernel that this processor runs.
fn on_every_kernel(spec: &str) -> Vec<Rules> {
    Kernel::available().into_iter().map(|kernel| rules(spec).with_kernel(kernel)).collect()
}
