//! What is constant in a run: a table with a row for each log.

use std::path::{Path, PathBuf};

use input::Error;
use serde::{Deserialize, Serialize};
use table::{Column, Content, Table, find_name};

/// A column whose name is made of these words only counts the runs.
const COUNTERS: [&str; 10] =
    ["run", "log", "file", "test", "id", "index", "no", "nr", "number", "name"];
/// One whose name has such a word is a remark.
const REMARKS: [&str; 9] = [
    "note",
    "notes",
    "remark",
    "remarks",
    "comment",
    "comments",
    "description",
    "date",
    "operator",
];

/// Each log's settings.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Settings {
    /// The settings' columns.
    pub names: Vec<String>,
    /// A log's file name, the end of its path or its number, and its values.
    runs: Vec<(String, Vec<f64>)>,
}

fn words(column: &Column) -> Vec<String> {
    let words = column.name.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_counter(column: &Column) -> bool {
    !column.is_named || words(column).iter().all(|word| COUNTERS.contains(&word.as_str()))
}

impl Settings {
    /// Reads the table. One of its columns names or numbers the logs. Without one its rows are in
    /// their order, if they `may_be_in_order`.
    pub fn read(path: &Path, logs: &[PathBuf], may_be_in_order: bool) -> Result<Self, Error> {
        let table = Table::read(path, None)?;
        let (columns, rows) = (table.columns(), 0..table.rows());
        let cells = |column: usize| {
            rows.clone().map(move |row| (row, column)).map(|(row, column)| table.text(row, column))
        };
        let may_be_key = |&column: &usize| {
            columns[column].content != Content::Numbers
                || columns[column].is_named && is_counter(&columns[column])
        };
        let named = |column: usize| {
            logs.iter().filter(|log| cells(column).any(|cell| fit(&cell, log) > 0)).count()
        };
        let key = (0..columns.len())
            .rev()
            .filter(may_be_key)
            .max_by_key(|&column| (named(column), is_counter(&columns[column])));
        // Text such as `map 2` may be a setting that happens to hold one log's number.
        let key = key.filter(|&column| {
            named(column) == logs.len() || named(column) > 0 && is_counter(&columns[column])
        });
        let counts_up = |column: usize| {
            cells(column)
                .map(|cell| cell.parse::<u32>().ok())
                .is_sorted_by(|a, b| a.is_some() && a < b)
        };
        let names_others = (0..columns.len()).any(|column| {
            is_counter(&columns[column]) && !counts_up(column)
                || cells(column).any(|cell| cell.to_lowercase().ends_with(".csv"))
        });
        if key.is_none() && (table.rows() != logs.len() || names_others || !may_be_in_order) {
            let (count, log) = (table.rows(), logs[0].display());
            let advice = format!(
                "it is not clear which of its {count} rows is for `{log}`; give it a column `file` of the logs' names"
            );
            return Err(Error::in_file(path, advice));
        }
        let mut used = Vec::new();
        for (index, column) in columns.iter().enumerate().filter(|(at, _)| Some(*at) != key) {
            match column.content {
                _ if is_counter(column)
                    || words(column).iter().any(|word| REMARKS.contains(&word.as_str())) => {}
                Content::Text if cells(index).any(|cell| cell != table.text(0, index)) => {
                    let advice =
                        "is a word; number the setting's positions, or call the column `note`";
                    return Err(table.error(0, index, advice));
                }
                Content::Text | Content::Empty => {}
                Content::Numbers | Content::Mixed => used.push(index),
            }
        }
        if used.is_empty() {
            return Err(Error::in_file(path, "has no named column of numbers"));
        }
        let values = table.numbers(&used)?;
        let name = |row: usize| match key {
            Some(key) => table.text(row, key).into_owned(),
            None => logs[row].display().to_string(),
        };
        let runs = values
            .chunks(used.len())
            .enumerate()
            .filter(|(_, run)| run.iter().all(|value| value.is_finite()));
        let names = used.iter().map(|&column| columns[column].name.clone()).collect();
        let mut settings =
            Self { names, runs: runs.map(|(row, run)| (name(row), run.into())).collect() };
        settings.forget_folders();
        for log in logs {
            settings.row(log).map_err(|advice| Error::in_file(path, advice))?;
        }
        Ok(settings)
    }

    /// Shortens each run's name to the end that tells it from the others, so that a stored twin
    /// does not show its author's folders.
    pub fn forget_folders(&mut self) {
        let names = short_names(self.runs.iter().map(|(name, _)| name));
        self.runs.iter_mut().zip(names).for_each(|(run, name)| run.0 = name);
    }

    /// A setting of a log, if it has a row here.
    pub fn value(&self, log: &Path, name: &str) -> Option<f64> {
        let column = find_name("setting", name, self.names.iter().map(String::as_str)).ok()?;
        self.row(log).ok()?.get(column).copied()
    }

    fn row(&self, log: &Path) -> Result<&[f64], String> {
        let best = self.runs.iter().map(|(name, _)| fit(name, log)).max().filter(|&best| best > 0);
        let mut rows = self.runs.iter().filter(|(name, _)| Some(fit(name, log)) == best);
        match rows.next() {
            Some((_, first)) if rows.all(|(_, other)| other == first) => Ok(first),
            Some(_) => Err(format!("has two different rows for `{}`; keep one", log.display())),
            None => Err(format!("has no complete row for `{}`; add one", log.display())),
        }
    }
}

/// How well a name fits a log: by the parts at the end of its path that it spells, with or without
/// the extension, or least by the number in a name such as `run-05.csv`.
fn fit(name: &str, log: &Path) -> usize {
    let (name, log) = (name.to_lowercase(), log.to_string_lossy().to_lowercase());
    let bare = log.rsplit_once('.').map_or(log.as_str(), |(bare, _)| bare);
    let common = |path: &str| {
        let pairs = name.rsplit(['/', '\\']).zip(path.rsplit(['/', '\\']));
        pairs.take_while(|(given, own)| given == own).count()
    };
    let numbered = |text: &str| {
        let word = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let stem = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
        Some((stem, text[word.len()..].parse::<u64>().ok()?))
    };
    let both = numbered(&name).zip(bare.rsplit(['/', '\\']).next().and_then(numbered));
    let has_number = both.is_some_and(|(given, own)| {
        given.1 == own.1
            && (given.0 == own.0 || given.0.is_empty() && own.0.chars().all(char::is_alphabetic))
    });
    2 * common(&log).max(common(bare)) + usize::from(has_number)
}

/// As little of the end of each log's path as tells it from the others: its file name, as a rule.
pub fn short_names(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<String> {
    // A table of settings may have been written on another system, so both separators count.
    let split = |path: &Path| path.to_string_lossy().split(['/', '\\']).map(String::from).collect();
    let paths: Vec<Vec<String>> = paths.into_iter().map(|path| split(path.as_ref())).collect();
    let short_name = |path: &Vec<String>| {
        let is_own =
            |end: &&[String]| paths.iter().all(|other| other == path || !other.ends_with(end));
        let mut ends = (0..path.len()).rev().map(|start| &path[start..]);
        ends.find(is_own).unwrap_or(path).join("/")
    };
    paths.iter().map(short_name).collect()
}
