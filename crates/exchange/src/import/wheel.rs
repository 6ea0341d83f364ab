//! The wheel's place, size and alignment, and the car around it.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::corners::Assembly;
use super::linkage::Build;
use crate::draft::{Basis, fine, point, rough};
use crate::read::Quantity::{self, *};

const RADII: RangeInclusive<f64> = 100.0..=1000.0;
pub(super) const WHEELBASES: RangeInclusive<f64> = 800.0..=10_000.0;
pub(super) const HALF_TRACKS: RangeInclusive<f64> = 130.0..=3000.0;
pub(super) const TRACKS: RangeInclusive<f64> = 260.0..=6000.0;
/// No wheel is set at more than this, in degrees.
const LEAN: f64 = 15.0;
const ANY: RangeInclusive<f64> = f64::MIN..=f64::MAX;

type Value = (f64, Basis);

fn stated(
    corner: &Assembly,
    quantity: Quantity,
    within: RangeInclusive<f64>,
    factor: f64,
) -> Option<Value> {
    corner
        .number(quantity, within)
        .map(|(value, place)| (value * factor + 0.0, Basis::Given(place)))
}

pub(super) fn add(build: &mut Build) -> Result<(), String> {
    let corner = build.corner;
    // Where it is the only point on the wheel's axis, "spindle" means the center.
    let center = corner.take(&["wheel_center", "spindle"]);
    let patch = corner.take(&["contact_patch"]).map(|patch| patch.at);
    let drop = center.zip(patch).map(|(center, patch)| center.at - patch);
    if drop.is_some_and(|drop| {
        !corner.sizes(RADII).contains(&drop.z) || drop.truncate().length() > 0.5 * drop.z
    }) {
        return Err(format!(
            "{} has its contact patch not below its wheel center; check both",
            corner.described()
        ));
    }
    let [toe, camber] = alignment(build, drop);
    let (sin, cos) = camber.0.to_radians().sin_cos();
    let (toe_sin, toe_cos) = toe.0.to_radians().sin_cos();
    // From the patch to the center, for a radius of one.
    let rise = DVec3::new(-toe_sin * sin, toe_cos * sin, cos);

    let hub_height = match corner.upper_ball() {
        Some(upper) => corner.lower_ball().midpoint(upper).z,
        None => corner.lower_ball().z + 0.35 * corner.arm_length(),
    };
    let height =
        center.map_or(hub_height, |center| center.at.z) - patch.map_or(0.0, |patch| patch.z);
    let radius = (drop.map(|drop| {
        (fine(drop.z / cos), Basis::given("from the wheel center to the contact patch"))
    }))
    .or_else(|| stated(corner, Radius, corner.sizes(RADII), 1.0))
    .or_else(|| stated(corner, Diameter, corner.sizes(200.0..=2000.0), 0.5))
    .unwrap_or_else(|| match height {
        _ if corner.sizes(170.0..=600.0).contains(&height) && height < corner.hub().y => {
            (height.round(), Basis::assumed("the wheel center's height"))
        }
        _ => (rough(0.4 * corner.hub().y), Basis::assumed("in scale with the track")),
    });

    match (center, patch.or_else(|| patch_by_offsets(corner))) {
        (Some(center), _) => build.place("wheel_center", center),
        (None, Some(patch)) => {
            let source = "one radius above the contact patch";
            // Which way OptimumKinematics applies this on each side is not documented.
            let offset = corner.number(LateralOffset, ANY).filter(|(offset, _)| *offset != 0.0);
            if let Some((offset, _)) = offset {
                build.file.warnings.push(format!(
                    "the file does not say which way its lateral offset of {offset} mm goes; add \
                     it to the y of `wheel_center`"
                ));
            }
            let basis = match radius.1 {
                _ if offset.is_some() => Basis::assumed("without the lateral offset"),
                Basis::Given(_) => Basis::given(source),
                Basis::Assumed(_) => Basis::assumed(source),
            };
            build.file.set(
                "points.wheel_center",
                point((patch + radius.0 * rise).map(fine)),
                &basis,
            );
        }
        (None, None) => {
            let half_track = stated(corner, HalfTrack, corner.sizes(HALF_TRACKS), 1.0)
                .or_else(|| stated(corner, Track, corner.sizes(TRACKS), 0.5));
            let at = corner.hub().with_z(hub_height);
            let at = at.with_y(half_track.map_or(at.y, |(half, _)| half)).round();
            build.file.set(
                "points.wheel_center",
                point(at),
                &Basis::assumed("just outboard of the upright"),
            );
        }
    }
    let center = build.file.point("wheel_center").unwrap_or_default();
    let apart = center.distance(corner.lower_ball());
    if apart > 2.0 * radius.0.max(0.5 * corner.arm_length()) {
        return Err(format!(
            "{} has its wheel center {apart:.0} mm from its lower ball joint; give both from one origin",
            corner.described()
        ));
    }
    build.radius = radius.0;
    for (key, (value, basis)) in [("radius_mm", radius), ("toe_deg", toe), ("camber_deg", camber)] {
        build.file.set(&format!("wheel.{key}"), value, &basis);
    }
    Ok(())
}

