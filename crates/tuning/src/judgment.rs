//! Which figures describe a car as it is, and how much of each limit it uses.

use ride::{Actuator, ClosedLoop, Feedback, Road, Signal, Signals, Trace};
use serde::Serialize;

use crate::Ride;

/// Lift-off or saturation for up to this share of the time moves a deviation by less than one
/// simulated road scatters it, so the linear car's figures stand.
pub(crate) const RARE: f64 = 0.005;

/// What a car's limits are judged on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Three exact standard deviations, since the car is linear and the road random.
    Stationary,
    /// Three standard deviations of the simulation, since the car is not linear or the road is measured.
    Simulated,
    /// The simulation's peak, on a bump, a sine or a profile with no class.
    Peak,
}

/// A car under one control law, held against its limits.
#[derive(Clone, Debug)]
pub struct Judgment {
    /// Which figures count.
    pub basis: Basis,
    /// The linearized car's exact standard deviations, if it has any.
    pub stationary: Option<Signals>,
    /// The simulation's standard deviations. NaN if it failed.
    pub simulated: Signals,
    /// How much of each limit is used: at most 1 if it holds. NaN if that is not known.
    pub shares: Vec<(Signal, f64)>,
}

impl Judgment {
    /// The standard deviations of the car as it is.
    pub fn deviations(&self) -> Signals {
        self.stationary.filter(|_| self.basis == Basis::Stationary).unwrap_or(self.simulated)
    }

    /// Whether every limit holds.
    pub fn meets_limits(&self) -> bool {
        self.shares.iter().all(|&(_, share)| share <= 1.0)
    }
}

impl Ride {
    /// Whether a semi-active actuator clips this law's force.
    pub fn clips(&self, feedback: Feedback) -> bool {
        matches!(self.actuator, Actuator::SemiActive { .. }) && feedback != Feedback::default()
    }

    /// Judges the car under a law, from its drive if that could be simulated.
    pub fn judge(&self, closed: &ClosedLoop, trace: Option<&Trace>) -> Judgment {
        let random = self.drive.random;
        let stationary = random
            .filter(|_| !self.clips(closed.feedback()) && self.damper.is_none())
            .map(|road| closed.stationary(&road, self.drive.speed));
        let stays_linear =
            |trace: &Trace| trace.on_stops == 0.0 && trace.airborne.max(trace.saturated) <= RARE;
        let is_exact = !self.has_real_damper()
            && self.corner.is_none()
            && matches!(self.drive.road, Road::Random(_))
            && trace.is_none_or(stays_linear);
        let exact = stationary.filter(|_| is_exact);
        let basis = match (exact, random) {
            (Some(_), _) => Basis::Stationary,
            (None, Some(_)) => Basis::Simulated,
            (None, None) => Basis::Peak,
        };
        let simulated = trace.map_or(Signals::from_fn(|_| f64::NAN), Trace::deviations);
        let shares = match (&self.requirements, trace) {
            (None, _) => Vec::new(),
            (Some(requirements), Some(trace)) if basis == Basis::Simulated => {
                requirements.simulated_shares(trace, &simulated)
            }
            (Some(requirements), Some(trace)) if basis == Basis::Peak => {
                requirements.peak_shares(trace)
            }
            (Some(requirements), _) => requirements.shares(&exact.unwrap_or(simulated)).collect(),
        };
        Judgment { basis, stationary, simulated, shares }
    }
}
