//! CSV files, workbooks and loggers' files to named columns, and back.
//!
//! A [`Sheet`] is a file's grid of cells as they stand. A [`Table`] is a sheet in which the header,
//! the units and the rows of data have been found. [`Csv`] writes tables.
//!
//! A table keeps the file's text and eight bytes for each row, and converts cells when asked.

mod cells;
mod column;
mod copy;
mod format;
mod frame;
mod layout;
mod limits;
mod logs;
mod names;
mod number;
mod numbered_header;
mod pieces;
mod separator;
mod sheet;
mod table;
mod time;
mod unit;
mod unit_text;
mod workbook;
mod worksheet;
mod write;

pub use column::{Column, Content};
pub use format::{is_text, is_workbook};
pub use foundation::units::Quantity;
pub use frame::frame_of_rows;
pub use names::{find_name, names_with};
pub use number::is_missing;
pub use pieces::Pieces;
pub use sheet::Sheet;
pub use table::{Table, why_no_number};
pub use unit::Unit;
pub use write::Csv;
