//! Moving Spheres: Table A2 of "An Application of Reinforcement Learning to the Optimal Design of
//! Road Vehicle Suspension Systems". Each round draws every hard point in a sphere around the
//! design of highest k. docs/spheres.md says what the paper leaves open.

use std::time::Instant;

use foundation::progress::unobserved;
use foundation::random::{Random, stream};
use input::Invalid;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::choice::choose;
use crate::range_check::within;
use crate::rank::highest_k;
use crate::surrogate::stages::{SEARCHING, most_promising, simulate, too_few_rows, train};
use crate::surrogate::{self, Phase, Record, Sample, Surrogate, Training};
use crate::{Definition, History, Preset, Run, Stop, front};

/// The first radius as a share of the variables' range: the paper's 20 mm in a cube of 80 mm.
const RADIUS_SHARE: f64 = 0.25;
/// The spheres shrink to these shares of their first radius. Plain draws need small ones to hit a narrow band.
const LAST_RADIUS_SHARE: f64 = 0.1;
const LAST_RADIUS_SHARE_ON_SURROGATES: f64 = 0.5;
/// Table A2: five rounds of a million candidates, for 2,000 simulations each.
const ROUNDS: usize = 5;
const CANDIDATES: usize = 1_000_000;
const CANDIDATES_PER_EVALUATION: usize = 500;

/// Candidates are ranked this many at a time beside the best so far, so that memory stays flat.
const BLOCK: usize = 20_000;

/// A center's k is taken among this many designs at most, those of lowest mean objective.
const CONTENDERS: usize = 10_000;

/// The `[spheres]` table of a study. Keys that are left out follow from the budget.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The first radius around each hard point.
    pub radius_mm: Option<f64>,
    /// The last round's radius as a share of the first's.
    pub last_radius_share: Option<f64>,
    /// How often the spheres move.
    pub rounds: Option<usize>,
    /// The designs that a local surrogate predicts in each round.
    pub candidates: Option<usize>,
}

impl Settings {
    /// Refuses a value that is out of range, by its key within the study file.
    pub fn check(&self) -> Result<(), Invalid> {
        within("spheres.radius_mm", self.radius_mm, 0.001, 10_000.0)?;
        within("spheres.last_radius_share", self.last_radius_share, 0.001, 1.0)?;
        within("spheres.rounds", self.rounds, 1, 1000)?;
        within("spheres.candidates", self.candidates, 1, 100 * CANDIDATES)
    }
}

/// Variables that move together within a radius, in their own unit.
struct Sphere {
    variables: Vec<usize>,
    radius: f64,
}

/// Where one round draws its designs.
struct Neighborhood<'a> {
    definition: &'a Definition,
    spheres: Vec<Sphere>,
    /// The designs that the spheres lie around, in their own units. Each draw picks one.
    centers: Vec<Vec<f64>>,
}

impl<'a> Neighborhood<'a> {
    /// The spheres of one round of several, around the best designs so far.
    fn new(
        run: &Run<'a>,
        settings: &Settings,
        last_share: f64,
        round: usize,
        rounds: usize,
    ) -> Self {
        let definition = run.definition();
        let history = run.history();
        let variables = &definition.variables;
        let radius_share = settings
            .last_radius_share
            .unwrap_or(last_share)
            .powf(round as f64 / (rounds - 1).max(1) as f64);
        let has_hard_points = variables.iter().any(|variable| variable.hard_point.is_some());
        let all: Vec<_> = (0..variables.len()).collect();
        let share_a_hard_point = |a: &usize, b: &usize| {
            variables[*a].hard_point.is_some_and(|point| variables[*b].hard_point == Some(point))
        };
        let sphere = |members: &[usize]| {
            let ranges = members.iter().map(|&at| variables[at].upper - variables[at].lower);
            let range = ranges.fold(0.0, f64::max);
            let radius = match variables[members[0]].hard_point {
                Some(_) => settings.radius_mm.unwrap_or(RADIUS_SHARE * range),
                // Beside hard points, other variables span their whole range, as the paper's scaling
                // factors do.
                None if has_hard_points => range,
                None => RADIUS_SHARE * range,
            };
            Sphere { variables: members.to_vec(), radius: radius * radius_share }
        };

        let mut centers: Vec<_> =
            centers(definition, history).into_iter().map(|row| history.design(row)).collect();
        let mut spheres: Vec<_> = all.chunk_by(share_a_hard_point).map(sphere).collect();
        if centers.is_empty() {
            // Everything so far has failed, so any place is as good.
            centers.push(variables.iter().map(|variable| variable.start).collect());
            if round > 0 {
                for sphere in &mut spheres {
                    sphere.radius = f64::INFINITY;
                }
            }
        }
        Self { definition, spheres, centers }
    }

