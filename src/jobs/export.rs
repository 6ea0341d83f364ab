//! `jounce export`: hard points for CAD and ADAMS, curves as a workbook, and models as ONNX or C.

use std::fmt;
use std::path::{Path, PathBuf};

use exchange::export::{Curves, HardPoints, write_workbook};
use exchange::{Axes, Unit};
use indexmap::IndexMap;
use input::Source;
use serde::Serialize;
use suspension::{Analysis, LoadCase, Suspension};
use table::{Csv, Table};

use super::{Common, export_model};
use crate::store::{Folder, NewFile};
use crate::{Error, report};

/// What to export.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// A suspension file, or the folder of `optimize` or `analyze`; for onnx and c, a ride file or a model's folder
    #[arg(value_name = "FILE_OR_FOLDER")]
    pub source: PathBuf,
    /// What to write. It goes in the folder --out, or is --out itself if that has an extension
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Format,
    /// Where the points' x, y and z point, as forward,left,up; or iso, sae or adams
    #[arg(long, default_value = "rearward,right,up")]
    pub axes: Axes,
    /// The points' unit: mm, cm, m or in
    #[arg(long, value_name = "UNIT", default_value = "mm")]
    pub units: Unit,
    /// Also carry every value of the suspension file, rates included, so that `import` restores it
    #[arg(long)]
    pub with_values: bool,
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// Hard points for CAD
    Csv,
    /// Hard points, and a sheet of curves for each load case
    Xlsx,
    /// Hard points for an ADAMS Car subsystem
    Adams,
    /// A trained network or a controller, with its scaling
    Onnx,
    /// Likewise, as one C99 file with a step function
    C,
}

/// The outcome of an export.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The folder that was written, or the one file.
    pub out: PathBuf,
    /// The exported file.
    pub file: PathBuf,
    /// How many hard points it has.
    pub points: usize,
    /// Their axes.
    pub axes: String,
    /// Their unit.
    pub units: &'static str,
    /// Whether it also carries every value of the suspension file.
    pub with_values: bool,
    /// The load cases that have a sheet of curves.
    pub load_cases: Vec<&'static str>,
    /// Each place where a sweep stopped short.
    pub lock_ups: Vec<String>,
    /// What a model takes, in order.
    pub inputs: Vec<String>,
    /// What it gives.
    pub outputs: Vec<String>,
}

/// What goes in a file. A workbook can be large, so it is never held whole in memory.
enum Contents<'a> {
    Bytes(Vec<u8>),
    Workbook(Option<&'a HardPoints>, Vec<Curves>),
}

impl Contents<'_> {
    fn text(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }

    /// Fills `file`, and returns its path.
    fn write(&self, mut file: NewFile) -> Result<PathBuf, Error> {
        match self {
            Self::Bytes(bytes) => file.write(bytes)?,
            Self::Workbook(points, curves) => write_workbook(*points, curves, file.draft())
                .map_err(|error| Error::Output {
                    path: file.path().to_owned(),
                    cause: std::io::Error::other(error),
                })?,
        }
        file.finish()
    }
}

/// Writes the file.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    if let Format::Onnx | Format::C = options.format {
        return model(options, common);
    }
    let (path, best) = (&options.source, options.source.join("best.toml"));
    let source = match (path.is_dir(), best.exists()) {
        (false, _) => Some(Source::read(path)?),
        (true, true) => Some(Source::read(&best)?),
        (true, false) => None,
    };
    let suspension = source.as_ref().map(Suspension::from_source).transpose()?;
    let points = (source.as_ref().zip(suspension.as_ref())).map(|(source, suspension)| {
        let points = HardPoints::new(suspension, options.axes, options.units);
        if options.with_values { points.with_values(source) } else { points }
    });
    let mut summary = Summary {
        points: points.as_ref().map_or(0, |points| points.rows().count()),
        axes: options.axes.to_string(),
        units: options.units.plural(),
        with_values: options.with_values && points.is_some(),
        ..Summary::default()
    };
    let (name, contents) = match (options.format, &points) {
        (Format::Csv, Some(points)) => ("hard_points.csv", Contents::text(points.csv())),
        (Format::Adams, Some(points)) => ("hard_points.sub", Contents::text(points.adams())),
        (Format::Xlsx, _) => {
            let curves = match &suspension {
                Some(suspension) => {
                    let analysis = suspension.analyze();
                    summary.lock_ups = analysis.lock_ups.iter().map(ToString::to_string).collect();
                    computed(suspension, analysis)
                }
                None => stored(path)?,
            };
            summary.load_cases = curves.iter().map(|curves| curves.name).collect();
            ("suspension.xlsx", Contents::Workbook(points.as_ref(), curves))
        }
        _ => {
            let advice = "has no best.toml, so no hard points; give the suspension file, or --format xlsx for curves";
            return Err(input::Error::in_file(path, advice).into());
        }
    };
    write(options, common, &[(name, contents)], points.as_ref(), summary)
}

