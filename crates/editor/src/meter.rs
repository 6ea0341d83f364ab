//! Measures every shown curve and figure on a design, or on a variant of it.

use std::ops::Range;

use search::Problem;
use serde::Serialize;
use study::{Assessment, Study};
use suspension::{Curves, FigureTest, LockUp, Output, RigTest};
use vehicle::{AXLES, Cornering, Figure, Group};

use crate::catalog::{self, Chart, FigureRow, Watched};
use crate::design::{Design, Model};

/// The groups of a car's figures that follow a drag. Others do only if they have bands.
const LIVE: [Group; 3] = [Group::Gradients, Group::Limit, Group::Rest];

/// One curve. A value is NaN beyond a lock-up.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Curve {
    /// The swept input.
    pub x: Vec<f64>,
    /// The output.
    pub y: Vec<f64>,
}

/// The numbers of one design, in the order of the sheet's charts, figures and bands.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Readings {
    /// One for each chart.
    pub curves: Vec<Curve>,
    /// One for each figure.
    pub figures: Vec<f64>,
    /// For each band, its curve's farthest distance from its middle, in half-widths. It is met up to 1.
    pub residuals: Vec<f64>,
    /// The rule of each constraint that is broken somewhere in the motion.
    pub broken: Vec<String>,
    /// Why curves have gaps or figures are missing.
    pub troubles: Vec<String>,
    /// For each axle, the parts that lock somewhere in its load cases.
    #[serde(skip)]
    pub(crate) locking: Vec<Vec<String>>,
}

/// Where a shown curve or figure comes from.
#[derive(Clone, Debug)]
enum Origin {
    /// These rows of the study's response, at these inputs.
    Response(Range<usize>, Vec<f64>),
    /// The curve with this index on an axle's rig, at these inputs.
    Rig {
        axle: usize,
        index: usize,
        inputs: Vec<f64>,
    },
    Steady(&'static str),
    Gradient {
        axle: usize,
        index: usize,
    },
    Car(Figure),
}

/// The tests for what is shown of one design's model.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    pub charts: Vec<Chart>,
    pub figures: Vec<FigureRow>,
    of_charts: Vec<Origin>,
    of_figures: Vec<Origin>,
    /// For each axle, the test of its curves and that of its figures.
    axles: Vec<(RigTest, FigureTest)>,
}

/// What was measured on one design.
struct Measured {
    assessment: Option<Assessment>,
    axles: Vec<(Curves, Curves)>,
    car: Cornering,
}

impl Meter {
    /// It shows each band, each figure, and the `watched` curves that the model has.
    pub fn new(design: &Design, watched: &[String]) -> Self {
        let (mut charts, mut figures) = (Vec::new(), Vec::new());
        for study in design.study.iter() {
            let rows = study.definition().curves().map(|(_, rows)| rows);
            for (index, (target, rows)) in study.targets().iter().zip(rows).enumerate() {
                let origin = Origin::Response(rows, target.inputs.clone());
                match Chart::of_target(index, target).filter(|_| !target.is_single()) {
                    Some(chart) => charts.push((chart, origin)),
                    None => figures.push((FigureRow::of_target(index, target), origin)),
                }
            }
        }

        let model = &design.model;
        // Toe is measured in every load case, so that a lock-up shows even where nothing is watched.
        let in_each_case =
            |axle: &suspension::Suspension| axle.cases().map(|it| (it, Output::Toe)).collect();
        let mut on_rigs: Vec<Vec<_>> = model.axles().iter().map(in_each_case).collect();
        let offered = catalog::curves_of(model);
        for (chart, curve) in
            watched.iter().filter_map(|id| offered.iter().find(|it| it.0.id == *id))
        {
            if charts.iter().any(|(other, _)| other.id == chart.id) {
                continue;
            }
            charts.push((
                chart.clone(),
                match *curve {
                    Watched::Steady(channel) => Origin::Steady(channel),
                    Watched::OnRig { axle, case, output } => {
                        on_rigs[axle].push((case, output));
                        let inputs = model.axles()[axle].load_cases().inputs(case);
                        Origin::Rig { axle, index: on_rigs[axle].len() - 1, inputs }
                    }
                },
            ));
        }

        let (mut others, mut axles) = (Vec::new(), Vec::new());
        if let Model::Car(_) = model {
            others.extend(live_figures().map(|it| (FigureRow::of_car(it), Origin::Car(it))));
        }
        for (axle, (suspension, curves)) in model.axles().iter().zip(on_rigs).enumerate() {
            let (gradients, (_, prefix)) = (suspension.gradients(), model.axle_files()[axle]);
            others.extend(gradients.iter().enumerate().map(|(index, figure)| {
                (FigureRow::of_gradient(prefix, figure), Origin::Gradient { axle, index })
            }));
            axles.push((RigTest::new(suspension, curves), FigureTest::new(suspension, &gradients)));
        }
        others.retain(|(row, _)| figures.iter().all(|(banded, _)| banded.id != row.id));
        let (charts, of_charts) = charts.into_iter().unzip();
        let (figures, of_figures) = figures.into_iter().chain(others).unzip();
        Self { charts, figures, of_charts, of_figures, axles }
    }

