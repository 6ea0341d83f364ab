//! `jounce import`: suspension and vehicle files from other programs' and teams' files.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use exchange::{Axes, Import, Imported, ImportedVehicle, LengthUnit, Rename};
use input::{Message, Source, Wording};
use serde::{Deserialize, Serialize};

use super::Common;
use crate::Error;
use crate::store::NewFile;

/// What to import.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// Hard points as CSV, Excel, YAML, TOML, JSON, MATLAB or an ADAMS subsystem; a Chrono vehicle; or
    /// an ADAMS spring, bushing, damper or stop
    pub file: PathBuf,
    /// The unit of its lengths: mm, cm, m or in [default: from the geometry]
    #[arg(long, value_name = "UNIT")]
    pub units: Option<LengthUnit>,
    /// Where its x, y and z point, as forward,left,up; or iso, sae or adams [default: from the geometry]
    #[arg(long)]
    pub axes: Option<Axes>,
    /// The one sheet to read
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The point that a row is, or `none`; once for each row
    #[arg(long, value_name = "THEIRS=ours")]
    #[serde(default)]
    pub name: Vec<Rename>,
    /// A table of each name and its point. If there is no such file, it is written for you to correct
    #[arg(long, value_name = "TABLE")]
    pub map: Option<PathBuf>,
    /// The suspension file that takes a spring, a bushing or a stop; it is not changed [default: the example]
    #[arg(long, value_name = "SUSPENSION.toml")]
    pub into: Option<PathBuf>,
    /// The points that take a bushing
    #[arg(long, value_name = "POINT", value_delimiter = ',')]
    #[serde(default)]
    pub bushing: Vec<String>,
    /// The tire of a whole car, as a .tir file or Chrono JSON [default: the file's, or an assumed one]
    #[arg(long, value_name = "FILE")]
    pub tire: Option<PathBuf>,
}

/// One file that was written.
#[derive(Clone, Debug, Serialize)]
pub struct Written {
    /// Its path.
    pub file: PathBuf,
    /// What tells it from the others, such as `front-left`.
    pub corner: String,
    /// What was worked out.
    pub conclusions: Vec<String>,
    /// Each value that the imported file lacks, with the one chosen.
    pub assumed: Vec<String>,
}

/// The vehicle file that was written.
#[derive(Clone, Debug, Serialize)]
pub struct WrittenVehicle {
    /// Its path.
    pub file: PathBuf,
    /// The files that were written for it alone: tires, and axles that join unequal corners.
    pub own_files: Vec<PathBuf>,
    /// What was worked out.
    pub conclusions: Vec<String>,
    /// Each value that the imported file lacks, with the one chosen.
    pub assumed: Vec<String>,
}

/// The outcome of an import.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The suspension file that was written, or the first of them, or else the damper's table.
    pub out: PathBuf,
    /// One for each axle, or for each corner where they differ.
    pub suspensions: Vec<Written>,
    /// The whole car, if there are two axles.
    pub vehicle: Option<WrittenVehicle>,
    /// The table of a damper's force against its speed, if the file has one.
    pub damper_table: Option<PathBuf>,
    /// The rows that went into none of them.
    pub unused: Vec<String>,
    /// What to know before trusting them.
    pub warnings: Vec<String>,
}

/// Imports the file, and saves its suspensions and its car.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let Options { file, units, axes, sheet, name, map, into, bushing, tire } = options.clone();
    let into = into.map(|path| Source::open(&common.open(&path))).transpose()?;
    let tire = tire.map(|path| common.open(&path));
    let mut settings = exchange::Options { units, axes, sheet, name, into, bushing, tire };
    let file = common.open(&file);
    match map.map(|path| common.open(&path)) {
        Some(map) if map.exists() => settings.name.extend(Rename::from_mapping(&map)?),
        Some(map) => {
            let mut new = NewFile::create(Some(map.path()), "", "")?;
            new.write(exchange::list(&file, &settings)?.mapping())?;
            new.finish()?;
        }
        None => {}
    }
    let import = exchange::import(&file, &settings)?;
    write(&import, common.out.as_deref(), common.wording)
}

/// Writes one suspension file as `out`, or several whose names add their corner to that one.
/// The vehicle file of two axles is then `out` itself.
pub fn save(import: &Import, out: Option<&Path>) -> Result<Summary, Error> {
    write(import, out, Wording::default())
}

