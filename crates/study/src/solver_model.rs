//! The built-in solver as a study's model.

use input::{Invalid, did_you_mean};
use rayon::prelude::*;
use search::{Failure, Objective, Response};
use suspension::{Curves, FigureTest, Gauge, LoadCase, Output, RigTest, Suspension};

use crate::between::Pieces;
use crate::derivation::Derivation;
use crate::file::StudyFile;
use crate::interpolation::extremes;
use crate::limits::{Constraint, Limit};
use crate::packaging::{self, Check, Gauges, Measured};
use crate::targets::{Target, on_rig};

/// How finely the sweeps are solved. The samples are always among the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// For searching: at least 20 steps, between which the curves are interpolated.
    Quick,
    /// For verifying: twenty times as many steps, up to about 2,000. The load cases that the study
    /// does not name are solved too, so that a design that locks in one of them fails.
    Exact,
}

impl Resolution {
    /// How many of the solver's steps lie between two samples.
    fn stride(self, samples: usize) -> usize {
        let quick = 20_usize.div_ceil(samples - 1);
        match self {
            Self::Quick => quick,
            // An even stride puts a row on the center of a symmetric sweep, where Ackermann has a kink.
            Self::Exact => (20 * quick).min(2 * 1000_usize.div_ceil(samples - 1)),
        }
    }
}

/// Where a target's values come from.
#[derive(Debug)]
enum Reading {
    Curve {
        /// Its index among the measured curves.
        index: usize,
        derivation: Option<Derivation>,
        /// The checks between its samples.
        pieces: Pieces,
    },
    Figure {
        /// Its index among the measured figures.
        index: usize,
    },
}

/// The solver, set up to measure what one study needs at one resolution.
#[derive(Debug)]
pub(crate) struct SolverModel {
    test: RigTest,
    /// The solver's rows in each sweep.
    rows: usize,
    /// Every so many of them is a sample.
    stride: usize,
    /// The figures that have targets, if any have.
    figures: Option<FigureTest>,
    /// Where each target's values come from.
    readings: Vec<Reading>,
    /// The entries of `[constraints]`, each after the index of its curve.
    limits: Vec<(usize, Limit)>,
    checks: Vec<Check>,
    /// The limits, and then the checks.
    pub constraints: Vec<Constraint>,
}

impl SolverModel {
    pub fn new(
        file: &StudyFile,
        suspension: &Suspension,
        targets: &[Target],
        limits: &[Limit],
        resolution: Resolution,
    ) -> Result<Self, Invalid> {
        let samples = suspension.load_cases().samples();
        let stride = resolution.stride(samples);
        let rows = stride * (samples - 1) + 1;
        let resampled = suspension.resampled(rows);

        let (mut gauges, mut figures, mut readings) = (Gauges::default(), Vec::new(), Vec::new());
        for target in targets {
            if let Some((case, output)) = target.on_rig {
                let sweep = resampled.load_cases().inputs(case);
                let derivation = Derivation::new(target, &sweep);
                let pieces = Pieces::new(
                    target,
                    derivation.as_ref().map_or(&sweep, |own| &own.inputs),
                    stride,
                );
                readings.push(Reading::Curve {
                    index: gauges.index_of(case, output.into()),
                    derivation,
                    pieces,
                });
            } else {
                readings.push(Reading::Figure { index: figures.len() });
                figures.extend(target.figure.clone());
            }
        }
        let figures = (!figures.is_empty()).then(|| FigureTest::new(suspension, &figures));
        let (mut placed_limits, mut constraints) = (Vec::new(), Vec::new());
        for limit in limits {
            let (case, gauge, unit) = gauge_named(&limit.name, suspension)?;
            placed_limits.push((gauges.index_of(case, gauge), limit.clone()));
            constraints.push(limit.constraint(&unit));
        }

        let (packaging, checks): (Vec<_>, _) =
            packaging::compile(file, suspension, &mut gauges)?.into_iter().unzip();
        constraints.extend(packaging);

        if resolution == Resolution::Exact {
            for case in suspension.cases().filter(|&case| gets_through(suspension, case)) {
                gauges.index_of(case, Output::Toe.into());
            }
        }
        let test = RigTest::new(&resampled, gauges.0);
        Ok(Self {
            test,
            rows,
            stride,
            figures,
            readings,
            limits: placed_limits,
            checks,
            constraints,
        })
    }

