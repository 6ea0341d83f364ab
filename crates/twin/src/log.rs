//! One run, as it was saved.

use std::path::PathBuf;

use foundation::statistics::{median, quantile};
use input::Error;
use serde::{Deserialize, Serialize};
use table::{Column, Content, Pieces, Quantity, Table, Unit};

/// A larger value is a logger's mark for a fault, and no measurement.
const LARGEST_VALUE: f64 = 1e15;
/// So is a value that is this many times its column's 99th percentile.
const LARGEST_OUTLIER: f64 = 1e6;
/// An input is interpolated over gaps of up to this many times its usual one.
const BRIDGED: f64 = 10.0;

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
    /// Where the times come from.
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
    /// Each row's time, in s. NaN for a row that cannot be used.
    pub times: Vec<f64>,
    /// A row of the inputs for each time.
    pub inputs: Vec<f64>,
    /// The output at each time, or nothing if it was not asked for.
    pub outputs: Vec<f64>,
    /// The unit of each input and then of the output, where the header tells it.
    pub units: Vec<Option<Unit>>,
}

impl Clock {
    /// The clock of a log that has no column of times, and this many rows in a second.
    pub fn at_rate(rate_hz: f64) -> Result<Self, Error> {
        match (1e-6..=1e9).contains(&rate_hz) {
            true => Ok(Self::Rate(rate_hz)),
            false => {
                Err(Error::in_argument("rate", "make this between 1e-6 and 1e9 rows a second"))
            }
        }
    }

    /// The column of a table that is plainly its clock.
    pub fn of(table: &Table) -> Result<Self, Error> {
        let is_called = |column: &&Column, words: &[&str]| {
            words.iter().any(|word| folded(&column.name).starts_with(word))
        };
        let is_time =
            |column: &&Column| column.si_unit().is_some_and(|unit| unit.quantity == Quantity::Time);
        let all = || table.columns().iter();
        // `T` may be a temperature, so it is a clock only if nothing else is.
        let tiers: [Vec<_>; 5] = [
            all().filter(|column| folded(&column.name) == "time").collect(),
            all().filter(|column| is_called(column, &["time", "datetime"])).collect(),
            all()
                .filter(|column| is_called(column, &["t", "elapsed"]) && is_time(column))
                .collect(),
            all().filter(|column| column.name == "t" && column.unit.is_none()).collect(),
            // These are the names that Simulink and MTS's software give it.
            all().filter(|column| is_called(column, &["tout", "runningtime"])).collect(),
        ];
        match tiers.iter().find(|tier| !tier.is_empty()).map(Vec::as_slice) {
            Some([column]) => Ok(Self::Column(column.name.clone())),
            _ => Err(Error::in_file(table.path(), "has no one column called `time`")),
        }
    }

