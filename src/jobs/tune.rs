//! `jounce tune`: a regulator's weights or a valve's agent, from a goal and limits.

use std::fmt;
use std::path::PathBuf;

use ride::Signal;
use search::Observer;
use serde::Serialize;
use tuning::{Bundle, Controller, Ride, Tuned, Tuner, ValveTuner, WeightedSquares};

use super::ride::{Design, Figures, write_deviations};
use super::{Common, check_count, tune_valve};
use crate::store::Folder;
use crate::{Error, report};

/// What to tune, and how.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The ride file, with its tuning table
    pub ride: PathBuf,
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// With dqn: the paper's own reward and steps, on a simulated road
    #[arg(long)]
    pub paper: bool,
    /// The most designs, or episodes of an agent, to evaluate [default: the method's own]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
}

/// A way to search the weights.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum, Serialize)]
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

/// The outcome of tuning.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// How the weights were searched.
    pub method: Method,
    /// Whether that was in paper mode.
    pub paper: bool,
    /// The designs that the search tried.
    pub evaluations: usize,
    /// The signal whose deviation was minimized.
    pub minimized: &'static str,
    /// The ride file's key for the four weights: `q` or `outputs`.
    pub weights_key: &'static str,
    /// The four weights, if any met the limits.
    pub q: Option<[f64; 4]>,
    /// The force's weight.
    pub r: f64,
    /// The car with no controller, if it is stable so.
    pub passive: Option<Figures>,
    /// The car under the file's controller, or the usual weights if it has none.
    pub starting: Option<Figures>,
    /// The car under the tuned weights.
    pub tuned: Option<Figures>,
    /// If no weights met the limits, the car under those that came nearest.
    pub nearest: Option<Figures>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// What was tuned.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    /// A regulator's weights.
    Regulator(Box<Summary>),
    /// An agent, since the file's damper takes a command.
    Valve(tune_valve::Summary),
}

/// Writes the tuned ride file, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Outcome, Error> {
    let ride = Ride::read(&options.ride)?;
    let Some(tuner) = ValveTuner::new(&ride)? else {
        return regulator(ride, options, common, observer)
            .map(|summary| Outcome::Regulator(summary.into()));
    };
    if options.paper || !matches!(options.method, Method::Direct) {
        return Err(Error::option(
            "a damper's agent is trained one way; leave out --method and --paper",
        ));
    }
    let episodes =
        check_count("--evaluations", options.evaluations.unwrap_or(ValveTuner::EPISODES))?;
    tune_valve::run(&ride, &tuner, episodes, common, observer).map(Outcome::Valve)
}

fn regulator(
    ride: Ride,
    options: &Options,
    common: &Common,
    observer: Observer,
) -> Result<Summary, Error> {
    let mut tuner = Tuner::new(&ride)?;
    // The tuner adds the limits that the actuator and the suspension's travel imply.
    let ride = Ride { requirements: Some(tuner.requirements.clone()), ..ride };
    let method = options.chosen(&tuner)?;
    let budget =
        check_count("--evaluations", options.evaluations.unwrap_or(method.default_evaluations()))?;
    let bundle = Bundle::new(&ride)?;
    let folder = create_folder(common, &bundle, &[])?;
    let tuned = tuner.tune(method, budget, common.seed, observer).map_err(Error::NoResult)?;

    let course = ride.drive.course(common.seed);
    let tuned = tuner.verify(&ride, &course, tuned);
    let closed = tuner.closed_loop(tuned.weights).map_err(|cause| Error::NoResult(cause.0))?;
    let design =
        Design::new(if tuned.is_feasible { "Tuned" } else { "Nearest" }, &ride, closed, &course);
    let starting = match ride.controller {
        Controller::Passive => tuner.closed_loop(tuner.start).ok(),
        _ => ride.closed_loop().ok(),
    };
    let starting = starting.map(|closed| Design::new("Starting", &ride, closed, &course));
    let passive = Design::passive(&ride, &course);
    let figures = |design: &Option<Design>| design.as_ref().map(|design| design.figures.clone());
    let shortfall = match tuned {
        Tuned { interrupted: true, evaluations, .. } => Some(format!(
            "interrupted after {evaluations} evaluations; the best design so far is reported"
        )),
        _ => design.shortfall().or_else(|| (!tuned.is_feasible).then(|| tuner.conflict())),
    };
    let compared = passive.iter().chain(&starting).chain([&design]).map(|design| &design.figures);
    let (deviations, _) = Figures::compared(compared);
    let comfort = |at: usize| deviations[at][Signal::WkAcceleration];
    let comfort_ratio = passive.as_ref().map(|_| comfort(deviations.len() - 1) / comfort(0));
    let summary = Summary {
        out: folder.path().to_owned(),
        method: options.method,
        paper: options.paper,
        evaluations: tuned.evaluations,
        minimized: tuner.requirements.goal.name(),
        weights_key: tuner.form.key(),
        q: tuned.is_feasible.then_some(tuned.weights),
        r: tuner.r,
        passive: figures(&passive),
        starting: figures(&starting),
        tuned: tuned.is_feasible.then(|| design.figures.clone()),
        nearest: (!tuned.is_feasible).then(|| design.figures.clone()),
        shortfall,
        warnings: [cautions(&tuner, &tuned, comfort_ratio), design.warnings(&ride)].concat(),
    };
    if tuned.is_feasible {
        write_best(&folder, &bundle, &bundle.with_weights(&tuner, tuned.weights)?)?;
    }
    folder.write_summary(&summary)?;
    let designs: Vec<_> = passive.into_iter().chain(starting).chain([design]).collect();
    folder
        .write("report.html", &report::tuned(&ride, &tuner, &tuned, &course, &designs, &summary))?;
    Ok(summary)
}

