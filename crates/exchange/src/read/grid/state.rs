//! What a pass down a sheet remembers from line to line, and what it has found.

use std::ops::Range;

use crate::names::{CornerLabel, words};
use crate::read::facts::Fact;
use crate::read::parsed::Row;

/// Three columns that hold x, y and z. A sheet may have several such sets side by side, one for
/// each corner or for each point.
#[derive(Clone, Default)]
pub(super) struct CoordinateSet {
    /// The columns of x, y and z, in that order.
    pub columns: [usize; 3],
    /// The corner that tells this set from the others.
    pub corner: CornerLabel,
    /// What its header says besides the axis, which names the point if the row does not.
    pub name: String,
    /// What its header says besides the axis, or else the nearest text above its columns.
    pub title: String,
    /// Its unit as it is written, known or not.
    pub unit: Option<String>,
}

impl CoordinateSet {
    /// From its first column to its last.
    pub fn span(&self) -> Range<usize> {
        let [x, y, z] = self.columns;
        x.min(y).min(z)..x.max(y).max(z) + 1
    }
}

/// What the lines so far say about the next one.
#[derive(Default)]
pub(super) struct Context {
    /// The index of the sheet.
    pub sheet: usize,
    pub is_text_file: bool,
    /// The header's cells, up to the last one that holds anything.
    pub named_width: usize,
    /// The sets that the latest header names.
    pub sets: Vec<CoordinateSet>,
    /// How many cells the latest header has.
    pub header_width: usize,
    /// The column that the latest header calls `unit`.
    pub unit_column: Option<usize>,
    /// The unit of length in the latest remark that states one.
    pub length_unit: Option<String>,
    /// The corner above each column, in a block such as `Setup | Front | Rear`.
    pub column_corners: Vec<Option<CornerLabel>>,
    /// The corner that the sheet's name or the latest title names.
    pub section: CornerLabel,
    /// The latest title, which may name a part.
    pub heading: String,
    /// The last text in each column of names, since a merged cell has it only in its first row.
    pub texts_above: Vec<String>,
}

impl Context {
    pub fn new(sheet: usize, name: Option<&str>) -> Self {
        let is_text_file = name.is_none();
        Self {
            sheet,
            is_text_file,
            section: CornerLabel::among(&words(name.unwrap_or_default())),
            ..Self::default()
        }
    }
}

/// What one sheet holds.
#[derive(Default)]
pub(crate) struct Findings {
    pub rows: Vec<Row>,
    pub facts: Vec<Fact>,
    /// A description of each line that has numbers or a point's name, and was not understood.
    pub unread: Vec<String>,
    /// How many of the rows have a name that means a hard point.
    pub known_points: usize,
    /// The first unit of length that the sheet states, as it is written.
    pub first_length_unit: Option<String>,
    /// The factor to degrees, if the sheet states a unit for its angles.
    pub angle_factor: Option<f64>,
    /// The first mistake. It does not end the pass, since the sheet may be meant to be read the
    /// other way, and only the count of known points can tell.
    pub fault: Option<String>,
}

impl Findings {
    /// Notes a mistake, unless there is an earlier one.
    pub fn note_fault(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }
}
