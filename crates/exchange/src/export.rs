//! Hard points for CAD and ADAMS, and curves as a workbook.

use std::fmt::Write;
use std::io;

use glam::DVec3;
use input::{Error, Source};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use suspension::Suspension;
use table::Csv;

use crate::{Axes, Unit, carried};

/// How many characters go in a cell. Escaped, they stay within a spreadsheet's 32,767.
const CELL: usize = 5000;
const CARRIED: &str = "suspension file";
/// The name of a workbook's first sheet.
pub(crate) const POINTS_SHEET: &str = "hard points";

/// A suspension's points in chosen axes and a chosen unit.
pub struct HardPoints {
    /// The suspension file, if it travels with the points.
    carried: Option<String>,
    /// In Jounce's axes and unit.
    points: Vec<(String, DVec3)>,
    axes: Axes,
    unit: Unit,
}

/// One sheet of curves.
pub struct Curves {
    /// The sheet's name.
    pub name: &'static str,
    /// Each column under its name. NaN leaves a cell empty.
    pub columns: Vec<(String, Vec<f64>)>,
}

pub(crate) fn points_of(suspension: &Suspension) -> Vec<(String, DVec3)> {
    let parameters = suspension.parameters();
    let point = |key: &str| {
        let name = key.strip_prefix("points.")?;
        Some((name.to_owned(), DVec3::from_slice(&parameters.values()[parameters.slots(key)?])))
    };
    parameters.keys().filter_map(point).collect()
}

/// The name that ADAMS Car's templates have for one of `all` the points.
pub(crate) fn adams_name(name: &str, all: &[(String, DVec3)]) -> String {
    let has = |point| all.iter().any(|(other, _)| other == point);
    let names: &[_] = if has("rocker_front") {
        &[
            ("pushrod_outer", "prod_outer"),
            ("pushrod_inner", "prod_to_bellcrank"),
            ("rocker_front", "bellcrank_pivot"),
            ("rocker_rear", "bellcrank_pivot_orient"),
            ("spring_lower", "shock_to_bellcrank"),
            ("spring_top", "shock_to_chassis"),
        ]
    } else if has("strut_top") {
        &[
            ("strut_lower", "strut_lwr_mount"),
            ("strut_top", "top_mount"),
            ("spring_lower", "spring_lwr_seat"),
        ]
    } else {
        &[("spring_lower", "lwr_strut_mount"), ("spring_top", "top_mount")]
    };
    let is_word =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match names.iter().find(|(ours, theirs)| *ours == name && !has(theirs) && !has("damper_top")) {
        Some((_, theirs)) => (*theirs).to_owned(),
        None if is_word(name) => name.to_owned(),
        None => {
            let place = all.iter().position(|(other, _)| other == name).unwrap_or_default();
            format!("{}_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"), place + 1)
        }
    }
}

impl HardPoints {
    /// The points of `suspension`, and nothing else of it.
    pub fn new(suspension: &Suspension, axes: Axes, unit: Unit) -> Self {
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
        self.points.iter().map(|(name, at)| (name.as_str(), self.converted(*at)))
    }

    fn converted(&self, at: DVec3) -> [f64; 3] {
        self.axes.write(at).to_array().map(|value| self.unit.write(value))
    }

    /// A plain table. A carried suspension file is in a last column, so that every row is a point.
    pub fn csv(&self) -> String {
        let mut pieces = self.carried.as_ref().map(|text| {
            carried::pieces(text, CELL.max(text.len().div_ceil(self.points.len()))).into_iter()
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

    /// The blocks of a subsystem file. A carried suspension file is in comments at its end.
    pub fn adams(&self) -> String {
        let block = |name: &str| format!("${name:->79}\n[{name}]\n");
        let length = if self.unit == Unit::Inch {
            "inch"
        } else if self.unit == Unit::Meter {
            "meter"
        } else {
            &self.unit.to_string()
        };
        let mut text = block("MDI_HEADER")
            + " FILE_TYPE     =  'sub'\n FILE_VERSION  =  5.0\n FILE_FORMAT   =  'ASCII'\n"
            + &block("UNITS")
            + &format!(" LENGTH  =  '{length}'\n ANGLE   =  'degrees'\n FORCE   =  'newton'\n")
            + " MASS    =  'kg'\n TIME    =  'second'\n"
            + &block("HARDPOINT")
            + "{hardpoint_name             symmetry       x_value      y_value      z_value}\n";
        for (name, at) in &self.points {
            // ADAMS takes the left point, and mirrors it.
            let [x, y, z] = self.converted(at.with_y(-at.y));
            let name = adams_name(name, &self.points);
            let _ = writeln!(text, " '{name:<24}'  'left/right' {x:>12?} {y:>12?} {z:>12?}");
        }
        let Some(carried) = &self.carried else { return text };
        text += "$\n$ The rest is the suspension file, for `jounce import`.\n";
        carried::pieces(carried, 50).iter().fold(text, |text, piece| text + "$ " + piece + "\n")
    }
}

/// Writes the hard points if there are any, a sheet for each load case, and any carried file.
///
/// The curves pass row by row through temporary files, so memory does not grow with their length.
pub fn write_workbook(
    points: Option<&HardPoints>,
    curves: &[Curves],
    out: impl io::Write + Send,
) -> Result<(), Error> {
    let write = || {
        let mut book = Workbook::new();
        if let Some(points) = points {
            let sheet = start_sheet(book.add_worksheet(), POINTS_SHEET, points.header().iter())?;
            for ((name, at), row) in points.rows().zip(1..) {
                sheet.write_string(row, 0, name)?.write_row(row, 1, at)?;
            }
        }
        for Curves { name, columns } in curves {
            let sheet = book.add_worksheet_with_constant_memory()?;
            start_sheet(sheet, name, columns.iter().map(|(name, _)| name))?;
            let rows = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
            for (sample, row) in (0..rows).zip(1..) {
                for ((_, values), column) in columns.iter().zip(0..) {
                    if let Some(value) = values.get(sample).filter(|value| value.is_finite()) {
                        sheet.write_number(row, column, value + 0.0)?;
                    }
                }
            }
        }
        if let Some(carried) = points.and_then(|points| points.carried.as_ref()) {
            let title = "This is the suspension file, for `jounce import`".to_owned();
            let sheet = start_sheet(book.add_worksheet(), CARRIED, [&title].into_iter())?;
            sheet.write_column(1, 0, carried::pieces(carried, CELL))?;
        }
        book.save_to_writer(out)
    };
    write().map_err(|cause| Error::new(format!("the workbook cannot be made: {cause}")))
}

/// Names a sheet, and writes its header.
fn start_sheet<'a, 'b>(
    sheet: &'a mut Worksheet,
    name: &str,
    header: impl Iterator<Item = &'b String>,
) -> Result<&'a mut Worksheet, XlsxError> {
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    for (title, column) in header.zip(0..) {
        sheet.write_string_with_format(0, column, title, &Format::new().set_bold())?;
        sheet.set_column_width(column, title.len().clamp(16, 60) as f64 + 2.0)?;
    }
    Ok(sheet)
}
