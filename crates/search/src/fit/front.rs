//! Traces the Pareto front of objectives that have no band, by descent toward one aim after
//! another.
//!
//! First each objective is minimized alone. Those ends span a simplex. An *aim* is a reference
//! point below it, and descent lowers the largest excess over the aim. That is Chebyshev
//! scalarization, which finds concave fronts too.

use foundation::random::Random;
use rand::RngExt;

use super::descent::{Until, descend};
use super::goal::{Aim, Goal};
use super::iterate::Iterate;
use super::model::Model;
use crate::{Run, Stop};

/// One descent in this many starts from a random design, to find other basins.
const RESTART_INTERVAL: usize = 5;
/// How many of the ends' models are kept to start later descents from.
const MOST_MODELS: usize = 500;

/// Spends the rest of the run. The `held` bands stay met.
pub(super) fn trace(
    run: &mut Run,
    start: &Model,
    held: &[bool],
    rng: &mut Random,
    shortlist: &mut Vec<usize>,
) -> Result<(), Stop> {
    let definition = run.definition();
    let rows: Vec<_> = definition
        .curves()
        .filter(|(objective, _)| objective.band.is_none())
        .map(|(_, rows)| rows.start)
        .collect();
    let goal = |aims| Goal { aims, sharpness: 64, held: held.to_vec(), ..Goal::default() };
    let mut models = vec![start.clone()];
    let mut aimed_at: Vec<Vec<f64>> = Vec::new();
    for descent in 0.. {
        let restart =
            descent % RESTART_INTERVAL == RESTART_INTERVAL - 1 || rows.len() == 1 && descent > 0;
        // Each end is sought first, and again at restarts, less and less often.
        let round = descent / RESTART_INTERVAL;
        let end = match descent {
            _ if descent < rows.len() || rows.len() == 1 => Some(descent % rows.len()),
            _ if restart && (round / rows.len() + 1).is_power_of_two() => Some(round % rows.len()),
            _ => None,
        };
        let scales = Scales::new(&models, &rows, run);
        let goal = goal(match end {
            Some(objective) => scales.end(objective),
            None => scales.between(&next_shares(&mut aimed_at, rows.len(), rng)),
        });
        let mut model = if restart && descent >= rows.len() {
            let point = start.current.point.iter().map(|_| rng.random()).collect();
            let Some(iterate) = Iterate::evaluate_one(run, point)? else { continue };
            start.moved_to(run, iterate)?
        } else {
            let cost =
                |model: &&Model| goal.clone().scaled_for(start).cost_at(definition, &model.current);
            models.iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(start).clone()
        };
        let until = match end {
            // The ends may take a quarter of what is left.
            Some(_) => {
                let affordable =
                    run.remaining() / (8 * rows.len() * (start.current.point.len() + 1));
                Until { gain: 1e-5, jacobians: affordable.clamp(3, 20) }
            }
            None => Until { gain: 1e-3, jacobians: 8 },
        };
        let first_row = model.current.row;
        let mut outcome = descend(run, &mut model, &goal, until);
        if outcome.is_ok() && model.current.row == first_row {
            // At an end of the front the way along it may be level, so come from elsewhere.
            model = models[rng.random_range(0..models.len())].clone();
            outcome = descend(run, &mut model, &goal, until);
        }
        shortlist.push(model.current.row);
        outcome?;
        if models.len() == MOST_MODELS {
            models.swap_remove(rng.random_range(2 * rows.len().min(MOST_MODELS / 4)..MOST_MODELS));
        }
        models.push(model);
    }
    Ok(())
}

/// Each objective's lowest value so far, and its spread along the front.
struct Scales(Vec<Aim>);

impl Scales {
    fn new(models: &[Model], rows: &[usize], run: &Run) -> Self {
        let values = |model: &Model| -> Vec<f64> {
            rows.iter().map(|&row| model.current.residuals[row]).collect()
        };
        let feasible = models.iter().filter(|model| model.current.is_feasible(run.definition()));
        let mut points: Vec<_> = feasible.flat_map(values).collect();
        if points.is_empty() {
            points = values(&models[0]);
        }
        let levels = crate::rank::k_levels(&points, rows.len());
        let front = || {
            points.chunks(rows.len()).zip(&levels).filter(|(_, k)| **k >= 0).map(|(point, _)| point)
        };
        let scales = rows.iter().enumerate().map(|(index, &row)| {
            let (low, high) = front()
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), point| {
                    (low.min(point[index]), high.max(point[index]))
                });
            // Until the front has a spread, the objective's slope over the box stands for it.
            let slope = models[0].slope(row);
            let spread = if high - low > 1e-3 * slope { high - low } else { slope };
            Aim { row, from: low, unit: if spread > 0.0 { spread } else { 1.0 } }
        });
        Self(scales.collect())
    }

    /// Far below one objective's lowest value.
    fn end(&self, objective: usize) -> Vec<Aim> {
        let aim = self.0[objective];
        vec![Aim { from: aim.from - 3.0 * aim.unit, ..aim }]
    }

    /// Below the point with these shares of each spread, by one whole spread.
    fn between(&self, shares: &[f64]) -> Vec<Aim> {
        self.0
            .iter()
            .zip(shares)
            .map(|(aim, share)| Aim { from: aim.from + (share - 1.0) * aim.unit, ..*aim })
            .collect()
    }
}

/// Of a few random points on the simplex, the one farthest from those before, so that the front
/// fills evenly however soon the budget ends.
fn next_shares(before: &mut Vec<Vec<f64>>, count: usize, rng: &mut Random) -> Vec<f64> {
    let recent = &before[before.len().saturating_sub(MOST_MODELS)..];
    let candidates = (0..20).map(|_| {
        let draws: Vec<_> = (0..count).map(|_| -(1.0 - rng.random::<f64>()).ln()).collect();
        let total: f64 = draws.iter().sum();
        let shares: Vec<_> = draws.iter().map(|draw| draw / total).collect();
        let distance =
            |other: &Vec<f64>| other.iter().zip(&shares).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let from_ends = shares.iter().map(|share| 2.0 * (1.0 - share).powi(2));
        (recent.iter().map(distance).chain(from_ends).fold(f64::INFINITY, f64::min), shares)
    });
    let shares =
        candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shares)| shares).unwrap_or_default();
    before.push(shares.clone());
    shares
}
