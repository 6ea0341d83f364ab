//! Dates and times of day, as people and loggers spell them.

use chrono::{Datelike, NaiveDate};
use input::Error;
use rayon::prelude::*;

use crate::{Content, Table};

/// How each month's name starts, in English and in other European languages.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fév fev",
    "mar mär mrz mrt",
    "apr avr abr",
    "may mai maj mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug avg aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
];
/// A day, in s.
const DAY: f64 = 86_400.0;
/// The ways to read a date such as `01/02/03`, as places among a stamp's `days`.
const DAY_FIRST: usize = 0;
const MONTH_FIRST: usize = 1;
const YEAR_FIRST: usize = 2;

/// What a cell says of a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stamp {
    /// The day's number if the day, the month or a two-digit year comes first. Where the cell leaves
    /// no doubt they are equal. A time of day has none.
    days: [Option<i32>; 3],
    /// Whether it has minutes and seconds alone, and so starts again each hour.
    lacks_hours: bool,
    /// Since that day's midnight, in UTC if the cell has a zone. NaN for an empty cell.
    seconds: f64,
}

impl Table {
    /// A column of numbers, dates or times of day as numbers that are in the same order. Numbers
    /// are kept. The others are seconds from the first row's midnight. A missing one is NaN.
    pub fn times(&self, column: usize) -> Result<Vec<f64>, Error> {
        let stamps: Vec<_> =
            if matches!(self.columns()[column].content, Content::Numbers | Content::Mixed) {
                let numbers = self.numbers(&[column])?;
                match unpacked(&numbers) {
                    Some(stamps) => stamps,
                    None => return Ok(numbers),
                }
            } else {
                (0..self.rows())
                    .into_par_iter()
                    .map(|row| Stamp::of(&self.text(row, column)))
                    .collect()
            };
        if let Some(row) = stamps.iter().position(Option::is_none) {
            let advice = "is no date or time; write it as 2024-01-31 12:00:00.5, or in seconds";
            return Err(self.error(row, column, advice));
        }
        let stamps = || stamps.iter().flatten();
        let Some(order) =
            order_of(stamps().map(|stamp| stamp.days).filter(|days| *days != [None; 3]))
        else {
            let row = stamps().position(|stamp| stamp.days != [stamp.days[0]; 3]);
            let advice =
                "may have the year, the day or the month first; write the dates as 2024-01-31";
            return Err(self.error(row.unwrap_or(0), column, advice));
        };
        let first = stamps().find_map(|stamp| stamp.days[order]).unwrap_or(0);
        let (mut passed, mut before) = (0.0, f64::NAN);
        let times = stamps().map(|stamp| match stamp.days[order] {
            Some(day) => f64::from(day - first) * DAY + stamp.seconds,
            None => {
                // A clock that jumps back by most of its period has started again.
                let period = if stamp.lacks_hours { 3600.0 } else { DAY };
                passed += period * f64::from(before - stamp.seconds > 0.75 * period);
                before = if stamp.seconds.is_nan() { before } else { stamp.seconds };
                passed + stamp.seconds
            }
        });
        Ok(times.collect())
    }
}

/// Which of each stamp's `days` a column means, if that is clear.
fn order_of(dates: impl Iterator<Item = [Option<i32>; 3]> + Clone) -> Option<usize> {
    let fits = |order: usize| dates.clone().all(|days| days[order].is_some());
    let days = |order: usize| dates.clone().filter_map(move |days| days[order]);
    let span = |order| days(order).max().unwrap_or(0) - days(order).min().unwrap_or(0);
    let is_sorted = |order| days(order).is_sorted() || days(order).map(|day| -day).is_sorted();
    // A log that runs past midnight is a day longer, not a month.
    let usual = [DAY_FIRST, MONTH_FIRST].into_iter().find(|&order| {
        let other = if order == DAY_FIRST { MONTH_FIRST } else { DAY_FIRST };
        fits(order) && (!fits(other) || span(order) <= 1 || days(DAY_FIRST).eq(days(MONTH_FIRST)))
    });
    // A day that is taken for the year scatters a few months over decades.
    let is_scattered = |order| !fits(order) || span(order) > 4 * span(YEAR_FIRST);
    if !(fits(YEAR_FIRST) && is_scattered(DAY_FIRST) && is_scattered(MONTH_FIRST)) {
        return usual;
    }
    match usual.filter(|&order| is_sorted(order) && span(YEAR_FIRST) > 1) {
        None => {
            (is_sorted(YEAR_FIRST) || !fits(DAY_FIRST) && !fits(MONTH_FIRST)).then_some(YEAR_FIRST)
        }
        sorted => sorted,
    }
}

