//! How far the work in a folder is meant to go.

use std::path::Path;

use outflank_store::FileError;
use serde::{Deserialize, Serialize};

use crate::Manifest;

/// The file that holds a [`Goal`].
pub const GOAL_FILE: Manifest = Manifest { name: "goal", file: "goal.toml", version: 1 };

/// The totals that the latest command asked of a folder. They decide no game: they are for telling
/// how far the work is, and what is missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Games.
    pub games: Option<u64>,
    /// The games between each two engines of a tournament.
    pub games_each: Option<u64>,
    /// Generations of learning.
    pub generations: Option<u64>,
    /// Seconds of learning.
    pub seconds: Option<f64>,
    /// The gigabytes that a run's folder may take.
    pub disk: Option<f64>,
    /// Whether the work has come to its end, which a verdict or the clock can bring early.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ended: bool,
}

impl Goal {
    /// The goal of `folder`, which is empty if none was recorded.
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        Ok(GOAL_FILE.read(folder)?.unwrap_or_default())
    }

    /// Whether both have the same totals.
    pub fn agrees(self, other: Self) -> bool {
        Self { ended: other.ended, ..self } == other
    }

    /// Makes this the goal of `folder`.
    pub fn record(&self, folder: &Path) -> Result<(), FileError> {
        if Self::read(folder).is_ok_and(|stored| stored == *self) {
            return Ok(());
        }
        GOAL_FILE.replace(folder, self)
    }
}
