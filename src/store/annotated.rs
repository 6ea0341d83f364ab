//! Long tables: rows that are formatted on every core, and a user's header with columns added.

use rayon::prelude::*;
use table::{Column, Csv};

use super::NewFile;
use crate::Error;

/// The rows that are held as text at once.
const BLOCK: usize = 1 << 16;
/// The rows that one thread formats in one go.
const TASK: usize = 1 << 11;

/// Some columns' names and then the `added` ones. A column that has such a name already gets another.
pub(crate) fn header_with<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    added: &[impl AsRef<str>],
    warnings: &mut Vec<String>,
) -> Csv {
    let own = columns.into_iter().map(|column| column.name.as_str());
    Csv::with_header(table::names_with(own, added, warnings))
}

impl NewFile {
    /// Writes this many `rows` in their order, each from the cells that `cells` adds.
    pub fn write_rows(
        &mut self,
        rows: usize,
        cells: impl Fn(usize, &mut Csv) + Sync,
    ) -> Result<(), Error> {
        for start in (0..rows).step_by(BLOCK) {
            let tasks = (start..rows.min(start + BLOCK)).into_par_iter().step_by(TASK);
            let pieces = tasks.map(|first| {
                let mut piece = Csv::default();
                for row in first..rows.min(first + TASK) {
                    cells(row, &mut piece);
                    piece.end_row();
                }
                piece
            });
            pieces.collect::<Vec<_>>().iter().try_for_each(|piece| self.write(piece.as_str()))?;
        }
        Ok(())
    }
}
