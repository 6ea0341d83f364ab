//! Long tables: rows that are formatted on every core, and a user's header with columns added.

use rayon::prelude::*;
use table::{Column, Csv};

use super::NewFile;
use crate::Error;

/// The rows that are held as text at once, and those that one thread writes.
const BLOCK: usize = 1 << 16;
const TASK: usize = 1 << 11;

/// Some columns' names and then the `added` ones. A column that has such a name already gets another.
pub(crate) fn header_with<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    added: &[impl AsRef<str>],
    warnings: &mut Vec<String>,
) -> Csv {
    Csv::with_header(names_with(columns, added, warnings))
}

/// The names in [`header_with`].
pub(crate) fn names_with<'a>(
    columns: impl IntoIterator<Item = &'a Column>,
    added: &[impl AsRef<str>],
    warnings: &mut Vec<String>,
) -> Vec<String> {
    let mut names: Vec<_> = columns.into_iter().map(|column| column.name.clone()).collect();
    for added in added.iter().map(AsRef::as_ref) {
        if let Some(taken) = names.iter().position(|name| name == added) {
            let (mut name, mut number) = (format!("{added}_previous"), 1);
            while names.contains(&name) {
                number += 1;
                name = format!("{added}_previous_{number}");
            }
            warnings.push(format!("the table's own column `{added}` is written as `{name}`"));
            names[taken] = name;
        }
    }
    names.extend(added.iter().map(|name| name.as_ref().to_owned()));
    names
}

impl NewFile {
    /// Writes so many rows in their order, each from the cells that `cells` adds.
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
