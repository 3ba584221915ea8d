//! Text that comes from, or goes to, another program.

use std::time::Duration;

/// No time is longer, so that sums of times and instants cannot overflow.
const YEAR_SECONDS: f64 = 366.0 * 86_400.0;

/// A number of seconds as a time, if it lies between zero and a year.
pub fn seconds(count: f64) -> Option<Duration> {
    (0.0..=YEAR_SECONDS).contains(&count).then(|| Duration::from_secs_f64(count))
}

/// Seconds as a protocol gives them. A clock that has run out may be reported as less than zero.
pub fn parse_seconds(word: &str) -> Option<Duration> {
    let count = word.trim().parse::<f64>().ok().filter(|count| count.is_finite())?;
    seconds(count.clamp(0.0, YEAR_SECONDS))
}

/// The first word of a line, and the rest without the spaces around it.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}
