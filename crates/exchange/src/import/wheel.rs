//! Drafts the wheel's place, size and alignment.

use std::ops::RangeInclusive;

use glam::DVec3;
use input::Message;

use super::builder::Builder;
use super::corner_points::{CornerPoints, HALF_TRACKS, TRACKS};
use super::draft::{Provenance, point};
use crate::read::Quantity::{self, *};
use crate::rounding::{six_decimals, two_digits};

/// The radii that cars' tires can have, in mm.
const RADII: RangeInclusive<f64> = 100.0..=1000.0;
/// No wheel has more toe or camber than this, in degrees.
const LARGEST_ANGLE: f64 = 15.0;
const ANY: RangeInclusive<f64> = f64::MIN..=f64::MAX;

/// A number, and where it came from.
pub(super) type Sourced = (f64, Provenance);

/// A number that the file states `within` a range, multiplied by `factor`.
pub(super) fn stated(
    corner: &CornerPoints,
    quantity: Quantity,
    within: RangeInclusive<f64>,
    factor: f64,
) -> Option<Sourced> {
    let (value, place) = corner.number(quantity, within)?;
    Some((value * factor + 0.0, Provenance::Given(place)))
}

/// Places the wheel center, and sets the tire's radius, toe and camber.
pub(super) fn add(builder: &mut Builder) -> Result<(), Message> {
    let corner = builder.corner;
    // Where it is the only point on the wheel's axis, "spindle" means the center.
    let center = corner.use_first(&["wheel_center", "spindle"]);
    let patch = corner.use_first(&["contact_patch"]).map(|patch| patch.at);
    let above_patch = center.zip(patch).map(|(center, patch)| center.at - patch);
    if above_patch.is_some_and(|above_patch| {
        !corner.scaled_range(RADII).contains(&above_patch.z)
            || above_patch.truncate().length() > 0.5 * above_patch.z
    }) {
        return Err(format!(
            "{} has its contact patch not below its wheel center; check both",
            corner.described()
        )
        .into());
    }
    let [(toe_deg, toe_provenance), (camber_deg, camber_provenance)] =
        alignment(builder, above_patch);
    let (camber_sin, camber_cos) = camber_deg.to_radians().sin_cos();
    let (toe_sin, toe_cos) = toe_deg.to_radians().sin_cos();
    // From the patch to the center, for a radius of one.
    let rise = DVec3::new(-toe_sin * camber_sin, toe_cos * camber_sin, camber_cos);

    // A guess at the wheel center's height, for a file that gives none.
    let hub_height = match corner.upper_ball() {
        Some(upper) => corner.lower_ball().midpoint(upper).z,
        None => corner.lower_ball().z + 0.35 * corner.arm_length(),
    };
    let height =
        center.map_or(hub_height, |center| center.at.z) - patch.map_or(0.0, |patch| patch.z);
    let (radius_mm, radius_provenance) = match above_patch {
        Some(above_patch) => (
            six_decimals(above_patch.z / camber_cos),
            Provenance::given("from the wheel center to the contact patch"),
        ),
        None => stated_or_assumed_radius(corner, height),
    };

    match (center, patch.or_else(|| patch_by_offsets(corner))) {
        (Some(center), _) => builder.place("wheel_center", center),
        (None, Some(patch)) => {
            let source = "one radius above the contact patch";
            // Which way OptimumKinematics applies this on each side is not documented.
            let offset = corner.number(LateralOffset, ANY).filter(|(offset, _)| *offset != 0.0);
            if let Some((offset, _)) = offset {
                builder.draft.warnings.push(format!(
                    "the file does not say which way its lateral offset of {offset} mm goes; add \
                     it to the y of `wheel_center`"
                ).into());
            }
            let provenance = match radius_provenance {
                _ if offset.is_some() => Provenance::assumed("without the lateral offset"),
                Provenance::Given(_) => Provenance::given(source),
                Provenance::Assumed(_) => Provenance::assumed(source),
            };
            builder.draft.set(
                "points.wheel_center",
                point((patch + radius_mm * rise).map(six_decimals)),
                &provenance,
            );
        }
        (None, None) => {
            let half_track = stated(corner, HalfTrack, corner.scaled_range(HALF_TRACKS), 1.0)
                .or_else(|| stated(corner, Track, corner.scaled_range(TRACKS), 0.5));
            let at = corner.wheel_position().with_z(hub_height);
            let at = at.with_y(half_track.map_or(at.y, |(half, _)| half)).round();
            builder.draft.set(
                "points.wheel_center",
                point(at),
                &Provenance::assumed("just outboard of the upright"),
            );
        }
    }
    let center = builder.draft.point("wheel_center").unwrap_or_default();
    let apart = center.distance(corner.lower_ball());
    if apart > 2.0 * radius_mm.max(0.5 * corner.arm_length()) {
        return Err(format!(
            "{} has its wheel center {apart:.0} mm from its lower ball joint; give both from one origin",
            corner.described()
        ).into());
    }
    builder.tire_radius_mm = radius_mm;
    builder.draft.set("wheel.radius_mm", radius_mm, &radius_provenance);
    builder.draft.set("wheel.toe_deg", toe_deg, &toe_provenance);
    builder.draft.set("wheel.camber_deg", camber_deg, &camber_provenance);
    Ok(())
}

