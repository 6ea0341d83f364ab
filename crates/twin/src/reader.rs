//! Reading tables as logs: several to learn from, or one for a twin that exists.

use input::{Error, File, Remedy};
use table::{Pieces, Unit, find_name};

use crate::{Clock, Columns, Log, Settings, Twin};

/// How to read logs. The default suits a table that has a column called `time`.
#[derive(Clone, Debug, Default)]
pub struct LogReader {
    /// Where the times come from, if not from the table's plain clock or the twin's own.
    pub clock: Option<Clock>,
    /// A table of what is constant in a run, with a row for each log.
    pub settings: Option<File>,
    /// The sheet of a workbook that has several.
    pub sheet: Option<String>,
}

/// Logs to learn from, which have the same columns in the same units.
#[derive(Clone, Debug)]
pub struct LogSet {
    /// The logs, with those that were given as tests last.
    pub logs: Vec<Log>,
    /// What they hold. Every setting is an input.
    pub columns: Columns,
    /// Each log's settings.
    pub settings: Settings,
}

impl LogReader {
    /// Reads the named columns of the `tables`, and then of the `tests`.
    pub fn read_set(
        &self,
        tables: &[File],
        tests: &[File],
        inputs: &[String],
        output: &str,
    ) -> Result<LogSet, Error> {
        if tables.is_empty() {
            return Err(Error::in_argument("tables", "give a log"));
        }
        let files = [tables, tests].concat();
        // With two lists of logs, it is not plain which order the settings' rows would be in.
        let settings = self.read_settings(&files, tests.is_empty())?;
        let is_setting =
            |name: &str| find_name("", name, settings.names.iter().map(String::as_str)).is_ok();
        if is_setting(output) {
            let advice = format!("the output `{output}` is among these too; remove it there");
            return Err(Error::in_argument("settings", advice));
        }
        let first = self.open(&files[0])?;
        let logged = first.head().rejoined(inputs).into_iter().filter(|name| !is_setting(name));
        let columns = Columns {
            clock: self.clock_for(&first)?,
            inputs: logged.chain(settings.names.clone()).collect(),
            output: output.to_owned(),
        };
        if columns.inputs.is_empty() {
            return Err(Error::in_argument("inputs", "name at least one column"));
        }
        let read = |table: Pieces| {
            Log::new(&table, &columns, true, |name| settings.value(table.head().path(), name))
        };
        let mut logs = vec![read(first)?];
        for file in &files[1..] {
            let log = read(self.open(file)?)?;
            check_units(&log, &logs[0].units, &columns)?;
            if let Some(earlier) = logs.iter().find(|earlier| earlier.outputs == log.outputs) {
                let advice = format!(
                    "repeats `{}`, so it could be trained and tested on; give it once",
                    earlier.path.display()
                );
                return Err(Error::in_file(&log.path, advice));
            }
            logs.push(log);
        }
        Ok(LogSet { logs, columns, settings })
    }

    /// Reads a log with a twin's inputs and its output.
    pub fn read_for(&self, twin: &Twin, file: &File) -> Result<Log, Error> {
        self.log_for(twin, file, &self.open(file)?, true)
    }

    pub(crate) fn open(&self, file: &File) -> Result<Pieces, Error> {
        Pieces::open(file, self.sheet.as_deref())
    }

    /// The log in an opened file. A setting comes from this reader's table of settings, or else
    /// from the log's own column, or else from the table that the twin was fitted with.
    pub(crate) fn log_for(
        &self,
        twin: &Twin,
        file: &File,
        pieces: &Pieces,
        with_output: bool,
    ) -> Result<Log, Error> {
        let path = file.path();
        let given = self.read_settings(std::slice::from_ref(file), true)?;
        let is_logged = |name: &str| pieces.head().find(name).is_ok();
        let setting = |name: &str| {
            let stored = || twin.settings.value(path, name).filter(|_| !is_logged(name));
            given.value(path, name).or_else(stored)
        };
        for name in &twin.settings.names {
            if setting(name).is_none() && !is_logged(name) {
                let fault =
                    format!("the twin needs this run's `{name}`, and it has no such column");
                return Err(Error::in_file(path, fault).with(Remedy::option("give it", "settings")));
            }
        }
        let clock = self.clock.as_ref().unwrap_or(&twin.columns.clock).clone();
        let columns = Columns { clock, ..twin.columns.clone() };
        let log = Log::new(pieces, &columns, with_output, setting)?;
        check_units(&log, &twin.units, &columns)?;
        Ok(log)
    }

    fn clock_for(&self, pieces: &Pieces) -> Result<Clock, Error> {
        match &self.clock {
            Some(clock) => Ok(clock.clone()),
            None => Clock::of(pieces.head()).map_err(|error| {
                error
                    .with(Remedy::option("name the column of times", "time"))
                    .with(Remedy::option("give the rows in a second", "rate"))
            }),
        }
    }

    fn read_settings(&self, logs: &[File], may_be_in_order: bool) -> Result<Settings, Error> {
        let Some(file) = &self.settings else { return Ok(Settings::default()) };
        let paths: Vec<_> = logs.iter().map(|log| log.path().to_owned()).collect();
        Settings::open(file, &paths, may_be_in_order)
    }
}

/// Refuses a log whose row of units says that a column of the same name holds something else.
fn check_units(log: &Log, expected: &[Option<Unit>], columns: &Columns) -> Result<(), Error> {
    let names = columns.inputs.iter().chain([&columns.output]);
    for ((own, expected), name) in log.units.iter().zip(expected).zip(names) {
        if own.is_some() && expected.is_some() && own != expected {
            let advice =
                format!("`{name}` is in another unit than in the twin's first log; convert it");
            return Err(Error::in_file(&log.path, advice));
        }
    }
    Ok(())
}
