//! `jounce twin predict`: a twin over a log.

use std::fmt;
use std::path::{Path, PathBuf};

use input::Model;
use serde::Deserialize;
use twin::{Clock, PredictedTable, PredictionFigures, Twin};

use super::logs::Reading;
use crate::Error;
use crate::jobs::{Common, Saved};
use crate::store::{NewFile, header_with};

/// What to run, and on what.
#[derive(Clone, Debug, clap::Args, Deserialize)]
pub struct Options {
    /// The folder that `twin fit` wrote
    pub model: PathBuf,
    /// A log with the twin's inputs
    pub table: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    #[expect(missing_docs, reason = "clap would show it in place of the command's own")]
    pub reading: Reading,
}

/// The outcome of a prediction, and its table's file.
pub type Summary = Saved<PredictionFigures>;

/// Runs a stored twin over a log, and saves the result.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let twin = Twin::open(&common.open(&options.model))?;
    let reader = options.reading.reader(common)?;
    save(&twin::predict(&twin, &common.open(&options.table), &reader)?, common.out.as_deref())
}

/// Writes the log's own rows with the two added columns. A long log is copied a piece at a time.
pub fn save(predicted: &PredictedTable, out: Option<&Path>) -> Result<Summary, Error> {
    let PredictedTable { table, prediction, .. } = predicted;
    let mut figures = predicted.figures.clone();
    let mut file = NewFile::create(out, "predict", "csv")?;
    let header = header_with(table.head().columns(), &PredictedTable::ADDED, &mut figures.warnings);
    file.write(header.as_str())?;
    let twins_columns = twins_columns(predicted);
    let mut written = 0;
    table.for_each(|piece, rows| {
        let is_number: Vec<_> = (0..piece.columns().len())
            .map(|column| twins_columns.contains(&column) || !piece.is_text_or_codes(column))
            .collect();
        // A log that is still being recorded has grown since it was predicted.
        let count = rows.len().min(prediction.values.len() - written);
        file.write_rows(count, |row, csv| {
            piece.copy_row(rows.start + row, |column| is_number[column], csv);
            csv.number(prediction.values[written + row])
                .text(predicted.outside_range(written + row));
        })?;
        written += count;
        Ok::<_, Error>(())
    })?;
    Ok(Saved { out: file.finish()?, figures })
}

/// The indices of the table's columns that the twin knows, and so are numbers and not codes.
fn twins_columns(PredictedTable { table, columns, .. }: &PredictedTable) -> Vec<usize> {
    let clock = if let Clock::Column(name) = &columns.clock { Some(name) } else { None };
    let names = columns.inputs.iter().chain([&columns.output]).chain(clock);
    names.filter_map(|name| table.head().find(name).ok()).collect()
}

impl crate::jobs::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} rows to {}", self.rows, self.out.display())
    }
}
