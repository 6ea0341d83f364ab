//! `jounce new`: a commented starting point.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Common;
use crate::Error;
use crate::examples::Example;
use crate::store::Folder;

/// What to write, and where.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// Which example: double-wishbone, macpherson, five-link, push-rod; trailing-arm, camber-links,
    /// semi-trailing-arm, integral-link or double-pivot-strut (layouts of your own); twist-beam, subframe
    /// or solid-axle (whole axles); road-car or formula-student (whole cars); race-car, sports-car
    /// or spreadsheet (tables to import), kc-rig (measured curves), coil-spring (an outside simulator),
    /// quarter-car, semi-active, active-damper or sandpaper (a process)
    pub example: String,
    /// The folder to write it in; the example's name by default
    pub dir: Option<PathBuf>,
}

/// What was written.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder.
    pub out: PathBuf,
    /// The files in it.
    pub files: Vec<&'static str>,
    /// If the example is a table, the file that its study expects the import to write.
    #[serde(skip)]
    imported: &'static str,
}

/// Writes an example's files.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let example = Example::named(&options.example, common.seed)?;
    save(&example, options.dir.as_deref().or(common.out.as_deref()))
}

/// Writes an example's files in the folder `out`. Without one, the folder takes the example's name,
/// or a fresh name if that is taken.
pub fn save(example: &Example, out: Option<&Path>) -> Result<Summary, Error> {
    let own_name = Some(Path::new(example.name)).filter(|path| !path.exists());
    let names: Vec<_> = example.files.iter().map(|(name, _)| *name).collect();
    let folder = Folder::create(out.or(own_name), example.name, &names)?;
    for (name, text) in &example.files {
        folder.write(name, text.as_bytes())?;
    }
    let imported = if example.name == "sports-car" { "car.toml" } else { "suspension.toml" };
    Ok(Summary { out: folder.path().to_owned(), files: names, imported })
}

impl super::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} in {}", self.files.join(", "), self.out.display())?;
        let first = self.out.join(self.files[0]);
        match self.files[0] {
            "ride.toml" => write!(f, "Next: jounce ride {}", first.display()),
            "vehicle.toml" => write!(f, "Next: jounce handling {}", first.display()),
            "damper.toml" => write!(f, "Next: jounce force train --damper {}", first.display()),
            "process.toml" => write!(f, "Next: jounce process train {}", first.display()),
            "study.toml" if self.files.contains(&"cornering.csv") => {
                write!(f, "Next: jounce correlate {}", first.display())
            }
            "study.toml" => write!(f, "Next: jounce optimize {}", first.display()),
            _ => {
                let imported = self.out.join(self.imported);
                write!(f, "Next: jounce import {} --out {}", first.display(), imported.display())
            }
        }
    }
}
