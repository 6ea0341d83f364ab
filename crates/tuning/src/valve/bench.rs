//! Valve laws on a set of roads, and the best values for a law's one or two gains.

use rayon::prelude::*;
use ride::{Course, Diverged, Signals, Simulation};

use crate::{Contestant, Fitted, Requirements, ValveLaw};

/// The points along each side of the box at which the interpolation is searched.
const FINE: usize = 201;

/// A car with its damper, and roads.
pub(super) struct Bench<'a> {
    pub car: &'a Simulation,
    pub damper: &'a Fitted,
    pub requirements: &'a Requirements,
    pub courses: Vec<Course>,
}

impl Bench<'_> {
    /// A law's figures, each the mean over the roads.
    pub fn judge(&self, law: &ValveLaw) -> Result<Contestant, Diverged> {
        let drive = |course| {
            let (trace, _) = self.damper.drive(self.car, law, course)?;
            let deviations = trace.deviations();
            Ok((deviations, self.requirements.simulated_shares(&trace, &deviations)))
        };
        let each: Vec<Result<_, _>> = self.courses.par_iter().map(drive).collect();
        let each = each.into_iter().collect::<Result<Vec<_>, _>>()?;
        let roads = each.len() as f64;
        let deviations =
            Signals::from_fn(|signal| each.iter().map(|road| road.0[signal]).sum::<f64>() / roads);
        let shares = self.requirements.limits.iter().enumerate().map(|(at, &(signal, _))| {
            (signal, each.iter().map(|road| road.1[at].1).sum::<f64>() / roads)
        });
        Ok(Contestant { law: law.clone(), deviations, shares: shares.collect() })
    }

    /// The logarithm of the goal's deviation, and of each limit's share.
    pub fn logarithms(&self, law: &ValveLaw) -> Result<Vec<f64>, Diverged> {
        let Contestant { deviations, shares, .. } = self.judge(law)?;
        let shares = shares.into_iter().map(|(_, share)| share);
        let figures = [deviations[self.requirements.goal]].into_iter().chain(shares);
        Ok(figures.map(|figure| figure.max(1e-12).ln()).collect())
    }

    /// The gains within `bounds` that give the lowest goal with no limit's share above `most`, or
    /// else the lowest share. Three values of each gain are driven, parabolas through the results are
    /// searched, and the box is narrowed around their best point, in so many `rounds`.
    pub fn best<const N: usize>(
        &self,
        bounds: [[f64; 2]; N],
        most: f64,
        rounds: usize,
        law: impl Fn([f64; N]) -> ValveLaw + Sync,
    ) -> Result<ValveLaw, Diverged> {
        // The coordinates of a grid's point, each from -1 to 1.
        let place = |index: usize, side: usize| -> [f64; N] {
            std::array::from_fn(|axis| {
                (index / side.pow(axis as u32) % side) as f64 * 2.0 / (side - 1) as f64 - 1.0
            })
        };
        let (mut around, mut best) = (bounds, [0.0; N]);
        for _ in 0..rounds {
            let gains = |place: [f64; N]| -> [f64; N] {
                std::array::from_fn(|axis| {
                    around[axis][0]
                        + 0.5 * (place[axis] + 1.0) * (around[axis][1] - around[axis][0])
                })
            };
            let knots = (0..3_usize.pow(N as u32)).into_par_iter();
            let driven: Vec<_> =
                knots.map(|knot| self.logarithms(&law(gains(place(knot, 3))))).collect();
            let driven = driven.into_iter().collect::<Result<Vec<_>, _>>()?;
            let cost = |point: [f64; N]| {
                let weight = |knot| {
                    let lagrange = |(own, x): (f64, f64)| {
                        if own == 0.0 { 1.0 - x * x } else { 0.5 * x * (x + own) }
                    };
                    place(knot, 3).into_iter().zip(point).map(lagrange).product::<f64>()
                };
                let figure = |at: usize| {
                    driven.iter().enumerate().map(|(knot, row)| weight(knot) * row[at]).sum::<f64>()
                };
                let excess =
                    (1..driven[0].len()).map(|at| figure(at) - most.ln()).fold(0.0, f64::max);
                (figure(0) + 1e3 * excess, point)
            };
            let points = (0..FINE.pow(N as u32)).map(|index| cost(place(index, FINE)));
            let point = points.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0.0; N], |best| best.1);
            best = gains(point);
            // A best point on the box's edge may have better ones beyond it.
            let is_inside =
                (0..N).all(|axis| point[axis].abs() < 1.0 || bounds[axis].contains(&best[axis]));
            around = std::array::from_fn(|axis| {
                let reach =
                    (around[axis][1] - around[axis][0]) * if is_inside { 0.17 } else { 0.5 };
                [
                    (best[axis] - reach).max(bounds[axis][0]),
                    (best[axis] + reach).min(bounds[axis][1]),
                ]
            });
        }
        Ok(law(best))
    }
}
