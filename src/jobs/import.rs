//! `jounce import`: suspension files from other programs' and teams' files.

use std::fmt;
use std::path::{Path, PathBuf};

use exchange::{Axes, Import, Imported, LengthUnit, Rename};
use input::{Message, Source, Wording};
use serde::{Deserialize, Serialize};

use super::Common;
use crate::Error;
use crate::store::NewFile;

/// What to import.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// Hard points as CSV, Excel, Chrono JSON or an ADAMS subsystem; or an ADAMS spring or bushing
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
    /// The suspension file that takes a spring or a bushing; it is not changed [default: the example]
    #[arg(long, value_name = "SUSPENSION.toml")]
    pub into: Option<PathBuf>,
    /// The points that take a bushing
    #[arg(long, value_name = "POINT", value_delimiter = ',')]
    #[serde(default)]
    pub bushing: Vec<String>,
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

/// The outcome of an import.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The file that was written, or the first of them.
    pub out: PathBuf,
    /// One for each axle, or for each corner where they differ.
    pub suspensions: Vec<Written>,
    /// The rows that went into none of them.
    pub unused: Vec<String>,
    /// What to know before trusting them.
    pub warnings: Vec<String>,
}

/// Imports the file, and saves its suspensions.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let Options { file, units, axes, sheet, name, into, bushing } = options.clone();
    let into = into.map(|path| Source::open(&common.open(&path))).transpose()?;
    let settings = exchange::Options { units, axes, sheet, name, into, bushing };
    let import = exchange::import(&common.open(&file), &settings)?;
    write(&import, common.out.as_deref(), common.wording)
}

/// Writes one suspension file as `out`, or several whose names add their corner to that one.
pub fn save(import: &Import, out: Option<&Path>) -> Result<Summary, Error> {
    write(import, out, Wording::default())
}

fn write(import: &Import, out: Option<&Path>, wording: Wording) -> Result<Summary, Error> {
    let is_alone = import.suspensions.len() == 1;
    let claim = |suspension: &Imported| match out {
        _ if is_alone => NewFile::create(out, "import", "toml"),
        Some(out) => NewFile::create(Some(&with_corner(out, &suspension.corner)), "", ""),
        None => NewFile::create(None, &format!("import-{}", suspension.corner), "toml"),
    };
    // Every name is claimed before any file is written, so that all are written or none.
    let files: Vec<_> = import.suspensions.iter().map(claim).collect::<Result<_, _>>()?;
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
    let out = suspensions.first().map(|written| written.file.clone()).unwrap_or_default();
    Ok(Summary {
        out,
        suspensions,
        unused: import.unused.clone(),
        warnings: worded(&import.warnings),
    })
}

/// `car.toml` as `car-front.toml`.
fn with_corner(out: &Path, corner: &str) -> PathBuf {
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{corner}."));
    name.push(out.extension().unwrap_or("toml".as_ref()));
    out.with_file_name(name)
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
        list(f, "Not used", &self.unused)?;
        write!(f, "Next: jounce analyze {}", self.out.display())
    }
}
