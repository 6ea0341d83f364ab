//! Weighted least squares within bounds, with each curve's noise estimated from its residuals.
//!
//! The cost is Σ (residual / noise)² + Σ ((share − given share) / `PRIOR_DEVIATION`)². The second sum
//! is a weak prior. It hardly moves what the data determine, and gives the rest a finite variance.

use std::cell::OnceCell;
use std::ops::{ControlFlow, Range};

use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Col, Mat, Side};
use search::{Observer, Progress, Stop};

use super::misfit::Misfit;

/// What the bounds alone say of a variable: a standard deviation, as a share of its range.
const PRIOR_DEVIATION: f64 = 0.5;
/// The step of the central differences, as a share of a variable's range.
const STEP: f64 = 1e-4;
/// The least noise: in the output's unit, or as a share of the curve's range. No rig resolves less,
/// and below it the solver's own error would pass for information.
const LEAST_NOISE: f64 = 1e-4;
const MOST_STEPS: usize = 100;
const MOST_REWEIGHTINGS: usize = 12;

/// What a curve's residuals say of its measurement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    /// The standard deviation of one point.
    pub deviation: f64,
    /// The number of points, less what the fit and the offset take from them.
    pub degrees_of_freedom: f64,
    /// How many neighboring points are worth one independent point. It is above 1 if the residuals
    /// run in stretches, as they do when the model cannot take the curve's shape.
    pub redundancy: f64,
}

impl Noise {
    fn estimate(residuals: &[f64], degrees_of_freedom: f64, least: f64) -> Self {
        let degrees_of_freedom = degrees_of_freedom.max(1.0);
        let squares: f64 = residuals.iter().map(|residual| residual * residual).sum();
        let deviation = (squares / degrees_of_freedom).sqrt();
        // For independent noise, the correlation r of neighbors has the deviation 1/√n.
        // For a first-order autoregression, the variance of a mean grows by (1 + r) / (1 − r).
        let count = residuals.len() as f64;
        let correlation = residuals.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares;
        let is_serial = deviation > least && correlation > 2.5 / count.sqrt();
        let growth = ((1.0 + correlation) / (1.0 - correlation)).min(count);
        let redundancy = if is_serial { growth } else { 1.0 };
        Self { deviation: deviation.max(least), degrees_of_freedom, redundancy }
    }

    fn weight(&self) -> f64 {
        1.0 / (self.deviation * self.redundancy.sqrt())
    }
}

/// A fit in progress.
#[derive(Clone)]
pub(super) struct Fit<'a> {
    misfit: &'a Misfit<'a>,
    /// Each curve's rows among the residuals.
    rows: Vec<Range<usize>>,
    /// The least and the greatest share of each variable.
    bounds: Vec<[f64; 2]>,
    pub shares: Vec<f64>,
    residuals: Vec<f64>,
    /// The rate of each residual by each share. It is measured when it is first needed.
    rates: OnceCell<Mat<f64>>,
    /// One for each curve.
    pub noise: Vec<Noise>,
}

impl<'a> Fit<'a> {
    /// Fits every variable and every curve's noise, from the file's values. There is no fit if the
    /// nearest design within the bounds does not reach every point.
    pub fn of_all(misfit: &'a Misfit<'a>, observer: Observer) -> Result<Option<Self>, Stop> {
        let given = misfit.scales.iter().map(|scale| scale.given_share()).collect();
        let unfitted = Self {
            misfit,
            rows: misfit.rows(),
            bounds: Vec::new(),
            shares: given,
            residuals: Vec::new(),
            rates: OnceCell::new(),
            noise: Vec::new(),
        };
        let Some(mut fit) = unfitted.within(vec![[0.0, 1.0]; misfit.scales.len()]) else {
            return Ok(None);
        };
        fit.noise = fit.estimate_noise(&vec![0.0; fit.residuals.len()]);
        for round in 0..MOST_REWEIGHTINGS {
            fit.minimize(observer, round as f64 / MOST_REWEIGHTINGS as f64)?;
            let noise = fit.estimate_noise(&fit.leverages());
            let mut pairs = noise.iter().zip(&fit.noise);
            let is_settled =
                pairs.all(|(new, old)| (new.weight() / old.weight() - 1.0).abs() < 0.01);
            fit.noise = noise;
            if is_settled {
                break;
            }
        }
        Ok(Some(fit))
    }

