//! `jounce export`: hard points for CAD and ADAMS, curves and K&C tables, and models as ONNX, C or an FMU.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use exchange::export::{self, Curves, Export, Figures};
use exchange::{Axes, LengthUnit};
use input::{Document, File, Remedy, Source};
use serde::{Deserialize, Serialize};
use suspension::Suspension;
use vehicle::Vehicle;

use super::Common;
use super::export_model::open_model;
use crate::model_export::{ModelExport, ModelFormat, describe_signals};
use crate::store::{Folder, NewFile};
use crate::{Error, report};

/// What to export.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// A suspension or vehicle file, or the folder of `optimize` or `analyze`; for onnx, c and fmu, a ride file or a model's folder
    #[arg(value_name = "FILE_OR_FOLDER")]
    pub source: PathBuf,
    /// What to write. It goes in the folder --out, or is --out itself if that has an extension
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Format,
    /// Where the points' x, y and z point, as forward,left,up; or iso, sae or adams
    #[arg(long, default_value_t)]
    #[serde(default)]
    pub axes: Axes,
    /// The points' unit: mm, cm, m or in
    #[arg(long, value_name = "UNIT", default_value_t)]
    #[serde(default)]
    pub units: LengthUnit,
    /// Also carry every value of the suspension file, rates included, so that `import` restores it
    #[arg(long)]
    #[serde(default)]
    pub with_values: bool,
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Format {
    /// Hard points for CAD: of the right corner, or of a whole car
    Csv,
    /// Hard points, and a sheet of curves for each load case
    Xlsx,
    /// Hard points for an ADAMS Car subsystem
    Adams,
    /// A trained network or a controller, with its scaling
    Onnx,
    /// Likewise, as one C99 file with a step function
    C,
    /// Likewise, as an FMI co-simulation unit
    Fmu,
    /// Hard points of both sides, with the contact patches, as CSV
    Corners,
    /// Those points and the parts, as a drawing
    Dxf,
    /// Likewise, as a STEP wireframe
    Step,
    /// Kinematics and compliance over travel and rack, for a vehicle simulator
    Kc,
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        clap::ValueEnum::from_str(&text, true)
            .map_err(|_| format!("there is no format `{text}`; give csv, corners, dxf, step, xlsx, adams, kc, onnx, c or fmu"))
    }
}

/// The outcome of an export. It dereferences to its figures.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// The folder that was written, or the one file.
    pub out: PathBuf,
    /// The exported file.
    pub file: PathBuf,
    /// What the export of a suspension holds. For a model, it is empty.
    #[serde(flatten)]
    pub figures: Figures,
    /// What a model takes, in order.
    pub inputs: Vec<String>,
    /// What it gives.
    pub outputs: Vec<String>,
}

impl Deref for Summary {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

/// Reads a suspension or a model, and saves it in another program's format.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let source = common.open(&options.source);
    let out = common.out.as_deref();
    let suspension = |format| write(&of_suspension(&source, format, options)?, source.path(), out);
    let model = |format| write_model(&open_model(&source, format)?, source.path(), out);
    match options.format {
        Format::Csv => suspension(export::Format::Csv),
        Format::Xlsx => suspension(export::Format::Xlsx),
        Format::Adams => suspension(export::Format::Adams),
        Format::Corners => suspension(export::Format::Corners),
        Format::Dxf => suspension(export::Format::Dxf),
        Format::Step => suspension(export::Format::Step),
        Format::Kc => suspension(export::Format::Kc),
        Format::Fmu => model(ModelFormat::Fmu),
        Format::Onnx => model(ModelFormat::Onnx),
        Format::C => model(ModelFormat::C),
    }
}

/// Writes a suspension's export as the file `out` if that has an extension, and else in a folder
/// with a summary and a report.
pub fn save(export: &Export, out: Option<&Path>) -> Result<Summary, Error> {
    write(export, Path::new(""), out)
}

/// As [`save`], for a model. A folder also gets `check.csv`, a run that the model must reproduce.
pub fn save_model(model: &ModelExport, out: Option<&Path>) -> Result<Summary, Error> {
    write_model(model, Path::new(""), out)
}

