//! Why no weights met the limits.

use input::{Message, Remedy};
use ride::Signal;

use super::searches::best_row;
use crate::Tuner;
use crate::requirements::SIGMAS;

impl Tuner {
    /// Names the limit that is out of reach alone, or else the fewest that conflict, with the best
    /// value that a direct search reaches.
    pub fn conflict(&self) -> Message {
        let limits = &self.requirements.limits;
        // Each subset of the limits is a bit mask, and the smallest subsets are tried first.
        let mut subsets: Vec<_> = (1_u32..1 << limits.len()).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        for subset in subsets {
            let chosen = (0..limits.len()).filter(|index| subset >> index & 1 == 1);
            let chosen: Vec<_> = chosen.map(|index| limits[index]).collect();
            if let Some(conflict) = self.conflict_among(&chosen) {
                return format!("{conflict}, widen `weight_ratio`, or change the car").into();
            }
        }
        Message::from("this search found no weights within the limits")
            .with(Remedy::option("search for longer", "evaluations"))
            .with(Remedy::option_as("more surely", "method", "direct"))
    }

    /// Why the first of some limits cannot be met while the others hold, if it cannot.
    fn conflict_among(&self, limits: &[(Signal, f64)]) -> Option<String> {
        let (&(signal, limit), held) = limits.split_first()?;
        let least = self.with_goals(&[signal], held).short_search(10_000, |run| {
            let merit = run.history().merits()[best_row(run)?];
            merit.is_feasible().then(|| SIGMAS * merit.mean_objective.exp())
        });
        let least = self.as_typed(signal, least.filter(|&least| least > limit)?);
        let wanted = self.as_typed(signal, limit);
        if held.is_empty() {
            return Some(format!(
                "no weights meet {wanted}: the best reached is {least}; raise that limit"
            ));
        }
        let held: Vec<_> =
            held.iter().map(|&(signal, limit)| self.as_typed(signal, limit)).collect();
        Some(format!(
            "{wanted} conflicts with {}, beside which the best reached is {least}; raise one of these limits",
            held.join(" and ")
        ))
    }

    /// A limit in a file's terms, to four digits.
    fn as_typed(&self, signal: Signal, limit: f64) -> String {
        let (key, value) = match signal {
            Signal::Force => ("max_force_N", limit),
            Signal::Travel => ("max_travel_mm", 1000.0 * limit),
            _ => ("max_tire_load_share", limit / self.car.static_load()),
        };
        format!("`{key} = {}`", format!("{value:.3e}").parse().unwrap_or(value))
    }
}