/// Numbers such as 31012024 as dates. With the year first, they are in order as they are.
fn unpacked(numbers: &[f64]) -> Option<Vec<Option<Stamp>>> {
    let stamp = |&number: &f64| {
        let packed = number as u32;
        if number.is_nan() {
            return Some(Stamp::of(""));
        }
        let text =
            || format!("{}/{}/{}", packed / 1_000_000, packed / 10_000 % 100, packed % 10_000);
        let has_year = f64::from(packed) == number && (1970..2100).contains(&(packed % 10_000));
        has_year.then(|| Stamp::of(&text())).filter(Option::is_some)
    };
    numbers.iter().map(stamp).collect()
}

impl Stamp {
    fn of(text: &str) -> Option<Self> {
        if crate::is_missing(text) {
            return Some(Self { seconds: f64::NAN, ..Self::default() });
        }
        let Some(colon) = text.find(':') else {
            return Some(Self { days: days(text)?, ..Self::default() });
        };
        let date = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let seconds = seconds(&text[date.len()..])?;
        let date = date.trim_end_matches(['T', 't', ' ', ',', '_', '-']);
        let lacks_hours = !text[colon + 1..].contains(':')
            && text[colon..].get(3..4).is_some_and(|mark| ".,".contains(mark));
        Some(Self {
            days: if date.is_empty() { [None; 3] } else { days(date)? },
            lacks_hours,
            seconds,
        })
    }
}

/// `19:45:00.37`, `7:45 PM` or `19:45:00,37+01:00`. A spreadsheet's `45:00.4` is minutes and seconds.
fn seconds(text: &str) -> Option<f64> {
    let clock_end = text.find(|letter: char| !letter.is_ascii_digit() && !":.,".contains(letter));
    let (clock, rest) = text.split_at(clock_end.unwrap_or(text.len()));
    let mut fields = clock.split(':').map(|field| match field.contains(',') {
        true => field.replace(',', ".").parse::<f64>().ok(),
        false => field.parse().ok(),
    });
    let (first, second) = (fields.next()??, fields.next()??);
    let time = match (fields.next(), fields.next(), clock.rsplit(':').next()?.len()) {
        (Some(third), None, _) => 3600.0 * first + 60.0 * second + third?,
        // Some loggers set off the fraction with a colon too.
        (Some(third), Some(fraction), digits) => {
            3600.0 * first + 60.0 * second + third? + fraction? / 10_f64.powi(digits as i32)
        }
        (None, _, 3..) => 60.0 * first + second,
        (None, ..) => 3600.0 * first + 60.0 * second,
    };
    match rest.trim().trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" | "z" => Some(time),
        "AM" | "am" | "a.m." => Some(time % (0.5 * DAY)),
        "PM" | "pm" | "p.m." => Some(time % (0.5 * DAY) + 0.5 * DAY),
        zone if zone.starts_with(['+', '-']) => {
            let offset: i32 = zone.replace(':', "").parse().ok()?;
            let offset = if zone.len() <= 3 { 100 * i64::from(offset) } else { offset.into() };
            Some(time - (3600 * (offset / 100) + 60 * (offset % 100)) as f64)
        }
        _ => None,
    }
}

