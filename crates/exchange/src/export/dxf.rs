//! A wireframe as a DXF drawing of release 12, which every CAD program opens.
//!
//! The file is a list of pairs: a group code on one line, and its value on the next.

use std::fmt::{Display, Write};

use glam::DVec3;

use super::hard_points::HardPoints;
use super::wireframe::{Wireframe, plain};
use crate::LengthUnit;

/// The height of the points' names.
const TEXT_MM: f64 = 8.0;

#[derive(Default)]
struct Pairs(String);

impl Pairs {
    fn add(&mut self, code: u16, value: impl Display) -> &mut Self {
        _ = writeln!(self.0, "{code:>3}\n{value}");
        self
    }

    /// The codes of y and z are 10 and 20 above that of x.
    fn point(&mut self, code: u16, [x, y, z]: [f64; 3]) -> &mut Self {
        self.add(code, x).add(code + 10, y).add(code + 20, z)
    }
}

/// Each corner is a layer, and its points' names are another. `frame` has the axes and the unit.
pub(super) fn drawing(wireframe: &Wireframe, frame: &HardPoints) -> String {
    let unit_code = match frame.unit {
        LengthUnit::Inch => 1,
        LengthUnit::Millimeter => 4,
        LengthUnit::Centimeter => 5,
        LengthUnit::Meter => 6,
    };
    let mut pairs = Pairs::default();
    pairs.add(0, "SECTION").add(2, "HEADER").add(9, "$ACADVER").add(1, "AC1009");
    pairs.add(9, "$INSUNITS").add(70, unit_code).add(0, "ENDSEC");
    pairs.add(0, "SECTION").add(2, "ENTITIES");
    let height = DVec3::from(frame.converted(TEXT_MM * DVec3::Z)).length();
    for corner in &wireframe.corners {
        let (layer, names) = (&corner.name, format!("{}_names", corner.name));
        for point in &corner.points {
            let at = frame.converted(point.at);
            pairs.add(0, "POINT").add(8, layer).point(10, at);
            pairs
                .add(0, "TEXT")
                .add(8, &names)
                .point(10, at)
                .add(40, height)
                .add(1, plain(&point.name));
        }
        for (_, ends) in &corner.lines {
            let [from, to] = ends.map(|end| frame.converted(end));
            pairs.add(0, "LINE").add(8, layer).point(10, from).point(11, to);
        }
    }
    pairs.add(0, "ENDSEC").add(0, "EOF");
    pairs.0
}
