//! `jounce twin simulate`: logs of the physical semi-active damper.

use std::fmt;
use std::path::{Path, PathBuf};

use damper::{OBSTACLE_COLUMNS, ROAD_COLUMNS, RoadProgram, SimulatedLogs, ValveDamper};
use input::Source;
use serde::{Deserialize, Serialize};
use table::Csv;

use crate::Error;
use crate::jobs::Common;
use crate::store::{Folder, NewFile};

fn default_class() -> String {
    "C-D".into()
}

fn default_speed() -> f64 {
    60.0
}

fn default_duration() -> f64 {
    120.0
}

/// What to simulate.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// Which test program
    #[arg(value_enum)]
    pub program: Program,
    /// The damper's parameters [default: those of `jounce new semi-active`]
    #[arg(long, value_name = "FILE")]
    pub damper: Option<PathBuf>,
    /// The ISO 8608 class
    #[arg(long, default_value_t = default_class(), help_heading = "On a road")]
    #[serde(default = "default_class")]
    pub class: String,
    /// In km/h
    #[arg(long, default_value_t = default_speed(), help_heading = "On a road")]
    #[serde(default = "default_speed")]
    pub speed: f64,
    /// In seconds
    #[arg(long, default_value_t = default_duration(), help_heading = "On a road")]
    #[serde(default = "default_duration")]
    pub duration: f64,
    /// The share of its damping that the damper loses
    #[arg(long, default_value_t, help_heading = "On a road")]
    #[serde(default)]
    pub loss: f64,
    /// When it does, in seconds
    #[arg(long, default_value_t, help_heading = "On a road")]
    #[serde(default)]
    pub onset: f64,
}

/// A test program.
#[derive(Clone, Copy, Debug, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

impl Options {
    /// The checked program that [`ValveDamper::simulate`] takes.
    pub fn program(&self) -> Result<damper::Program, input::Error> {
        let Self { speed, duration, loss, onset, .. } = *self;
        match self.program {
            Program::Road => RoadProgram::new(&self.class, speed, duration, loss, onset)
                .map(damper::Program::Road),
            Program::Obstacle if loss == 0.0 => Ok(damper::Program::Obstacle),
            Program::Obstacle => {
                Err(input::Error::in_argument("loss", "this is for the program `road`"))
            }
        }
    }

    /// Reads the damper, and runs the program on it.
    pub fn simulate(&self, common: &Common) -> Result<SimulatedLogs, Error> {
        let damper = match &self.damper {
            Some(path) => ValveDamper::from_source(&Source::open(&common.open(path))?)?,
            None => ValveDamper::default(),
        };
        Ok(damper.simulate(&self.program()?, common.seed)?)
    }
}

/// Simulates a test program, and saves its logs.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    save(&options.simulate(common)?, common.out.as_deref())
}

/// Writes the one log of a road as a file, or the obstacle's runs as a folder.
pub fn save(logs: &SimulatedLogs, out: Option<&Path>) -> Result<Summary, Error> {
    let out = match logs {
        SimulatedLogs::Road(rows) => {
            write_log(NewFile::create(out, "road-log", "csv")?, ROAD_COLUMNS, rows)?
        }
        SimulatedLogs::Obstacle(runs) => {
            let names: Vec<_> =
                (0..runs.len()).map(|run| SimulatedLogs::run_name(run) + ".csv").collect();
            let folder = Folder::create(out, "obstacle", &names)?;
            for (name, rows) in names.iter().zip(runs) {
                write_log(folder.file(name)?, OBSTACLE_COLUMNS, rows)?;
            }
            folder.path().to_owned()
        }
    };
    Ok(Summary { out, rows: logs.rows() })
}

/// An hour's log is millions of rows, so its text is streamed and never held whole.
fn write_log<const N: usize>(
    mut file: NewFile,
    names: [&str; N],
    rows: &[[f64; N]],
) -> Result<PathBuf, Error> {
    file.write(Csv::with_header(names).as_str())?;
    file.write_rows(rows.len(), |row, csv| _ = csv.numbers(&rows[row]))?;
    file.finish()
}

impl crate::jobs::Summary for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Wrote {} rows to {}", self.rows, self.out.display())
    }
}
