//! One run, as it was saved.

use std::path::PathBuf;

use input::Error;
use serde::{Deserialize, Serialize};
use table::{Content, Quantity, Table, Unit};

use crate::clock::Timeline;
use crate::sampled::Sampled;

/// Beyond this a value is a logger's mark for a fault, and would overflow a network.
const LARGEST: f64 = 1e15;

/// Where a log's times come from.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    /// A column of numbers, or of date-time stamps.
    Column(String),
    /// Rows at this many to a second.
    Rate(f64),
}

/// What to take from a log.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Columns {
    /// The times.
    pub clock: Clock,
    /// What the twin is given, settings included.
    pub inputs: Vec<String>,
    /// What it predicts.
    pub output: String,
}

/// The rows of a log. A missing value is NaN.
#[derive(Clone, Debug)]
pub struct Log {
    /// Its file.
    pub path: PathBuf,
    /// In s.
    pub times: Vec<f64>,
    /// A row of the inputs for each time.
    pub inputs: Vec<f64>,
    /// The output at each time, or nothing if it was not asked for.
    pub outputs: Vec<f64>,
    /// The unit of each input and then of the output, where the header tells it.
    pub units: Vec<Option<Unit>>,
}

impl Clock {
    /// The column of a table that is plainly its clock.
    pub fn of(table: &Table) -> Result<Self, Error> {
        let is_clock = |name: &&String| {
            let name = name.to_lowercase();
            let word = name.split(|letter: char| !letter.is_alphabetic()).next();
            matches!(word, Some("t" | "time" | "timestamp" | "datetime"))
        };
        let mut clocks = table.columns().iter().map(|column| &column.name).filter(is_clock);
        match (clocks.next(), clocks.next()) {
            (Some(name), None) => Ok(Self::Column(name.clone())),
            _ => Err(Error::in_file(
                table.path(),
                "name its column of times with --time, or give its rows a second with --rate",
            )),
        }
    }

    /// Each row's time in s.
    pub fn times(&self, table: &Table) -> Result<Vec<f64>, Error> {
        match self {
            Self::Rate(rate) => Ok((0..table.rows()).map(|row| row as f64 / rate).collect()),
            Self::Column(name) => {
                let index = table.find(name)?;
                let (column, mut times) = (&table.columns()[index], table.times(index)?);
                let unit = column.si_unit().filter(|_| column.content != Content::Text);
                if let Some(Unit { quantity: Quantity::Time, size }) = unit {
                    times.iter_mut().for_each(|time| *time *= size);
                }
                match times.iter().position(|time| time.is_infinite()) {
                    Some(row) => Err(table.error(row, index, "is no time; correct it")),
                    None => Ok(times),
                }
            }
        }
    }
}

impl Log {
    /// Reads the columns. `setting` gives the value of an input that is constant in this run and
    /// is not to be read from the table.
    pub fn new(
        table: &Table,
        columns: &Columns,
        with_output: bool,
        setting: impl Fn(&str) -> Option<f64>,
    ) -> Result<Self, Error> {
        let (rows, width) = (table.rows(), columns.inputs.len());
        if rows == 0 {
            return Err(Error::in_file(table.path(), "has no rows under its header"));
        }
        let times = columns.clock.times(table)?;
        let constants: Vec<_> = columns.inputs.iter().map(|name| setting(name)).collect();
        let logged = columns.inputs.iter().zip(&constants).filter(|(_, value)| value.is_none());
        let names = logged.map(|(name, _)| name).chain(with_output.then_some(&columns.output));
        let found = names.map(|name| table.find(name)).collect::<Result<Vec<_>, _>>()?;
        if let Some(twice) = (1..found.len()).find(|&at| found[..at].contains(&found[at])) {
            let name = &table.columns()[found[twice]].name;
            let advice = "is named twice; a twin that is given its output learns nothing";
            return Err(Error::in_file(table.path(), format!("`{name}` {advice}")));
        }
        let numbers = table.numbers(&found)?;
        if let Some(at) = numbers.iter().position(|value| value.abs() > LARGEST) {
            let advice = "is too large to be a measurement; leave the cell empty";
            return Err(table.error(at / found.len(), found[at % found.len()], advice));
        }
        for (place, &column) in found.iter().enumerate() {
            if numbers.iter().skip(place).step_by(found.len()).all(|value| value.is_nan()) {
                let name = &table.columns()[column].name;
                return Err(Error::in_file(table.path(), format!("`{name}` has no values")));
            }
        }

        let (mut inputs, mut outputs) = (Vec::with_capacity(rows * width), Vec::new());
        let mut values = numbers.into_iter();
        for _ in 0..rows {
            inputs.extend(constants.iter().filter_map(|value| value.or_else(|| values.next())));
            outputs.extend(with_output.then(|| values.next()).flatten());
        }
        let mut logged = found.iter().map(|&column| table.columns()[column].si_unit());
        let units = constants.iter().chain([&None]);
        let units = units.map(|value| if value.is_some() { None } else { logged.next().flatten() });
        Ok(Self { path: table.path().to_owned(), times, inputs, outputs, units: units.collect() })
    }

    /// Its inputs at times that are `step` apart. It must be one unbroken run whose own rows are
    /// at most `widest` apart.
    pub fn resampled(&self, step: f64, widest: f64) -> Result<Vec<f64>, Error> {
        let timeline = Timeline::new(&self.times);
        if let [end, _, ..] = timeline.ends[..] {
            let advice = format!("has a break after {} s; give one run", timeline.times[end - 1]);
            return Err(Error::in_file(&self.path, advice));
        }
        if timeline.step > widest {
            let advice = format!("is too slow; log at {:.0} Hz or more", widest.recip());
            return Err(Error::in_file(&self.path, advice));
        }
        Ok(Sampled::new(self, &timeline, step)?.inputs)
    }

    /// How many inputs it has.
    pub fn width(&self) -> usize {
        self.inputs.len() / self.times.len()
    }

    /// One input's value in each row.
    pub fn input(&self, index: usize) -> impl Iterator<Item = f64> + Clone {
        self.inputs.iter().skip(index).step_by(self.width()).copied()
    }
}
