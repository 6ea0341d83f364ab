//! The commented examples that users start from.

use std::borrow::Cow;

use input::{Error, MemoryFiles};
use process::Plant;

/// An example's name, with the name and text of each of its files.
type Listing = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! example {
    ($name:literal: $($file:literal),*) => {
        ($name, &[$(($file, include_str!(concat!("../examples/", $name, "/", $file)))),*])
    };
}

const EXAMPLES: &[Listing] = &[
    example!("double-wishbone": "study.toml", "suspension.toml"),
    example!("macpherson": "study.toml", "suspension.toml"),
    example!("five-link": "study.toml", "suspension.toml"),
    example!("push-rod": "study.toml", "suspension.toml"),
    example!("trailing-arm": "study.toml", "suspension.toml"),
    example!("integral-link": "study.toml", "suspension.toml"),
    example!("semi-trailing-arm": "study.toml", "suspension.toml"),
    example!("camber-links": "study.toml", "suspension.toml"),
    example!("double-pivot-strut": "study.toml", "suspension.toml"),
    example!("twist-beam": "study.toml", "suspension.toml"),
    example!("subframe": "study.toml", "suspension.toml"),
    example!("solid-axle": "study.toml", "suspension.toml"),
    example!("road-car": "vehicle.toml", "front.toml", "rear.toml", "tire.tir", "study.toml"),
    example!("formula-student": "vehicle.toml", "front.toml", "rear.toml", "study.toml"),
    example!("race-car": "hard-points.csv", "study.toml"),
    example!("sports-car": "hard-points.csv", "study.toml"),
    example!("spreadsheet": "hard-points.csv", "study.toml"),
    example!("kc-rig": "study.toml", "suspension.toml", "braking.csv", "cornering.csv"),
    example!("quarter-car": "ride.toml"),
    example!("semi-active": "ride.toml", "damper.toml"),
    example!("active-damper": "damper.toml"),
    example!("sandpaper": "process.toml"),
    example!("coil-spring": "study.toml", "model.py"),
];

/// How many rows of history the sandpaper line's example gets.
const HISTORY_ROWS: usize = 8000;

/// One example, in memory.
#[derive(Clone, Debug)]
pub struct Example {
    /// Its name, such as `double-wishbone`.
    pub name: &'static str,
    /// Each file's name and text. The first is the one to start with.
    pub files: Vec<(&'static str, Cow<'static, str>)>,
}

impl Example {
    /// The name of every example.
    pub fn names() -> impl Iterator<Item = &'static str> {
        EXAMPLES.iter().map(|(name, _)| *name)
    }

    /// The names of the files that are part of the program for an example, which has no data made yet.
    pub(crate) fn file_names(name: &str) -> impl Iterator<Item = &'static str> {
        let listed = EXAMPLES.iter().filter(move |(known, _)| *known == name);
        listed.flat_map(|(_, files)| files.iter().map(|(file, _)| *file))
    }

    /// The example of this name, in any letter case. The `seed` is that of any simulated data in it.
    pub fn named(name: &str, seed: u64) -> Result<Self, Error> {
        let spelled = name.to_lowercase().replace('_', "-");
        let Some(&(name, files)) = EXAMPLES.iter().find(|(known, _)| *known == spelled) else {
            let advice = input::did_you_mean(&spelled, Self::names());
            return Err(Error::new(format!("there is no example `{name}`; {advice}")));
        };
        let mut files: Vec<_> = files.iter().map(|&(file, text)| (file, text.into())).collect();
        if name == "sandpaper" {
            files.push(("history.csv", Plant::sandpaper(seed).history(HISTORY_ROWS, seed).into()));
        }
        Ok(Self { name, files })
    }

    /// Its files as inputs that can be opened by name, and that find each other.
    pub fn in_memory(&self) -> MemoryFiles {
        let mut memory = MemoryFiles::default();
        for (name, text) in &self.files {
            memory.insert(name, text.as_bytes());
        }
        memory
    }
}
