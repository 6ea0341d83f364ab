//! Which row of a file becomes which hard point, for a user to check before or after an import.

use input::{Error, File};
use serde::Serialize;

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
    let mut points = vec![None; parsed.rows.len()];
    if let Ok((mut corners, _)) = corners::assemble(&parsed, &options.name) {
        // The geometry tells apart the points of a pair. If it cannot, they stay as they are named.
        _ = frame::convert(&mut corners, options);
        for (&name, point) in corners.iter().flat_map(|corner| &corner.points) {
            points[point.row] = Some(name);
        }
    } else if let Ok(matches) = match_rows(&parsed, &options.name) {
        for matched in matches.groups.values().flatten() {
            let (Claim::Point(point) | Claim::Either([point, _])) = matched.claim;
            points[matched.row] = Some(point);
        }
    }
    let rows = parsed.rows.iter().zip(points).map(|(row, point)| ListedRow {
        place: row.place.clone(),
        name: one_line(&row.name()),
        at: row.at.into(),
        point,
    });
    let mut points: Vec<_> = names::points().collect();
    points.sort_unstable();
    Ok(Listing { rows: rows.collect(), sheets: parsed.sheets.clone(), points })
}
