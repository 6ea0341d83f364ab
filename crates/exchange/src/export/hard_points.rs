//! A suspension's hard points in chosen axes and a chosen unit, and their table for CAD.

use glam::DVec3;
use input::Source;
use suspension::Suspension;
use table::Csv;

use crate::units::from_millimeters;
use crate::{Axes, LengthUnit, carried};

/// How many characters of a carried file go in a cell. Escaped, they stay within a spreadsheet's 32,767.
pub(super) const CHARACTERS_PER_CELL: usize = 5000;
/// The name of the column or the sheet that holds a carried file.
pub(super) const CARRIED: &str = "suspension file";

/// A hard point, in Jounce's axes and in mm.
#[derive(Clone, Debug)]
pub(crate) struct NamedPoint {
    pub name: String,
    pub at: DVec3,
}

/// A suspension's points in chosen axes and a chosen unit.
#[derive(Clone, Debug)]
pub struct HardPoints {
    pub(super) points: Vec<NamedPoint>,
    pub(super) axes: Axes,
    pub(super) unit: LengthUnit,
    /// The suspension file, if it travels with the points.
    pub(super) carried: Option<String>,
}

/// A suspension's points, in the order of its file.
pub(crate) fn points_of(suspension: &Suspension) -> Vec<NamedPoint> {
    let parameters = suspension.parameters();
    let point = |key: &str| {
        let name = key.strip_prefix("points.")?.to_owned();
        Some(NamedPoint {
            name,
            at: DVec3::from_slice(&parameters.values()[parameters.slots(key)?]),
        })
    };
    parameters.keys().filter_map(point).collect()
}

impl HardPoints {
    /// The points of `suspension`, and nothing else of it.
    pub fn new(suspension: &Suspension, axes: Axes, unit: LengthUnit) -> Self {
        Self { carried: None, points: points_of(suspension), axes, unit }
    }

    /// Adds every value of the suspension's `source`, so that an import gives that file back.
    pub fn with_values(self, source: &Source) -> Self {
        Self { carried: Some(carried::without_comments(source)), ..self }
    }

    /// The names of the columns.
    pub fn header(&self) -> [String; 4] {
        let unit = self.unit;
        ["point".to_owned(), format!("x_{unit}"), format!("y_{unit}"), format!("z_{unit}")]
    }

    /// Each point of the right-hand corner.
    pub fn rows(&self) -> impl Iterator<Item = (&str, [f64; 3])> {
        self.points.iter().map(|point| (point.name.as_str(), self.converted(point.at)))
    }

    /// A point of Jounce's in the chosen axes and unit.
    pub(super) fn converted(&self, at: DVec3) -> [f64; 3] {
        self.axes.write(at).to_array().map(|value| from_millimeters(value, self.unit.unit()))
    }

    /// A plain table. A carried suspension file is in a last column, so that every row is a point.
    pub fn csv(&self) -> String {
        let mut pieces = self.carried.as_ref().map(|text| {
            carried::pieces(text, CHARACTERS_PER_CELL.max(text.len().div_ceil(self.points.len())))
                .into_iter()
        });
        let last = pieces.is_some().then_some(CARRIED);
        let mut csv = Csv::with_header(self.header().iter().map(String::as_str).chain(last));
        for (name, at) in self.rows() {
            csv.text(name).numbers(&at);
            if let Some(pieces) = &mut pieces {
                csv.text(&pieces.next().unwrap_or_default());
            }
            csv.end_row();
        }
        csv.into_string()
    }
}
