//! Running a twin over a table, with an account of the rows that it cannot vouch for.

use foundation::frame::{Frame, Tables};
use input::{Error, File};
use serde::Serialize;
use table::Pieces;

use crate::{Columns, LogReader, Outside, Prediction, Twin};

/// A table with a twin's prediction for each of its rows.
#[derive(Debug)]
pub struct PredictedTable {
    /// The table that was given. A long one is read again when its rows are visited.
    pub table: Pieces,
    /// The columns that the twin takes from a log.
    pub columns: Columns,
    /// Each row's time, in s. NaN for a row that cannot be used.
    pub times: Vec<f64>,
    /// The twin's answer for each row.
    pub prediction: Prediction,
    /// Its figures.
    pub figures: PredictionFigures,
    /// For each input, what `outside_range` calls its rate.
    rate_names: Vec<String>,
}

/// The figures of a prediction.
#[derive(Clone, Debug, Serialize)]
pub struct PredictionFigures {
    /// How many rows the table has.
    pub rows: usize,
    /// How many have an input outside the range of the twin's training.
    pub rows_outside_range: usize,
    /// What to know before trusting the prediction.
    pub warnings: Vec<String>,
}

/// Runs a twin over a table, which needs its inputs and not its output.
pub fn predict(twin: &Twin, file: &File, reader: &LogReader) -> Result<PredictedTable, Error> {
    let table = reader.open(file)?;
    let log = reader.log_for(twin, file, &table, false)?;
    let prediction = twin.predict(&log)?;
    let interpolated = log.rows_with_interpolated_inputs();
    let unusable = log.unusable_rows();
    let rows_outside_range = prediction.outside.iter().flatten().count();
    let mut result = PredictedTable {
        table,
        columns: twin.columns.clone(),
        figures: PredictionFigures {
            rows: log.times.len(),
            rows_outside_range,
            warnings: Vec::new(),
        },
        times: log.times,
        prediction,
        rate_names: twin.columns.inputs.iter().map(|name| format!("rate of {name}")).collect(),
    };

    let mut warnings = Vec::from_iter(twin.doubt());
    if let Some(first) = result.prediction.outside.iter().position(Option::is_some) {
        warnings.push(format!(
            "{rows_outside_range} rows lie outside the range of the twin's training, first in `{}`; the column `outside_range` marks them",
            result.outside_range(first)
        ));
    }
    if interpolated > 0 {
        warnings.push(format!("{interpolated} rows lack an input, which was interpolated"));
    }
    if unusable > 0 {
        warnings.push(format!(
            "{unusable} rows have no time or lie in a long gap of an input, and have no prediction"
        ));
    }
    result.figures.warnings = warnings;
    Ok(result)
}

impl PredictedTable {
    /// The names of the two columns that a prediction adds to a table.
    pub const ADDED: [&str; 2] = ["predicted", "outside_range"];

    /// What in a row lies outside the range of the twin's training. It is empty if nothing does.
    pub fn outside_range(&self, row: usize) -> &str {
        match self.prediction.outside[row] {
            None => "",
            Some(Outside::Value(input)) => &self.columns.inputs[usize::from(input)],
            Some(Outside::Rate(input)) => &self.rate_names[usize::from(input)],
            Some(Outside::Settings) => "combination of settings",
        }
    }
}

/// The times and the [added](PredictedTable::ADDED) columns, row for row with the given table.
impl Tables for PredictedTable {
    fn tables(&self) -> Vec<(String, Frame)> {
        let [predicted, outside_range] = Self::ADDED;
        let frame = Frame::default()
            .numbers("time_s", self.times.iter().copied())
            .numbers(predicted, self.prediction.values.iter().copied())
            .texts(outside_range, (0..self.times.len()).map(|row| self.outside_range(row)));
        vec![("predicted".into(), frame)]
    }
}