/// The folder for a tuned ride file with its inputs, the summary, the report and some `others`.
pub(super) fn create_folder(
    common: &Common,
    bundle: &Bundle,
    others: &[&str],
) -> Result<Folder, Error> {
    let inputs = bundle.inputs.iter().map(|(path, _)| path.as_str());
    let files = ["best.toml", "summary.json", "report.html"].into_iter().chain(inputs);
    Folder::create(common.out.as_deref(), "tune", files.chain(others.iter().copied()))
}

/// Writes the tuned ride file, and the copies of the inputs that it names.
pub(super) fn write_best(folder: &Folder, bundle: &Bundle, ride_file: &str) -> Result<(), Error> {
    bundle.inputs.iter().try_for_each(|(path, contents)| folder.write(path, contents))?;
    folder.write("best.toml", ride_file)
}

impl Options {
    fn chosen(&self, tuner: &Tuner) -> Result<tuning::Method, Error> {
        let is_papers_task = tuner.form == WeightedSquares::States
            && tuner.requirements.goal == Signal::BodyDisplacement;
        match (self.method, self.paper) {
            (Method::Direct, false) => Ok(tuning::Method::Direct),
            (Method::Random, false) => Ok(tuning::Method::Random),
            (Method::Dqn, false) => Ok(tuning::Method::Dqn),
            (Method::Dqn, true) if is_papers_task => Ok(tuning::Method::PaperDqn),
            (Method::Dqn, true) => Err(Error::option(
                "the paper's reward and steps are for body displacement, with the weights `q`; leave out --paper",
            )),
            (_, true) => Err(Error::option("--paper needs --method dqn")),
        }
    }
}

/// What the goal's figure alone would hide. `comfort_ratio` is the tuned car's Wk acceleration over
/// the passive car's.
fn cautions(tuner: &Tuner, tuned: &Tuned, comfort_ratio: Option<f64>) -> Vec<String> {
    if !tuned.is_feasible {
        return Vec::new();
    }
    let rougher = comfort_ratio.filter(|&ratio| ratio > 1.0).map(|ratio| {
        let advice = match tuner.requirements.goal {
            Signal::WkAcceleration => "loosen the limits, or widen `weight_ratio`",
            _ => "for comfort, set `minimize = \"wk_acceleration\"`",
        };
        format!(
            "the tuned car rides worse than the passive one: its Wk acceleration is {:.1}% higher; {advice}",
            100.0 * (ratio - 1.0)
        )
    });
    let missed = tuned.missed_quality.then(|| {
        "the paper's 5 mm was not reached within the limits, so this is the best design that was tried".to_owned()
    });
    rougher.into_iter().chain(missed).collect()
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
            write!(f, "Tuned ride file: {}", self.out.join("best.toml").display())?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
