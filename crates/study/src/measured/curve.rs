//! One measured curve, in the model's units and signs.

use suspension::{LoadCase, Output};

/// A curve's noise cannot be told from its shape with fewer points.
pub(crate) const FEWEST_POINTS: usize = 5;

/// An output's value at one value of the swept input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The swept input.
    pub at: f64,
    /// The output.
    pub value: f64,
}

/// One output of one load case, as a rig measured it.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredCurve {
    /// The sweep.
    pub case: LoadCase,
    /// What was measured in it.
    pub output: Output,
    /// Its column in the rig's table. A curve that is the middle of a band has none.
    pub column: Option<String>,
    /// Every reading, in the table's order.
    pub readings: Vec<Reading>,
    /// The curve without its hysteresis, at rising inputs. No two points share a reading.
    pub points: Vec<Reading>,
    /// The width of its hysteresis loop in the output's unit, if the sweep went both ways.
    pub hysteresis: Option<f64>,
    /// Whether its zero is the model's. Otherwise only its changes count.
    pub is_absolute: bool,
    /// Whether its sign is known to be right.
    pub is_sign_checked: bool,
    /// The half-width of its band, if it is a target.
    pub within: Option<f64>,
}

impl MeasuredCurve {
    /// Its name, such as `lateral_force.toe_deg`.
    pub fn name(&self) -> String {
        format!("{}.{}", self.case.name(), self.output.name())
    }

    /// The key of the study that gives it.
    pub(crate) fn key(&self) -> String {
        match self.column {
            Some(_) => format!("measured.{}.columns.{}", self.case.name(), self.output.name()),
            None => format!("targets.{}", self.name()),
        }
    }

    /// Its first and last input.
    pub(crate) fn extent(&self) -> [f64; 2] {
        [self.points[0].at, self.points[self.points.len() - 1].at]
    }
}
