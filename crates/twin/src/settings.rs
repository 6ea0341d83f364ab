//! What is constant in a run: a table with a row for each log.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use input::{Error, File};
use serde::{Deserialize, Serialize};
use table::{Column, Content, Table, find_name};

/// A column whose name is made of these words only counts the runs.
const COUNTERS: [&str; 10] =
    ["run", "log", "file", "test", "id", "index", "no", "nr", "number", "name"];
/// A column whose name has such a word is a remark.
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

/// The words of a column's name, in lower case.
fn words(column: &Column) -> Vec<String> {
    let words = column.name.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_counter(column: &Column) -> bool {
    !column.is_named || words(column).iter().all(|word| COUNTERS.contains(&word.as_str()))
}

/// The text of each cell of a column.
fn cells(table: &Table, column: usize) -> impl Iterator<Item = Cow<'_, str>> {
    (0..table.rows()).map(move |row| table.text(row, column))
}

/// The column that names or numbers the logs, if one does.
fn key_column(table: &Table, logs: &[PathBuf]) -> Option<usize> {
    let columns = table.columns();
    let may_be_key = |&index: &usize| {
        let column = &columns[index];
        column.content != Content::Numbers || column.is_named && is_counter(column)
    };
    let logs_named = |index: usize| {
        let is_named = |log: &&PathBuf| cells(table, index).any(|cell| likeness(&cell, log) > 0);
        logs.iter().filter(is_named).count()
    };
    // In reverse, so that the leftmost column wins a tie.
    let candidates = (0..columns.len()).rev().filter(may_be_key);
    let key = candidates.max_by_key(|&index| (logs_named(index), is_counter(&columns[index])))?;
    // Text such as `map 2` may be a setting that happens to hold one log's number.
    let named = logs_named(key);
    (named == logs.len() || named > 0 && is_counter(&columns[key])).then_some(key)
}

/// Whether a table with no key column seems to be about other logs, or in another order: it has
/// file names, or a counter that does not rise.
fn names_other_logs(table: &Table) -> bool {
    table.columns().iter().enumerate().any(|(index, column)| {
        let numbers = cells(table, index).map(|cell| cell.parse::<u32>().ok());
        let counts_up = numbers.is_sorted_by(|a, b| a.is_some() && a < b);
        is_counter(column) && !counts_up
            || cells(table, index).any(|cell| cell.to_lowercase().ends_with(".csv"))
    })
}

/// The columns of numbers that are neither the key, nor counters, nor remarks.
fn setting_columns(table: &Table, key: Option<usize>) -> Result<Vec<usize>, Error> {
    let mut settings = Vec::new();
    for (index, column) in table.columns().iter().enumerate() {
        let is_remark = words(column).iter().any(|word| REMARKS.contains(&word.as_str()));
        if Some(index) == key || is_counter(column) || is_remark {
            continue;
        }
        match column.content {
            Content::Text if cells(table, index).any(|cell| cell != table.text(0, index)) => {
                let advice = "is a word; number the setting's positions, or call the column `note`";
                return Err(table.error(0, index, advice));
            }
            Content::Text | Content::Empty => {}
            Content::Numbers | Content::Mixed => settings.push(index),
        }
    }
    if settings.is_empty() {
        return Err(Error::in_file(table.path(), "has no named column of numbers"));
    }
    Ok(settings)
}

impl Settings {
    /// Reads the table. One of its columns names or numbers the logs. Without one its rows are in
    /// their order, if they `may_be_in_order`.
    pub fn open(file: &File, logs: &[PathBuf], may_be_in_order: bool) -> Result<Self, Error> {
        let table = Table::open(file, None)?;
        let key = key_column(&table, logs);
        if key.is_none()
            && (table.rows() != logs.len() || names_other_logs(&table) || !may_be_in_order)
        {
            let advice = format!(
                "it is not clear which of its {} rows is for `{}`; give it a column `file` of the logs' names",
                table.rows(),
                logs.first().cloned().unwrap_or_default().display()
            );
            return Err(Error::in_file(file.path(), advice));
        }
        let columns = setting_columns(&table, key)?;
        let mut runs = Vec::new();
        for (row, values) in table.numbers(&columns)?.chunks(columns.len()).enumerate() {
            let name = match key {
                Some(key) => table.text(row, key).into_owned(),
                None => logs[row].display().to_string(),
            };
            if values.iter().all(|value| value.is_finite()) {
                runs.push((name, values.to_vec()));
            }
        }
        let names = columns.iter().map(|&column| table.columns()[column].name.clone()).collect();
        let mut settings = Self { names, runs };
        settings.forget_folders();
        for log in logs {
            settings.row(log).map_err(|advice| Error::in_file(file.path(), advice))?;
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

    /// The values of the row whose name fits a log best, or else advice.
    fn row(&self, log: &Path) -> Result<&[f64], String> {
        let best =
            self.runs.iter().map(|(name, _)| likeness(name, log)).max().filter(|&best| best > 0);
        let mut rows = self.runs.iter().filter(|(name, _)| Some(likeness(name, log)) == best);
        match rows.next() {
            Some((_, first)) if rows.all(|(_, other)| other == first) => Ok(first),
            Some(_) => Err(format!("has two different rows for `{}`; keep one", log.display())),
            None => Err(format!("has no complete row for `{}`; add one", log.display())),
        }
    }
}

/// How well a name fits a log, where 0 is not at all: by the parts at the end of its path that it spells, with or without
/// the extension, or least by the number in a name such as `run-05.csv`.
fn likeness(name: &str, log: &Path) -> usize {
    let (name, log) = (name.to_lowercase(), log.to_string_lossy().to_lowercase());
    let bare = log.rsplit_once('.').map_or(log.as_str(), |(bare, _)| bare);
    let shared_parts = |path: &str| {
        let pairs = name.rsplit(['/', '\\']).zip(path.rsplit(['/', '\\']));
        pairs.take_while(|(given, own)| given == own).count()
    };
    // `run-05` gives the stem `run` and the number 5.
    let numbered = |text: &str| {
        let word = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let stem = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_owned();
        Some((stem, text[word.len()..].parse::<u64>().ok()?))
    };
    let both = numbered(&name).zip(bare.rsplit(['/', '\\']).next().and_then(numbered));
    let has_number = both.is_some_and(|((given_stem, given_number), (stem, number))| {
        let is_bare_number = given_stem.is_empty() && stem.chars().all(char::is_alphabetic);
        given_number == number && (given_stem == stem || is_bare_number)
    });
    2 * shared_parts(&log).max(shared_parts(bare)) + usize::from(has_number)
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
