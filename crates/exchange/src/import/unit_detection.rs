//! Works out the unit of a file's lengths, from what it states and from the size of a car.

use std::ops::RangeInclusive;

use foundation::units::Unit;
use input::{Message, Remedy};

use super::corner_points::CornerPoints;
use crate::text::one_line;
use crate::units::{self, LengthUnit};

/// The unit that the file states for a corner's first row. Rows that state another are converted to
/// it. An unknown unit is an error, unless the user's choice overrules it.
pub(super) fn stated_unit(
    corner: &mut CornerPoints,
    is_overruled: bool,
) -> Result<Option<Unit>, Message> {
    let parsed = corner.parsed;
    let mut first = None;
    for point in corner.points.values_mut() {
        let Some(text) = parsed.unit_of(&parsed.rows[point.row]) else { continue };
        match units::length(text) {
            Some(unit) => point.at *= unit.size / first.get_or_insert(unit).size,
            None if is_overruled => {}
            None => {
                let fault = format!("`{}` is no known unit of length; correct it", one_line(text));
                return Err(Message::from(fault).with(Remedy::option("or state the unit", "units")));
            }
        }
    }
    Ok(first)
}

/// The half track in the file's unit. Where the origin is off the center line, it is taken as 1.8
/// times the lower arm's length.
fn half_track(corner: &CornerPoints) -> f64 {
    let (arm, wheel) = (corner.arm_length(), corner.wheel_position().y);
    if corner.is_centered() && wheel < 5.0 * arm { wheel } else { 1.8 * arm }
}

/// The stated unit, or else the one in which the corner is a car's.
fn unit_of(corner: &CornerPoints, declared: Option<Unit>) -> Result<Unit, Message> {
    // No vehicle and no model of one has a half track outside this, in mm.
    const POSSIBLE: RangeInclusive<f64> = 5.0..=5000.0;
    let half_track = half_track(corner);
    if let Some(unit) = declared.filter(|unit| POSSIBLE.contains(&(half_track * unit.size))) {
        return Ok(unit);
    }
    let fits = |unit: LengthUnit, range: RangeInclusive<f64>| {
        range.contains(&(half_track * unit.unit().size))
    };
    // Only inches and centimeters can be mistaken for each other.
    let likely = LengthUnit::ALL.into_iter().filter(|&unit| match unit {
        LengthUnit::Millimeter | LengthUnit::Meter => fits(unit, 130.0..=3000.0),
        LengthUnit::Centimeter | LengthUnit::Inch => fits(unit, 400.0..=1250.0),
    });
    let likely: Vec<_> = likely.collect();
    match likely.as_slice() {
        [only] => Ok(only.unit()),
        [] => Err(Message::from("the points fit no car in mm, cm, m or inches; check them")
            .with(Remedy::option("or state the unit", "units"))),
        _ => {
            let mut doubt = Message::from("the unit is in doubt");
            for choice in likely {
                let action =
                    format!("choose a track of {:.0} mm", 2.0 * half_track * choice.unit().size);
                doubt = doubt.with(Remedy::option_as(action, "units", choice));
            }
            Err(doubt)
        }
    }
}

/// Settles the unit of a corner whose points are in Jounce's axes, and notes how. A unit that the
/// user has `given` overrules the one that the file has `declared`.
pub(super) fn choose_unit(
    corner: &mut CornerPoints,
    declared: Option<Unit>,
    given: Option<LengthUnit>,
) -> Result<Unit, Message> {
    let unit = match given {
        Some(given) => given.unit(),
        None => unit_of(corner, declared)?,
    };
    let mut conclusion = format!("lengths are in {}", unit.name);
    if let Some(wrong) = declared.filter(|&declared| declared != unit) {
        conclusion += &format!(", though the file says {}", wrong.name);
        if given.is_none() {
            let track_m = 2e-3 * half_track(corner) * wrong.size;
            corner
                .warnings
                .push(format!("{conclusion}: in those, the track would be {track_m:.3} m").into());
        }
    }
    if declared.is_none() && given.is_none() && unit == LengthUnit::Centimeter.unit() {
        let warning = "the file states no unit, and fits a car in centimeters; if it is a 1:10 \
                       model in millimeters, state that unit";
        corner.warnings.push(warning.into());
    }
    corner.conclusions.push(conclusion);
    Ok(unit)
}
