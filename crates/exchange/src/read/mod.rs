//! What a file says, before anything is concluded from it.

pub(crate) mod adams;
mod chrono;
mod facts;
mod grid;
mod sheets;
mod stated_units;

use std::path::Path;

use glam::DVec3;
use input::{Error, read_text};
use table::Sheet;

pub(crate) use self::facts::{Fact, Quantity, Says};
use crate::names::Corner;
use crate::{Axes, carried, units};

const LARGEST_TEXT: u64 = 16 << 20;

/// Deflection in mm against force in N.
pub(crate) type Curve = Vec<[f64; 2]>;

/// A curve's force, linear between its rows and beyond its ends. It has at least two, in order.
pub(crate) fn force_at(curve: &Curve, deflection: f64) -> f64 {
    let index = curve[1..curve.len() - 1].partition_point(|row| row[0] <= deflection);
    let ([from, first], [to, second]) = (curve[index], curve[index + 1]);
    first + (second - first) * (deflection - from) / (to - from)
}

/// A file's contents.
pub(crate) enum Contents {
    Points(Survey),
    Property(adams::Property),
}

/// A file's points and whatever else it says of the car.
#[derive(Default)]
pub(crate) struct Survey {
    /// The kind of file, in words.
    pub kind: &'static str,
    pub rows: Vec<Row>,
    pub facts: Vec<Fact>,
    /// What is neither a point nor a fact.
    pub unread: Vec<String>,
    /// The first unit of length that the file states, as it is written.
    pub unit: Option<String>,
    /// The axes, where the format fixes them and has y = 0 on the center line.
    pub axes: Option<Axes>,
    /// What the reader had to work out.
    pub conclusions: Vec<String>,
    /// The pieces of a suspension file that an export carries.
    pub carried: Vec<String>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
}

/// One point, in the file's own axes and unit.
#[derive(Clone, Default)]
pub(crate) struct Row {
    /// Where it stands, such as `line 7`.
    pub place: String,
    /// The cells that name it.
    pub names: Vec<String>,
    /// The heading that it stands under, which may name its part.
    pub heading: String,
    /// The title over its three columns.
    pub title: String,
    /// The unit that its own cells, its header or a remark above it states, as it is written.
    pub unit: Option<String>,
    /// As its column, its section or its sheet has it.
    pub corner: Corner,
    pub sheet: usize,
    /// Which of the sets of coordinates that stand side by side.
    pub set: usize,
    pub at: DVec3,
}

impl Row {
    pub fn name(&self) -> String {
        self.names.join(" ")
    }

    /// For a message.
    pub fn described(&self) -> String {
        described(&self.place, &self.name())
    }
}

fn described(place: &str, name: &str) -> String {
    format!("{place}: {}", plain(name))
}

/// A user's text as one short line that can stand in a comment or on a terminal.
pub(crate) fn plain(text: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}');
    text.chars().take(200).map(|c| if breaks(c) { ' ' } else { c }).collect()
}

/// Reads a file of any known kind.
pub(crate) fn read(path: &Path, sheet: Option<&str>) -> Result<Contents, Error> {
    if sheet.is_some() || table::is_workbook(path) {
        return sheets::survey(path, &Sheet::read(path, sheet)?).map(Contents::Points);
    }
    let text = read_text(path, LARGEST_TEXT)?;
    let in_file = |message| Error::in_file(path, message);
    if adams::recognizes(&text) {
        adams::read(path, &text).map_err(in_file)
    } else if text.trim_start().starts_with("<?xml") {
        Err(in_file("is XML; in ADAMS, save it as a TeimOrbit text file".to_owned()))
    } else if chrono::recognizes(&text) {
        chrono::survey(&text).map(Contents::Points).map_err(in_file)
    } else {
        sheets::survey(path, &[Sheet::from_text(path, text)?]).map(Contents::Points)
    }
}

impl Survey {
    /// The unit that is stated for a row, as it is written.
    pub fn unit_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        row.unit.as_deref().or(self.unit.as_deref())
    }

    /// The size of that unit, if it is a known one.
    pub fn millimeters_of(&self, row: &Row) -> Option<f64> {
        units::millimeters(self.unit_of(row)?)
    }

    /// Keeps a text if it is a piece of a carried file.
    fn carry(&mut self, text: &str) -> bool {
        let is_piece = carried::is_piece(text);
        if is_piece {
            self.carried.push(text.to_owned());
        }
        is_piece
    }
}
