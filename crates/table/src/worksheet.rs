//! What the readers of binary formats give: a sheet as CSV text.

use crate::Csv;
use crate::cells::Row;
use crate::limits::{MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS};

/// One sheet, with its text quoted and its numbers bare.
pub(crate) struct Worksheet {
    pub name: String,
    pub csv: String,
    pub rows: Vec<Row>,
    pub header: Option<Header>,
}

/// The names and the units of a format that says where they are. The sheet's rows are then all data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Header {
    pub names: Vec<String>,
    pub units: Vec<String>,
}

/// One signal of a log.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Channel {
    pub name: String,
    /// It is empty if the file gives none.
    pub unit: String,
    pub values: Vec<f64>,
}

/// Refuses a table of this size, if it is over the limits.
pub(crate) fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    // A number takes about ten bytes as text.
    let most_cells = MOST_CELLS.min(MOST_BYTES / 10);
    if rows > MOST_ROWS || columns > MOST_COLUMNS || rows * columns > most_cells {
        return Err(format!(
            "is over the limit of {MOST_ROWS} rows, {MOST_COLUMNS} columns or {most_cells} numbers; \
             save only the channels that you need"
        ));
    }
    Ok(())
}

impl Worksheet {
    /// The sheet of some equally long channels. Each number is written so that it reads back exactly.
    pub fn of_channels(name: String, channels: Vec<Channel>) -> Result<Self, String> {
        let length = channels.first().map_or(0, |channel| channel.values.len());
        check_size(length, channels.len())?;
        let (mut csv, mut rows) = (Csv::default(), Vec::with_capacity(length));
        for row in 0..length {
            if csv.as_str().len() > MOST_BYTES {
                return Err("is over the limit of 1 GiB as text; save fewer channels".into());
            }
            rows.push(Row { offset: csv.as_str().len() as u32, line: row as u32 + 1 });
            channels.iter().for_each(|channel| _ = csv.number(channel.values[row]));
            csv.end_row();
        }
        let (names, units) = channels.into_iter().map(|it| (it.name, it.unit)).unzip();
        Ok(Self { name, csv: csv.into_string(), rows, header: Some(Header { names, units }) })
    }
}
