//! Reads a measured road profile from a table or an OpenCRG file.

use std::path::Path;

use input::{Error, File, Remedy};
use ride::{CrgTrack, Iri, Profile};
use table::Table;

use super::columns::{find_columns, meters_per_unit};
use crate::{MOST_HEIGHTS, MeasuredProfile, ProfileChoices};

/// The IRI of a very bad track, in m/m. Heights that give more are hardly in meters.
const ROUGHEST_UNLABELED: f64 = 0.025;

/// Whether a file is OpenCRG, by its name.
pub(crate) fn is_crg(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("crg"))
}

impl MeasuredProfile {
    /// Reads OpenCRG if the name ends in `.crg`, and otherwise a table.
    pub fn open(file: &File, choices: &ProfileChoices) -> Result<Self, Error> {
        Self::open_for_drive(file, choices, 0.0)
    }

    /// As [`Self::open`], for a drive of `distance` meters, over which an OpenCRG surface may repeat.
    pub(crate) fn open_for_drive(
        file: &File,
        choices: &ProfileChoices,
        distance: f64,
    ) -> Result<Self, Error> {
        let measured = if is_crg(file.path()) {
            Self::from_crg(file, choices, distance)?
        } else {
            Self::from_table(file, choices)?
        };
        let Profile { spacing, heights } = &measured.profile;
        // Instruments write such numbers as -9999 where they have no reading.
        if let Some(at) =
            heights.windows(2).position(|pair| (pair[1] - pair[0]).abs() > spacing.max(1.0))
        {
            let place = measured.start + at as f64 * spacing;
            let advice = "check the unit, and leave missing heights empty";
            return Err(Error::in_file(
                file.path(),
                format!("jumps by over a meter after {place:.2} m; {advice}"),
            ));
        }
        Ok(measured)
    }

    fn from_crg(file: &File, choices: &ProfileChoices, distance: f64) -> Result<Self, Error> {
        let refuse = |message: String| Error::in_file(file.path(), message);
        if *choices != (ProfileChoices { track: choices.track, ..ProfileChoices::default() }) {
            return Err(refuse(
                "is OpenCRG, which has no columns, units or sheets to choose".into(),
            ));
        }
        let mut track = CrgTrack::open(file, choices.track).map_err(refuse)?;
        // One height over the limit is enough to be refused.
        let count = ((distance / track.spacing).round() as usize).min(MOST_HEIGHTS) + 1;
        track.continue_to(count).map_err(refuse)?;
        let CrgTrack { start, spacing, heights, .. } = track;
        let points = heights
            .into_iter()
            .enumerate()
            .map(|(at, height)| [start + at as f64 * spacing, height]);
        Self::from_points(file.path(), points.collect())
    }

    fn from_table(file: &File, choices: &ProfileChoices) -> Result<Self, Error> {
        if choices.track.is_some() {
            let error = Error::in_file(file.path(), "is a table, which has no reference line");
            return Err(error.with(Remedy::option("choose its track", "column")));
        }
        let table = Table::open(file, choices.sheet.as_deref())?;
        let columns @ [distances, heights] = find_columns(&table, choices)?;
        let mut warnings = Vec::new();
        let distance_unit =
            meters_per_unit(&table, distances, choices.distance_unit.as_deref(), &mut warnings)?;
        let height_unit =
            meters_per_unit(&table, heights, choices.height_unit.as_deref(), &mut warnings)?;
        let scales = [distance_unit.unwrap_or(1.0), height_unit.unwrap_or(1.0)];
        let points = rising_points(&table, columns, scales, &mut warnings)?;
        let mut measured = Self::from_points(file.path(), points)?;
        warnings.extend(measured.assume_meters(distance_unit, height_unit)?);
        measured.warnings.extend(warnings);
        Ok(measured)
    }

    /// The warning that numbers without a unit were taken as meters, or an error if that makes no
    /// usual road of them. Millimeters, centimeters and inches cannot be told apart, since roads
    /// differ by more than they do. Each unit is given in meters.
    fn assume_meters(
        &self,
        distance_unit: Option<f64>,
        height_unit: Option<f64>,
    ) -> Result<Option<String>, Error> {
        let profile = &self.profile;
        // A metric unit is a power of ten of the meter. Beside feet or inches, meters are unlikely.
        let is_imperial = |meters: f64| (meters.log10() - meters.log10().round()).abs() > 1e-9;
        let has_imperial = distance_unit.into_iter().chain(height_unit).any(is_imperial);
        let unclear = |what: &str, option| {
            let cause = format!("gives no unit for its {what}, and they do not seem to be meters");
            Error::in_file(&self.path, cause)
                .with(Remedy::option("state it in the header, or", option))
        };
        if distance_unit.is_none() && (has_imperial || !(0.004..=1.001).contains(&profile.spacing))
        {
            return Err(unclear("distances", "distance_unit"));
        }
        let is_usual = || Iri::new(profile).between(0.0, profile.length()) <= ROUGHEST_UNLABELED;
        if height_unit.is_none() && (has_imperial || !is_usual()) {
            return Err(unclear("heights", "height_unit"));
        }
        let assumed = match (distance_unit, height_unit) {
            (Some(_), Some(_)) => return Ok(None),
            (None, Some(_)) => "distances",
            (Some(_), None) => "heights",
            (None, None) => "distances and heights",
        };
        Ok(Some(format!("the profile's {assumed} have no unit, and are taken as meters")))
    }
}

/// The rows of the `columns` of distance and height, times their `scales`, by rising distance. The
/// table may run either way. A repeated row counts once, and one with no distance is left out.
fn rising_points(
    table: &Table,
    columns: [usize; 2],
    scales: [f64; 2],
    warnings: &mut Vec<String>,
) -> Result<Vec<[f64; 2]>, Error> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    let mut is_rising = None;
    let mut without_distance = 0;
    for (row, pair) in table.numbers(&columns)?.chunks(2).enumerate() {
        let point @ [distance, _] = [pair[0] * scales[0], pair[1] * scales[1]];
        if distance.is_nan() {
            without_distance += 1;
            continue;
        }
        if let Some(axis) = point.iter().position(|value| value.abs() > 1e9) {
            return Err(table.error(row, columns[axis], "is beyond any road; correct it"));
        }
        if let Some(&last @ [last_distance, _]) = points.last() {
            if last == point {
                continue;
            }
            let rises = distance > last_distance;
            if distance == last_distance || *is_rising.get_or_insert(rises) != rises {
                let advice = "repeats a distance or turns back; keep one pass, in order";
                return Err(table.error(row, columns[0], advice));
            }
        }
        points.push(point);
    }
    if without_distance > 0 {
        warnings.push(format!("{without_distance} of {} rows lack a distance", table.rows()));
    }
    if is_rising == Some(false) {
        points.reverse();
    }
    Ok(points)
}
