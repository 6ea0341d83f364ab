//! Improving settings by their gradient.
//!
//! The cost is Σ wₖ ρ(deviationₖ) + λ distance + a penalty for leaving the real rows, with the
//! priorities as weights. ρ is a square near zero and the size far from it, so that a priority
//! moves a compromise smoothly and a hopeless objective does not take all. Each round makes the
//! models linear, and minimizes that by proximal gradient steps. The distance is a sum of sizes, so
//! a setting that helps little is not touched.

use crate::advisor::{Case, Point};
use crate::limits::dot;
use crate::quality::Forecast;
use crate::support::Surroundings;

const ROUNDS: usize = 12;
const STEPS: usize = 60;
/// Where ρ turns from a square to a size, in standard deviations.
const KNEE: f64 = 0.3;
/// λ.
const DISTANCE_COST: f64 = 0.25;
/// The penalty begins at this share of a measure's limit, and is this much at the limit.
const FENCE: (f64, f64) = (0.85, 0.2);

/// The penalty for a measure of the support that nears its limit, and its slope.
pub(crate) fn fence(measure: f64, limit: f64) -> [f64; 2] {
    let width = (1.0 - FENCE.0) * limit;
    let excess = ((measure - limit) / width + 1.0).max(0.0);
    [FENCE.1 * excess * excess, 2.0 * FENCE.1 * excess / width]
}

