//! How a ride's car responds to its road under one control law.

use indexmap::IndexMap;
use ride::{ClosedLoop, Course, Diverged, Feedback, Margins, Mode, Sample, Signal, Signals, Trace};
use serde::Serialize;

use crate::judgment::RARE;
use crate::{Basis, Judgment, Ride};

/// The signals whose mean transmissibility is an index: comfort, road holding and effort.
const INDEXED: [Signal; 3] = [Signal::BodyDisplacement, Signal::DynamicTireLoad, Signal::Force];

/// One drive of a car under one control law.
#[derive(Clone, Debug)]
pub struct Response {
    /// What sets it apart from others in a result, such as `Passive` or `Tuned`.
    pub name: &'static str,
    /// The linear car under the law.
    pub closed: ClosedLoop,
    /// The simulated drive, or why there is none.
    pub trace: Result<Trace, Diverged>,
    /// The `[damper]` at each sample of the drive. It is empty for a car without one.
    pub damper_log: Vec<Sample>,
    /// The figures of the linear car and of the drive.
    pub figures: ResponseFigures,
}

/// How a car rides under one control law. Units are SI unless a key says otherwise.
#[derive(Clone, Debug, Serialize)]
pub struct ResponseFigures {
    /// The gain `K` of `f = -K x`.
    pub gain: [f64; 4],
    /// The linearized car's exact standard deviations. A bump, a sine, a semi-active actuator and a
    /// `[damper]` have none.
    pub stationary: Option<Signals>,
    /// The standard deviations of the simulation, with everything that is not linear. NaN if it failed.
    pub simulated: Signals,
    /// Each signal's least and greatest value in the simulation.
    pub extremes: Signals<[f64; 2]>,
    /// The share of the simulated time with the tire off the road.
    pub airborne_share: f64,
    /// The share of the simulated time on a stop.
    pub on_stops_share: f64,
    /// The share of the simulated time in which the actuator fell short of the demand.
    pub saturated_share: f64,
    /// Which figures describe the car as it is, and so judge its limits.
    pub judged_on: Basis,
    /// The share of each signal's limit that the car uses. Above 1, the limit is exceeded.
    pub limit_shares: IndexMap<&'static str, f64>,
    /// The linear car's modes.
    pub modes: Vec<Mode>,
    /// The linear car's mean transmissibilities from 0.5 to 25 Hz, per meter of road.
    pub frequency_indices: IndexMap<&'static str, f64>,
    /// The linear car's stability margins. A semi-active damper cannot add energy, so it has none.
    pub margins: Option<Margins>,
}

impl ResponseFigures {
    /// The exact standard deviations, if the linear car describes the car as it is.
    fn exact(&self) -> Option<Signals> {
        self.stationary.filter(|_| self.judged_on == Basis::Stationary)
    }

    /// The standard deviations of the car as it is: exact if they can be, and otherwise simulated.
    pub fn deviations(&self) -> Signals {
        self.exact().unwrap_or(self.simulated)
    }

    /// A signal's largest size in the simulation, to either side.
    pub fn peak(&self, signal: Signal) -> f64 {
        let [least, most] = self.extremes[signal];
        most.max(-least)
    }

    /// The standard deviations by which some responses are compared, and whether they are exact.
    /// They are simulated, on one road, unless the linear car describes every response.
    pub fn compared<'a>(
        responses: impl IntoIterator<Item = &'a Self> + Clone,
    ) -> (Vec<Signals>, bool) {
        match responses.clone().into_iter().map(Self::exact).collect() {
            Some(deviations) => (deviations, true),
            None => (responses.into_iter().map(|figures| figures.simulated).collect(), false),
        }
    }
}

impl Response {
    /// The name of the response with no controller.
    pub const PASSIVE: &str = "Passive";

