//! Errors, summed by phase.

use outflank_eval::{PHASE_POINTS, Phase};
use outflank_game::Scale;
use serde::{Deserialize, Serialize};

/// The number of phases that losses are given for: the spans between the phase points.
pub const PHASES: usize = PHASE_POINTS - 1;

/// Squared errors in score units, for each phase from the end of the game to its beginning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    squares: [f64; PHASES],
    samples: [u64; PHASES],
}

impl Loss {
    #[inline(always)]
    pub(crate) fn add(&mut self, phase: Phase, error: f32) {
        self.squares[usize::from(phase.point)] += f64::from(error * error);
        self.samples[usize::from(phase.point)] += 1;
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples.iter().sum()
    }

    /// The root mean square error in the game's unit, if there was any sample.
    pub fn overall(&self, scale: Scale) -> Option<f64> {
        root_mean(self.squares.iter().sum(), self.samples(), scale)
    }

    /// The same for each phase.
    pub fn by_phase(&self, scale: Scale) -> [Option<f64>; PHASES] {
        std::array::from_fn(|phase| root_mean(self.squares[phase], self.samples[phase], scale))
    }
}

fn root_mean(squares: f64, samples: u64, scale: Scale) -> Option<f64> {
    (samples > 0).then(|| (squares / samples as f64).sqrt() / f64::from(scale.score(1)))
}
