//! What a job is for.

use std::ops::Range;
use std::str::FromStr;

/// The part that a job has in its command, as the value of `--job`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// `lead`: find what is missing, and submit tasks for it.
    Lead,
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
            "lead" => Ok(Self::Lead),
            _ => task().map(Self::Task).ok_or("this flag is for the jobs that --cluster submits"),
        }
    }
}
