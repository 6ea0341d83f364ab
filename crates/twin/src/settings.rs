//! What is constant in a run: a table with a row for each log.

use std::path::{Path, PathBuf};

use input::Error;
use serde::{Deserialize, Serialize};
use table::{Content, Table, find_name};

/// Columns that only count the runs.
const COUNTERS: [&str; 7] = ["run", "log", "file", "id", "index", "no", "number"];

/// Each log's settings.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Settings {
    /// The settings' columns.
    pub names: Vec<String>,
    /// A log's file name or the end of its path, and its values.
    runs: Vec<(String, Vec<f64>)>,
}

impl Settings {
    /// Reads the table. One of its columns names the logs, or else its rows are in their order.
    /// A column of two words, such as `soft` and `firm`, is refused; other text is a remark.
    pub fn read(path: &Path, logs: &[PathBuf]) -> Result<Self, Error> {
        let table = Table::read(path, None)?;
        let (columns, rows) = (table.columns(), 0..table.rows());
        let names_a_log = |&column: &usize| {
            let is_named =
                |log: &PathBuf| rows.clone().any(|row| fit(&table.text(row, column), log) > 0);
            let is_text = columns[column].content != Content::Numbers;
            if is_text { logs.iter().any(is_named) } else { logs.iter().all(is_named) }
        };
        let key = (0..columns.len()).find(names_a_log);
        let names_files = |row| (0..columns.len()).any(|at| table.text(row, at).ends_with(".csv"));
        if key.is_none() && (table.rows() != logs.len() || rows.clone().any(names_files)) {
            let (count, log) = (table.rows(), logs[0].display());
            let advice = format!(
                "none of its {count} rows names `{log}`; give it a column of the logs' file names"
            );
            return Err(Error::in_file(path, advice));
        }
        let mut used = Vec::new();
        for (index, column) in columns.iter().enumerate().filter(|(at, _)| Some(*at) != key) {
            let name = column.name.to_lowercase();
            let is_remark = ["note", "remark", "comment", "descr", "date", "name", "file"]
                .iter()
                .any(|word| name.contains(word));
            let varies = || rows.clone().any(|row| table.text(row, index) != table.text(0, index));
            match column.content {
                _ if !column.is_named || COUNTERS.contains(&name.as_str()) => {}
                Content::Text if !is_remark && varies() => {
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
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(table.error(at / used.len(), used[at % used.len()], "needs a number"));
        }
        let name = |row: usize| match key {
            Some(key) => table.text(row, key).into_owned(),
            None => distinct_end(&logs[row], logs),
        };
        let runs = values.chunks(used.len()).enumerate().map(|(row, run)| (name(row), run.into()));
        let names = used.iter().map(|&column| columns[column].name.clone()).collect();
        let settings = Self { names, runs: runs.collect() };
        for log in logs {
            settings.row(log).map_err(|advice| Error::in_file(path, advice))?;
        }
        Ok(settings)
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
            None => Err(format!("has no row for `{}`; add one", log.display())),
        }
    }
}

/// How many parts at the end of a log's path a name spells. Its extension may be left out.
fn fit(name: &str, log: &Path) -> usize {
    let (name, log) = (name.to_lowercase(), log.to_string_lossy().to_lowercase());
    let bare = log.rsplit_once('.').map_or(log.as_str(), |(bare, _)| bare);
    let common = |path: &str| {
        let pairs = name.rsplit(['/', '\\']).zip(path.rsplit(['/', '\\']));
        pairs.take_while(|(given, own)| given == own).count()
    };
    common(&log).max(common(bare))
}

/// As little of a log's path as tells it from the others.
fn distinct_end(log: &Path, logs: &[PathBuf]) -> String {
    let parts: Vec<_> = log.iter().collect();
    let mut ends = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<PathBuf>());
    let is_own = |end: &PathBuf| logs.iter().all(|other| other == log || !other.ends_with(end));
    ends.find(is_own).unwrap_or(log.to_owned()).display().to_string()
}
