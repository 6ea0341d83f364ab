//! One axle's packaging, to draw it and to check it in a single pose.

use input::Invalid;
use suspension::{Gauge, Suspension};

use super::check::{Check, Measured};
use super::compile::compile;
use super::gauges::Gauges;
use super::outlines::{self, Polyline};
use super::shapes::Shape;
use crate::file::{Region, Rim, StudyFile};
use crate::limits::Constraint;

/// The checks take sweeps of at least this many rows, so a pose is one that stands still for as many.
const ROWS: usize = 9;

/// What a study says of the space that one axle's parts may take.
#[derive(Clone, Debug, Default)]
pub struct Packaging {
    /// The regions, which are the right corner's. The left corner has their mirror images.
    pub regions: Vec<RegionOutline>,
    /// The wheel that the parts must clear.
    pub rim: Option<Rim>,
    gauges: Vec<Gauge>,
    checks: Vec<(Constraint, Check)>,
}

/// A region, ready to be drawn.
#[derive(Clone, Debug)]
pub struct RegionOutline {
    /// Its name in the study.
    pub name: String,
    /// Whether it keeps things in, and not out.
    pub keeps_in: bool,
    /// Its edges.
    pub lines: Vec<Polyline>,
}

impl Packaging {
    pub(crate) fn new(file: &StudyFile, suspension: &Suspension) -> Result<Self, Invalid> {
        let mut gauges = Gauges::default();
        let checks = compile(file, suspension, false, &mut gauges)?;
        let outline = |(name, region): (&String, &Region), keeps_in| {
            let lines = match Shape::of(region)? {
                Shape::Box { min, max } => outlines::cuboid(min.into(), max.into()),
                Shape::Cylinder { from, axis, length, radius } => {
                    outlines::cylinder(from.into(), (from + length * axis).into(), radius)
                }
            };
            Some(RegionOutline { name: name.clone(), keeps_in, lines })
        };
        let inside = file.keep_in.iter().filter_map(|entry| outline(entry, true));
        let outside = file.keep_out.iter().filter_map(|entry| outline(entry, false));
        Ok(Self {
            regions: inside.chain(outside).collect(),
            rim: file.rim.clone(),
            gauges: gauges.0.into_iter().map(|(_, gauge)| gauge).collect(),
            checks,
        })
    }

    /// What [`Self::clashing`] needs to be read on a [posed](Suspension::posed) corner.
    pub fn gauges(&self) -> &[Gauge] {
        &self.gauges
    }

    /// The parts and the points that break a constraint in one pose of a corner, given that corner's
    /// numbers and the `readings` of the gauges.
    pub fn clashing(&self, parameters: &[f64], readings: &[f64]) -> Vec<&str> {
        let curves: Vec<_> = readings.iter().flat_map(|&reading| [reading; ROWS]).collect();
        let still = Measured { parameters, curves: &curves, rows: ROWS };
        let broken = self.checks.iter().filter(|(_, check)| check.excess(&still) > 0.0);
        broken.flat_map(|(constraint, _)| &constraint.subjects).map(String::as_str).collect()
    }
}