    /// Measures the design itself. Its bands are judged at the solver's finest, as a search's result is.
    pub fn read(&self, design: &Design) -> Readings {
        let exact = |study: &Study| study.assess(&[study.given_design()]).remove(0);
        self.readings(design, &design.model, design.study.as_ref().map(exact))
    }

    /// Measures a variant of the design's model, quickly.
    pub fn read_variant(&self, design: &Design, model: &Model) -> Readings {
        let quick = |study: &Study| study.assess_quickly(model.parameters().values());
        self.readings(design, model, design.study.as_ref().map(quick))
    }

    fn readings(&self, design: &Design, model: &Model, assessment: Option<Assessment>) -> Readings {
        let mut readings = Readings::default();
        let mut measured = Measured { assessment, axles: Vec::new(), car: Cornering::default() };
        for (axle, (suspension, (rig, figures))) in
            model.axles().iter().zip(&self.axles).enumerate()
        {
            let values = suspension.parameters().values();
            let curves = rig.run(values);
            let in_words = |lock_up: &LockUp| match model {
                Model::Axle(_) => lock_up.to_string(),
                Model::Car(_) => format!("{}: {lock_up}", AXLES[axle]),
            };
            readings.troubles.extend(curves.lock_ups.iter().map(in_words));
            readings.locking.push(curves.lock_ups.iter().map(|it| it.part.clone()).collect());
            measured.axles.push((curves, figures.run(values)));
        }
        if let Model::Car(vehicle) = model {
            match vehicle.cornering(&Vec::from_iter(live_figures())) {
                Ok(cornering) => measured.car = cornering,
                Err(cause) => readings.troubles.push(cause),
            }
        }
        if let Some((study, assessment)) = design.study.as_ref().zip(measured.assessment.as_ref()) {
            readings.residuals = assessment.bands.iter().map(|band| band.worst_residual).collect();
            let excesses = &assessment.response[study.definition().constraint_range()];
            let broken =
                study.constraints().iter().zip(excesses).filter(|(_, excess)| **excess > 0.0);
            readings.broken = broken.map(|(constraint, _)| constraint.rule.clone()).collect();
        }
        readings.curves = self.of_charts.iter().map(|origin| measured.curve(origin)).collect();
        readings.figures = self.of_figures.iter().map(|origin| measured.figure(origin)).collect();
        readings
    }
}

fn live_figures() -> impl Iterator<Item = Figure> {
    let of_group = |group| Figure::ALL.iter().copied().filter(move |it| it.group() == group);
    LIVE.into_iter().flat_map(of_group)
}

impl Measured {
    fn curve(&self, origin: &Origin) -> Curve {
        let (x, y) = match (origin, &self.assessment) {
            (Origin::Response(rows, inputs), Some(own)) => {
                (&inputs[..], &own.response[rows.clone()])
            }
            (Origin::Rig { axle, index, inputs }, _) => {
                (&inputs[..], &self.axles[*axle].0.values[index * inputs.len()..][..inputs.len()])
            }
            (Origin::Steady(channel), _) => (
                self.car.steady.channel("lateral_acceleration_g"),
                self.car.steady.channel(channel),
            ),
            _ => return Curve::default(),
        };
        Curve { x: x.to_vec(), y: y.to_vec() }
    }

    fn figure(&self, origin: &Origin) -> f64 {
        match (origin, &self.assessment) {
            (Origin::Response(rows, _), Some(own)) => own.response[rows.start],
            (Origin::Gradient { axle, index }, _) => self.axles[*axle].1.values[*index],
            (Origin::Car(figure), _) => self.car.figures.get(*figure),
            _ => f64::NAN,
        }
    }
}
