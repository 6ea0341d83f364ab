//! Which row of a file becomes which hard point, for a user to check before or after an import.

use indexmap::IndexMap;
use input::{Error, File};
use serde::Serialize;
use table::Csv;

use super::matching::match_rows;
use super::options::Options;
use super::{corners, frame};
use crate::names::{self, Claim};
use crate::read::{self, Contents};
use crate::text::one_line;

/// A file's named points.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Listing {
    /// Its rows of coordinates. A format that fixes its own names has none to list.
    pub rows: Vec<ListedRow>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
    /// Every point that a row can be.
    pub points: Vec<&'static str>,
}

/// One row of coordinates.
#[derive(Clone, Debug, Serialize)]
pub struct ListedRow {
    /// Where it stands, such as `line 7`.
    pub place: String,
    /// Its name, by which it can be renamed.
    pub name: String,
    /// Its coordinates, in the file's own axes and unit.
    pub at: [f64; 3],
    /// The hard point that it becomes. If the import fails, this is what its name alone says.
    pub point: Option<&'static str>,
    /// Whether it may as well be the other end of its part.
    pub is_guess: bool,
}

impl Listing {
    /// A table of each name and its point, for a user to correct. The point is left empty where it is
    /// not known, or where it differs from corner to corner.
    pub fn mapping(&self) -> String {
        let mut points = IndexMap::new();
        for row in self.rows.iter().filter(|row| !row.name.is_empty()) {
            let point = row.point.filter(|point| !row.is_guess && self.points.contains(point));
            let agreed = points.entry(&row.name).or_insert(point);
            *agreed = point.filter(|_| *agreed == point);
        }
        let mut csv = Csv::with_header(["name", "point"]);
        for (name, point) in points {
            csv.text(name).text(point.unwrap_or_default()).end_row();
        }
        csv.into_string()
    }
}

/// Lists a file's rows as [`import`](crate::import) takes them, also where that fails. The error is
/// that of a file which cannot be read at all.
pub fn list(file: &File, options: &Options) -> Result<Listing, Error> {
    let Contents::Points(parsed) = read::read(file, options.sheet.as_deref())? else {
        return Ok(Listing::default());
    };
    if parsed.own_layout.is_some() || !parsed.carried.is_empty() {
        return Ok(Listing::default());
    }
    let mut points = vec![(None, false); parsed.rows.len()];
    if let Ok((mut corners, _)) = corners::assemble(&parsed, &options.name) {
        // The geometry tells apart the points of a pair. If it cannot, they stay as they are named.
        let is_sorted = frame::convert(&mut corners, options).is_ok();
        for corner in &corners {
            for (&name, point) in &corner.points {
                let is_unsorted = corner.unsorted.as_flattened().contains(&name);
                points[point.row] = (Some(name), is_unsorted && !is_sorted);
            }
        }
    } else if let Ok(matches) = match_rows(&parsed, &options.name) {
        for matched in matches.groups.values().flatten() {
            let (Claim::Point(point) | Claim::Either([point, _])) = matched.claim;
            points[matched.row] = (Some(point), matched.claim != Claim::Point(point));
        }
    }
    let rows = parsed.rows.iter().zip(points).map(|(row, (point, is_guess))| ListedRow {
        place: row.place.clone(),
        name: one_line(&row.name()),
        at: row.at.into(),
        point,
        is_guess,
    });
    let sheets = parsed.sheets.iter().filter(|name| !name.is_empty()).cloned().collect();
    let mut points: Vec<_> = names::points().collect();
    points.sort_unstable();
    Ok(Listing { rows: rows.collect(), sheets, points })
}
