//! The model's curves at the measured points, and their distance from the measurements.

use std::ops::Range;

use input::{Document, Error, Invalid};
use search::Problem;
use suspension::{Curves, LoadCase, RigTest, Suspension};

use super::scale::Scale;
use crate::interpolation::value_at;
use crate::measured::{MeasuredCurve, Reading};
use crate::study::Study;

/// The solver's rows in each sweep, between which the model's curves are interpolated.
const ROWS: usize = 81;

/// A study's model beside measured curves. A design is given by its variables' [shares](Scale).
#[derive(Clone)]
pub(super) struct Misfit<'a> {
    study: &'a Study,
    pub curves: Vec<MeasuredCurve>,
    pub scales: Vec<Scale>,
    test: RigTest,
    /// For each curve, the swept input in each of the solver's rows.
    inputs: Vec<Vec<f64>>,
}

impl<'a> Misfit<'a> {
    pub fn new(
        study: &'a Study,
        suspension: &Suspension,
        curves: Vec<MeasuredCurve>,
    ) -> Result<Self, Error> {
        let swept = swept_as_measured(study, suspension, &curves)?.resampled(ROWS);
        let variables = study.definition().variables.iter().zip(study.given_design());
        Ok(Self {
            study,
            scales: variables.map(|(variable, given)| Scale::new(variable, given)).collect(),
            test: RigTest::new(&swept, curves.iter().map(|curve| (curve.case, curve.output))),
            inputs: curves.iter().map(|curve| swept.load_cases().inputs(curve.case)).collect(),
            curves,
        })
    }

    /// The variables' values at these shares.
    pub fn design(&self, shares: &[f64]) -> Vec<f64> {
        self.scales.iter().zip(shares).map(|(scale, &share)| scale.value(share)).collect()
    }

    /// Each curve's rows among the [residuals](Self::residuals).
    pub fn rows(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let rows = self.curves.iter().map(|curve| {
            end += curve.points.len();
            end - curve.points.len()..end
        });
        rows.collect()
    }

    /// Solves the measured sweeps for designs that are given by their values.
    pub fn solve(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        let numbers = |design: &Vec<f64>| {
            let suspension =
                self.study.suspension_with(design).expect("the study has a suspension");
            suspension.parameters().values().to_vec()
        };
        self.test.run_many(&designs.iter().map(numbers).collect::<Vec<_>>())
    }

    /// One of a design's curves at every row of the solver.
    pub fn whole_curve(&self, solved: &Curves, curve: usize) -> Vec<Reading> {
        let rows = self.inputs[curve].iter().zip(&solved.values[curve * ROWS..]);
        rows.map(|(&at, &value)| Reading { at, value }).collect()
    }

    /// One of a design's curves at its measured points.
    pub fn at_points(&self, solved: &Curves, curve: usize) -> Vec<f64> {
        let values = &solved.values[curve * ROWS..][..ROWS];
        let (first, last) = (self.inputs[curve][0], self.inputs[curve][ROWS - 1]);
        let row = |at: f64| ((at - first) / (last - first)).clamp(0.0, 1.0) * (ROWS - 1) as f64;
        self.curves[curve].points.iter().map(|point| value_at(values, row(point.at))).collect()
    }

    /// What to add to a measured curve to bring it to the model's zero: the least-squares offset.
    pub fn offset(&self, solved: &Curves, curve: usize) -> f64 {
        let MeasuredCurve { points, is_absolute, .. } = &self.curves[curve];
        if *is_absolute {
            return 0.0;
        }
        let pairs = self.at_points(solved, curve).into_iter().zip(points);
        pairs.map(|(model, point)| model - point.value).sum::<f64>() / points.len() as f64
    }

    /// The model less the measurement at each point of one curve, after its offset.
    pub fn curve_residuals(&self, solved: &Curves, curve: usize) -> Vec<f64> {
        let offset = self.offset(solved, curve);
        let pairs = self.at_points(solved, curve).into_iter().zip(&self.curves[curve].points);
        pairs.map(|(model, point)| model - point.value - offset).collect()
    }

    /// For each design, every curve's residuals in turn; or none if it does not reach every point.
    pub fn residuals(&self, shares: &[Vec<f64>]) -> Vec<Option<Vec<f64>>> {
        let designs: Vec<_> = shares.iter().map(|shares| self.design(shares)).collect();
        let residuals = |solved: &Curves| {
            let curves = 0..self.curves.len();
            let all: Vec<_> = curves.flat_map(|it| self.curve_residuals(solved, it)).collect();
            all.iter().all(|residual| residual.is_finite()).then_some(all)
        };
        self.solve(&designs).iter().map(residuals).collect()
    }

    /// Refuses a design that does not reach every measured point.
    pub fn check_reach(&self, solved: &Curves) -> Result<(), Invalid> {
        for (index, curve) in self.curves.iter().enumerate() {
            if self.at_points(solved, index).iter().all(|value| value.is_finite()) {
                continue;
            }
            let ([from, to], unit) = (curve.extent(), curve.case.input().unit());
            let in_case = solved
                .lock_ups
                .iter()
                .find(|lock_up| lock_up.reached.is_none_or(|(case, ..)| case == curve.case));
            let cause = in_case.map_or("it is undefined in places".into(), ToString::to_string);
            let message = format!(
                "the suspension does not give this curve from {from:.1} to {to:.1} {unit} ({cause}); \
                 check the input's unit, and the suspension"
            );
            return Err(Invalid::new(curve.key(), message));
        }
        Ok(())
    }
}

/// The suspension with each measured load case sweeping as far as the rig did.
fn swept_as_measured(
    study: &Study,
    suspension: &Suspension,
    curves: &[MeasuredCurve],
) -> Result<Suspension, Error> {
    // The cases that hold the rack to one side sweep as far as parallel travel does.
    let extent_from = |case| match case {
        LoadCase::TravelRackRight | LoadCase::TravelRackLeft => LoadCase::ParallelTravel,
        other => other,
    };
    let mut swept = suspension.clone();
    for case in LoadCase::ALL {
        let sharing: Vec<_> = curves.iter().filter(|it| extent_from(it.case) == case).collect();
        let Some(first) = sharing.first() else { continue };
        let ends = || sharing.iter().flat_map(|curve| curve.extent());
        let (from, to) = (ends().fold(0.0, f64::min), ends().fold(0.0, f64::max));
        let key = format!("load_cases.{}", case.key());
        let changed = match case {
            LoadCase::OppositeTravel | LoadCase::Steering | LoadCase::BodyRoll => {
                swept.set(&key, to.max(-from))
            }
            _ => swept.set(&key, [from, to]),
        };
        changed.map_err(|_| {
            let unit = case.input().unit();
            let message =
                format!("no rig sweeps from {from} to {to} {unit}; check the input's unit");
            study.source().error(Invalid::new(first.key(), message))
        })?;
    }
    Ok(swept)
}
