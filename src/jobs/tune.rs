//! `jounce tune`: a regulator's weights or a valve's agent, from a goal and limits.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use foundation::progress::Observer;
use input::{Model, Source, Wording};
use serde::{Deserialize, Serialize};
use tuning::{Agent, RegulatorFigures, Ride, TuneError, TuneSettings, Tuning, TuningTask};

use super::ride::write_deviations;
use super::{Common, Saved, interrupted, tune_valve};
use crate::store::Folder;
use crate::{Error, report};

/// The ride file with the best law.
const BEST: &str = "best.toml";

/// What to tune, and how.
#[derive(Clone, Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// The ride file, with its tuning table
    pub ride: PathBuf,
    /// How to search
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
}

/// Tunes a ride file's controller, and saves the result.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Outcome, Error> {
    let ride = Ride::from_source(Source::open(&common.open(&options.ride))?)?;
    let settings = TuneSettings {
        method: options.chosen_method()?,
        evaluations: options.evaluations,
        seed: common.seed,
    };
    let task = TuningTask::new(&ride, settings)?;
    let folder = create_folder(common.out.as_deref(), task.linked_paths())?;
    write(&folder, &task.run(observer)?, common.wording)
}

/// Writes the best ride file with its inputs, any agent, the summary and the report.
pub fn save(tuning: &Tuning, out: Option<&Path>) -> Result<Outcome, Error> {
    let linked = linked_files(tuning);
    let folder = create_folder(out, linked.iter().filter_map(|(path, _)| path.to_str()).collect())?;
    write(&folder, tuning, Wording::default())
}

fn create_folder(out: Option<&Path>, linked_paths: Vec<&str>) -> Result<Folder, Error> {
    Folder::create(
        out,
        "tune",
        [BEST, "summary.json", "report.html"].into_iter().chain(linked_paths),
    )
}

/// The files that the best ride file names, and the agent even where another law is better.
fn linked_files(tuning: &Tuning) -> input::MemoryFiles {
    let mut files =
        tuning.best_source().map(|best| best.file().memory().clone()).unwrap_or_default();
    if let Tuning::Valve(valve) = tuning {
        files.insert(Agent::FILE, input::versioned(&valve.agent));
    }
    files
}

fn write(folder: &Folder, tuning: &Tuning, wording: Wording) -> Result<Outcome, Error> {
    for (path, contents) in linked_files(tuning).iter() {
        folder.write(&path.to_string_lossy(), contents)?;
    }
    if let Some(best) = tuning.best_source() {
        folder.write(BEST, best.text())?;
    }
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
    };
    folder.write_summary(&outcome)?;
    folder.write("report.html", &report)?;
    Ok(outcome)
}

impl Options {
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
            TuneError::NoRegulator(_) | TuneError::Diverged(_) => Self::NoResult(error.to_string()),
        }
    }
}

impl super::Summary for Outcome {
    fn warnings(&self) -> &[String] {
        match self {
            Self::Regulator(summary) => &summary.warnings,
            Self::Valve(summary) => &summary.warnings,
        }
    }

    fn shortfall(&self) -> Option<String> {
        match self {
            Self::Regulator(summary) => summary.shortfall.clone(),
            Self::Valve(summary) => summary.shortfall.clone(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Regulator(summary) => summary.fmt(f),
            Self::Valve(summary) => summary.fmt(f),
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
            write!(f, "Tuned ride file: {}", self.out.join(BEST).display())?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
