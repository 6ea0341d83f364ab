//! Improving settings by their gradient.
//!
//! The cost is the case's loss, plus a price on the distance, plus a penalty for leaving the real rows.
//! Each round makes the models linear, and minimizes that cost by proximal gradient steps. The distance
//! is a sum of sizes, so a setting that helps little is not touched.

use crate::case::{Case, Loss, Point};
use crate::quality::Forecast;
use crate::region::dot;
use crate::support::{LocalSupport, support_penalty};

/// The most times that the models are made linear, and the steps that are taken each time.
const ROUNDS: usize = 12;
const STEPS: usize = 60;
/// The price of a Gower distance of 1.
const DISTANCE_COST: f64 = 0.25;

/// A point, with the models made linear there.
struct Iterate<'a> {
    point: Point,
    forecast: Forecast,
    around: LocalSupport<'a>,
    cost: f64,
}

impl<'a> Iterate<'a> {
    fn new(case: &mut Case<'a>, point: Point) -> Self {
        let forecast = case.forecast(&point, true);
        let around = case.around(&point);
        let (smooth, _) = smooth_cost(case, &forecast, &around, &vec![0.0; point.changes.len()]);
        let distance = case.advisor.inputs.distance(case.start, &case.row(&point));
        Self { point, forecast, around, cost: smooth + DISTANCE_COST * distance }
    }

    fn keep_cheaper(&mut self, other: Self) {
        if other.cost < self.cost {
            *self = other;
        }
    }
}

/// From a proposal to the nearest minimum of the cost. Each round also tries every other level.
pub(crate) fn polish(case: &mut Case, proposal: Point) -> Point {
    let mut best = Iterate::new(case, proposal);
    let mut damping = 0.5;
    for _ in 0..ROUNDS {
        let cost_before = best.cost;
        let changes = step(case, &best, damping);
        let stepped = Iterate::new(case, Point { changes, levels: best.point.levels.clone() });
        // As in Levenberg–Marquardt, a step that made things worse is followed by a shorter one.
        let is_worse = stepped.cost > best.cost + 1e-5;
        damping *= if is_worse { 5.0 } else { 0.5 };
        best.keep_cheaper(stepped);
        if let Some(switched) = best_other_level(case, &best.point, &best.forecast) {
            best.keep_cheaper(Iterate::new(case, switched));
        }
        if !is_worse && cost_before - best.cost < 1e-4 {
            break;
        }
    }
    best.point
}

/// The loss and the penalty after a further change on the linear models, and their gradient.
fn smooth_cost(
    case: &Case,
    forecast: &Forecast,
    around: &LocalSupport,
    change: &[f64],
) -> (f64, Vec<f64>) {
    let rows = || forecast.slopes.chunks(change.len().max(1));
    let mut levels = forecast.levels.clone();
    levels.iter_mut().zip(rows()).for_each(|(level, slopes)| *level += dot(slopes, change));
    let Loss { value: mut cost, slopes: by_level } = case.loss(&levels);
    let mut gradient = vec![0.0; change.len()];
    let mut add = |factor: f64, slopes: &[f64]| {
        gradient.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += factor * slope)
    };
    by_level.iter().zip(rows()).for_each(|(&factor, slopes)| add(factor, slopes));
    for ((measure, slopes), limit) in around.after(change).iter().zip(case.support_limits) {
        let (penalty, slope) = support_penalty(*measure, limit);
        cost += penalty;
        add(slope, slopes);
    }
    (cost, gradient)
}

/// The best changes on the linear models, with `damping` on the square of the step.
fn step(case: &Case, iterate: &Iterate, damping: f64) -> Vec<f64> {
    let Iterate { point, forecast, around, .. } = iterate;
    let from = &point.changes;
    let distance_budget = case.distance_left(&point.levels);
    let smooth = |changes: &[f64]| {
        let step: Vec<_> = changes.iter().zip(from).map(|(to, from)| to - from).collect();
        let (cost, mut gradient) = smooth_cost(case, forecast, around, &step);
        gradient.iter_mut().zip(&step).for_each(|(slope, step)| *slope += damping * step);
        (cost + 0.5 * damping * dot(&step, &step), gradient)
    };
    let price = DISTANCE_COST / case.advisor.inputs.settings as f64;
    // Beck and Teboulle's FISTA, with the length found by halving.
    let mut best = from.to_vec();
    let mut ahead = from.to_vec();
    let mut length = damping.recip();
    for step in 0..STEPS {
        let (cost, gradient) = smooth(&ahead);
        let next = loop {
            let mut next: Vec<_> =
                ahead.iter().zip(&gradient).map(|(at, slope)| at - length * slope).collect();
            case.region.project(&mut next, length * price, distance_budget);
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
        ahead =
            next.iter().zip(&best).map(|(now, before)| now + momentum * (now - before)).collect();
        best = next;
        length *= 1.1;
    }
    best
}

/// The one change of a category that lowers the loss and the distance's cost most, if any does.
fn best_other_level(case: &mut Case, point: &Point, forecast: &Forecast) -> Option<Point> {
    let inputs = &case.advisor.inputs;
    let mut trials = Vec::new();
    for (category, input) in inputs.categories().iter().enumerate() {
        let current = point.levels[category];
        if current.is_nan() {
            continue;
        }
        for level in (0..input.levels.len()).filter(|&level| level as f64 != current) {
            let mut trial = point.clone();
            trial.levels[category] = level as f64;
            case.project(&mut trial);
            if case.distance_left(&trial.levels) >= 0.0 {
                trials.push(trial);
            }
        }
    }
    if trials.is_empty() {
        return None;
    }
    let rows: Vec<_> = trials.iter().flat_map(|trial| case.row(trial)).collect();
    let levels = case.advisor.forecast(&rows, false, &mut case.passes).levels;
    let cost = |row: &[f64], levels: &[f64]| {
        case.loss(levels).value + DISTANCE_COST * inputs.distance(case.start, row)
    };
    let costs = rows
        .chunks(inputs.all.len())
        .zip(levels.chunks(case.weights.len()))
        .map(|(row, levels)| cost(row, levels));
    let best = costs.zip(trials).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 < cost(&case.row(point), &forecast.levels)).then_some(best.1)
}
