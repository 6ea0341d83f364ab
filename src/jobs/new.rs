//! `jounce new`: a commented starting point.

use std::fmt;
use std::path::PathBuf;

use process::Plant;
use serde::Serialize;

use super::Common;
use crate::Error;
use crate::store::Folder;

/// An example's name, with the name and text of each of its files.
type Example = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! example {
    ($name:literal: $($file:literal),*) => {
        ($name, &[$(($file, include_str!(concat!("../../examples/", $name, "/", $file)))),*])
    };
}

const EXAMPLES: &[Example] = &[
    example!("double-wishbone": "study.toml", "suspension.toml"),
    example!("macpherson": "study.toml", "suspension.toml"),
    example!("five-link": "study.toml", "suspension.toml"),
    example!("push-rod": "study.toml", "suspension.toml"),
    example!("trailing-arm": "study.toml", "suspension.toml"),
    example!("spreadsheet": "hard-points.csv", "study.toml"),
    example!("quarter-car": "ride.toml"),
    example!("semi-active": "ride.toml", "damper.toml"),
    example!("active-damper": "damper.toml"),
    example!("sandpaper": "process.toml"),
    example!("coil-spring": "study.toml", "model.py"),
];

/// What to write, and where.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Which example: double-wishbone, macpherson, five-link, push-rod, trailing-arm (a layout of
    /// your own), spreadsheet (a table to import), coil-spring (an outside simulator),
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
}

/// Writes an example's files.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let spelled = options.example.to_lowercase().replace('_', "-");
    let Some((name, files)) = EXAMPLES.iter().find(|(name, _)| *name == spelled) else {
        let advice = input::did_you_mean(&spelled, EXAMPLES.iter().map(|(name, _)| name));
        return Err(Error::option(format!("there is no example `{}`; {advice}", options.example)));
    };
    let out = options.dir.as_ref().or(common.out.as_ref()).cloned();
    let out = out.or_else(|| Some(PathBuf::from(name)).filter(|path| !path.exists()));
    let history =
        (*name == "sandpaper").then(|| Plant::sandpaper(common.seed).history(8000, common.seed));
    let files: Vec<_> =
        files.iter().copied().chain(history.as_deref().map(|text| ("history.csv", text))).collect();
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    let folder = Folder::create(out.as_deref(), name, &names)?;
    files.iter().try_for_each(|(name, text)| folder.write(name, text))?;
    Ok(Summary { out: folder.path().to_owned(), files: names })
}

impl super::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} in {}", self.files.join(", "), self.out.display())?;
        let [first, suspension] =
            [self.files[0], "suspension.toml"].map(|name| self.out.join(name));
        match self.files[0] {
            "ride.toml" => write!(f, "Next: jounce ride {}", first.display()),
            "damper.toml" => write!(f, "Next: jounce force train --damper {}", first.display()),
            "process.toml" => write!(f, "Next: jounce process train {}", first.display()),
            "study.toml" => write!(f, "Next: jounce optimize {}", first.display()),
            _ => {
                write!(f, "Next: jounce import {} --out {}", first.display(), suspension.display())
            }
        }
    }
}