/// A folder also gets `check.csv`, a run that the exported model must reproduce.
fn model(options: &Options, common: &Common) -> Result<Summary, Error> {
    let (kind, portable) = export_model::find(&options.source)?;
    let (name, contents) = match options.format {
        Format::Onnx => (format!("{kind}.onnx"), Contents::Bytes(portable.to_onnx(kind))),
        _ => (format!("{kind}.c"), Contents::text(portable.to_c(kind))),
    };
    let mut check = Csv::with_header(portable.inputs.iter().chain(&portable.outputs));
    portable.check.iter().for_each(|row| check.numbers(row).end_row());
    let summary =
        Summary { inputs: portable.inputs, outputs: portable.outputs, ..Summary::default() };
    write(
        options,
        common,
        &[(&name, contents), ("check.csv", Contents::text(check.into_string()))],
        None,
        summary,
    )
}

/// Writes the first of the `files` alone if `--out` names a file, and else all in a folder.
fn write(
    options: &Options,
    common: &Common,
    files: &[(&str, Contents)],
    points: Option<&HardPoints>,
    mut summary: Summary,
) -> Result<Summary, Error> {
    let (name, contents) = &files[0];
    match common.out.as_deref().filter(|out| names_a_file(out)) {
        Some(out) => {
            summary.file = contents.write(NewFile::create(Some(out), "", "")?)?;
            summary.out.clone_from(&summary.file);
        }
        None => {
            let folder = Folder::create(
                common.out.as_deref(),
                "export",
                files.iter().map(|file| file.0).chain(["summary.json", "report.html"]),
            )?;
            for (name, contents) in files {
                contents.write(folder.file(name)?)?;
            }
            // The folder is made to be sent, so what it holds names none of its author's folders.
            (summary.out, summary.file) = (".".into(), name.into());
            folder.write_summary(&summary)?;
            folder.write("report.html", &report::export(&options.source, points, &summary))?;
            (summary.out, summary.file) = (folder.path().to_owned(), folder.path().join(name));
        }
    }
    Ok(summary)
}

fn names_a_file(out: &Path) -> bool {
    let extension = out.extension().and_then(|extension| extension.to_str());
    !out.is_dir() && extension.is_some_and(|extension| extension.chars().all(char::is_alphabetic))
}

fn computed(suspension: &Suspension, analysis: Analysis) -> Vec<Curves> {
    let sheets = analysis.sweeps.into_iter().map(|sweep| {
        let inputs = suspension.load_cases().columns(sweep.case).into_iter();
        let inputs = inputs.map(|(input, values)| (input.name().to_owned(), values));
        let outputs =
            sweep.curves.into_iter().map(|(output, curve)| (output.name().to_owned(), curve));
        Curves {
            name: sweep.case.name(),
            columns: inputs.chain(outputs).chain(sweep.loads).collect(),
        }
    });
    sheets.collect()
}

/// The curves that `analyze` left in a folder.
fn stored(folder: &Path) -> Result<Vec<Curves>, input::Error> {
    let mut sheets = Vec::new();
    for name in LoadCase::ALL.map(LoadCase::name) {
        let mut columns = IndexMap::new();
        let paths = ["", "more", "loads"].map(|part| folder.join(part).join(format!("{name}.csv")));
        for path in paths.iter().filter(|path| path.exists()) {
            let table = Table::read(path, None)?;
            for (index, column) in table.columns().iter().enumerate() {
                columns.insert(column.name.clone(), table.numbers(&[index])?);
            }
        }
        if !columns.is_empty() {
            sheets.push(Curves { name, columns: columns.into_iter().collect() });
        }
    }
    let advice = "has neither best.toml nor curves; give the folder of `optimize` or `analyze`";
    if sheets.is_empty() { Err(input::Error::in_file(folder, advice)) } else { Ok(sheets) }
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        super::analyze::shortfall(&self.lock_ups)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}", self.file.display())?;
        if self.points > 0 {
            write!(f, "\n{} hard points in {}, with {}", self.points, self.units, self.axes)?;
        }
        for (role, names) in [("Inputs", &self.inputs), ("Outputs", &self.outputs)] {
            if !names.is_empty() {
                let more = if names.len() > 12 {
                    format!(", ... ({} in all)", names.len())
                } else {
                    String::new()
                };
                write!(f, "\n{role}: {}{more}", names[..names.len().min(12)].join(", "))?;
            }
        }
        if !self.load_cases.is_empty() {
            let cases = self.load_cases.join(", ");
            write!(f, "\nCurves, in mm with x rearward, y right, z up: {cases}")?;
        }
        if self.with_values {
            write!(f, "\nIt also holds every value of the suspension file, rates included.")?;
        }
        Ok(())
    }
}
