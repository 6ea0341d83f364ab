//! The options that say what logs hold, and reading them.

use std::path::{Path, PathBuf};

use table::{Pieces, find_name};
use twin::{Clock, Columns, Log, Settings, SplitBy, Twin};

use crate::Error;

/// How to read a log.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// The column of times: seconds, a unit that its name gives, or date-time stamps
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// The rows in a second, for a log with no column of times
    #[arg(long, value_name = "HZ", conflicts_with = "time")]
    pub rate: Option<f64>,
    /// What is constant in a run: a row for each log, with its file name or in their order
    #[arg(long, value_name = "TABLE")]
    pub settings: Option<PathBuf>,
    /// The sheet of a workbook that has several
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

/// Logs to learn from.
#[derive(Clone, Debug, clap::Args)]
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
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
    /// How to set test rows aside [default: run with three logs or more, else time]
    #[arg(long, value_enum)]
    pub split: Option<Split>,
    /// A log to test on, which is never trained on; repeat it for more
    #[arg(long, value_name = "TABLE", conflicts_with = "split")]
    pub test: Vec<PathBuf>,
}

/// A way to set test rows aside.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Split {
    /// One log in four
    Run,
    /// The end of each log
    Time,
}

impl Reading {
    fn clock(&self) -> Result<Option<Clock>, Error> {
        match self.rate {
            Some(rate) if (1e-6..=1e9).contains(&rate) => Ok(Some(Clock::Rate(rate))),
            Some(_) => Err(Error::option("make --rate between 1e-6 and 1e9 rows a second")),
            None => Ok(self.time.clone().map(Clock::Column)),
        }
    }

    fn settings(&self, logs: &[PathBuf], may_be_in_order: bool) -> Result<Settings, input::Error> {
        self.settings
            .as_ref()
            .map_or(Ok(Settings::default()), |path| Settings::read(path, logs, may_be_in_order))
    }

    /// A log for a twin. A setting comes from `--settings`, the log's own column, or the table
    /// that the twin was fitted with.
    pub(super) fn for_twin(
        &self,
        twin: &Twin,
        path: &Path,
        with_output: bool,
    ) -> Result<(Pieces, Log), Error> {
        let pieces = Pieces::read(path, self.sheet.as_deref())?;
        let table = pieces.head();
        let (given, mut columns) = (self.settings(&[path.to_owned()], true)?, twin.columns.clone());
        columns.clock = self.clock()?.unwrap_or(columns.clock);
        let setting = |name: &str| {
            let stored = || twin.settings.value(path, name).filter(|_| table.find(name).is_err());
            given.value(path, name).or_else(stored)
        };
        let lacks = |name: &&String| setting(name).is_none() && table.find(name).is_err();
        if let Some(name) = twin.settings.names.iter().find(lacks) {
            let advice = format!(
                "the twin needs this run's `{name}`; give it in --settings, or as a column"
            );
            return Err(input::Error::in_file(path, advice).into());
        }
        let log = Log::new(&pieces, &columns, with_output, setting)?;
        same_units(&log, &twin.units, &columns)?;
        Ok((pieces, log))
    }
}

/// A row of units may say that a column of the same name holds something else.
fn same_units(
    log: &Log,
    units: &[Option<table::Unit>],
    columns: &Columns,
) -> Result<(), input::Error> {
    let names = columns.inputs.iter().chain([&columns.output]);
    let mut pairs = log.units.iter().zip(units).zip(names);
    match pairs.find(|((own, usual), _)| own.is_some() && usual.is_some() && own != usual) {
        Some((_, name)) => {
            let advice =
                format!("`{name}` is in another unit than in the twin's first log; convert it");
            Err(input::Error::in_file(&log.path, advice))
        }
        None => Ok(()),
    }
}

impl Logs {
    pub(super) fn split(&self) -> Result<SplitBy, Error> {
        Ok(match (self.split, self.tables.len()) {
            _ if !self.test.is_empty() => SplitBy::Given(self.test.len()),
            (Some(Split::Run), 1) => {
                return Err(Error::option("--split run needs two logs or more"));
            }
            (Some(Split::Run), _) | (None, 3..) => SplitBy::Run,
            _ => SplitBy::Time,
        })
    }

    /// The logs and then those of `--test`. Every setting is an input.
    pub(super) fn read(&self) -> Result<(Vec<Log>, Columns, Settings), Error> {
        let paths = [self.tables.as_slice(), &self.test].concat();
        let settings = self.reading.settings(&paths, self.test.is_empty())?;
        let is_setting =
            |name: &str| find_name("", name, settings.names.iter().map(String::as_str)).is_ok();
        if is_setting(&self.output) {
            return Err(Error::option(format!(
                "the output `{}` is in --settings too; remove it there",
                self.output
            )));
        }
        let read = |path: &PathBuf| Pieces::read(path, self.reading.sheet.as_deref());
        let first = read(paths.first().ok_or_else(|| Error::option("give a log"))?)?;
        let logged =
            first.head().rejoined(&self.inputs).into_iter().filter(|name| !is_setting(name));
        let columns = Columns {
            clock: self.reading.clock()?.map_or_else(|| Clock::of(first.head()), Ok)?,
            inputs: logged.chain(settings.names.clone()).collect(),
            output: self.output.clone(),
        };
        let mut logs: Vec<Log> = Vec::new();
        for table in std::iter::once(Ok(first)).chain(paths[1..].iter().map(read)) {
            let table = table?;
            let log =
                Log::new(&table, &columns, true, |name| settings.value(table.head().path(), name))?;
            same_units(&log, &logs.first().unwrap_or(&log).units, &columns)?;
            if let Some(twin) = logs.iter().find(|other| other.outputs == log.outputs) {
                let advice = format!(
                    "repeats `{}`, so it could be trained and tested on; give it once",
                    twin.path.display()
                );
                return Err(input::Error::in_file(&log.path, advice).into());
            }
            logs.push(log);
        }
        Ok((logs, columns, settings))
    }
}
