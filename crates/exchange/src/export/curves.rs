//! The curves of a load case, as one sheet of a workbook.

use std::path::Path;

use indexmap::IndexMap;
use input::Error;
use suspension::{LoadCase, Suspension, Sweep};
use table::Table;

/// One sheet of curves.
#[derive(Clone, Debug)]
pub struct Curves {
    /// The sheet's name.
    pub name: &'static str,
    /// Each column under its name. NaN leaves a cell empty.
    pub columns: Vec<(String, Vec<f64>)>,
}

impl Curves {
    /// A sweep's inputs, outputs and loads.
    pub fn of_sweep(suspension: &Suspension, sweep: Sweep) -> Self {
        let inputs = suspension.load_cases().columns(sweep.case).into_iter();
        let inputs = inputs.map(|(input, values)| (input.name().to_owned(), values));
        let outputs =
            sweep.curves.into_iter().map(|(output, curve)| (output.name().to_owned(), curve));
        Self {
            name: sweep.case.name(),
            columns: inputs.chain(outputs).chain(sweep.loads).collect(),
        }
    }

    /// Reads the curves that an analysis saved in a folder, for each load case that it has.
    pub fn read_saved(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut sheets = Vec::new();
        for name in LoadCase::ALL.map(LoadCase::name) {
            // A load case has up to three tables, which repeat its input columns.
            let mut columns = IndexMap::new();
            let paths =
                ["", "more", "loads"].map(|part| folder.join(part).join(format!("{name}.csv")));
            for path in paths.iter().filter(|path| path.exists()) {
                let table = Table::read(path, None)?;
                for (index, column) in table.columns().iter().enumerate() {
                    columns.insert(column.name.clone(), table.numbers(&[index])?);
                }
            }
            if !columns.is_empty() {
                sheets.push(Self { name, columns: columns.into_iter().collect() });
            }
        }
        Ok(sheets)
    }
}
