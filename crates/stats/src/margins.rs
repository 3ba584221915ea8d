//! The final margins of pairs.

use std::collections::BTreeMap;
use std::fmt;

use crate::Z95;
use crate::samples::moments;

/// How many pairs had each total of their two margins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Margins(BTreeMap<i64, u64>);

/// The mean margin of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanMargin {
    /// The mean.
    pub mean: f64,
    /// Half the width of its interval, from two pairs on.
    pub error: Option<f64>,
}

impl Margins {
    /// Counts a pair with the first player's two margins.
    pub fn add(&mut self, margins: [i32; 2]) {
        *self.0.entry(margins.into_iter().map(i64::from).sum()).or_default() += 1;
    }

    /// The mean margin, if there was a pair.
    pub fn estimate(&self) -> Option<MeanMargin> {
        let pairs = self.0.values().sum::<u64>() as f64;
        (pairs > 0.0).then(|| {
            let (mean, variance) = moments(self.means());
            let error = (pairs > 1.0).then(|| Z95 * (variance / (pairs - 1.0)).sqrt());
            MeanMargin { mean, error }
        })
    }

    /// Each mean margin that a pair had, with the number of such pairs.
    pub(crate) fn means(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.0.iter().map(|(&total, &pairs)| (total as f64 / 2.0, pairs as f64))
    }
}

impl fmt::Display for MeanMargin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.2}", self.mean)?;
        self.error.map_or(Ok(()), |error| write!(f, " ± {error:.2}"))
    }
}