    /// The targets' objectives, as this resolution checks their bands.
    pub fn objectives(&self, targets: &[Target]) -> Vec<Objective> {
        let objective =
            |(index, target): (usize, &Target)| target.objective(self.places_between(index).len());
        targets.iter().enumerate().map(objective).collect()
    }

    /// The swept input at or near each of a target's checks between its samples.
    pub fn places_between(&self, target: usize) -> Vec<f64> {
        match &self.readings[target] {
            Reading::Curve { pieces, .. } => pieces.places().collect(),
            Reading::Figure { .. } => Vec::new(),
        }
    }

    /// A response for each set of the suspension's numbers.
    pub fn responses(&self, designs: &[Vec<f64>]) -> Vec<Response> {
        let response = |Curves { values, lock_ups }| {
            lock_ups.first().map_or(Ok(values), |lock_up| Err(Failure(lock_up.to_string())))
        };
        self.measure(designs).into_iter().map(response).collect()
    }

    /// As [`Self::responses`], but a design that locks keeps the rows that were reached, with NaN in the rest.
    pub fn partial_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        self.measure(designs).into_iter().map(|curves| curves.values).collect()
    }

    fn measure(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        // In small batches, since the constraints may take far more curves than are kept.
        let batch = |designs: &[Vec<f64>]| {
            let mut measured = self.test.run_many(designs);
            let figures = self.figures.as_ref().map(|test| test.run_many(designs));
            for (index, (curves, design)) in measured.iter_mut().zip(designs).enumerate() {
                let figures = figures.as_ref().map(|all| &all[index]);
                curves.values =
                    self.response(design, &curves.values, figures.map_or(&[], |own| &own.values));
                curves.lock_ups.extend(figures.into_iter().flat_map(|own| own.lock_ups.clone()));
            }
            measured
        };
        designs.par_chunks(8).flat_map_iter(batch).collect()
    }

    fn response(&self, parameters: &[f64], curves: &[f64], figures: &[f64]) -> Vec<f64> {
        let design = Measured { parameters, curves, rows: self.rows };
        let mut response =
            Vec::with_capacity(2 * self.readings.len() * self.rows + self.constraints.len());
        let mut between = Vec::with_capacity(self.readings.len() * self.rows);
        for reading in &self.readings {
            match reading {
                Reading::Curve { index, derivation, pieces } => {
                    let derived = derivation.as_ref().map(|own| own.apply(design.curve(*index)));
                    let curve = derived.as_deref().unwrap_or(design.curve(*index));
                    response.extend(curve.iter().step_by(self.stride));
                    pieces.add_residuals(curve, &mut between);
                }
                Reading::Figure { index } => response.push(figures[*index]),
            }
        }
        let limits = self.limits.iter();
        response.extend(
            limits.map(|(index, limit)| limit.worst_excess(extremes(design.curve(*index)))),
        );
        response.extend(self.checks.iter().map(|check| check.excess(&design)));
        response.extend(between);
        response
    }
}

/// Whether the suspension, as its file gives it, goes through a load case without locking.
fn gets_through(suspension: &Suspension, case: LoadCase) -> bool {
    let test = RigTest::new(&suspension.resampled(2), [(case, Output::Toe)]);
    test.run(suspension.parameters().values()).lock_ups.is_empty()
}

/// The output or the load that a name such as `steering.tierod_tension_N` means, with its unit.
fn gauge_named(name: &str, suspension: &Suspension) -> Result<(LoadCase, Gauge, String), Invalid> {
    let key = format!("constraints.{name}");
    let (case, column) = name
        .split_once('.')
        .ok_or_else(|| Invalid::new(&key, "name this as \"LOAD_CASE.OUTPUT\""))?;
    let loads = suspension.loads();
    match loads.iter().find(|load| load.name.eq_ignore_ascii_case(column)) {
        Some(load) => {
            let unit = load.name.rsplit('_').next().unwrap_or_default();
            Ok((on_rig(&key, case, "toe_deg", Some(suspension))?.0, load.gauge, unit.into()))
        }
        None if column.ends_with("_N") && column != "vertical_force_N" => Err(Invalid::new(
            key,
            format!("unknown load; {}", did_you_mean(column, loads.iter().map(|load| &load.name))),
        )),
        None => on_rig(&key, case, column, Some(suspension))
            .map(|(case, output)| (case, output.into(), output.unit().into())),
    }
}
