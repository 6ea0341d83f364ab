//! `jounce ride`: a quarter car and its controller, on a road.

use std::fmt;
use std::path::PathBuf;

use indexmap::IndexMap;
use ride::{
    ClosedLoop, Course, Diverged, Feedback, Margins, Mode, RandomRoad, Sample, Signal, Signals,
    Trace,
};
use serde::Serialize;
use table::Csv;
use tuning::{Basis, Controller, Judgment, Ride, ValveLaw};

use super::{Common, shown};
use crate::store::{Folder, NewFile};
use crate::{Error, report};

/// The signals whose mean transmissibility is an index: comfort, road holding and effort.
const INDEXED: [Signal; 3] = [Signal::BodyDisplacement, Signal::DynamicTireLoad, Signal::Force];

/// What to drive.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The ride file
    pub ride: PathBuf,
}

/// How a car rides under one control law. Units are SI unless a key says otherwise.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// `K` of `f = -K x`.
    pub gain: [f64; 4],
    /// The linearized car's exact standard deviations. A bump, a sine, a semi-active actuator and a
    /// `[damper]` have none.
    pub stationary: Option<Signals>,
    /// The standard deviations of the simulation, with everything that is not linear. NaN if it failed.
    pub simulated: Signals,
    /// Its least and greatest values.
    pub extremes: Signals<[f64; 2]>,
    /// The share of its time with the tire off the road.
    pub airborne_share: f64,
    /// The share of its time on a stop.
    pub on_stops_share: f64,
    /// The share of its time in which the actuator fell short of the demand.
    pub saturated_share: f64,
    /// Which figures describe the car as it is, and so judge its limits.
    pub judged_on: Basis,
    /// How much of each limit it uses.
    pub limit_shares: IndexMap<&'static str, f64>,
    /// The linear car's modes.
    pub modes: Vec<Mode>,
    /// Its mean transmissibilities from 0.5 to 25 Hz, per meter of road.
    pub frequency_indices: IndexMap<&'static str, f64>,
    /// What it survives. A semi-active damper cannot add energy, so it has none.
    pub margins: Option<Margins>,
}

/// One control law, with all that a report shows of it.
pub(crate) struct Design {
    pub name: &'static str,
    pub closed: ClosedLoop,
    pub trace: Result<Trace, Diverged>,
    /// The log of the `[damper]`, if there is one.
    pub strut: Vec<Sample>,
    pub figures: Figures,
}

/// The outcome of a drive.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
    /// The kind of control law.
    pub controller: &'static str,
    /// The car under it.
    #[serde(flatten)]
    pub figures: Figures,
    /// The same car with no controller, if it has one and is stable without.
    pub passive: Option<Figures>,
    /// How far above its suspension file's design height the car rests, if it names such a file.
    pub ride_height_change_m: Option<f64>,
    /// Where a random road's spectrum levels off or ends. Displacements depend strongly on it.
    pub road_cutoff_cycles_per_m: Option<f64>,
    /// Why the result is not a full one.
    pub shortfall: Option<String>,
    /// What to know before trusting the figures.
    pub warnings: Vec<String>,
}

/// Writes the time histories, the summary and the report.
pub fn run(options: &Options, common: &Common) -> Result<Summary, Error> {
    let ride = Ride::read(&options.ride)?;
    let (closed, course) = (ride.closed_loop()?, ride.drive.course(common.seed));
    let law = ride
        .damper
        .as_ref()
        .map(|damper| &damper.law)
        .filter(|law| !matches!(law, ValveLaw::Fixed(_)));
    let is_passive = ride.controller == Controller::Passive;
    let name = if is_passive && law.is_none() { "Passive" } else { "Controlled" };
    let (design, passive) = rayon::join(
        || Design::new(name, &ride, closed, &course),
        || (!is_passive).then(|| Design::passive(&ride, &course)).flatten(),
    );
    let folder =
        Folder::create(common.out.as_deref(), "ride", ["time.csv", "summary.json", "report.html"])?;
    let summary = Summary {
        out: folder.path().to_owned(),
        controller: law.filter(|_| is_passive).map_or(ride.controller.name(), ValveLaw::name),
        figures: design.figures.clone(),
        passive: passive.as_ref().map(|passive| passive.figures.clone()),
        ride_height_change_m: ride.corner.as_ref().map(|corner| corner.ride_height_change),
        road_cutoff_cycles_per_m: ride.drive.random.map(|_| RandomRoad::BAND[0]),
        shortfall: design.shortfall(),
        warnings: design.warnings(&ride),
    };
    if let Ok(trace) = &design.trace {
        write_times(folder.file("time.csv")?, &course, trace, &design.strut)?;
    }
    folder.write_summary(&summary)?;
    let designs: Vec<_> = passive.into_iter().chain([design]).collect();
    folder.write("report.html", &report::ride(&ride, &course, &designs, &summary.warnings))?;
    Ok(summary)
}

