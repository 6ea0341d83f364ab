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
/// In s.
const DAY: f64 = 86_400.0;

/// What a cell says of a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Stamp {
    /// The day's number if the day comes before the month, and if it comes after. Where the cell
    /// leaves no doubt they are equal. A time of day has neither.
    days: [Option<i32>; 2],
    /// Since that day's midnight, in UTC if the cell has a zone. NaN for an empty cell.
    seconds: f64,
}

impl Table {
    /// A column of numbers, dates or times of day as numbers that are in the same order. Numbers
    /// are kept. The others are seconds from the first row's midnight. A missing one is NaN.
    pub fn times(&self, column: usize) -> Result<Vec<f64>, Error> {
        if matches!(self.columns()[column].content, Content::Numbers | Content::Mixed) {
            return self.numbers(&[column]);
        }
        let read = |row| Stamp::of(&self.text(row, column));
        let stamps: Vec<_> = (0..self.rows()).into_par_iter().map(read).collect();
        if let Some(row) = stamps.iter().position(Option::is_none) {
            let advice = "is no date or time; write it as 2024-01-31 12:00:00.5, or in seconds";
            return Err(self.error(row, column, advice));
        }
        let stamps = || stamps.iter().flatten();
        let fits = |order: usize| {
            stamps().all(|stamp| stamp.days[order].is_some() || stamp.days == [None; 2])
        };
        let in_doubt = || stamps().position(|stamp| stamp.days[0] != stamp.days[1]);
        let span = |order: usize| {
            let days = || stamps().filter_map(|stamp| stamp.days[order]);
            days().max().unwrap_or(0) - days().min().unwrap_or(0)
        };
        // A log that runs past midnight is a day longer, not a month.
        let order = (0..2).find(|&order| {
            fits(order) && (!fits(1 - order) || span(order) <= 1 || in_doubt().is_none())
        });
        let Some(order) = order else {
            let advice = "may have the day or the month first; write the dates as 2024-01-31";
            return Err(self.error(in_doubt().unwrap_or(0), column, advice));
        };
        let first = stamps().find_map(|stamp| stamp.days[order]).unwrap_or(0);
        let (mut midnights, mut before) = (0.0, f64::NAN);
        let times = stamps().map(|stamp| match stamp.days[order] {
            Some(day) => f64::from(day - first) * DAY + stamp.seconds,
            None => {
                midnights += f64::from(before - stamp.seconds > 0.75 * DAY);
                before = if stamp.seconds.is_nan() { before } else { stamp.seconds };
                midnights * DAY + stamp.seconds
            }
        });
        Ok(times.collect())
    }
}

impl Stamp {
    fn of(text: &str) -> Option<Self> {
        if crate::is_missing(text) {
            return Some(Self { seconds: f64::NAN, ..Self::default() });
        }
        let Some(colon) = text.find(':') else {
            return Some(Self { days: days(text)?, seconds: 0.0 });
        };
        let date = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let seconds = seconds(&text[date.len()..])?;
        let date = date.trim_end_matches(['T', 't', ' ', ',', '_', '-']);
        Some(Self { days: if date.is_empty() { [None; 2] } else { days(date)? }, seconds })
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

/// `2024-01-31`, `31.1.24`, `1/31/2024`, `31 Jan 2024`, `Jan 31, 2024`, `2024-01` or `jan.24`.
fn days(text: &str) -> Option<[Option<i32>; 2]> {
    let (mut numbers, mut count, mut month) = ([0_u32; 3], 0, None);
    for field in text.split(|letter: char| !letter.is_alphanumeric()).filter(|f| !f.is_empty()) {
        if let Ok(number) = field.parse() {
            *numbers.get_mut(count)? = number;
            count += 1;
        } else {
            // Any other word is taken for the day of the week.
            let word = field.to_lowercase();
            let is_named = |names: &&str| names.split(' ').any(|name| word.starts_with(name));
            month = MONTHS.iter().position(is_named).map(|index| index as u32 + 1).or(month);
        }
    }
    let date = |year: u32, month, day| {
        let year = [year.checked_add(2000)?, year + 1900, year]
            [(year > 68) as usize + (year > 99) as usize];
        Some(NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?.num_days_from_ce())
    };
    let days = match (&numbers[..count], month) {
        (&[year @ (100..), month, day], None) => [date(year, month, day); 2],
        (&[day, month, year], None) if text.contains('.') => [date(year, month, day); 2],
        (&[first, second, year], None) => [date(year, second, first), date(year, first, second)],
        (&[year @ (1000..), month] | &[month, year @ (1000..)], None) => [date(year, month, 1); 2],
        (&[year @ (100..), day] | &[day, year], Some(month)) => [date(year, month, day); 2],
        (&[year], Some(month)) => [date(year, month, 1); 2],
        (&[packed @ (10_000_000..)], None) => {
            [date(packed / 10_000, packed / 100 % 100, packed % 100); 2]
        }
        _ => return None,
    };
    (days != [None; 2]).then_some(days)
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
    fn months_have_names_and_doubt_is_an_error() {
        assert_eq!(times(&["avg.19", "okt.19", "2019-09"]).unwrap(), [0.0, 61.0 * DAY, 31.0 * DAY]);
        assert_eq!(times(&["1/2/2024", "13/2/2024"]).unwrap(), [0.0, 12.0 * DAY]);
        assert!(times(&["1/2/2024", "5/3/2024"]).unwrap_err().0.contains("the day or the month"));
        assert!(times(&["2024-02-30"]).unwrap_err().0.contains("log.csv:2"));
    }
}