/// Toe and camber: as stated, or from a second point on the wheel's axis, or from how far the
/// center is `above_patch`.
fn alignment(builder: &mut Builder, above_patch: Option<DVec3>) -> [Sourced; 2] {
    let corner = builder.corner;
    // The toe and the camber of the wheel's axis, in degrees.
    let axis = corner.at("wheel_center").zip(corner.at("spindle")).and_then(|(center, spindle)| {
        let outward = ((center - spindle) * (center.y - spindle.y).signum()).try_normalize()?;
        Some([(-outward.x).atan2(outward.y), -outward.z.asin()].map(f64::to_degrees))
    });
    let from_axis = |angle: usize| {
        let angles =
            axis.filter(|angles| angles.iter().all(|angle| angle.abs() < LARGEST_ANGLE))?;
        Some((
            six_decimals(angles[angle]),
            Provenance::Given(format!("from {}", corner.use_first(&["spindle"])?.name)),
        ))
    };
    let angle = |quantity, sign| stated(corner, quantity, -LARGEST_ANGLE..=LARGEST_ANGLE, sign);
    let toe = (angle(ToeIn, 1.0))
        .or_else(|| {
            angle(ToeOut, -1.0)
                .map(|(toe, _)| (toe, Provenance::given("the file's positive toe is toe-out")))
        })
        .or_else(|| from_axis(0))
        .or_else(|| {
            angle(Toe, 1.0)
                .map(|(toe, _)| (toe, Provenance::assumed("the file's positive toe is toe-in")))
        });
    let lean = above_patch
        .map(|above_patch| six_decimals(above_patch.y.atan2(above_patch.z).to_degrees()));
    // A patch straight below the center is more often a convenience than a measurement.
    let lean = lean.filter(|lean| *lean != 0.0 && lean.abs() < LARGEST_ANGLE);
    let camber = (angle(Camber, 1.0).or_else(|| from_axis(1)))
        .or(lean
            .map(|lean| (lean, Provenance::given("from the wheel center and the contact patch"))));
    if let (Some((toe, _)), Some((camber, _))) = (&toe, &camber) {
        builder
            .draft
            .conclusions
            .push(format!("static toe-in is {toe:.3} deg, and camber {camber:.3} deg"));
    }
    [toe, camber].map(|angle| angle.unwrap_or((0.0, Provenance::assumed(""))))
}

/// OptimumKinematics gives the patch as a half track and three offsets.
fn patch_by_offsets(corner: &CornerPoints) -> Option<DVec3> {
    let offset = |quantity| corner.number(quantity, ANY).map(|(offset, _)| offset);
    let z = offset(VerticalOffset)?;
    let y = corner.number(HalfTrack, corner.scaled_range(HALF_TRACKS))?.0;
    let x = offset(LongitudinalOffset).unwrap_or(0.0) * if corner.x_forward { -1.0 } else { 1.0 };
    Some(DVec3::new(x, y, z))
}

/// The tire's radius as stated, or else the wheel center's `height` if the origin may be on the ground.
fn stated_or_assumed_radius(corner: &CornerPoints, height: f64) -> Sourced {
    let given = stated(corner, Radius, corner.scaled_range(RADII), 1.0)
        .or_else(|| stated(corner, Diameter, corner.scaled_range(200.0..=2000.0), 0.5));
    let half_track = corner.wheel_position().y;
    if let Some(radius) = given {
        radius
    } else if corner.scaled_range(170.0..=600.0).contains(&height) && height < half_track {
        (height.round(), Provenance::assumed("the wheel center's height"))
    } else {
        (two_digits(0.4 * half_track), Provenance::assumed("in scale with the track"))
    }
}