impl Figures {
    /// The standard deviations by which some designs are compared, and whether they are exact. They
    /// are simulated, on one road, unless the linear car describes every design.
    pub(crate) fn compared<'a>(
        designs: impl IntoIterator<Item = &'a Self> + Clone,
    ) -> (Vec<Signals>, bool) {
        let exact =
            |design: &Self| design.stationary.filter(|_| design.judged_on == Basis::Stationary);
        match designs.clone().into_iter().map(exact).collect() {
            Some(deviations) => (deviations, true),
            None => (designs.into_iter().map(|design| design.simulated).collect(), false),
        }
    }

    /// How much of each limit is used, as a line for a terminal.
    fn limits_line(&self) -> Option<String> {
        let used = Signal::ALL.into_iter().filter_map(|signal| {
            let share = self.limit_shares.get(signal.name()).filter(|share| share.is_finite())?;
            Some(format!("{} {:.1}%", signal.label().to_lowercase(), 100.0 * share))
        });
        let used = used.collect::<Vec<_>>().join(", ");
        let by =
            if self.judged_on == Basis::Peak { "the peak" } else { "three standard deviations" };
        (!used.is_empty()).then(|| format!("Share of each limit, by {by}: {used}"))
    }
}

impl Design {
    pub fn new(name: &'static str, ride: &Ride, closed: ClosedLoop, course: &Course) -> Self {
        let (trace, strut) = match ride.run(closed.feedback(), course) {
            Ok((trace, strut)) => (Ok(trace), strut),
            Err(cause) => (Err(cause), Vec::new()),
        };
        let share = |of: fn(&Trace) -> f64| trace.as_ref().map_or(f64::NAN, of);
        let Judgment { basis, stationary, simulated, shares } =
            ride.judge(&closed, trace.as_ref().ok());
        let figures = Figures {
            gain: closed.feedback().gain.map(|gain| gain + 0.0),
            stationary,
            simulated,
            extremes: trace.as_ref().map_or(Signals::from_fn(|_| [f64::NAN; 2]), Trace::extremes),
            airborne_share: share(|trace| trace.airborne),
            on_stops_share: share(|trace| trace.on_stops),
            saturated_share: share(|trace| trace.saturated),
            judged_on: basis,
            limit_shares: shares
                .into_iter()
                .map(|(signal, share)| (signal.name(), share))
                .collect(),
            modes: closed.modes(),
            frequency_indices: INDEXED
                .into_iter()
                .map(|signal| (signal.name(), closed.frequency_index(signal)))
                .collect(),
            margins: (!ride.clips(closed.feedback())).then(|| closed.margins()),
        };
        Self { name, closed, trace, strut, figures }
    }

    /// The car with no controller, if it is stable so.
    pub fn passive(ride: &Ride, course: &Course) -> Option<Self> {
        Some(Self::new(
            "Passive",
            ride,
            ClosedLoop::new(ride.car, Feedback::default()).ok()?,
            course,
        ))
    }

    /// Exact figures stand without a drive that is too stiff to follow, but not against a runaway.
    pub fn shortfall(&self) -> Option<String> {
        match self.trace {
            Err(Diverged::TooStiff(_)) if self.figures.judged_on == Basis::Stationary => None,
            _ => self.trace.as_ref().err().map(ToString::to_string),
        }
    }

