//! Sharing games out among tasks.

use std::ops::Range;

/// The most tasks in an array. Slurm's own limit is 1,001, unless a site has changed it.
pub const MAX_TASKS: u32 = 1000;

/// The tasks for work that would take one task so many `seconds`.
///
/// They grow both more and longer with the work: a minute makes 4, an hour 30 of two minutes, and
/// 1,000 hours 950 of an hour. Small work is thus spread, and large work spares the scheduler.
pub fn usual_tasks(seconds: f64) -> u32 {
    ((seconds / 4.0).sqrt().ceil() as u32).clamp(1, MAX_TASKS)
}

pub(crate) fn count(ranges: &[Range<u64>]) -> u64 {
    ranges.iter().map(|range| range.end - range.start).sum()
}

/// At most `tasks` ranges that hold equal shares of the ordered `missing` ones.
pub(crate) fn split(missing: &[Range<u64>], tasks: u32) -> Vec<Range<u64>> {
    let total = count(missing);
    let tasks = u64::from(tasks).min(total);
    let (mut at, mut before) = (0, 0);
    // The missing number with this rank; ranks only rise.
    let mut number = |rank: u64| {
        while rank - before >= missing[at].end - missing[at].start {
            before += missing[at].end - missing[at].start;
            at += 1;
        }
        missing[at].start + (rank - before)
    };
    let edge = |task: u64| (u128::from(total) * u128::from(task) / u128::from(tasks)) as u64;
    (0..tasks).map(|task| number(edge(task))..number(edge(task + 1) - 1) + 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_get_equal_shares_of_what_is_missing() {
        assert_eq!(split(&[0..3, 10..11, 20..25], 3), [0..3, 10..22, 22..25]);
        assert_eq!(split(&[5..6, 8..9], 1000), [5..6, 8..9]);
        assert_eq!(split(&[], 4), []);
    }

    #[test]
    fn tasks_grow_with_the_root_of_the_work() {
        assert_eq!([0.0, 60.0, 3600.0, 3.6e6, 1e12].map(usual_tasks), [1, 4, 30, 949, 1000]);
    }
}
