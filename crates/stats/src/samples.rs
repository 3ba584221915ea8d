//! Results counted by games or by pairs.

use std::ops::AddAssign;

use crate::{Estimate, Z95};

/// Counts of independent samples whose scores are evenly spaced from 0 to 1.
pub trait Samples {
    /// The games in one sample.
    const GAMES: f64;

    /// How many samples had each score, worst first.
    fn counts(&self) -> Vec<u64>;

    /// What the samples say of the first player's strength, if there are any.
    fn estimate(&self) -> Option<Estimate> {
        Estimate::new(&scored(&self.counts()), Self::GAMES)
    }
}

/// Each score with its count.
pub(crate) fn scored(counts: &[u64]) -> Vec<(f64, f64)> {
    let best = (counts.len() - 1) as f64;
    counts.iter().enumerate().map(|(rank, &count)| (rank as f64 / best, count as f64)).collect()
}

/// The mean and the variance of values with weights, whose sum is above 0.
pub(crate) fn moments(weighted: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, f64) {
    let add = |(sum, total), (value, weight)| (sum + value * weight, total + weight);
    let (sum, total) = weighted.clone().fold((0.0, 0.0), add);
    let mean: f64 = sum / total;
    let squares: f64 = weighted.map(|(value, weight)| weight * (value - mean).powi(2)).sum();
    (mean, squares / total)
}

/// Single games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wdl {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

impl Wdl {
    /// Counts a game by the sign of its margin.
    pub fn add(&mut self, margin: i32) {
        match margin {
            1.. => self.wins += 1,
            0 => self.draws += 1,
            ..0 => self.losses += 1,
        }
    }

    /// The number of games.
    pub fn games(self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    /// The wins and half the draws.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, if there was a game.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / (self.points() + self.reversed().points()))
    }

    /// How far the interval of that share reaches from it, on its longer side. It is Wilson's, so
    /// that a few equal results do not look certain.
    ///
    /// ```
    /// # use outflank_stats::Wdl;
    /// let error = |wins, losses| Wdl { wins, draws: 0, losses }.score_error().unwrap();
    /// assert_eq!(format!("{:.3} {:.3}", error(50, 50), error(10, 0)), "0.096 0.278");
    /// ```
    pub fn score_error(self) -> Option<f64> {
        let (score, games) = (self.score()?, self.games() as f64);
        let (variance, pull) = (moments(scored(&self.counts()).into_iter()).1, Z95 * Z95 / games);
        let half_width = (pull * (variance + pull / 4.0)).sqrt();
        Some((half_width + pull * (score - 0.5).abs()) / (1.0 + pull))
    }

    /// The same games as the opponent sees them.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, draws: self.draws, losses: self.wins }
    }
}

impl AddAssign for Wdl {
    fn add_assign(&mut self, other: Self) {
        self.wins = self.wins.saturating_add(other.wins);
        self.draws = self.draws.saturating_add(other.draws);
        self.losses = self.losses.saturating_add(other.losses);
    }
}

impl Samples for Wdl {
    const GAMES: f64 = 1.0;

    fn counts(&self) -> Vec<u64> {
        vec![self.losses, self.draws, self.wins]
    }
}

/// Openings played with both colours, counted by their total of 0, ½, 1, 1½ or 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair by the signs of the first player's two margins.
    pub fn add(&mut self, margins: [i32; 2]) {
        self.0[(2 + margins[0].signum() + margins[1].signum()) as usize] += 1;
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.into_iter().fold(0, u64::saturating_add)
    }
}

impl Samples for Pentanomial {
    const GAMES: f64 = 2.0;

    fn counts(&self) -> Vec<u64> {
        self.0.to_vec()
    }
}
