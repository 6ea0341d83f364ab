//! Tuned weights, verified on the car as it is.
//!
//! The search works on the linearized car, which is thousands of times cheaper than a drive. Where
//! the real car differs, each signal's ratio between the two corrects the linear figure, and the
//! search is repeated until the ratios settle: a form of output space mapping.

use foundation::progress::unobserved;
use ride::{Course, Signal, Signals};

use crate::{Basis, FoundWeights, Judgment, Method, Ride, Tuner};

const MOST_CORRECTIONS: usize = 8;
/// The evaluations of each repeated search.
const BUDGET: usize = 4000;
/// Each correction aims this much further inside the limits, so that the rounds end there.
const MARGIN: f64 = 0.001;
/// The ratios have settled when no limit's changes by more than this.
const SETTLED: f64 = 0.01;

impl Tuner {
    /// Drives the real car under the tuned weights, and corrects them until its limits hold. The
    /// result is feasible only if they do. The tuner keeps the corrections, so that its
    /// [conflict](Self::conflict) and [trade-off](Self::trade_off) are the real car's too.
    pub fn verify(
        &mut self,
        ride: &Ride,
        course: &Course,
        mut tuned: FoundWeights,
    ) -> FoundWeights {
        let ride = Ride { requirements: Some(self.requirements.clone()), ..ride.clone() };
        let mut weights = tuned.weights;
        let mut lowest = f64::INFINITY;
        tuned.is_feasible = false;
        for round in 0..=MOST_CORRECTIONS {
            let Ok(closed) = self.closed_loop(weights) else { break };
            let drive = ride.run(closed.feedback(), course).ok();
            let judgment = ride.judge(&closed, drive.as_ref().map(|(trace, _)| trace));
            let goal = judgment.deviations()[self.requirements.goal];
            if judgment.meets_limits() && goal < lowest {
                tuned.is_feasible = true;
                tuned.weights = weights;
                lowest = goal;
            } else if !tuned.is_feasible {
                tuned.weights = weights;
            }
            let is_exact = round == 0 && judgment.basis == Basis::Stationary;
            if is_exact || drive.is_none() || tuned.interrupted || round == MOST_CORRECTIONS {
                break;
            }
            let ratios = self.ratios(&judgment, &closed.stationary(&self.road, self.speed));
            let has_settled = self.requirements.limits.iter().all(|&(signal, _)| {
                (ratios[signal] / self.corrections[signal] - 1.0).abs() < SETTLED
            });
            if has_settled && judgment.meets_limits() {
                break;
            }
            let margin = 1.0 + MARGIN * (round + 1) as f64;
            self.corrections = Signals::from_fn(|signal| margin * ratios[signal]);
            match self.starting_from(weights).tune(Method::Direct, BUDGET, 0, &mut unobserved) {
                Ok(corrected) => weights = corrected.weights,
                Err(_) => break,
            }
        }
        tuned
    }

    /// Each signal of the real car over the linear car's: by its use of the limit, if it has one.
    fn ratios(&self, real: &Judgment, linear: &Signals) -> Signals {
        let limited = real.shares.iter().zip(self.requirements.shares(linear));
        let limited: Vec<_> = limited.map(|(real, linear)| (real.0, real.1 / linear.1)).collect();
        let deviations = real.deviations();
        Signals::from_fn(|signal: Signal| {
            let by_limit = limited.iter().find(|(other, _)| *other == signal);
            let ratio = by_limit.map_or(deviations[signal] / linear[signal], |(_, ratio)| *ratio);
            if ratio.is_normal() { ratio } else { 1.0 }
        })
    }
}
