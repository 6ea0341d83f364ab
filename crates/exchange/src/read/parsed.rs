//! What every reader of hard points gives: named points, and facts about the car.

use glam::DVec3;

use super::facts::Fact;
use crate::names::{Claim, CornerLabel, Name};
use crate::text::described;
use crate::{Axes, carried, units};

/// A file's points and whatever else it says of the car.
#[derive(Default)]
pub(crate) struct ParsedFile {
    /// The kind of file, in words.
    pub kind: &'static str,
    /// The named points, in the order of the file.
    pub rows: Vec<Row>,
    /// The other statements that were understood.
    pub facts: Vec<Fact>,
    /// A description of each thing that is neither a point nor a fact.
    pub unread: Vec<String>,
    /// The first unit of length that the file states, as it is written.
    pub unit: Option<String>,
    /// The axes, where the format fixes them and has y = 0 on the center line.
    pub axes: Option<Axes>,
    /// The layout, where the format fixes it.
    pub own_layout: Option<OwnLayout>,
    /// What the reader had to work out.
    pub conclusions: Vec<String>,
    /// The pieces of a suspension file that an export carries.
    pub carried: Vec<String>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
}

/// A layout that needs no matching of names: the file's rows are its points, in Jounce's axes and in mm.
pub(crate) struct OwnLayout {
    /// A suspension file that has only `[parts]`.
    pub text: &'static str,
    /// The name of each row's point.
    pub points: Vec<&'static str>,
}

/// One named point, in the file's own axes and unit.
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
    /// The corner that its column, its section or its sheet names.
    pub corner: CornerLabel,
    /// The index of its sheet.
    pub sheet: usize,
    /// The index of its x, y and z columns, where several such sets stand side by side.
    pub set: usize,
    /// Its coordinates.
    pub at: DVec3,
}

impl Row {
    /// Its whole name.
    pub fn name(&self) -> String {
        self.names.join(" ")
    }

    /// The hard point that its name alone stands for.
    pub fn claim(&self) -> Option<Claim> {
        Name::of(&self.name()).claim()
    }

    /// Its place and its name, for a message.
    pub fn described(&self) -> String {
        described(&self.place, &self.name())
    }
}

impl ParsedFile {
    /// The unit that is stated for a row, as it is written.
    pub fn unit_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        row.unit.as_deref().or(self.unit.as_deref())
    }

    /// The size in mm of the unit that is stated for a row, if it is a known one.
    pub fn millimeters_of(&self, row: &Row) -> Option<f64> {
        units::millimeters(self.unit_of(row)?)
    }

    /// Keeps a text if it is a piece of a carried file.
    pub fn carry(&mut self, text: &str) -> bool {
        let is_piece = carried::is_piece(text);
        if is_piece {
            self.carried.push(text.to_owned());
        }
        is_piece
    }
}