impl Case<'_> {
    /// Σ wₖ ρ(deviationₖ) of each objective's level, and its slope by each.
    pub(crate) fn loss(&self, levels: &[f64]) -> (f64, Vec<f64>) {
        let mut loss = 0.0;
        let slope = |((objective, weight), &level): ((&crate::Objective, &f64), &f64)| {
            let deviation = objective.deviation(level);
            let size = deviation.hypot(KNEE);
            loss += weight * (size - KNEE);
            weight * objective.steepness() * deviation / size
        };
        let slopes =
            self.advisor.objectives.iter().zip(&self.weights).zip(levels).map(slope).collect();
        (loss, slopes)
    }

    /// The loss and the penalty after a further change on the linear models, and their gradient.
    fn smooth_cost(
        &self,
        forecast: &Forecast,
        around: &Surroundings,
        change: &[f64],
    ) -> (f64, Vec<f64>) {
        let rows = || forecast.slopes.chunks(change.len().max(1));
        let mut levels = forecast.levels.clone();
        levels.iter_mut().zip(rows()).for_each(|(level, slopes)| *level += dot(slopes, change));
        let ((mut cost, by_level), mut gradient) = (self.loss(&levels), vec![0.0; change.len()]);
        let mut add = |factor: f64, slopes: &[f64]| {
            gradient.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += factor * slope)
        };
        by_level.iter().zip(rows()).for_each(|(&factor, slopes)| add(factor, slopes));
        for ((measure, slopes), limit) in around.after(change).iter().zip(self.fences) {
            let [penalty, slope] = fence(*measure, limit);
            cost += penalty;
            add(slope, slopes);
        }
        (cost, gradient)
    }

    fn cost(&self, point: &Point, forecast: &Forecast, around: &Surroundings) -> f64 {
        let distance = self.advisor.inputs.distance(self.start, &self.row(point));
        self.smooth_cost(forecast, around, &vec![0.0; point.changes.len()]).0
            + DISTANCE_COST * distance
    }

    /// The best changes on the linear models, with `damping` on the square of the step.
    fn step(
        &self,
        point: &Point,
        forecast: &Forecast,
        around: &Surroundings,
        damping: f64,
    ) -> Vec<f64> {
        let (from, reach) = (&point.changes, self.reach(&point.levels));
        let smooth = |changes: &[f64]| {
            let step: Vec<_> = changes.iter().zip(from).map(|(to, from)| to - from).collect();
            let (cost, mut gradient) = self.smooth_cost(forecast, around, &step);
            gradient.iter_mut().zip(&step).for_each(|(slope, step)| *slope += damping * step);
            (cost + 0.5 * damping * dot(&step, &step), gradient)
        };
        let price = DISTANCE_COST / self.advisor.inputs.settings as f64;
        // Beck and Teboulle's FISTA, with the length found by halving.
        let (mut best, mut ahead, mut length) = (from.to_vec(), from.to_vec(), damping.recip());
        for step in 0..STEPS {
            let (cost, gradient) = smooth(&ahead);
            let next = loop {
                let mut next: Vec<_> =
                    ahead.iter().zip(&gradient).map(|(at, slope)| at - length * slope).collect();
                self.room.project(&mut next, length * price, reach);
                let moved: Vec<_> = next.iter().zip(&ahead).map(|(to, from)| to - from).collect();
                if smooth(&next).0
                    <= cost + dot(&gradient, &moved) + 0.5 * dot(&moved, &moved) / length + 1e-12
                    || length < 1e-9
                {
                    break next;
                }
                length *= 0.5;
            };
            let momentum = step as f64 / (step + 3) as f64;
            ahead = next
                .iter()
                .zip(&best)
                .map(|(now, before)| now + momentum * (now - before))
                .collect();
            (best, length) = (next, 1.1 * length);
        }
        best
    }

    /// From a proposal to the nearest minimum of the cost. Each round also tries every other level.
    pub(crate) fn polish(&mut self, proposal: Point) -> (f64, Point) {
        let (mut point, mut damping) = (proposal, 0.5);
        let (mut forecast, mut around) = (self.forecast(&point, true), self.around(&point));
        let mut least = self.cost(&point, &forecast, &around);
        for _ in 0..ROUNDS {
            let (before, mut is_damped) = (least, false);
            let stepped =
                Point { changes: self.step(&point, &forecast, &around, damping), ..point.clone() };
            for (index, trial) in [Some(stepped), None].into_iter().enumerate() {
                let Some(trial) = trial.or_else(|| self.best_other_level(&point, &forecast)) else {
                    continue;
                };
                let (next, nearby) = (self.forecast(&trial, true), self.around(&trial));
                let cost = self.cost(&trial, &next, &nearby);
                if index == 0 {
                    is_damped = cost > least + 1e-5;
                    damping *= if is_damped { 5.0 } else { 0.5 };
                }
                if cost < least {
                    (point, forecast, around, least) = (trial, next, nearby, cost);
                }
            }
            if !is_damped && before - least < 1e-4 {
                break;
            }
        }
        (least, point)
    }

    /// The one change of a category that lowers the loss and the distance's cost most, if any does.
    fn best_other_level(&mut self, point: &Point, forecast: &Forecast) -> Option<Point> {
        let inputs = &self.advisor.inputs;
        let mut trials = Vec::new();
        for (at, input) in inputs.all[inputs.continuous..inputs.settings]
            .iter()
            .enumerate()
            .filter(|(at, _)| !point.levels[*at].is_nan())
        {
            for level in (0..input.levels.len())
                .map(|level| level as f64)
                .filter(|&level| level != point.levels[at])
            {
                let mut trial = point.clone();
                trial.levels[at] = level;
                self.project(&mut trial, 0.0);
                trials.extend((self.reach(&trial.levels) >= 0.0).then_some(trial));
            }
        }
        trials.first()?;
        let rows: Vec<_> = trials.iter().flat_map(|trial| self.row(trial)).collect();
        let levels = self.advisor.forecast(&rows, false, &mut self.passes).levels;
        let cost = |row: &[f64], levels: &[f64]| {
            self.loss(levels).0 + DISTANCE_COST * inputs.distance(self.start, row)
        };
        let costs = rows
            .chunks(inputs.all.len())
            .zip(levels.chunks(self.weights.len()))
            .map(|(row, levels)| cost(row, levels));
        let best = costs.zip(trials).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (best.0 < cost(&self.row(point), &forecast.levels)).then_some(best.1)
    }
}
