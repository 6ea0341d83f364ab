//! `jounce tire`: a tire's curves, or its forces at the rows of a table.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use table::{Csv, Table, names_with};
use tire::{Contact, Forces, Tire, TireCurves, TireFigures, Usage};

use super::{Common, Saved};
use crate::report::terminal::columns;
use crate::store::NewFile;
use crate::{Error, report};

/// Which tire, and where.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The .tir file
    pub tire: PathBuf,
    /// Add the forces to a table of fz_N, kappa, alpha_rad, gamma_rad, and any vx_mps and pressure_Pa
    #[arg(long, value_name = "TABLE")]
    pub at: Option<PathBuf>,
}

/// A tire's figures, and the folder that they were saved in.
pub type Summary = Saved<TireFigures>;

/// A table of forces, as it was written.
#[derive(Clone, Debug, Serialize)]
pub struct TableSummary {
    /// The file.
    pub out: PathBuf,
    /// How many rows it has.
    pub rows: usize,
    /// What to know of the forces.
    pub warnings: Vec<String>,
}

/// Reads a tire, sweeps it and saves its curves.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    save(&Tire::open(&common.open(&options.tire))?.curves(), common.out.as_deref())
}

/// Writes the tables, the summary and the report to the folder `out`, or a fresh one.
pub fn save(curves: &TireCurves, out: Option<&Path>) -> Result<Summary, Error> {
    let page = ("report.html".to_owned(), report::tire(curves));
    super::save_result("tire", curves, curves.figures.clone(), vec![page], out)
}

/// Writes a copy of the table `at` with the tire's forces added to each row.
pub fn run_at(options: &Options, at: &Path, common: &Common) -> Result<TableSummary, Error> {
    let tire = Tire::open(&common.open(&options.tire))?;
    let table = Table::open(&common.open(at), None)?;
    let (contacts, used) = contacts_in(&table, &tire)?;
    let mut usage = Usage::default();
    contacts.iter().for_each(|contact| usage.add(contact, 1.0));
    let mut warnings = [tire.warnings.clone(), usage.warnings(&tire, "the tire")].concat();

    let own_names = table.columns().iter().map(|column| column.name.as_str());
    let mut csv = Csv::with_header(names_with(own_names, &Forces::COLUMNS, &mut warnings));
    for (row, forces) in tire.forces_of_many(tire.side, &contacts).iter().enumerate() {
        table.copy_row(row, |column| used.contains(&column), &mut csv);
        csv.numbers(&forces.row()).end_row();
    }
    let mut file = NewFile::create(common.out.as_deref(), "tire", "csv")?;
    file.write(csv.as_str())?;
    Ok(TableSummary { out: file.finish()?, rows: contacts.len(), warnings })
}

/// Each row's contact, and the columns that give them. The speed and the pressure are the tire
/// file's wherever the table has none.
fn contacts_in(table: &Table, tire: &Tire) -> Result<(Vec<Contact>, Vec<usize>), input::Error> {
    const NEEDED: usize = 4;
    let (mut rows, mut used) = (vec![tire.rolling(0.0).row(); table.rows()], Vec::new());
    for (place, name) in Contact::COLUMNS.into_iter().enumerate() {
        let column = match table.find(name) {
            Err(_) if place >= NEEDED => continue,
            found => found?,
        };
        for (row, value) in table.numbers(&[column])?.into_iter().enumerate() {
            match value.is_nan() {
                true if place < NEEDED => return Err(table.error(row, column, "is missing")),
                true => {}
                false => rows[row][place] = value,
            }
        }
        used.push(column);
    }
    Ok((rows.into_iter().map(Contact::of_row).collect(), used))
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl super::Summary for TableSummary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", report::tire_in_words(self), columns(&report::tire_rows(self), 1))?;
        write!(f, "Report: {}", self.out.join("report.html").display())
    }
}

impl fmt::Display for TableSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote the forces at {} rows to {}", self.rows, self.out.display())
    }
}
