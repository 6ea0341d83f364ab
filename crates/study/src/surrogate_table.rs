//! A table of designs already simulated, as a surrogate's sample.

use input::{Error, File};
use search::surrogate::Sample;
use search::{Definition, Problem, Settings};
use table::Table;

use crate::study::Study;

impl Study {
    /// The methods' settings. For a search on a surrogate, the table that the study names is read
    /// into them. Nothing else needs it, so other work can be done before the table exists.
    pub(crate) fn settings_for(&self, on_surrogate: bool) -> Result<Settings, Error> {
        let mut settings = self.settings.clone();
        if let Some(name) = settings.surrogate.table.as_ref().filter(|_| on_surrogate) {
            settings.surrogate.table_rows =
                Some(read(&self.source().linked(name), self.definition())?);
        }
        Ok(settings)
    }
}

/// Reads the columns of a [`crate::Sample`]. A row that lacks a result, or whose status says
/// that it failed, is skipped.
fn read(file: &File, definition: &Definition) -> Result<Sample, Error> {
    let (path, table) = (file.path(), Table::open(file, None)?);
    let variables = &definition.variables;
    let names = (variables.iter().map(|variable| &variable.name))
        .chain(definition.objectives.iter().map(|objective| &objective.name))
        .chain(&definition.constraints);
    let columns: Vec<_> = names.map(|name| table.find(name)).collect::<Result<_, _>>()?;
    if table.rows() > Sample::MOST {
        return Err(Error::in_file(
            path,
            format!("has more than {} rows; keep a part", Sample::MOST),
        ));
    }
    let status = table.find("status").ok();
    let failed = |row| {
        status.is_some_and(|at| table.text(row, at).trim().to_lowercase().starts_with("fail"))
    };

    let mut sample = Sample::of_objectives(definition);
    let mut inside = vec![0; variables.len()];
    for (row, values) in table.numbers(&columns)?.chunks_exact(columns.len()).enumerate() {
        let (design, response) = values.split_at(variables.len());
        if failed(row) || !response.iter().all(|value| value.is_finite()) {
            continue;
        }
        for (at, (value, variable)) in design.iter().zip(variables).enumerate() {
            if !value.is_finite() {
                return Err(table.error(
                    row,
                    columns[at],
                    "is no value; complete or delete the row",
                ));
            }
            inside[at] += usize::from((-0.01..=1.01).contains(&variable.to_unit(*value)));
        }
        sample.push(design.to_vec(), Some(response.to_vec()));
    }
    if sample.rows() < Sample::LEAST {
        let (rows, least) = (sample.rows(), Sample::LEAST);
        return Err(Error::in_file(
            path,
            format!("has {rows} designs with a result, and a surrogate needs {least}"),
        ));
    }
    match inside.iter().position(|&count| count == 0).map(|at| &variables[at]) {
        Some(search::Variable { name, lower, upper, .. }) => Err(Error::in_file(
            path,
            format!(
                "has no `{name}` within the study's {lower} to {upper}; check its unit and axes"
            ),
        )),
        None => Ok(sample),
    }
}
