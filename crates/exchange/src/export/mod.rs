//! Hard points for CAD and ADAMS, curves as a workbook, and K&C tables for a vehicle simulator.

mod adams;
mod curves;
mod dxf;
mod hard_points;
mod step;
mod wireframe;
mod workbook;

use std::io;

use foundation::frame::{Frame, Tables};
use input::{Error, Source};
use serde::Serialize;
use suspension::Suspension;
use table::Csv;
use vehicle::Vehicle;

pub(crate) use self::adams::adams_name;
pub use self::curves::Curves;
pub use self::hard_points::HardPoints;
pub(crate) use self::hard_points::{NamedPoint, points_of};
use self::wireframe::Wireframe;
pub(crate) use self::workbook::POINTS_SHEET;
pub use self::workbook::write_workbook;
use crate::{Axes, LengthUnit};

/// A kind of file that a suspension can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A table of hard points, for CAD.
    Csv,
    /// A workbook with the hard points, and a sheet of curves for each load case.
    Xlsx,
    /// The hard points of an ADAMS Car subsystem.
    Adams,
    /// A table of the hard points of every corner, with their contact patches.
    Corners,
    /// The same points and the parts between them, as a DXF drawing.
    Dxf,
    /// The same as a STEP wireframe, which is always in mm.
    Step,
    /// A table of each wheel's kinematics and compliance over travel and rack.
    Kc,
}

/// A file for another program, ready to be written.
#[derive(Clone, Debug)]
pub struct Export {
    contents: Contents,
    figures: Figures,
}

#[derive(Clone, Debug)]
enum Contents {
    Csv(HardPoints),
    Adams(HardPoints),
    Workbook(Option<HardPoints>, Vec<Curves>),
    Dxf(HardPoints, Wireframe),
    Step(HardPoints, Wireframe),
    Kc(Frame),
}

/// What an export holds.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Figures {
    /// How many hard points it has.
    pub points: usize,
    /// Their axes.
    pub axes: String,
    /// Their unit.
    pub units: &'static str,
    /// Whether it also carries every value of the suspension file.
    pub with_values: bool,
    /// Whether the left corner differs from the right one, whose points and curves these are.
    pub left_differs: bool,
    /// The corners that it has, if it has more than the right one.
    pub corners: Vec<String>,
    /// The load cases that have a sheet of curves.
    pub load_cases: Vec<&'static str>,
    /// Each place where a sweep stopped short.
    pub lock_ups: Vec<String>,
}

impl Figures {
    fn new(axes: Axes, unit: LengthUnit, curves: &[Curves]) -> Self {
        let load_cases = curves.iter().map(|curves| curves.name).collect();
        Self { axes: axes.to_string(), units: unit.unit().name, load_cases, ..Self::default() }
    }

    /// What a person who receives the file needs to know, as lines of text.
    pub fn description(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.points > 0 {
            lines
                .push(format!("{} hard points in {}, with {}", self.points, self.units, self.axes));
        }
        if !self.corners.is_empty() {
            lines.push(format!("Corners: {}", self.corners.join(", ")));
        }
        if !self.load_cases.is_empty() {
            lines.push(format!(
                "Curves, in mm with x rearward, y right, z up: {}",
                self.load_cases.join(", ")
            ));
        }
        if self.left_differs {
            lines.push(
                "This is the right corner only; the left one is not its mirror image.".into(),
            );
        }
        if self.with_values {
            lines.push(
                "It also holds every value of the suspension file, rates included.".to_owned(),
            );
        }
        lines
    }
}

impl Export {
    /// A suspension's points, in these axes and this unit. For a workbook, it is also analyzed.
    pub fn new(suspension: &Suspension, format: Format, axes: Axes, unit: LengthUnit) -> Self {
        if !matches!(format, Format::Csv | Format::Xlsx | Format::Adams) {
            let axles = std::slice::from_ref(suspension);
            return Self::of_corners(Wireframe::of_axle(suspension), axles, format, axes, unit);
        }
        let points = HardPoints::new(suspension, axes, unit);
        let mut curves = Vec::new();
        let mut lock_ups = Vec::new();
        if format == Format::Xlsx {
            let analysis = suspension.analyze();
            lock_ups.extend(analysis.lock_ups.iter().map(ToString::to_string));
            curves.extend(
                analysis.sweeps.into_iter().map(|sweep| Curves::of_sweep(suspension, sweep)),
            );
        }
        let figures = Figures {
            points: points.points.len(),
            left_differs: !suspension.is_symmetric(),
            lock_ups,
            ..Figures::new(axes, unit, &curves)
        };
        let contents = match format {
            Format::Adams => Contents::Adams(points),
            Format::Xlsx => Contents::Workbook(Some(points), curves),
            _ => Contents::Csv(points),
        };
        Self { contents, figures }
    }

    /// All four corners of a car, in its front suspension's frame. A workbook and an ADAMS subsystem
    /// hold one axle, so those give `None`.
    pub fn of_car(vehicle: &Vehicle, format: Format, axes: Axes, unit: LengthUnit) -> Option<Self> {
        let axles = vehicle.suspensions();
        (!matches!(format, Format::Xlsx | Format::Adams))
            .then(|| Self::of_corners(Wireframe::of_car(vehicle), axles, format, axes, unit))
    }

