//! Recognizes lengths that are not in millimeters.
//!
//! Any car from a 1:10 model to a truck is accepted, so size alone proves little. A wrong unit
//! shows in the proportions: between the points, and the wheel and the wheelbase.

use input::Invalid;

use crate::SuspensionFile;

/// A 1:10 model of a small race car has 55, and a truck in inches has 42.
const SMALLEST_HALF_TRACK_MM: f64 = 45.0;

pub(crate) fn check_units(file: &SuspensionFile) -> Result<(), Invalid> {
    let center = file.points["wheel_center"];
    let mut distances: Vec<_> = file.points.values().map(|point| point.distance(center)).collect();
    distances.sort_by(f64::total_cmp);
    // Three quarters of the points lie within this distance of the wheel center. It is about 400 mm
    // on a passenger car, and a few mistyped points do not change it.
    let linkage_size = distances[distances.len() * 3 / 4];
    // The size stands in where the origin is misplaced, which the check of the axes reports.
    let half_track = center.0[1].abs().max(linkage_size);

    if let Some(cause) = wrong_unit_of_points(file, linkage_size, half_track) {
        let message = format!("most lie within {linkage_size:.3} mm of the wheel center: {cause}");
        return Err(Invalid::new("points", message));
    }
    for (name, point) in &file.points {
        let key = format!("points.{name}");
        let is_at_origin = point.0.iter().all(|value| value.abs() < (linkage_size / 60.0).min(5.0));
        let is_in_meters = is_at_origin && point.0[1].fract() != 0.0;
        let advice = "this point seems to be in meters; multiply it by 1000";
        Invalid::unless(!is_in_meters, &key, advice)?;
        let is_near = point.distance(center) < 10.0 * linkage_size;
        Invalid::unless(is_near, &key, "this point is far from all others; check its digits")?;
    }
    for (key, length, least) in [
        ("wheel.radius_mm", file.wheel.radius_mm, 0.12 * linkage_size),
        ("vehicle.wheelbase_mm", file.vehicle.wheelbase_mm, linkage_size),
        ("vehicle.cg_height_mm", file.vehicle.cg_height_mm, 0.12 * linkage_size),
    ] {
        let message = "this is tiny beside the linkage, as if in meters or inches; give it in mm";
        Invalid::unless(length > least, key, message)?;
    }
    let is_in_scale = file.wheel.radius_mm < 3.0 * half_track;
    Invalid::unless(is_in_scale, "wheel.radius_mm", "this dwarfs the linkage; give both in mm")
}

/// The unit that the points as a whole seem to be in, with the remedy, unless it is millimeters.
fn wrong_unit_of_points(
    file: &SuspensionFile,
    linkage_size: f64,
    half_track: f64,
) -> Option<&'static str> {
    // A wheel's radius is a third to two thirds of the half track, and a wheelbase 2 to 8 times it.
    let is_dwarfed =
        file.wheel.radius_mm > 1.5 * half_track && file.vehicle.wheelbase_mm > 12.0 * half_track;
    match linkage_size {
        ..4.0 => Some("they seem to be in meters; multiply them by 1000"),
        3000.0.. => Some("were millimeters converted as though they were inches? Give them in mm"),
        _ if is_dwarfed => Some(
            "beside the wheel's radius and the wheelbase they seem to be in inches or centimeters; \
             multiply them by 25.4 or 10",
        ),
        _ if half_track < SMALLEST_HALF_TRACK_MM => Some(
            "that is too small even for a 1:10 model, so the lengths seem to be in inches; \
             multiply them by 25.4",
        ),
        _ => None,
    }
}
