//! `jounce tune`: a regulator's weights, a valve's agent or a passive damper's rates, from a goal and limits.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use foundation::frame::Tables;
use foundation::progress::Observer;
use input::{Source, Wording};
use serde::{Deserialize, Serialize};
use tuning::{BestFile, RegulatorFigures, Tunable, TuneError, TuneSettings, Tuning};

use super::ride::write_deviations;
use super::{Common, Saved, interrupted, tune_passive, tune_valve};
use crate::store::Folder;
use crate::{Error, report};

/// What to tune, and how.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The ride file, or a vehicle file
    pub ride: PathBuf,
    /// How to search a regulator's weights
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub method: Method,
    /// With dqn: the paper's own reward and steps, on a simulated road
    #[arg(long)]
    #[serde(default)]
    pub paper: bool,
    /// The most designs, or episodes of an agent, to evaluate [default: the method's own]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
}

/// A way to search the weights.
#[derive(Clone, Copy, Debug, Default, ValueEnum, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// A constrained search on the exact statistics
    #[default]
    Direct,
    /// A deep Q-learning agent
    Dqn,
    /// Random sampling, as a baseline
    Random,
}

/// The figures of a tuned regulator, and its folder.
pub type Summary = Saved<RegulatorFigures>;

/// What was tuned.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    /// A regulator's weights.
    Regulator(Box<Summary>),
    /// An agent, since the file's damper takes a command.
    Valve(tune_valve::Summary),
    /// Rates, since the car's dampers are passive.
    Passive(Box<tune_passive::Summary>),
}

/// Tunes a car's controller or its passive dampers, and saves the result.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Outcome, Error> {
    let car = options.read(common)?;
    let task = car.task(options.settings(common.seed)?)?;
    let folder = create_folder(common.out.as_deref(), task.paths()?)?;
    write(&folder, &task.run(observer)?, common.wording)
}

/// Writes the best file with its inputs, any agent or front, the summary and the report.
pub fn save(tuning: &Tuning, out: Option<&Path>) -> Result<Outcome, Error> {
    let files = tuning.files().into_iter().map(|(path, _)| path);
    let tables = tuning.tables().into_iter().map(|(name, _)| format!("{name}.csv"));
    write(&create_folder(out, files.chain(tables).collect())?, tuning, Wording::default())
}

fn create_folder(out: Option<&Path>, paths: Vec<String>) -> Result<Folder, Error> {
    let paths = paths.iter().map(String::as_str);
    Folder::create(out, "tune", paths.chain([BestFile::RIDE, "summary.json", "report.html"]))
}

fn write(folder: &Folder, tuning: &Tuning, wording: Wording) -> Result<Outcome, Error> {
    tuning.files().iter().try_for_each(|(path, contents)| folder.write(path, contents))?;
    folder.write_tables(tuning)?;
    let out = folder.path().to_owned();
    let (outcome, report) = match tuning {
        Tuning::Regulator(regulator) => {
            let summary = Saved { out, figures: regulator.figures(wording) };
            (Outcome::Regulator(summary.into()), report::tuned(regulator, wording))
        }
        Tuning::Valve(valve) => {
            let summary = Saved { out, figures: valve.figures(wording) };
            (Outcome::Valve(summary), report::valve(valve, wording))
        }
        Tuning::Passive(passive) => {
            let summary = Saved { out, figures: passive.figures.clone() };
            (Outcome::Passive(summary.into()), report::passive_dampers(passive))
        }
    };
    folder.write_summary(&outcome)?;
    folder.write("report.html", &report)?;
    Ok(outcome)
}

impl Options {
    /// The library's settings.
    pub fn settings(&self, seed: u64) -> Result<TuneSettings, input::Error> {
        Ok(TuneSettings { method: self.chosen_method()?, evaluations: self.evaluations, seed })
    }

    /// Reads the ride file or the vehicle file.
    pub fn read(&self, common: &Common) -> Result<Tunable, input::Error> {
        Tunable::from_source(&Source::open(&common.open(&self.ride))?)
    }

    /// The library's method that `method` and `paper` name together.
    pub fn chosen_method(&self) -> Result<tuning::Method, input::Error> {
        match (self.method, self.paper) {
            (Method::Direct, false) => Ok(tuning::Method::Direct),
            (Method::Random, false) => Ok(tuning::Method::Random),
            (Method::Dqn, false) => Ok(tuning::Method::Dqn),
            (Method::Dqn, true) => Ok(tuning::Method::PaperDqn),
            (_, true) => {
                let error = input::Error::in_argument(
                    "paper",
                    "this is a mode of the deep Q-learning agent",
                );
                Err(error.with(input::Remedy::option_as("choose that", "method", "dqn")))
            }
        }
    }
}

impl From<TuneError> for Error {
    fn from(error: TuneError) -> Self {
        match error {
            TuneError::Input(error) => Self::Input(error),
            TuneError::Interrupted => interrupted(),
            TuneError::NoRegulator(_) | TuneError::Diverged(_) | TuneError::NoDrive(_) => {
                Self::NoResult(error.to_string())
            }
        }
    }
}

impl super::Summary for Outcome {
    fn warnings(&self) -> &[String] {
        match self {
            Self::Regulator(summary) => &summary.warnings,
            Self::Valve(summary) => &summary.warnings,
            Self::Passive(summary) => &summary.warnings,
        }
    }

    fn shortfall(&self) -> Option<String> {
        match self {
            Self::Regulator(summary) => summary.shortfall.clone(),
            Self::Valve(summary) => summary.shortfall.clone(),
            Self::Passive(summary) => summary.shortfall.clone(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Regulator(summary) => summary.fmt(f),
            Self::Valve(summary) => summary.fmt(f),
            Self::Passive(summary) => summary.fmt(f),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = [
            ("passive", &self.passive),
            ("starting", &self.starting),
            ("tuned", &self.tuned),
            ("nearest", &self.nearest),
        ];
        let columns =
            columns.into_iter().filter_map(|(name, figures)| Some((name, figures.as_ref()?)));
        write_deviations(f, &columns.collect::<Vec<_>>())?;
        if let Some(weights) = self.q {
            let weights = weights.map(|weight| format!("{weight:.3e}")).join(", ");
            writeln!(
                f,
                "\n{} = [{weights}] and r = {:e}, from {} evaluations",
                self.weights_key, self.r, self.evaluations
            )?;
            write!(f, "Tuned ride file: {}", self.out.join(BestFile::RIDE).display())?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
