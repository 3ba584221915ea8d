//! Time, by the clock and by the processor.

use std::ops::{Add, Mul};
use std::time::Instant;

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

/// What some work took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    /// Wall time.
    pub seconds: f64,
    /// Processor time.
    pub cpu_seconds: f64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
        }
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { seconds: factor * self.seconds, cpu_seconds: factor * self.cpu_seconds }
    }
}

/// Measures this process from its start on.
pub(crate) struct Meter(Instant, ProcessTime);

impl Meter {
    pub fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }

    pub fn read(&self) -> Cost {
        Cost {
            seconds: self.0.elapsed().as_secs_f64(),
            cpu_seconds: self.1.elapsed().as_secs_f64(),
        }
    }
}
