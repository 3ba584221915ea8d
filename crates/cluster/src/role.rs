//! What a job is for.

use std::ops::Range;
use std::str::FromStr;

/// The part that a job has in the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// `coordinator`: find what is missing, and submit tasks for it.
    Coordinator,
    /// `10..20`: play these games, or pairs of games.
    Task(Range<u64>),
}

impl FromStr for Role {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let task = || {
            let (start, end) = text.split_once("..")?;
            Some(start.parse().ok()?..end.parse().ok()?).filter(|units| !units.is_empty())
        };
        match text {
            "coordinator" => Ok(Self::Coordinator),
            _ => task().map(Self::Task).ok_or("a role is `coordinator`, or a range such as 0..10"),
        }
    }
}