    /// The same fit at the nearest design within other bounds, if that reaches every point.
    pub fn within(&self, bounds: Vec<[f64; 2]>) -> Option<Self> {
        let shares = clamped(&self.shares, &bounds);
        let residuals = self.misfit.residuals(std::slice::from_ref(&shares)).remove(0)?;
        Some(Self { bounds, shares, residuals, rates: OnceCell::new(), ..self.clone() })
    }

    /// Lowers the cost at the present noise, by Levenberg and Marquardt's method. The observer is
    /// told that the share `done` of the work is.
    pub fn minimize(&mut self, observer: Observer, done: f64) -> Result<(), Stop> {
        /// A step that gains less would move the design by under a twentieth of its deviation.
        const LEAST_GAIN: f64 = 2e-3;
        /// These are tried together, since the solver takes a batch in the time of one design.
        const DAMPINGS: [f64; 8] = [0.0, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 30.0];
        for _ in 0..MOST_STEPS {
            if observer(&Progress::of_stage("fitting", done)) == ControlFlow::Break(()) {
                return Err(Stop::Interrupted);
            }
            let jacobian = self.weighted_jacobian();
            let (normal, gradient) = (normal_matrix(&jacobian), self.gradient(&jacobian));
            let trials: Vec<_> =
                DAMPINGS.iter().filter_map(|&it| self.step(&normal, &gradient, it)).collect();
            let mut best = None;
            let mut least = self.cost_at(&self.shares, &self.residuals) - LEAST_GAIN;
            for (residuals, shares) in self.misfit.residuals(&trials).into_iter().zip(trials) {
                let Some(residuals) = residuals else { continue };
                let cost = self.cost_at(&shares, &residuals);
                if cost < least {
                    (least, best) = (cost, Some((shares, residuals)));
                }
            }
            let Some((shares, residuals)) = best else { break };
            (self.shares, self.residuals, self.rates) = (shares, residuals, OnceCell::new());
        }
        Ok(())
    }

    /// Whether the root mean square of every curve's residuals is at most twice its noise.
    pub fn is_within_noise(&self) -> bool {
        self.rows.iter().zip(&self.noise).all(|(rows, noise)| {
            let squares: f64 = self.residuals[rows.clone()].iter().map(|it| it * it).sum();
            (squares / rows.len() as f64).sqrt() <= 2.0 * noise.deviation
        })
    }

    /// The covariance of the shares, with the model taken as linear around the present design.
    pub fn covariance(&self) -> Mat<f64> {
        inverse(&normal_matrix(&self.weighted_jacobian()))
    }

    /// The logarithm of the likelihood, less a constant.
    pub fn log_likelihood(&self) -> f64 {
        let curves = self.rows.iter().zip(&self.noise);
        curves.map(|(rows, noise)| -(rows.len() as f64) * noise.deviation.ln()).sum()
    }

    fn weights(&self) -> Vec<f64> {
        let curves = self.rows.iter().zip(&self.noise);
        curves.flat_map(|(rows, noise)| rows.clone().map(|_| noise.weight())).collect()
    }

    fn cost_at(&self, shares: &[f64], residuals: &[f64]) -> f64 {
        let of_data = residuals.iter().zip(self.weights()).map(|(it, weight)| it * weight);
        let moves = shares.iter().zip(&self.misfit.scales);
        let of_prior = moves.map(|(share, scale)| (share - scale.given_share()) / PRIOR_DEVIATION);
        of_data.chain(of_prior).map(|term| term * term).sum()
    }

    fn weighted_jacobian(&self) -> Mat<f64> {
        let (rates, weights) = (self.rates.get_or_init(|| self.measure_rates()), self.weights());
        Mat::from_fn(rates.nrows(), rates.ncols(), |row, column| {
            weights[row] * rates[(row, column)]
        })
    }

