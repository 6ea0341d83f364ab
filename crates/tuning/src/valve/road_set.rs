//! Valve laws on a set of roads, and the best values for a law's one or two gains.

use rayon::prelude::*;
use ride::{Course, Diverged, Signal, Signals, Simulation};

use crate::{InstalledDamper, Requirements, ValveLaw};

/// The points along each side of the box at which the interpolation is searched.
const SEARCHED_PER_SIDE: usize = 201;
/// The points along each side of the box that are driven: enough for a parabola.
const DRIVEN_PER_SIDE: usize = 3;
/// The cost of passing a limit, per unit of the logarithm of its share.
const PENALTY: f64 = 1e3;

/// A car with its damper, and the roads on which laws are compared.
pub(super) struct RoadSet<'a> {
    pub car: &'a Simulation,
    pub damper: &'a InstalledDamper,
    pub requirements: &'a Requirements,
    pub courses: Vec<Course>,
}

/// One law on some roads. Each figure is the mean over them.
#[derive(Clone, Debug)]
pub(crate) struct LawPerformance {
    /// What commands the damper.
    pub law: ValveLaw,
    /// Each signal's standard deviation.
    pub deviations: Signals,
    /// How much of each limit is used: at most 1 if it holds.
    pub shares: Vec<(Signal, f64)>,
}

impl RoadSet<'_> {
    /// A law's figures, each the mean over the roads.
    pub fn judge(&self, law: &ValveLaw) -> Result<LawPerformance, Diverged> {
        let drive = |course| {
            let (trace, _) = self.damper.drive(self.car, law, course)?;
            let deviations = trace.deviations();
            Ok((deviations, self.requirements.simulated_shares(&trace, &deviations)))
        };
        // Collected in order first, so that the error does not depend on the number of threads.
        let drives: Vec<Result<_, _>> = self.courses.par_iter().map(drive).collect();
        let (deviations, shares): (Vec<Signals>, Vec<Vec<_>>) =
            drives.into_iter().collect::<Result<_, _>>()?;
        let roads = self.courses.len() as f64;
        let mean_deviation =
            |signal| deviations.iter().map(|road| road[signal]).sum::<f64>() / roads;
        let mean_shares =
            self.requirements.limits.iter().enumerate().map(|(limit, &(signal, _))| {
                (signal, shares.iter().map(|road| road[limit].1).sum::<f64>() / roads)
            });
        Ok(LawPerformance {
            law: law.clone(),
            deviations: Signals::from_fn(mean_deviation),
            shares: mean_shares.collect(),
        })
    }

    /// The logarithm of the goal's deviation, and of each limit's share.
    pub fn logarithms(&self, law: &ValveLaw) -> Result<Vec<f64>, Diverged> {
        let LawPerformance { deviations, shares, .. } = self.judge(law)?;
        let shares = shares.into_iter().map(|(_, share)| share);
        let figures = [deviations[self.requirements.goal]].into_iter().chain(shares);
        Ok(figures.map(|figure| figure.max(1e-12).ln()).collect())
    }

    /// The gains of a `law`, within `bounds`, that give the lowest goal with no limit's share above
    /// `most_share`, or else the lowest share. Three values of each gain are driven, parabolas through
    /// the results are searched, and the box is narrowed around their best point, in so many `rounds`.
    pub fn best_gains<const N: usize>(
        &self,
        bounds: [[f64; 2]; N],
        most_share: f64,
        rounds: usize,
        law: impl Fn([f64; N]) -> ValveLaw + Sync,
    ) -> Result<[f64; N], Diverged> {
        let mut ranges = bounds;
        let mut best = [0.0; N];
        for _ in 0..rounds {
            let gains_at = |point: [f64; N]| -> [f64; N] {
                std::array::from_fn(|axis| {
                    let [low, high] = ranges[axis];
                    low + 0.5 * (point[axis] + 1.0) * (high - low)
                })
            };
            let knots = (0..DRIVEN_PER_SIDE.pow(N as u32)).into_par_iter();
            let driven: Vec<_> = knots
                .map(|knot| self.logarithms(&law(gains_at(grid_point(knot, DRIVEN_PER_SIDE)))))
                .collect();
            let driven = driven.into_iter().collect::<Result<Vec<_>, _>>()?;
            let point = best_interpolated(&driven, most_share);
            best = gains_at(point);
            // A best point on the box's edge may have better ones beyond it, so the box then keeps its size.
            let is_inside =
                (0..N).all(|axis| point[axis].abs() < 1.0 || bounds[axis].contains(&best[axis]));
            ranges = std::array::from_fn(|axis| {
                let [low, high] = ranges[axis];
                let half_width = (high - low) * if is_inside { 0.17 } else { 0.5 };
                let [least, most] = bounds[axis];
                [(best[axis] - half_width).max(least), (best[axis] + half_width).min(most)]
            });
        }
        Ok(best)
    }
}

/// The coordinates, each from -1 to 1, of the point at `index` in a grid with `side` points a side.
fn grid_point<const N: usize>(index: usize, side: usize) -> [f64; N] {
    std::array::from_fn(|axis| {
        (index / side.pow(axis as u32) % side) as f64 * 2.0 / (side - 1) as f64 - 1.0
    })
}

/// The point of least penalized goal, by Lagrange interpolation of the
/// [logarithms](RoadSet::logarithms) that were `driven` at the coarse grid's knots.
fn best_interpolated<const N: usize>(driven: &[Vec<f64>], most_share: f64) -> [f64; N] {
    // The parabola that is 1 at the knot -1, 0 or 1, and 0 at the other two.
    let basis =
        |(knot, x): (f64, f64)| if knot == 0.0 { 1.0 - x * x } else { 0.5 * x * (x + knot) };
    let cost = |point: [f64; N]| {
        let weight = |knot| {
            grid_point::<N>(knot, DRIVEN_PER_SIDE)
                .into_iter()
                .zip(point)
                .map(basis)
                .product::<f64>()
        };
        let figure = |at: usize| {
            driven.iter().enumerate().map(|(knot, row)| weight(knot) * row[at]).sum::<f64>()
        };
        let excess =
            (1..driven[0].len()).map(|at| figure(at) - most_share.ln()).fold(0.0, f64::max);
        figure(0) + PENALTY * excess
    };
    let points =
        (0..SEARCHED_PER_SIDE.pow(N as u32)).map(|index| grid_point(index, SEARCHED_PER_SIDE));
    let costs = points.map(|point| (cost(point), point));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0.0; N], |(_, point)| point)
}
