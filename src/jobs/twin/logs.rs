//! The options that say which logs to read, and how.

use std::path::PathBuf;

use input::Error;
use serde::Deserialize;
use twin::{Clock, LogReader, LogSet, SplitBy};

use crate::jobs::Common;

/// How to read a log.
#[derive(Clone, Debug, Default, clap::Args, Deserialize)]
pub struct Reading {
    /// The column of times: seconds, a unit that its name gives, or date-time stamps
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// The rows in a second, for a log with no column of times
    #[arg(long, value_name = "HZ")]
    pub rate: Option<f64>,
    /// What is constant in a run: a row for each log, with its file name or in their order
    #[arg(long, value_name = "TABLE")]
    pub settings: Option<PathBuf>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// Logs to learn from.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Logs {
    /// The logs, one for each run
    #[arg(required = true, value_name = "TABLE")]
    pub tables: Vec<PathBuf>,
    /// The columns that the twin is given
    #[arg(long, required = true, value_name = "A,B", value_delimiter = ',')]
    pub inputs: Vec<String>,
    /// The column that it predicts
    #[arg(long, value_name = "COLUMN")]
    pub output: String,
    #[command(flatten)]
    #[serde(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
    /// How to set test rows aside [default: run with three logs or more, else time]
    #[arg(long, value_enum)]
    pub split: Option<Split>,
    /// A log to test on, which is never trained on; repeat it for more
    #[arg(long, value_name = "TABLE")]
    #[serde(default)]
    pub test: Vec<PathBuf>,
}

/// A way to set test rows aside.
#[derive(Clone, Copy, Debug, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    /// One log in four
    Run,
    /// The end of each log
    Time,
}

impl Reading {
    /// The library's reader with these options.
    pub fn reader(&self, common: &Common) -> Result<LogReader, Error> {
        let clock = match (&self.time, self.rate) {
            (None, None) => None,
            (Some(column), None) => Some(Clock::Column(column.clone())),
            (None, Some(rate)) => Some(Clock::at_rate(rate)?),
            (Some(_), Some(_)) => {
                let advice =
                    "this is for a log with no column of times, and one is named; leave out either";
                return Err(Error::in_argument("rate", advice));
            }
        };
        let settings = self.settings.as_deref().map(|path| common.open(path));
        Ok(LogReader { clock, settings, sheet: self.sheet.clone() })
    }
}

impl Logs {
    /// Where the test rows are.
    pub fn split(&self) -> Result<SplitBy, Error> {
        let refuse = |advice| Err(Error::in_argument("split", advice));
        match (self.split, self.test.len()) {
            (None, 0) => Ok(SplitBy::usual(self.tables.len())),
            (None, tests) => Ok(SplitBy::Given(tests)),
            (Some(_), 1..) => refuse("logs to test on are given, so leave this out"),
            (Some(Split::Run), 0) if self.tables.len() < 2 => {
                refuse("`run` needs two logs or more")
            }
            (Some(Split::Run), 0) => Ok(SplitBy::Run),
            (Some(Split::Time), 0) => Ok(SplitBy::Time),
        }
    }

    /// Reads the logs to learn from, and then those to test on.
    pub fn read(&self, common: &Common) -> Result<LogSet, Error> {
        let open =
            |paths: &[PathBuf]| paths.iter().map(|path| common.open(path)).collect::<Vec<_>>();
        let reader = self.reading.reader(common)?;
        reader.read_set(&open(&self.tables), &open(&self.test), &self.inputs, &self.output)
    }
}