/// Toe and camber: as stated, or from a second point on the wheel's axis, or from the `drop`
/// between the center and the patch.
fn alignment(build: &mut Build, drop: Option<DVec3>) -> [Value; 2] {
    let corner = build.corner;
    let axis = corner.at("wheel_center").zip(corner.at("spindle")).and_then(|(center, spindle)| {
        let outward = ((center - spindle) * (center.y - spindle.y).signum()).try_normalize()?;
        Some([(-outward.x).atan2(outward.y), -outward.z.asin()].map(f64::to_degrees))
    });
    let from_axis = |angle: usize| {
        let angles = axis.filter(|angles| angles.iter().all(|angle| angle.abs() < LEAN))?;
        Some((
            fine(angles[angle]),
            Basis::Given(format!("from {}", corner.take(&["spindle"])?.name)),
        ))
    };
    let angle = |quantity, sign| stated(corner, quantity, -LEAN..=LEAN, sign);
    let toe = (angle(ToeIn, 1.0))
        .or_else(|| {
            angle(ToeOut, -1.0)
                .map(|(toe, _)| (toe, Basis::given("the file's positive toe is toe-out")))
        })
        .or_else(|| from_axis(0))
        .or_else(|| {
            angle(Toe, 1.0)
                .map(|(toe, _)| (toe, Basis::assumed("the file's positive toe is toe-in")))
        });
    let lean = drop.map(|drop| fine(drop.y.atan2(drop.z).to_degrees()));
    // A patch straight below the center is more often a convenience than a measurement.
    let lean = lean.filter(|lean| *lean != 0.0 && lean.abs() < LEAN);
    let camber = (angle(Camber, 1.0).or_else(|| from_axis(1)))
        .or(lean.map(|lean| (lean, Basis::given("from the wheel center and the contact patch"))));
    if let (Some((toe, _)), Some((camber, _))) = (&toe, &camber) {
        build
            .file
            .conclusions
            .push(format!("static toe-in is {toe:.3} deg, and camber {camber:.3} deg"));
    }
    [toe, camber].map(|angle| angle.unwrap_or((0.0, Basis::assumed(""))))
}

/// OptimumKinematics gives the patch as a half track and three offsets.
fn patch_by_offsets(corner: &Assembly) -> Option<DVec3> {
    let offset = |quantity| corner.number(quantity, ANY).map(|(offset, _)| offset);
    let z = offset(VerticalOffset)?;
    let y = corner.number(HalfTrack, corner.sizes(HALF_TRACKS))?.0;
    let x = offset(LongitudinalOffset).unwrap_or(0.0) * if corner.x_forward { -1.0 } else { 1.0 };
    Some(DVec3::new(x, y, z))
}

pub(super) fn add_vehicle(build: &mut Build, all: &[Assembly]) {
    let corner = build.corner;
    let is_other_axle = |other: &&Assembly| other.corner.axle != corner.corner.axle;
    let others = || all.iter().filter(is_other_axle);
    let other = others().find(|other| other.corner.side == corner.corner.side).or(others().next());
    let between = other.map(|other| fine((other.hub().x - corner.hub().x).abs()));
    let wheelbase = stated(corner, Wheelbase, corner.sizes(WHEELBASES), 1.0).or(between
        .filter(|x| corner.sizes(WHEELBASES).contains(x))
        .map(|x| (x, Basis::given("between the two axles"))));
    let in_scale =
        |radii: f64| (rough(radii * build.radius), Basis::assumed("in scale with the wheel"));
    let share = |quantity| {
        stated(corner, quantity, 0.0..=1.0, 1.0)
            .or_else(|| stated(corner, quantity, 1.0..=100.0, 0.01))
    };
    let drive = share(FrontDriveShare)
        .map(|(front, basis)| (if build.is_rear { 1.0 - front } else { front }, basis));
    let values = [
        ("wheelbase_mm", Some(wheelbase.unwrap_or(in_scale(8.0)))),
        (
            "cg_height_mm",
            Some(
                stated(corner, CgHeight, corner.sizes(100.0..=3000.0), 1.0)
                    .unwrap_or(in_scale(1.6)),
            ),
        ),
        ("front_brake_share", Some(share(BrakeShare).unwrap_or((0.65, Basis::assumed(""))))),
        ("drive_share", drive),
    ];
    for (key, value) in values {
        if let Some((value, basis)) = value {
            build.file.set(&format!("vehicle.{key}"), fine(value), &basis);
        }
    }
}
