//! The largest tables that are read, and how much of a table is looked at to find its layout.

/// The most text in a file, or in a workbook once it is unpacked. Offsets fit in 32 bits.
pub(crate) const MOST_BYTES: usize = 1 << 30;
pub(crate) const MOST_ROWS: usize = 20_000_000;
/// As many as Excel has.
pub(crate) const MOST_COLUMNS: usize = 16_384;
pub(crate) const MOST_CELLS: usize = 250_000_000;

/// How many rows from the top show a file's separator, header and units.
pub(crate) const SAMPLED_ROWS: usize = 400;
