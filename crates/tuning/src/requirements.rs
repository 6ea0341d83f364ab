//! The `[tuning]` table: what to minimize, and the limits.

use input::Invalid;
use ride::{Car, Signal, Signals, Trace};

use crate::checks::positive;
use crate::file::{Goal, TuningTable};

/// A limit holds at this many standard deviations.
pub const SIGMAS: f64 = 3.0;

/// What a controller is asked for.
#[derive(Clone, Debug)]
pub struct Requirements {
    /// The signal whose deviation is minimized.
    pub goal: Signal,
    /// Each limited signal, with the most that three standard deviations of it may be.
    pub limits: Vec<(Signal, f64)>,
    /// The least and the greatest of each weight over `r`, if the file gives them.
    pub weight_ratio: Option<[f64; 2]>,
}

impl TuningTable {
    pub(crate) fn check(&self, car: &Car) -> Result<Requirements, Invalid> {
        let mut limits = Vec::new();
        for (signal, key, limit, to_si) in [
            (Signal::Force, "tuning.max_force_N", self.max_force_n, 1.0),
            (
                Signal::DynamicTireLoad,
                "tuning.max_tire_load_share",
                self.max_tire_load_share,
                car.static_load(),
            ),
            (Signal::Travel, "tuning.max_travel_mm", self.max_travel_mm, 1e-3),
        ] {
            if let Some(limit) = limit {
                limits.push((signal, to_si * positive(key, limit)?));
            }
        }
        check_tire_load_share(self.max_tire_load_share)?;
        let weight_ratio = self.weight_ratio.as_ref().map(|range| [range.min, range.max]);
        let is_range =
            weight_ratio.is_none_or(|[min, max]| 1e-6 <= min && min < max && max <= 1e18);
        Invalid::unless(
            is_range,
            "tuning.weight_ratio",
            "make `min` less than `max`, and both between 1e-6 and 1e18",
        )?;
        let goal = match self.minimize {
            Goal::BodyDisplacement => Signal::BodyDisplacement,
            Goal::WkAcceleration => Signal::WkAcceleration,
        };
        Ok(Requirements { goal, limits, weight_ratio })
    }
}

/// Refuses a limit on the tire's load that looks like a percentage.
pub(crate) fn check_tire_load_share(share: Option<f64>) -> Result<(), Invalid> {
    let advice = "give a share of the static load, such as 0.75";
    Invalid::unless(share.is_none_or(|share| share <= 2.0), "tuning.max_tire_load_share", advice)
}

impl Requirements {
    /// Whether a signal has a limit.
    pub fn limits(&self, signal: Signal) -> bool {
        self.limits.iter().any(|&(limited, _)| limited == signal)
    }

    /// How much of each limit a drive on a random road uses. Travel is limited to either side of
    /// rest, so a shift of its mean counts too.
    pub fn simulated_shares(&self, trace: &Trace, deviations: &Signals) -> Vec<(Signal, f64)> {
        let shift = |signal| if signal == Signal::Travel { trace.mean(signal).abs() } else { 0.0 };
        let share = |&(signal, limit): &(Signal, f64)| {
            (signal, (shift(signal) + SIGMAS * deviations[signal]) / limit)
        };
        self.limits.iter().map(share).collect()
    }

    /// How much of each limit the peaks of a drive use, on a road that has no statistics.
    pub fn peak_shares(&self, trace: &Trace) -> Vec<(Signal, f64)> {
        let extremes = trace.extremes();
        let peak = |signal| extremes[signal][1].max(-extremes[signal][0]);
        self.limits.iter().map(|&(signal, limit)| (signal, peak(signal) / limit)).collect()
    }

    /// How much of each limit a linear car with these deviations uses: at most 1 if it holds.
    pub fn shares(&self, deviations: &Signals) -> impl Iterator<Item = (Signal, f64)> {
        self.limits.iter().map(|&(signal, limit)| (signal, SIGMAS * deviations[signal] / limit))
    }
}
