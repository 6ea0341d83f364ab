//! `jounce analyze`: every load case of one suspension.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use input::Source;
use serde::Serialize;
use suspension::{Finding, Gradient, Suspension, Sweep};
use table::Csv;

use super::{Common, shown};
use crate::store::Folder;
use crate::{Error, report};

/// What to analyze.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The suspension file
    pub suspension: PathBuf,
}

/// The outcome of an analysis.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// Alignment, gradients and compliances at zero travel.
    #[serde(serialize_with = "by_name")]
    pub gradients: Vec<Gradient>,
    /// Each place where a sweep stopped short.
    pub lock_ups: Vec<String>,
    /// What no real car would do, though the model does it.
    pub findings: Vec<Finding>,
    /// What to know before trusting the curves: the findings in words, and then other doubts.
    pub warnings: Vec<String>,
}

/// Writes the tables of each load case, the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let suspension = Suspension::from_source(&Source::read(&options.suspension)?)?;
    let analysis = suspension.analyze();
    let tables: Vec<_> =
        analysis.sweeps.iter().flat_map(|sweep| tables_of(&suspension, sweep)).collect();
    let files = tables.iter().map(|(name, _)| name.as_str()).chain(["summary.json", "report.html"]);
    let folder = Folder::create(common.out.as_deref(), "analyze", files)?;
    let summary = Summary {
        out: folder.path().to_owned(),
        gradients: suspension.gradients(),
        lock_ups: analysis.lock_ups.iter().map(ToString::to_string).collect(),
        findings: analysis.findings.clone(),
        warnings: analysis.warnings(),
    };
    tables.iter().try_for_each(|(name, table)| folder.write(name, table.as_str()))?;
    folder.write_summary(&summary)?;
    folder.write(
        "report.html",
        &report::analysis(&options.suspension, &suspension, &analysis, &summary),
    )?;
    Ok(summary)
}

/// A load case's basic outputs, whose columns are the same for every suspension; its further
/// outputs; and its loads. Each comes with its file's name.
fn tables_of(suspension: &Suspension, sweep: &Sweep) -> [(String, Csv); 3] {
    let outputs = |basic| {
        let curves = sweep.curves.iter().filter(|(output, _)| output.is_basic() == basic);
        curves.map(|(output, curve)| (output.name(), curve)).collect()
    };
    let loads = sweep.loads.iter().map(|(name, curve)| (name.as_str(), curve)).collect();
    let inputs = suspension.load_cases().columns(sweep.case);
    [("", outputs(true)), ("more/", outputs(false)), ("loads/", loads)].map(
        |(folder, curves): (_, Vec<_>)| {
            let columns: Vec<_> =
                inputs.iter().map(|(input, values)| (input.name(), values)).chain(curves).collect();
            let mut table = Csv::with_header(columns.iter().map(|(name, _)| name));
            for row in 0..sweep.inputs.len() {
                columns
                    .iter()
                    .fold(&mut table, |table, (_, column)| table.number(column[row] + 0.0))
                    .end_row();
            }
            (format!("{folder}{}.csv", sweep.case.name()), table)
        },
    )
}

pub(super) fn by_name<S: serde::Serializer>(
    gradients: &[Gradient],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let values: IndexMap<_, _> =
        gradients.iter().map(|gradient| (gradient.name, gradient.value)).collect();
    values.serialize(serializer)
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        shortfall(&self.lock_ups)
    }
}

pub(super) fn shortfall(lock_ups: &[String]) -> Option<String> {
    (!lock_ups.is_empty()).then(|| lock_ups.join("\n") + "\nThe rows beyond are left empty.")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Gradient { label, unit, value, .. } in &self.gradients {
            writeln!(f, "{}", format!("{label:<34}{:>11} {unit}", shown(*value)).trim_end())?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