    pub fn warnings(&self, ride: &Ride) -> Vec<String> {
        let figures = &self.figures;
        let broken = figures.limit_shares.iter().filter(|(_, share)| **share > 1.0);
        let what = match figures.judged_on {
            Basis::Peak => ["the peak", "is over its limit"],
            _ => ["three standard deviations", "are over their limit"],
        };
        let mut warnings: Vec<_> = broken
            .map(|(name, share)| {
                format!("{} of {name} {}, by {:.1}%", what[0], what[1], 100.0 * (share - 1.0))
            })
            .collect();
        if figures.stationary.is_some() {
            let limits = [
                (figures.airborne_share, "the tire is off the road"),
                (figures.on_stops_share, "the suspension is on a stop"),
                (figures.saturated_share, "the actuator is saturated"),
            ];
            let met = limits.into_iter().filter(|(share, _)| *share > 0.005);
            warnings.extend(
                met.map(|(share, what)| format!("{what} {:.1}% of the time", 100.0 * share)),
            );
        }
        if let Some(corner) = &ride.corner {
            warnings
                .extend(corner.warnings(ride.car.static_load(), figures.extremes[Signal::Travel]));
        }
        if let Err(cause) = &self.trace {
            warnings.push(format!("there are no simulated figures: {cause}"));
        }
        warnings.extend_from_slice(&ride.drive.warnings);
        if let Some(damper) = &ride.damper {
            warnings.extend(damper.model.doubts(&self.strut));
        }
        warnings
    }
}

fn write_times(
    mut file: NewFile,
    course: &Course,
    trace: &Trace,
    strut: &[Sample],
) -> Result<(), Error> {
    let of_strut = ["rod_velocity_m_per_s", "command", "damper_force_N"]
        .into_iter()
        .filter(|_| !strut.is_empty());
    let names = ["time_s", "road_m"].into_iter().chain(Signal::ALL.map(Signal::name));
    file.write(Csv::with_header(names.chain(of_strut)).as_str())?;
    file.write_rows(course.heights.len(), |sample, csv| {
        csv.numbers(&[sample as f64 / course.step.recip().round(), course.heights[sample]]);
        csv.numbers(&Signal::ALL.map(|signal| trace.signals[signal][sample] + 0.0));
        if let Some(at) = strut.get(sample) {
            csv.numbers(&[at.velocity, at.command[0], at.force]);
        }
    })?;
    file.finish().map(drop)
}

/// A table of standard deviations for a terminal, with a column for each of some designs.
pub(super) fn write_deviations(
    f: &mut fmt::Formatter<'_>,
    columns: &[(&str, &Figures)],
) -> fmt::Result {
    let (deviations, are_exact) = Figures::compared(columns.iter().map(|(_, figures)| *figures));
    write!(
        f,
        "{:<32}",
        if are_exact { "standard deviation, exact" } else { "standard deviation, simulated" }
    )?;
    columns.iter().try_for_each(|(name, _)| write!(f, "{name:>12}"))?;
    for signal in Signal::ALL {
        let (unit, factor) = signal.usual_unit();
        write!(f, "\n{:<32}", format!("{} ({unit})", signal.label()))?;
        for deviations in &deviations {
            write!(f, "{:>12}", shown(factor * deviations[signal]))?;
        }
    }
    writeln!(f)?;
    if let Some(line) = columns.last().and_then(|(_, figures)| figures.limits_line()) {
        writeln!(f, "{line}")?;
    }
    match columns.last().and_then(|(_, figures)| figures.margins?.delay_ms) {
        Some(delay) => writeln!(f, "It stays stable with the actuator up to {delay:.1} ms late"),
        None => Ok(()),
    }
}

impl super::Summary for Summary {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passive = self.passive.as_ref().map(|passive| ("passive", passive));
        write_deviations(
            f,
            &passive.into_iter().chain([(self.controller, &self.figures)]).collect::<Vec<_>>(),
        )?;
        if self.figures.judged_on == Basis::Peak {
            let peak = |signal: Signal| {
                let ([least, most], (unit, factor)) =
                    (self.figures.extremes[signal], signal.usual_unit());
                format!(
                    "{} {} {unit}",
                    signal.label().to_lowercase(),
                    shown(factor * most.max(-least))
                )
            };
            let signals = [Signal::BodyAcceleration, Signal::Travel, Signal::DynamicTireLoad];
            writeln!(f, "Peaks: {}", signals.map(peak).join(", "))?;
        }
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
