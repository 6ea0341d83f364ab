//! `jounce study`: a first study of a suspension or a car, to edit.

use std::fmt;
use std::path::{Path, PathBuf};

use input::{Document, Source};
use serde::Serialize;
use suspension::Suspension;
use vehicle::Vehicle;

use super::{Common, Saved};
use crate::Error;
use crate::store::NewFile;

/// What to write a study of.
#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The suspension file, or a vehicle file
    pub suspension: PathBuf,
}

/// What the study refers to.
#[derive(Clone, Debug, Serialize)]
pub struct Drafted {
    /// The suspension or vehicle file, from the study's folder.
    pub suspension: String,
}

/// The study that was written.
pub type Summary = Saved<Drafted>;

/// Reads a suspension or a car, and writes a commented study whose bands hold its figures as they are.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let given = common.open(&options.suspension);
    if given.is_in_memory() {
        return Err(input::Error::in_argument(
            "suspension",
            "a study file names its suspension's file, so save that first",
        )
        .into());
    }
    let source = Source::open(&given)?;
    let mut file = NewFile::create(common.out.as_deref(), "study", "toml")?;
    let link =
        path_from(file.path(), &options.suspension).unwrap_or_else(|| options.suspension.clone());
    let link = link.display().to_string();
    file.write(if vehicle::is_vehicle_file(&source) {
        study::draft_of_car(&Vehicle::from_source(&source)?, &link)?
    } else {
        study::draft(&Suspension::from_source(&source)?, &link)
    })?;
    Ok(Saved { out: file.finish()?, figures: Drafted { suspension: link } })
}

/// The path of `target` from the folder of `file`, so that the two can be moved together.
fn path_from(file: &Path, target: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
    pathdiff::diff_paths(target.canonicalize().ok()?, folder)
}

impl super::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {}", self.out.display())?;
        write!(
            f,
            "Its bands hold the figures of {} as they are. Change those that you want changed.",
            self.suspension
        )
    }
}