    fn of_corners(
        wireframe: Wireframe,
        axles: &[Suspension],
        format: Format,
        axes: Axes,
        unit: LengthUnit,
    ) -> Self {
        let (axes, unit) = match format {
            Format::Step => (axes, LengthUnit::Millimeter),
            Format::Kc => (Axes::default(), LengthUnit::Millimeter),
            _ => (axes, unit),
        };
        let points = HardPoints { points: wireframe.points().collect(), axes, unit, carried: None };
        let figures = Figures {
            points: if format == Format::Kc { 0 } else { points.points.len() },
            corners: wireframe.corners.iter().map(|corner| corner.name.clone()).collect(),
            ..Figures::new(axes, unit, &[])
        };
        let contents = match format {
            Format::Dxf => Contents::Dxf(points, wireframe),
            Format::Step => Contents::Step(points, wireframe),
            Format::Kc => Contents::Kc(suspension::kc_table(axles)),
            _ => Contents::Csv(points),
        };
        Self { contents, figures }
    }

    /// A workbook of curves alone, which are in Jounce's axes and in mm.
    pub fn of_curves(curves: Vec<Curves>) -> Self {
        let figures = Figures::new(Axes::default(), LengthUnit::Millimeter, &curves);
        Self { contents: Contents::Workbook(None, curves), figures }
    }

    /// Adds every value of the suspension's `source`, so that an import gives that file back. Only an
    /// export of the right corner alone can carry them.
    pub fn with_values(self, source: &Source) -> Self {
        if !self.figures.corners.is_empty() {
            return self;
        }
        let carry = |points: HardPoints| points.with_values(source);
        let figures = Figures { with_values: self.points().is_some(), ..self.figures };
        let contents = match self.contents {
            Contents::Csv(points) => Contents::Csv(carry(points)),
            Contents::Adams(points) => Contents::Adams(carry(points)),
            Contents::Workbook(points, curves) => Contents::Workbook(points.map(carry), curves),
            other => other,
        };
        Self { contents, figures }
    }

    /// What it holds.
    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    /// Its hard points, unless it has only curves.
    pub fn points(&self) -> Option<&HardPoints> {
        match &self.contents {
            Contents::Csv(points) | Contents::Adams(points) => Some(points),
            Contents::Dxf(points, _) | Contents::Step(points, _) => Some(points),
            Contents::Workbook(points, _) => points.as_ref(),
            Contents::Kc(_) => None,
        }
    }

    /// The name that suits its file.
    pub fn file_name(&self) -> &'static str {
        match self.contents {
            Contents::Csv(_) => "hard_points.csv",
            Contents::Adams(_) => "hard_points.sub",
            Contents::Workbook(..) => "suspension.xlsx",
            Contents::Dxf(..) => "wireframe.dxf",
            Contents::Step(..) => "wireframe.step",
            Contents::Kc(_) => "kc.csv",
        }
    }

    /// Writes the file. A workbook is streamed, and so never held whole in memory.
    pub fn write(&self, mut out: impl io::Write + Send) -> io::Result<()> {
        match &self.contents {
            Contents::Csv(points) => out.write_all(points.csv().as_bytes()),
            Contents::Adams(points) => out.write_all(points.adams().as_bytes()),
            Contents::Dxf(points, lines) => out.write_all(dxf::drawing(lines, points).as_bytes()),
            Contents::Step(points, lines) => out.write_all(step::model(lines, points).as_bytes()),
            Contents::Kc(table) => Csv::from(table).write_to(out),
            Contents::Workbook(points, curves) => {
                write_workbook(points.as_ref(), curves, out).map_err(io::Error::other)
            }
        }
    }

    /// The whole file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).map_err(|cause| {
            cause.downcast().unwrap_or_else(|cause| Error::new(cause.to_string()))
        })?;
        Ok(bytes)
    }
}

/// The hard points, and a workbook's curves under the names of their load cases.
impl Tables for Export {
    fn tables(&self) -> Vec<(String, Frame)> {
        let mut tables = Vec::new();
        if let Some(points) = self.points() {
            let [name_column, axis_columns @ ..] = points.header();
            let mut frame =
                Frame::default().texts(name_column, points.rows().map(|(name, _)| name));
            for (axis, column) in axis_columns.into_iter().enumerate() {
                frame = frame.numbers(column, points.rows().map(|(_, at)| at[axis]));
            }
            tables.push(("hard_points".to_owned(), frame));
        }
        if let Contents::Kc(table) = &self.contents {
            tables.push(("kc".to_owned(), table.clone()));
        }
        if let Contents::Workbook(_, sheets) = &self.contents {
            for Curves { name, columns } in sheets {
                let rows = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
                let mut frame = Frame::default();
                for (column, values) in columns {
                    frame = frame.numbers(
                        column,
                        (0..rows).map(|row| values.get(row).copied().unwrap_or(f64::NAN)),
                    );
                }
                tables.push(((*name).to_owned(), frame));
            }
        }
        tables
    }
}