/// `2024-01-31`, `31.1.24`, `1/31/2024`, `31 Jan 2024`, `Jan 31st, 2024`, `31Jan2024`, `2024-01` or `jan.24`.
fn days(text: &str) -> Option<[Option<i32>; 3]> {
    let (mut numbers, mut count, mut month) = ([0_u32; 3], 0, None);
    for field in text.split(|letter: char| !letter.is_alphanumeric()).filter(|f| !f.is_empty()) {
        let word = field.trim_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
        let is_named = |names: &&str| names.split(' ').any(|name| word.starts_with(name));
        let named = if word.is_empty() { None } else { MONTHS.iter().position(is_named) };
        month = named.map(|index| index as u32 + 1).or(month);
        // Any other word is taken for the day of the week, unless it has digits.
        for digits in
            field.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty())
        {
            let is_known =
                named.is_some() || ["", "st", "nd", "rd", "th", "er"].contains(&word.as_str());
            *numbers.get_mut(count)? = digits.parse().ok().filter(|_| is_known)?;
            count += 1;
        }
    }
    let date = |year: u32, month, day| {
        // Two-digit years run from 1969 to 2068, as in POSIX.
        let year = match year {
            0..=68 => year + 2000,
            69..=99 => year + 1900,
            _ => year,
        };
        Some(NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?.num_days_from_ce())
    };
    let days = match (&numbers[..count], month) {
        (&[year @ (100..), month, day], None) => [date(year, month, day); 3],
        (&[first, second, last], None) => {
            let day_first = date(last, second, first);
            let month_first =
                if text.contains('.') { day_first } else { date(last, first, second) };
            [day_first, month_first, date(first, second, last).filter(|_| last < 100)]
        }
        (&[year @ (1000..), month] | &[month, year @ (1000..)], None) => [date(year, month, 1); 3],
        (&[year @ (100..), day] | &[day, year], Some(month)) => [date(year, month, day); 3],
        (&[year], Some(month)) => [date(year, month, 1); 3],
        (&[packed @ (10_000_000..)], None) => {
            [date(packed / 10_000, packed / 100 % 100, packed % 100); 3]
        }
        _ => return None,
    };
    (days != [None; 3]).then_some(days)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sheet;

    fn times(cells: &[&str]) -> Result<Vec<f64>, Error> {
        let rows: String = cells.iter().map(|cell| format!("{cell};1\n")).collect();
        Table::new(Sheet::from_text("log.csv".as_ref(), format!("when;x\n{rows}"))?)?.times(0)
    }

    #[test]
    fn every_spelling_gives_the_same_half_minute_over_midnight() {
        for pair in [
            ["2024-02-03 23:59:45.25", "2024-02-04 00:00:15.25"],
            ["2024-02-03T23:59:45.25Z", "2024-02-04T01:00:15.25+01:00"],
            ["03.02.2024 23:59:45,25", "4.2.24 0:00:15,25"],
            ["02/03/2024 11:59:45.25 PM", "02/04/2024 12:00:15.25 AM"],
            ["03/02/2024 23:59:45:250", "04/02/2024 00:00:15:250"],
            ["Sat, 3 Feb 2024 23:59:45.25", "Feb 4, 2024 00:00:15.25"],
            ["23:59:45.25", "00:00:15.25"],
        ] {
            assert_eq!(times(&pair).unwrap(), [86_385.25, 86_415.25], "{pair:?}");
        }
    }

    #[test]
    fn a_short_year_may_come_first_and_a_day_may_be_an_ordinal() {
        for dates in [
            ["24-01-13", "24-01-30", "24-02-02"],
            ["13-01-24", "30-01-24", "02-02-24"],
            ["13012024", "30012024", "02022024"],
            ["January 13th, 2024", "30Jan2024", "2nd Feb 2024"],
        ] {
            assert_eq!(times(&dates).unwrap(), [0.0, 17.0 * DAY, 20.0 * DAY], "{dates:?}");
        }
        assert!(
            times(&["24-01-13", "24-02-02", "24-01-30"])
                .unwrap_err()
                .to_string()
                .contains("the year")
        );
        assert_eq!(times(&["59:59.5", "00:00.5"]).unwrap(), [3599.5, 3600.5]);
    }

    #[test]
    fn months_have_names_and_doubt_is_an_error() {
        assert_eq!(times(&["avg.19", "okt.19", "2019-09"]).unwrap(), [0.0, 61.0 * DAY, 31.0 * DAY]);
        assert_eq!(times(&["1/2/2024", "13/2/2024"]).unwrap(), [0.0, 12.0 * DAY]);
        assert!(
            times(&["1/2/2024", "5/3/2024"])
                .unwrap_err()
                .to_string()
                .contains("the day or the month")
        );
        assert!(times(&["2024-02-30"]).unwrap_err().to_string().contains("log.csv:2"));
    }
}
