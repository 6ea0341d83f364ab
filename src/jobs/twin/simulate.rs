//! `jounce twin simulate`: logs of the physical semi-active damper.

use std::fmt;
use std::path::{Path, PathBuf};

use damper::{OBSTACLE_COLUMNS, OBSTACLE_RUNS, ROAD_COLUMNS, RoadProgram, ValveDamper};
use input::Source;
use serde::Serialize;
use table::Csv;

use crate::Error;
use crate::jobs::Common;
use crate::store::{Folder, NewFile};

/// What to simulate.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Which test program
    #[arg(value_enum)]
    pub program: Program,
    /// The damper's parameters [default: those of `jounce new semi-active`]
    #[arg(long, value_name = "FILE")]
    pub damper: Option<PathBuf>,
    /// The ISO 8608 class
    #[arg(long, default_value = "C-D", help_heading = "On a road")]
    pub class: String,
    /// In km/h
    #[arg(long, default_value_t = 60.0, help_heading = "On a road")]
    pub speed: f64,
    /// In seconds
    #[arg(long, default_value_t = 120.0, help_heading = "On a road")]
    pub duration: f64,
    /// The share of its damping that the damper loses
    #[arg(long, default_value_t = 0.0, help_heading = "On a road")]
    pub loss: f64,
    /// When it does, in seconds
    #[arg(long, default_value_t = 0.0, help_heading = "On a road")]
    pub onset: f64,
}

/// A test program.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Program {
    /// The paper's 14 runs over an obstacle, as a folder of logs
    Obstacle,
    /// One log of a random road, with random steps of current and the force measured
    Road,
}

/// What was written.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder, or the one log.
    pub out: PathBuf,
    /// The rows of all logs.
    pub rows: usize,
}

/// Writes the logs.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let read = |path: &Path| ValveDamper::from_source(&Source::read(path)?);
    let damper = options.damper.as_deref().map(read).transpose()?.unwrap_or_default();
    if let Program::Road = options.program {
        let (program, file) =
            (options.road()?, NewFile::create(common.out.as_deref(), "road-log", "csv")?);
        return write(file, ROAD_COLUMNS, &damper.road_run(&program, common.seed)?);
    }
    if options.loss != 0.0 {
        return Err(Error::option("--loss is for the program `road`"));
    }
    let names: Vec<_> = (1..=OBSTACLE_RUNS.len()).map(|run| format!("run-{run:02}.csv")).collect();
    let (folder, mut rows) = (Folder::create(common.out.as_deref(), "obstacle", &names)?, 0);
    for (run, name) in names.iter().enumerate() {
        rows +=
            write(folder.file(name)?, OBSTACLE_COLUMNS, &damper.obstacle_run(run, common.seed)?)?
                .rows;
    }
    Ok(Summary { out: folder.path().to_owned(), rows })
}

fn write<const N: usize>(
    mut file: NewFile,
    names: [&str; N],
    rows: &[[f64; N]],
) -> Result<Summary, Error> {
    file.write(Csv::with_header(names).as_str())?;
    file.write_rows(rows.len(), |row, csv| _ = csv.numbers(&rows[row]))?;
    Ok(Summary { out: file.finish()?, rows: rows.len() })
}

impl Options {
    fn road(&self) -> Result<RoadProgram, Error> {
        let Self { speed, duration, loss, onset, .. } = *self;
        for (name, value, least, most) in [
            ("speed", speed, 1.0, 400.0),
            ("duration", duration, 0.1, 3600.0),
            ("loss", loss, 0.0, 1.0),
            ("onset", onset, 0.0, duration),
        ] {
            if !(least..=most).contains(&value) {
                return Err(Error::option(format!("make --{name} between {least} and {most}")));
            }
        }
        let roughness = ride::class_roughness(&self.class)
            .ok_or_else(|| Error::option("make --class A to H, or a border such as C-D"))?;
        Ok(RoadProgram { roughness, speed: speed / 3.6, duration, loss, onset })
    }
}

impl crate::jobs::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} rows to {}", self.rows, self.out.display())
    }
}