    /// Central differences, or one-sided ones where a side locks up.
    fn measure_rates(&self) -> Mat<f64> {
        let mut probes = Vec::new();
        for (variable, &share) in self.shares.iter().enumerate() {
            // A value beyond the study's bounds may not be physical.
            for moved in [(share - STEP).max(share.min(0.0)), (share + STEP).min(share.max(1.0))] {
                let mut probe = self.shares.clone();
                probe[variable] = moved;
                probes.push(probe);
            }
        }
        let probed = self.misfit.residuals(&probes);
        Mat::from_fn(self.residuals.len(), self.shares.len(), |row, variable| {
            let side = |probe: usize| match &probed[probe] {
                Some(residuals) => (probes[probe][variable], residuals[row]),
                None => (self.shares[variable], self.residuals[row]),
            };
            let ((from, before), (to, after)) = (side(2 * variable), side(2 * variable + 1));
            if to > from { (after - before) / (to - from) } else { 0.0 }
        })
    }

    /// Half the gradient of the cost.
    fn gradient(&self, jacobian: &Mat<f64>) -> Col<f64> {
        let weights = self.weights();
        let weighted = Col::from_fn(weights.len(), |row| weights[row] * self.residuals[row]);
        let of_prior = Col::from_fn(self.shares.len(), |variable| {
            let moved = self.shares[variable] - self.misfit.scales[variable].given_share();
            moved / PRIOR_DEVIATION.powi(2)
        });
        jacobian.transpose() * weighted + of_prior
    }

    /// The shares after a damped Gauss-Newton step. A variable that presses on its bound stays there.
    fn step(&self, normal: &Mat<f64>, gradient: &Col<f64>, damping: f64) -> Option<Vec<f64>> {
        let is_free = |&variable: &usize| {
            let (share, [least, most]) = (self.shares[variable], self.bounds[variable]);
            if gradient[variable] > 0.0 { share > least } else { share < most }
        };
        let free: Vec<_> = (0..self.shares.len()).filter(is_free).collect();
        // The shares have one scale, so one damping serves them all.
        let largest = free.iter().map(|&it| normal[(it, it)]).reduce(f64::max)?;
        let damped = Mat::from_fn(free.len(), free.len(), |row, column| {
            normal[(free[row], free[column])] + if row == column { damping * largest } else { 0.0 }
        });
        let downhill = Col::from_fn(free.len(), |row| -gradient[free[row]]);
        let step = damped.llt(Side::Lower).ok()?.solve(downhill);
        let mut shares = self.shares.clone();
        for (row, &variable) in free.iter().enumerate() {
            shares[variable] += step[row];
        }
        Some(clamped(&shares, &self.bounds))
    }

    /// How much of a degree of freedom the fit takes from each point: the hat matrix's diagonal.
    fn leverages(&self) -> Vec<f64> {
        let jacobian = self.weighted_jacobian();
        let spread = &jacobian * inverse(&normal_matrix(&jacobian));
        (0..jacobian.nrows()).map(|row| spread.row(row) * jacobian.row(row).transpose()).collect()
    }

    fn estimate_noise(&self, leverages: &[f64]) -> Vec<Noise> {
        let curves = self.misfit.curves.iter().zip(&self.rows);
        let noise = curves.map(|(curve, rows)| {
            let offsets = if curve.is_absolute { 0.0 } else { 1.0 };
            let taken = offsets + leverages[rows.clone()].iter().sum::<f64>();
            let values = || curve.points.iter().map(|point| point.value);
            let range = values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
            let least = LEAST_NOISE * range.max(1.0);
            Noise::estimate(&self.residuals[rows.clone()], rows.len() as f64 - taken, least)
        });
        noise.collect()
    }
}

fn clamped(shares: &[f64], bounds: &[[f64; 2]]) -> Vec<f64> {
    shares.iter().zip(bounds).map(|(share, &[least, most])| share.clamp(least, most)).collect()
}

/// JᵀJ with the prior's information on its diagonal, which makes it positive definite.
fn normal_matrix(jacobian: &Mat<f64>) -> Mat<f64> {
    let mut normal = jacobian.transpose() * jacobian;
    for variable in 0..normal.nrows() {
        normal[(variable, variable)] += PRIOR_DEVIATION.powi(-2);
    }
    normal
}

/// Pivoting keeps this safe where rounding has cost a normal matrix its definiteness.
fn inverse(normal: &Mat<f64>) -> Mat<f64> {
    normal.partial_piv_lu().inverse()
}
