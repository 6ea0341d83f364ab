//! The built-in solver as a study's model.

use input::{Invalid, did_you_mean};
use rayon::prelude::*;
use search::{Failure, ProductResponses, Response};
use suspension::{Curves, FigureTest, Gauge, Gradient, LoadCase, Output, RigTest, Suspension};

use crate::between::Pieces;
use crate::derivation::Derivation;
use crate::file::StudyFile;
use crate::interpolation::extremes;
use crate::limits::{Constraint, Limit};
use crate::load_limits::LoadValue;
use crate::packaging::{self, Check, Gauges, Measured};
use crate::targets::{Target, on_rig, wheel_named};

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
#[derive(Clone, Debug)]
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

/// What was measured on one design.
struct Outcome {
    /// One for each wheel that is judged, with NaN where it was not solved.
    responses: Vec<Vec<f64>>,
    failure: Option<Failure>,
}

/// What an entry of `[constraints]` limits.
#[derive(Clone, Copy, Debug)]
enum Limited {
    /// The measured curve with this index.
    Curve(usize),
    /// The design load with this index.
    Load(usize),
}

/// The solver, set up to measure what one study needs at one resolution.
#[derive(Clone, Debug)]
pub(crate) struct SolverModel {
    /// The suspension, with the solver's rows.
    suspension: Suspension,
    /// Whether a design has a second response, which is that of its left wheel in the right's place.
    judges_both_wheels: bool,
    curves: Vec<(LoadCase, Gauge)>,
    test: RigTest,
    /// The solver's rows in each sweep.
    rows: usize,
    /// Every so many of them is a sample.
    stride: usize,
    /// The figures that have targets.
    figures: Vec<Gradient>,
    figure_test: Option<FigureTest>,
    loads: Vec<LoadValue>,
    /// Where each target's values come from.
    readings: Vec<Reading>,
    /// The entries of `[constraints]`.
    limits: Vec<(Limited, Limit)>,
    checks: Vec<Check>,
    /// The same checks on the left corner, unless the suspension is symmetric.
    left_checks: Vec<Check>,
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
                    index: gauges.index_of(case, gauge_of(output, target.is_left)),
                    derivation,
                    pieces,
                });
            } else {
                readings.push(Reading::Figure { index: figures.len() });
                figures.extend(target.figure.clone());
            }
        }
        let figure_test = (!figures.is_empty()).then(|| FigureTest::new(suspension, &figures));
        let (mut placed_limits, mut constraints, mut loads) = (Vec::new(), Vec::new(), Vec::new());
        for limit in limits {
            let (limited, unit) = if let Some(load) = LoadValue::named(&limit.name, suspension)? {
                let unit = load.unit().to_owned();
                loads.push(load);
                (Limited::Load(loads.len() - 1), unit)
            } else {
                let (case, gauge, unit) = gauge_named(&limit.name, suspension)?;
                (Limited::Curve(gauges.index_of(case, gauge)), unit)
            };
            placed_limits.push((limited, limit.clone()));
            constraints.push(limit.constraint(&unit));
        }

        let mut checks_on = |is_left| {
            let compiled = packaging::compile(file, suspension, is_left, &mut gauges)?;
            let (packaging, checks): (Vec<_>, Vec<_>) = compiled.into_iter().unzip();
            constraints.extend(packaging);
            Ok::<_, Invalid>(checks)
        };
        let checks = checks_on(false)?;
        let left_checks = if suspension.is_symmetric() { Vec::new() } else { checks_on(true)? };

        if resolution == Resolution::Exact {
            for case in suspension.cases().filter(|&case| gets_through(suspension, case)) {
                gauges.index_of(case, Output::Toe.into());
            }
        }
        Ok(Self {
            test: RigTest::new(&resampled, gauges.0.iter().copied()),
            suspension: resampled,
            judges_both_wheels: false,
            curves: gauges.0,
            figure_test,
            loads,
            rows,
            stride,
            figures,
            readings,
            limits: placed_limits,
            checks,
            left_checks,
            constraints,
        })
    }

    /// Whether one corner's response can depend on the other corner's numbers.
    pub fn joins_corners(&self) -> bool {
        self.suspension.solves_both_corners()
            || self.curves.iter().any(|(_, gauge)| gauge.takes_both_wheels())
            || self.figures.iter().any(|figure| figure.output.takes_both_wheels())
    }

    /// Whether a design has a second response, for its left wheel.
    pub fn judges_both_wheels(&self) -> bool {
        self.judges_both_wheels
    }

    /// The same model for the same suspension with `separate` corners. If the suspension is
    /// symmetric, the bands and constraints hold for its left wheel too.
    pub fn with_separate_corners(&self, separate: &Suspension) -> Self {
        let judges_both_wheels = self.suspension.is_symmetric();
        let (mut curves, mut figures) = (self.curves.clone(), self.figures.clone());
        if judges_both_wheels {
            curves.extend(self.curves.iter().map(|&(case, gauge)| (case, gauge.in_mirror())));
            figures.extend(self.figures.iter().map(Gradient::in_mirror));
        }
        let suspension = separate.resampled(self.rows);
        Self {
            test: RigTest::new(&suspension, curves),
            figure_test: self.figure_test.as_ref().map(|_| FigureTest::new(separate, &figures)),
            loads: self.loads.iter().map(|load| load.on(separate)).collect(),
            suspension,
            judges_both_wheels,
            ..self.clone()
        }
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
        let of_right_wheel = |all: ProductResponses| all.map(|mut all| all.swap_remove(0));
        self.responses_of_wheels(designs).into_iter().map(of_right_wheel).collect()
    }

    /// As [`Self::responses`], with the left wheel's response too where that is judged.
    pub fn responses_of_wheels(&self, designs: &[Vec<f64>]) -> Vec<ProductResponses> {
        let whole = |Outcome { responses, failure }| failure.map_or(Ok(responses), Err);
        self.measure(designs).into_iter().map(whole).collect()
    }

    /// As [`Self::responses`], but a design that locks keeps the rows that were reached, with NaN in the rest.
    pub fn partial_responses(&self, designs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        self.measure(designs).into_iter().map(|mut it| it.responses.swap_remove(0)).collect()
    }

    fn measure(&self, designs: &[Vec<f64>]) -> Vec<Outcome> {
        // In small batches, since the constraints may take far more curves than are kept.
        let batch = |designs: &[Vec<f64>]| {
            let curves = self.test.run_share(designs);
            let figures = self.figure_test.as_ref().map(|test| test.run_many(designs));
            let outcome = |index: usize| {
                let figures = figures.as_ref().map(|all| &all[index]);
                self.outcome(&designs[index], &curves[index], figures)
            };
            Vec::from_iter((0..designs.len()).map(outcome))
        };
        match self.test.designs_per_task(designs.len()) {
            size if designs.len() <= size => batch(designs),
            size => designs.par_chunks(size).flat_map_iter(batch).collect(),
        }
    }

    fn outcome(&self, design: &[f64], curves: &Curves, figures: Option<&Curves>) -> Outcome {
        let mut lock_ups = curves.lock_ups.iter().chain(figures.iter().flat_map(|it| &it.lock_ups));
        let (loads, not_carried) = LoadValue::measure(&self.loads, design);
        let failure = lock_ups.next().map(|lock_up| Failure(lock_up.to_string())).or(not_carried);

        let (curves, curves_on_left) = curves.values.split_at(self.curves.len() * self.rows);
        let figures = figures.map_or(&[][..], |it| &it.values);
        let (figures, figures_on_left) = figures.split_at(self.figures.len());
        let mut responses = vec![self.response(design, curves, figures, &loads)];
        if self.judges_both_wheels {
            let design = self.suspension.values_on_left(design);
            responses.push(self.response(&design, curves_on_left, figures_on_left, &loads));
        }
        Outcome { responses, failure }
    }

    fn response(
        &self,
        parameters: &[f64],
        curves: &[f64],
        figures: &[f64],
        loads: &[f64],
    ) -> Vec<f64> {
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
        response.extend(self.limits.iter().map(|&(limited, ref limit)| match limited {
            Limited::Curve(index) => limit.worst_excess(extremes(design.curve(index))),
            Limited::Load(index) => limit.excess(loads[index]),
        }));
        response.extend(self.checks.iter().map(|check| check.excess(&design)));
        if !self.left_checks.is_empty() {
            let on_left =
                Measured { parameters: &self.suspension.values_on_left(parameters), ..design };
            response.extend(self.left_checks.iter().map(|check| check.excess(&on_left)));
        }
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
    let (is_left, output) = wheel_named(column);
    match loads.iter().find(|load| load.name.eq_ignore_ascii_case(column)) {
        Some(load) => {
            let unit = load.name.rsplit('_').next().unwrap_or_default();
            Ok((on_rig(&key, case, "toe_deg", Some(suspension))?.0, load.gauge, unit.into()))
        }
        None if output.ends_with("_N") && output != "vertical_force_N" => Err(Invalid::new(
            key,
            format!("unknown load; {}", did_you_mean(column, loads.iter().map(|load| &load.name))),
        )),
        None => on_rig(&key, case, output, Some(suspension))
            .map(|(case, output)| (case, gauge_of(output, is_left), output.unit().into())),
    }
}

fn gauge_of(output: Output, is_left: bool) -> Gauge {
    if is_left { Gauge::from(output).in_mirror() } else { output.into() }
}
