//! CSV and Excel files to named columns, and back.
//!
//! A [`Sheet`] is a file's grid of cells as they stand. A [`Table`] is a sheet in which the header,
//! the units and the rows of data have been found. [`Csv`] writes tables.
//!
//! A table keeps the file's text and eight bytes for each row, and converts cells when asked.

mod cells;
mod column;
mod copy;
mod layout;
mod number;
mod numbered_header;
mod pieces;
mod separator;
mod sheet;
mod table;
mod time;
mod unit;
mod workbook;
mod write;

pub use column::{Column, Content, find_name};
pub use number::is_missing;
pub use pieces::Pieces;
pub use sheet::Sheet;
pub use table::{Table, why_no_number};
pub use unit::{Quantity, Unit};
pub use workbook::is_workbook;
pub use write::Csv;

/// The most text in a file, or in a workbook once it is unpacked. Offsets fit in 32 bits.
const MOST_BYTES: usize = 1 << 30;
const MOST_ROWS: usize = 20_000_000;
const MOST_COLUMNS: usize = 16_384;
const MOST_CELLS: usize = 250_000_000;