    /// Points of the unit box, uniform in the part of each sphere that lies within the bounds.
    fn draw(&self, count: usize, random: &mut Random) -> Vec<Vec<f64>> {
        let variables = &self.definition.variables;
        let draw_one = |_| {
            let center = &self.centers[random.random_range(0..self.centers.len())];
            let mut point = vec![0.0; variables.len()];
            for sphere in &self.spheres {
                let radius = sphere.radius;
                let mut draw_squared_move = |&at: &usize| {
                    let low = variables[at].lower.max(center[at] - radius);
                    let high = variables[at].upper.min(center[at] + radius);
                    let value = low + (high - low) * random.random::<f64>();
                    point[at] = variables[at].to_unit(value);
                    (value - center[at]).powi(2)
                };
                // Draws in the sphere's cube until one lies in the sphere, as more than half do.
                while sphere.variables.iter().map(&mut draw_squared_move).sum::<f64>()
                    > radius * radius
                {}
            }
            point
        };
        (0..count).map(draw_one).collect()
    }
}

/// The row with the highest k, and of those the lowest mean objective; if nothing is feasible, the
/// least infeasible. Bands met do not count: a center that holds on to one soon stops moving.
fn centers(definition: &Definition, history: &History) -> Vec<usize> {
    let merits = history.merits();
    let m = definition.objectives.len();
    let mut rows: Vec<_> = (0..merits.len()).filter(|&row| merits[row].is_feasible()).collect();
    if rows.is_empty() {
        return Vec::from_iter(choose(definition, history, None, 1).first().map(|least| least.row));
    }
    // With two or three objectives k says little, so centers are spread along the front.
    if front::is_sought(definition, Preset::Repaired, None) {
        let chosen = choose(definition, history, None, 100).into_iter();
        return chosen.filter(|design| design.k >= 0).map(|design| design.row).collect();
    }
    let by_mean =
        |a: &usize, b: &usize| merits[*a].mean_objective.total_cmp(&merits[*b].mean_objective);
    if rows.len() > CONTENDERS {
        rows.select_nth_unstable_by(CONTENDERS, by_mean);
        rows.truncate(CONTENDERS);
    }
    rows.sort_by(by_mean);
    let objectives: Vec<_> =
        rows.iter().flat_map(|&row| history.objectives(row)).copied().collect();
    let places: Vec<_> = (0..rows.len()).collect();
    highest_k(&objectives, m, &places, 1).into_iter().map(|(place, _)| rows[place]).collect()
}

/// Spends the run without a surrogate: every draw is simulated, in many small rounds.
pub fn search(run: &mut Run, settings: &Settings, seed: u64) -> Result<(), Stop> {
    let rounds = settings.rounds.unwrap_or((run.remaining().isqrt() / 2).clamp(1, 200));
    run.evaluate(&[run.definition().unit_start()])?;
    for round in 0..rounds {
        let around = Neighborhood::new(run, settings, LAST_RADIUS_SHARE, round, rounds);
        let points =
            around.draw(run.remaining() / (rounds - round), &mut stream(seed, round as u64));
        points.chunks(512).try_for_each(|batch| run.evaluate(batch).map(drop))?;
    }
    Ok(())
}