    /// Drives a ride's car over a course, under the law of `closed`.
    pub(crate) fn new(
        name: &'static str,
        ride: &Ride,
        closed: ClosedLoop,
        course: &Course,
    ) -> Self {
        let (trace, damper_log) = match ride.run(closed.feedback(), course) {
            Ok((trace, log)) => (Ok(trace), log),
            Err(cause) => (Err(cause), Vec::new()),
        };
        let share = |of: fn(&Trace) -> f64| trace.as_ref().map_or(f64::NAN, of);
        let Judgment { basis, stationary, simulated, shares } =
            ride.judge(&closed, trace.as_ref().ok());
        let indices = INDEXED.map(|signal| (signal.name(), closed.frequency_index(signal)));
        let figures = ResponseFigures {
            // Adding zero turns -0 into 0.
            gain: closed.feedback().gain.map(|gain| gain + 0.0),
            stationary,
            simulated,
            extremes: trace.as_ref().map_or(Signals::from_fn(|_| [f64::NAN; 2]), Trace::extremes),
            airborne_share: share(|trace| trace.airborne),
            on_stops_share: share(|trace| trace.on_stops),
            saturated_share: share(|trace| trace.saturated),
            judged_on: basis,
            limit_shares: by_name(&shares),
            modes: closed.modes(),
            frequency_indices: indices.into(),
            margins: (!ride.clips(closed.feedback())).then(|| closed.margins()),
        };
        Self { name, closed, trace, damper_log, figures }
    }

    /// The car with no controller, if it is stable so.
    pub(crate) fn passive(ride: &Ride, course: &Course) -> Option<Self> {
        let closed = ClosedLoop::new(ride.car, Feedback::default()).ok()?;
        Some(Self::new(Self::PASSIVE, ride, closed, course))
    }

    /// Why the response is not a full result. Exact figures stand without a drive that is too stiff
    /// to follow, but not against a runaway.
    pub(crate) fn shortfall(&self) -> Option<String> {
        match self.trace {
            Err(Diverged::TooStiff(_)) if self.figures.judged_on == Basis::Stationary => None,
            _ => self.trace.as_ref().err().map(ToString::to_string),
        }
    }

    /// What to know before trusting the figures.
    pub(crate) fn warnings(&self, ride: &Ride) -> Vec<String> {
        let figures = &self.figures;
        let mut warnings = Vec::new();
        for (name, share) in figures.limit_shares.iter().filter(|(_, share)| **share > 1.0) {
            let excess = 100.0 * (share - 1.0);
            warnings.push(match figures.judged_on {
                Basis::Peak => format!("the peak of {name} is over its limit, by {excess:.1}%"),
                _ => format!(
                    "three standard deviations of {name} are over their limit, by {excess:.1}%"
                ),
            });
        }
        // These make the car differ from the linear one, whose figures are shown beside its own.
        if figures.stationary.is_some() {
            for (share, event) in [
                (figures.airborne_share, "the tire is off the road"),
                (figures.on_stops_share, "the suspension is on a stop"),
                (figures.saturated_share, "the actuator is saturated"),
            ] {
                if share > RARE {
                    warnings.push(format!("{event} {:.1}% of the time", 100.0 * share));
                }
            }
        }
        warnings.extend(self.suspension_warnings(ride));
        if let Err(cause) = &self.trace {
            warnings.push(format!("there are no simulated figures: {cause}"));
        }
        warnings.extend_from_slice(&ride.drive.warnings);
        warnings.extend(self.twin_warnings(ride));
        warnings
    }

    /// Where the drive leaves what the ride's suspension file describes.
    pub(crate) fn suspension_warnings(&self, ride: &Ride) -> Vec<String> {
        let Some(corner) = &ride.corner else { return Vec::new() };
        corner.warnings(ride.car.static_load(), self.figures.extremes[Signal::Travel])
    }

    /// Where the drive leaves what the ride's twin has learned.
    pub(crate) fn twin_warnings(&self, ride: &Ride) -> Vec<String> {
        ride.damper.iter().flat_map(|damper| damper.model.doubts(&self.damper_log)).collect()
    }
}

/// Each signal's value under its key in a summary.
pub(crate) fn by_name(values: &[(Signal, f64)]) -> IndexMap<&'static str, f64> {
    values.iter().map(|&(signal, value)| (signal.name(), value)).collect()
}