/// The export of a suspension or vehicle file, of the best design in a search's folder, or of the curves in an
/// analysis's folder.
fn of_suspension(
    given: &File,
    format: export::Format,
    options: &Options,
) -> Result<Export, input::Error> {
    let path = given.path();
    let is_folder = !given.is_in_memory() && path.is_dir();
    let best = ["best.toml", "best/vehicle.toml"].map(|name| File::from(path.join(name)));
    let source = match best.iter().find(|file| file.exists()) {
        _ if !is_folder => Source::open(given)?,
        Some(best) => Source::open(best)?,
        None => return of_saved_curves(path, format),
    };
    let Options { axes, units, .. } = *options;
    let export = if vehicle::is_vehicle_file(&source) {
        let fault = "is a whole car, and this format holds one axle; give its suspension file";
        let export = Export::of_car(&Vehicle::from_source(&source)?, format, axes, units);
        export.ok_or(input::Error::in_file(source.path(), fault))?
    } else {
        Export::new(&Suspension::from_source(&source)?, format, axes, units)
    };
    if options.with_values && !export.figures().corners.is_empty() {
        let fault = "only one suspension's csv, xlsx or adams can carry its values; leave this out";
        return Err(input::Error::in_argument("with_values", fault));
    }
    Ok(if options.with_values { export.with_values(&source) } else { export })
}

fn of_saved_curves(folder: &Path, format: export::Format) -> Result<Export, input::Error> {
    if format != export::Format::Xlsx {
        let fault = "has no best.toml, so no hard points; give the suspension file";
        return Err(input::Error::in_file(folder, fault).with(Remedy::option_as(
            "or export the curves",
            "format",
            "xlsx",
        )));
    }
    let curves = Curves::read_saved(folder)?;
    if curves.is_empty() {
        return Err(input::Error::in_file(folder, "has neither best.toml nor curves")
            .with(Remedy::command("make a best design", "optimize"))
            .with(Remedy::command("curves", "analyze")));
    }
    Ok(Export::of_curves(curves))
}

/// `source` is the input's path, whose last part heads the report.
fn write(export: &Export, source: &Path, out: Option<&Path>) -> Result<Summary, Error> {
    let fill = |mut file: NewFile| {
        let path = file.path().to_owned();
        export.write(file.draft()).map_err(|cause| Error::Output { path, cause })?;
        file.finish()
    };
    let summary = Summary { figures: export.figures().clone(), ..Summary::default() };
    if let Some(out) = out.filter(|out| names_a_file(out)) {
        let file = fill(NewFile::create(Some(out), "", "")?)?;
        return Ok(Summary { out: file.clone(), file, ..summary });
    }
    let name = export.file_name();
    let folder = Folder::create(out, "export", [name, "summary.json", "report.html"])?;
    fill(folder.file(name)?)?;
    finish_folder(&folder, name, summary, &report::export(source, export))
}

fn write_model(model: &ModelExport, source: &Path, out: Option<&Path>) -> Result<Summary, Error> {
    let summary = Summary {
        inputs: model.portable.inputs.clone(),
        outputs: model.portable.outputs.clone(),
        ..Summary::default()
    };
    if let Some(out) = out.filter(|out| names_a_file(out)) {
        let mut file = NewFile::create(Some(out), "", "")?;
        file.write(model.to_bytes())?;
        let file = file.finish()?;
        return Ok(Summary { out: file.clone(), file, ..summary });
    }
    let name = model.file_name();
    let folder =
        Folder::create(out, "export", [&name, "check.csv", "summary.json", "report.html"])?;
    folder.write(&name, &model.to_bytes())?;
    folder.write_tables(model)?;
    finish_folder(&folder, &name, summary, &report::model_export(source, model))
}

/// Adds the summary and the report to a folder that has the exported file `name`.
fn finish_folder(
    folder: &Folder,
    name: &str,
    summary: Summary,
    report: &str,
) -> Result<Summary, Error> {
    let summary =
        Summary { out: folder.path().to_owned(), file: folder.path().join(name), ..summary };
    folder.write_summary(&summary)?;
    folder.write("report.html", report)?;
    Ok(summary)
}

/// Whether `out` is meant as a file: `points.csv` is, and `release-1.2` is a folder.
fn names_a_file(out: &Path) -> bool {
    let extension = out.extension().and_then(|extension| extension.to_str());
    !out.is_dir() && extension.is_some_and(|extension| extension.chars().all(char::is_alphabetic))
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        (!self.lock_ups.is_empty())
            .then(|| self.lock_ups.join("\n") + "\nThe rows beyond are left empty.")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {}", self.file.display())?;
        for line in
            self.description().into_iter().chain(describe_signals(&self.inputs, &self.outputs))
        {
            write!(f, "\n{line}")?;
        }
        Ok(())
    }
}