/// Spends the run as the paper does. Each round trains a local surrogate on three quarters of its
/// evaluations, and validates that surrogate's best candidates with the rest.
pub(crate) fn search_on_surrogates(
    run: &mut Run,
    settings: &Settings,
    networks: &surrogate::Settings,
    seed: u64,
    record: &mut Record,
) -> Result<(), Stop> {
    let definition = run.definition();
    // A round's sample should at least determine a linear model.
    let least_round = 2 * definition.variables.len() + 2 * Sample::LEAST;
    let rounds = settings.rounds.unwrap_or((run.remaining() / least_round).clamp(1, ROUNDS));
    for round in 0..rounds {
        let share = run.remaining() / (rounds - round);
        let random = &mut stream(seed, round as u64);
        let around =
            Neighborhood::new(run, settings, LAST_RADIUS_SHARE_ON_SURROGATES, round, rounds);
        let mut points = around.draw(share - share / 4, random);
        if let Some(first) = points.first_mut().filter(|_| round == 0) {
            *first = definition.unit_start();
        }
        let mut sample = networks.kind.empty_sample(definition);
        simulate(run, &points, &mut sample, &mut record.phases.sample)?;
        if sample.rows() < Sample::LEAST {
            continue;
        }
        let training = Training {
            kind: networks.kind,
            seconds: networks.training_seconds,
            rounds,
            local: true,
            drawn: points.len(),
            seed: random.random(),
        };
        let surrogate = train(run, &sample, training, record)?;
        let candidates =
            settings.candidates.unwrap_or(CANDIDATES.min(CANDIDATES_PER_EVALUATION * share));
        let draw = |count| around.draw(count, random);
        let best = screen(run, &surrogate, draw, candidates, share / 4, &mut record.phases.search)?;
        simulate(run, &best, &mut sample, &mut record.phases.validation)?;
    }
    if record.qualities.is_empty() { Err(too_few_rows()) } else { Ok(()) }
}

/// The `count` most promising of so many candidates.
fn screen(
    run: &mut Run,
    surrogate: &Surrogate,
    mut draw: impl FnMut(usize) -> Vec<Vec<f64>>,
    candidates: usize,
    count: usize,
    phase: &mut Phase,
) -> Result<Vec<Vec<f64>>, Stop> {
    let mut best = Vec::new();
    for first in (0..candidates).step_by(BLOCK) {
        let start = Instant::now();
        let size = BLOCK.min(candidates - first);
        best.extend(draw(size));
        let observer = &mut unobserved;
        let mut inner = Run::new(surrogate, best.len(), observer);
        best.chunks(1024).try_for_each(|batch| inner.evaluate(batch).map(drop))?;
        best = most_promising(&inner, None, count);
        phase.add(start, size);
        run.report(SEARCHING, (first + size) as f64 / candidates as f64)?;
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Variable;

    #[test]
    fn draws_fill_the_part_of_a_sphere_within_the_bounds_evenly() {
        let variable =
            Variable { name: "x".into(), lower: 0.0, upper: 80.0, start: 0.0, hard_point: Some(0) };
        let definition = Definition {
            variables: vec![variable; 4],
            objectives: Vec::new(),
            constraints: Vec::new(),
        };
        let spheres = vec![
            Sphere { variables: vec![0, 1, 2], radius: 20.0 },
            Sphere { variables: vec![3], radius: 80.0 },
        ];
        let center = vec![0.0, 40.0, 40.0, 0.0];
        let around =
            Neighborhood { definition: &definition, spheres, centers: vec![center.clone()] };
        let points = around.draw(8000, &mut stream(0, 0));
        let distance = |point: &Vec<f64>| {
            (0..3).map(|at| (80.0 * point[at] - center[at]).powi(2)).sum::<f64>().sqrt()
        };
        assert!(points.iter().all(|point| point[0] >= 0.0 && distance(point) <= 20.0 + 1e-9));
        // Half the radius holds an eighth of the volume.
        assert!(points.iter().filter(|point| distance(point) < 10.0).count().abs_diff(1000) < 100);
        assert!(points.iter().filter(|point| point[3] > 0.75).count().abs_diff(2000) < 150);
    }
}