fn write(import: &Import, out: Option<&Path>, wording: Wording) -> Result<Summary, Error> {
    let is_alone = import.suspensions.len() == 1;
    let claim = |suspension: &Imported| match out {
        _ if is_alone => NewFile::create(out, "import", "toml"),
        _ => claim_beside(out, &suspension.corner, "toml"),
    };
    // Every name is claimed before any file is written, so that all are written or none.
    let files: Vec<_> = import.suspensions.iter().map(claim).collect::<Result<_, _>>()?;
    let car_files = import.vehicle.as_ref().map(|car| claim_for_car(car, out)).transpose()?;
    let claim_table = |_| match import.suspensions.is_empty() {
        true => NewFile::create(out, "import", "csv"),
        false => claim_beside(out, "damper", "csv"),
    };
    let table_file = import.dyno_table.as_ref().map(claim_table).transpose()?;
    let worded = |notes: &[Message]| notes.iter().map(|note| note.worded(wording)).collect();
    let mut suspensions = Vec::new();
    for (mut file, suspension) in files.into_iter().zip(&import.suspensions) {
        file.write(suspension.source.text())?;
        suspensions.push(Written {
            file: file.finish()?,
            corner: suspension.corner.clone(),
            conclusions: worded(&suspension.conclusions),
            assumed: worded(&suspension.assumed),
        });
    }
    let mut vehicle = None;
    if let Some((car, (mut file, own_files))) = import.vehicle.as_ref().zip(car_files) {
        let of_suspension = |it: &Written| (format!("{}.toml", it.corner), it.file.clone());
        let mut saved: HashMap<_, _> = suspensions.iter().map(of_suspension).collect();
        for (mut own, (name, text)) in own_files.into_iter().zip(&car.own_files) {
            own.write(text)?;
            saved.insert(name.clone(), own.finish()?);
        }
        // All the files are in one folder.
        let saved_as = |name: &str| {
            let saved = saved.get(name).and_then(|path| path.file_name());
            saved.map_or(name.into(), |saved| saved.to_string_lossy().into_owned())
        };
        file.write(car.text_naming(saved_as)?)?;
        vehicle = Some(WrittenVehicle {
            file: file.finish()?,
            own_files: car.own_files.iter().map(|(name, _)| saved[name].clone()).collect(),
            conclusions: worded(&car.conclusions),
            assumed: worded(&car.assumed),
        });
    }
    let mut damper_table = None;
    if let Some((csv, mut file)) = import.dyno_table.as_ref().zip(table_file) {
        file.write(csv)?;
        damper_table = Some(file.finish()?);
    }
    let first = suspensions.first().map(|written| &written.file).or(damper_table.as_ref());
    Ok(Summary {
        out: first.cloned().unwrap_or_default(),
        damper_table,
        suspensions,
        vehicle,
        unused: import.unused.clone(),
        warnings: worded(&import.warnings),
    })
}

/// Claims the vehicle file's name, and one for each of its own files.
fn claim_for_car(
    car: &ImportedVehicle,
    out: Option<&Path>,
) -> Result<(NewFile, Vec<NewFile>), Error> {
    let claim = |(name, _): &(String, String)| {
        let (part, extension) = name.rsplit_once('.').unwrap_or((name, "toml"));
        claim_beside(out, part, extension)
    };
    let own_files = car.own_files.iter().map(claim).collect::<Result<_, _>>()?;
    Ok((NewFile::create(out, "import-vehicle", "toml")?, own_files))
}

/// Claims `car-front.toml` beside `car.toml`, or a fresh name if there is no `out`. A TOML file
/// takes any other extension that `out` has.
fn claim_beside(out: Option<&Path>, part: &str, extension: &str) -> Result<NewFile, Error> {
    let Some(out) = out else { return NewFile::create(None, &format!("import-{part}"), extension) };
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{part}."));
    name.push(out.extension().filter(|_| extension == "toml").unwrap_or(extension.as_ref()));
    NewFile::create(Some(&out.with_file_name(name)), "", "")
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, title: &str, lines: &[String]| {
            if !lines.is_empty() {
                writeln!(f, "{title}:\n  {}", lines.join("\n  "))?;
            }
            Ok(())
        };
        for Written { file, conclusions, assumed, .. } in &self.suspensions {
            writeln!(f, "Wrote {}", file.display())?;
            list(f, "Concluded", conclusions)?;
            list(f, "Assumed", assumed)?;
            writeln!(f)?;
        }
        if let Some(WrittenVehicle { file, own_files, conclusions, assumed }) = &self.vehicle {
            for file in own_files.iter().chain([file]) {
                writeln!(f, "Wrote {}", file.display())?;
            }
            list(f, "Concluded", conclusions)?;
            list(f, "Assumed", assumed)?;
            writeln!(f)?;
        }
        if let Some(table) = &self.damper_table {
            writeln!(f, "Wrote {}", table.display())?;
        }
        list(f, "Not used", &self.unused)?;
        match &self.vehicle {
            _ if self.suspensions.is_empty() => {
                write!(f, "Next: name it as the `damper_table` of a ride or a vehicle file")
            }
            Some(car) => write!(f, "Next: jounce handling {}", car.file.display()),
            None => write!(f, "Next: jounce analyze {}", self.out.display()),
        }
    }
}
