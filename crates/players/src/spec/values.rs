//! Numbers, times and command lines as people type them. An error is the remedy, in words.

use std::ops::RangeInclusive;
use std::time::Duration;

use outflank_engine::Clock;
use outflank_protocol::seconds;

/// Units of time in seconds. Of two that end alike, the longer comes first.
const UNITS: [(&str, f64); 6] =
    [("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0)];

pub fn number(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("write a whole number from {} to {}", range.start(), range.end()))
}

/// A time of more than zero with its unit; a bare number is seconds.
///
/// ```
/// # use outflank_players::parse_duration;
/// assert_eq!(parse_duration("1.5m").unwrap().as_secs(), 90);
/// assert_eq!(parse_duration("250ms"), parse_duration("0.25"));
/// ```
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let advice = "write a time such as 100ms, 2.5s, 10m or 1h, more than zero and up to a year";
    duration(text).filter(|time| !time.is_zero()).ok_or_else(|| advice.to_owned())
}

fn duration(text: &str) -> Option<Duration> {
    let split = |&(unit, size)| Some((text.strip_suffix(unit)?, size));
    let (count, size) = UNITS.iter().find_map(split).unwrap_or((text, 1.0));
    seconds(count.trim().parse::<f64>().ok()? * size)
}

pub fn clock(text: &str) -> Result<Clock, String> {
    let (start, increment) = text.split_once('+').unwrap_or((text, "0"));
    match (parse_duration(start), duration(increment)) {
        (Ok(remaining), Some(increment)) => Ok(Clock { remaining, increment }),
        _ => Err("write the seconds for the game and those added a move, such as 10+0.1".into()),
    }
}

/// The words of a command line; there is at least one.
pub fn command(text: &str) -> Result<Vec<String>, String> {
    // On Windows a backslash separates folders and escapes nothing.
    let text = if cfg!(windows) { text.replace('\\', "\\\\") } else { text.to_owned() };
    match shlex::split(&text) {
        None => Err("a quote is not closed; write \\, for a comma inside the command".into()),
        Some(words) if words.is_empty() => Err("the command is missing".into()),
        Some(words) => Ok(words),
    }
}
