//! Dates as records and people spell them.

use std::str::FromStr;

use time::{Date, Month, OffsetDateTime};

/// The days from a first to a last: a year, a month, a day, or a range of those.
///
/// ```
/// # use outflank_records::Period;
/// assert_eq!("2021".parse::<Period>().unwrap(), "2021-01..31 Dec 2021".parse().unwrap());
/// assert!("03/04/2021".parse::<Period>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    first: Date,
    last: Date,
}

/// Text that is not one [`Period`].
#[derive(Debug, thiserror::Error)]
#[error(
    "write the year first, as in 2021, 2021-03 or 2021-03-14, or a range such as 2019..2021-06 or 2019.."
)]
pub struct PeriodError;

impl Period {
    const ALWAYS: Self = Self { first: Date::MIN, last: Date::MAX };

    /// Whether a record's `date` lies in this period, if the date is exact enough to tell.
    pub(crate) fn holds(self, date: &str) -> Option<bool> {
        let holds = |Self { first, last }| match (first, last) {
            _ if self.first <= first && last <= self.last => Some(true),
            _ if last < self.first || self.last < first => Some(false),
            _ => None,
        };
        let mut readings = Self::readings(date);
        if readings.is_empty() {
            // Whatever the rest may mean, the year is plain.
            let years = numbers(date).into_iter().filter(|&(digits, _)| digits == 4);
            readings.extend(years.filter_map(|(_, year)| Self::of(year, None, None)));
        }
        readings.into_iter().map(holds).reduce(|a, b| a.filter(|_| a == b))?
    }

    /// The year, or its month, or that month's day.
    fn of(year: u32, month: Option<u32>, day: Option<u32>) -> Option<Self> {
        let (year, byte) = (year as i32, |number: u32| u8::try_from(number).ok());
        let date = |month: u32, day: u32| {
            Date::from_calendar_date(year, Month::try_from(byte(month)?).ok()?, byte(day)?).ok()
        };
        let end = date(month.unwrap_or(12), 1)?;
        let last = end.replace_day(byte(day.unwrap_or(end.month().length(year).into()))?).ok()?;
        Some(Self { first: date(month.unwrap_or(1), day.unwrap_or(1))?, last })
    }

    /// All that a date may mean. Only the order of its day and month can be in doubt.
    fn readings(text: &str) -> Vec<Self> {
        let month = text.split(|c: char| !c.is_alphabetic()).find_map(month_named);
        // After `??` or a month in another language, nobody knows what the next number is.
        let ends = |c: char| month.is_none() && (c == '?' || c.is_alphabetic());
        let text = text.trim_start_matches(|c: char| !c.is_ascii_digit());
        let numbers = numbers(text.split(ends).next().unwrap_or(text));
        let day = |year, month, day| Self::of(year, Some(month), Some(day));
        let mut found: Vec<_> = match (month, &numbers[..]) {
            // The Generic Game Server once wrote seconds since 1970.
            (None, &[(9 | 10, seconds)]) => {
                let date = OffsetDateTime::from_unix_timestamp(seconds.into()).ok();
                vec![date.map(|it| Self { first: it.date(), last: it.date() })]
            }
            (None, &[(8, all), ..]) => vec![day(all / 10_000, all / 100 % 100, all % 100)],
            (None, &[(4, year), ref rest @ ..]) => {
                let [month, day] =
                    [0, 1].map(|at| rest.get(at).map(|it| it.1).filter(|&it| it > 0));
                vec![Self::of(year, month, month.and(day))]
            }
            (None, &[(_, a), (_, b), (4, year), ..]) => vec![day(year, a, b), day(year, b, a)],
            (None, &[(_, month), (4, year)]) | (Some(month), &[(4, year)]) => {
                vec![Self::of(year, Some(month), None)]
            }
            (Some(month), &[(4, year), (_, number), ..] | &[(_, number), (4, year), ..]) => {
                vec![day(year, month, number)]
            }
            _ => Vec::new(),
        };
        found.dedup();
        found.into_iter().flatten().collect()
    }
}

/// Each number in a text, after the count of its digits. A day with its time, in 14, is the day.
fn numbers(text: &str) -> Vec<(usize, u32)> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    let runs = runs.map(|it| if it.len() == 14 { &it[..8] } else { it });
    runs.map_while(|it| Some((it.len(), it.parse().ok()?))).collect()
}

/// Whether a text has nothing but the parts of one date.
fn is_one_date(text: &str) -> bool {
    let parts =
        Vec::from_iter(text.trim().split(['-', '.', '/', ' ']).map(|it| it.trim_end_matches(',')));
    let is_part = |it: &&str| it.parse::<u32>().is_ok() || month_named(it).is_some();
    parts.len() <= 3 && parts.iter().all(is_part)
}

/// The number of the month whose English name begins with this word.
fn month_named(word: &str) -> Option<u32> {
    let name = |number: u8| Month::December.nth_next(number).to_string().to_lowercase();
    let number = (1..=12).find(|&it| word.len() >= 3 && name(it).starts_with(&word.to_lowercase()));
    number.map(u32::from)
}

impl FromStr for Period {
    type Err = PeriodError;

    fn from_str(text: &str) -> Result<Self, PeriodError> {
        let end = |text: &str| match Self::readings(text)[..] {
            [period] if is_one_date(text) => Ok(period),
            [] if text.trim().is_empty() => Ok(Self::ALWAYS),
            _ => Err(PeriodError),
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let period = Self { first: end(first)?.first, last: end(last)?.last };
        Some(period).filter(|it| it.first <= it.last && *it != Self::ALWAYS).ok_or(PeriodError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_in_any_spelling_is_in_its_period_unless_it_is_too_vague_to_tell() {
        let march: Period = "2002-03".parse().unwrap();
        let inside = "2002.03.28|2002-03-28T10:00|2002.03.28_13:24:03.MST|28.03.2002|3/28/2002|\
                      28 March 2002|Mar 28, 2002|20020328|1017350286|2002.03.??|03/2002|3.3.2002";
        for date in inside.split('|') {
            assert_eq!(march.holds(date), Some(true), "{date}");
        }
        let years = ["2001", "14 juin 2001", "Sun Mar 14 10:20:30 2021", "2021.??.14"];
        let days = ["2002.04.01", "05/06/2002", "February 2002", "20020401103000"];
        for date in years.into_iter().chain(days) {
            assert_eq!(march.holds(date), Some(false), "{date}");
        }
        for date in ["2002", "2002.??.03", "3 okt 2002", "03/04/2002", "spring", "2002.02.30"] {
            assert_eq!(march.holds(date), None, "{date}");
        }
        assert_eq!("..2002".parse::<Period>().unwrap().holds("1977"), Some(true));
        for wrong in
            ["", "..", "2003..2002", "2019-2021", "2003-", ">2003", "2003-12-15 to 2009-12-31"]
        {
            assert!(wrong.parse::<Period>().is_err(), "{wrong}");
        }
    }
}