    /// The time in s of each of a piece's rows. `skipped` rows of the log are not in it.
    fn times(&self, table: &Table, skipped: usize) -> Result<Vec<f64>, Error> {
        match self {
            Self::Rate(rate) => {
                Ok((skipped..skipped + table.rows()).map(|row| row as f64 / rate).collect())
            }
            Self::Column(name) => {
                let index = table.find(name)?;
                let column = &table.columns()[index];
                let mut times = table.times(index)?;
                if column.content != Content::Text {
                    let size = seconds_per_unit(column, &times);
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
        pieces: &Pieces,
        columns: &Columns,
        with_output: bool,
        setting: impl Fn(&str) -> Option<f64>,
    ) -> Result<Self, Error> {
        let table = pieces.head();
        let width = columns.inputs.len();
        if table.rows() == 0 {
            return Err(Error::in_file(table.path(), "has no rows under its header"));
        }
        let constants: Vec<_> = columns.inputs.iter().map(|name| setting(name)).collect();
        let logged = columns.inputs.iter().zip(&constants).filter(|(_, value)| value.is_none());
        let names = logged.map(|(name, _)| name).chain(with_output.then_some(&columns.output));
        let found = names.map(|name| table.find(name)).collect::<Result<Vec<_>, _>>()?;
        if let Some(twice) = (1..found.len()).find(|&at| found[..at].contains(&found[at])) {
            let name = &table.columns()[found[twice]].name;
            let advice = "is named twice; a twin that is given its output learns nothing";
            return Err(Error::in_file(table.path(), format!("`{name}` {advice}")));
        }
        let (mut times, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        pieces.for_each(|piece, rows| {
            times.extend(&columns.clock.times(piece, times.len() - rows.start)?[rows.clone()]);
            let numbers = piece.numbers(&found)?;
            for (place, &column) in found.iter().enumerate() {
                let values = || numbers.iter().skip(place).step_by(found.len()).copied();
                if let Some(row) = first_fault_mark(values, piece.rows()) {
                    return Err(piece.error(
                        row,
                        column,
                        "is too large to be a measurement; leave the cell empty",
                    ));
                }
            }
            // Each row takes its settings from `constants`, and all else from the table in order.
            let mut values = numbers.into_iter().skip(rows.start * found.len());
            for _ in rows {
                inputs.extend(constants.iter().filter_map(|value| value.or_else(|| values.next())));
                outputs.extend(with_output.then(|| values.next()).flatten());
            }
            Ok(())
        })?;
        let empty =
            |name: &str| Err(Error::in_file(table.path(), format!("`{name}` has no values")));
        for (input, name) in columns.inputs.iter().enumerate() {
            let values = || inputs.iter().skip(input).step_by(width).copied();
            if values().all(f64::is_nan) {
                return empty(name);
            }
            drop_long_gaps(values(), &mut times);
        }
        if with_output && outputs.iter().all(|output| output.is_nan()) {
            return empty(&columns.output);
        }
        let unit = |name: &String| table.columns()[table.find(name).ok()?].si_unit();
        let units = columns.inputs.iter().chain([&columns.output]).map(unit);
        Ok(Self { path: table.path().to_owned(), times, inputs, outputs, units: units.collect() })
    }

    /// How many rows have no time, or lie in a long gap of an input.
    pub fn unusable_rows(&self) -> usize {
        self.times.iter().filter(|time| time.is_nan()).count()
    }

    /// How many of the usable rows lack an input.
    pub(crate) fn rows_with_interpolated_inputs(&self) -> usize {
        let rows = self.inputs.chunks(self.width()).zip(&self.times);
        rows.filter(|(inputs, time)| !time.is_nan() && inputs.iter().any(|value| value.is_nan()))
            .count()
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

/// A name in lower case, without spaces or punctuation.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The unit that a column of times names, or that its size gives away: ticks since 1970, or a
/// spreadsheet's days since 1900.
fn seconds_per_unit(column: &Column, times: &[f64]) -> f64 {
    // A name such as `timems` has its unit with no separator.
    let glued = folded(&column.name).strip_prefix("time").and_then(Unit::named);
    if let Some(Unit { quantity: Quantity::Time, size }) = column.si_unit().or(glued) {
        return size;
    }
    let start = &times[..times.len().min(1000)];
    let usual_time = median(start.iter().copied());
    let usual_gap = median(start.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    match (usual_time, usual_gap) {
        // Days since 1900, with rows less than a second apart.
        (3e4..7e4, ..1e-5) => 86_400.0,
        // Milliseconds, microseconds or nanoseconds since 1970.
        (1e12..4e12, _) => 1e-3,
        (1e15..4e15, _) => 1e-6,
        (1e18..4e18, _) => 1e-9,
        _ => 1.0,
    }
}

/// The first row whose value is too large to be a measurement.
fn first_fault_mark<I: Iterator<Item = f64>>(values: impl Fn() -> I, rows: usize) -> Option<usize> {
    let sizes = values().step_by(rows.div_ceil(10_000)).map(f64::abs);
    let usual = Some(quantile(sizes, 0.99)).filter(|&usual| usual > 1e-6);
    let largest = usual.map_or(LARGEST_VALUE, |usual| LARGEST_VALUE.min(LARGEST_OUTLIER * usual));
    values().position(|value| value.abs() > largest)
}

/// Takes the time from rows in a long gap of an input, so that the log has a pause there.
fn drop_long_gaps(values: impl Iterator<Item = f64>, times: &mut [f64]) {
    let is_missing: Vec<_> = values.map(f64::is_nan).collect();
    if !is_missing.contains(&true) {
        return;
    }
    // How many rows are missing before each value that was logged, and after the last.
    let gaps = || is_missing.split(|&is_missing| !is_missing).map(<[_]>::len);
    // A setting that is logged only once has no usual gap, and holds throughout.
    let usual = if gaps().count() < 4 {
        f64::INFINITY
    } else {
        1.0 + median(gaps().take(1 << 20).map(|gap| gap as f64))
    };
    let mut start = 0;
    for gap in gaps() {
        if gap as f64 > BRIDGED * usual {
            times[start..start + gap].fill(f64::NAN);
        }
        start += gap + 1;
    }
}
