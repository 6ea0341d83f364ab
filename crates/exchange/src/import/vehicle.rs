//! Drafts the car around a corner: its wheelbase, its center of gravity, and its brake and drive shares.

use super::builder::Builder;
use super::corner_points::{CornerPoints, WHEELBASES};
use super::draft::Provenance;
use super::wheel::{Sourced, stated};
use crate::read::Quantity;
use crate::rounding::{six_decimals, two_digits};

/// Sets each value as stated, or else in scale with the wheel. `all` has the file's other corners.
pub(super) fn add(builder: &mut Builder, all: &[CornerPoints]) {
    let corner = builder.corner;
    let in_tire_radii = |radii: f64| {
        (two_digits(radii * builder.tire_radius_mm), Provenance::assumed("in scale with the wheel"))
    };
    let wheelbase = stated(corner, Quantity::Wheelbase, corner.scaled_range(WHEELBASES), 1.0)
        .or_else(|| between_axles(corner, all))
        .unwrap_or(in_tire_radii(8.0));
    let cg_height = stated(corner, Quantity::CgHeight, corner.scaled_range(100.0..=3000.0), 1.0)
        .unwrap_or(in_tire_radii(1.6));
    let brake_share =
        share(corner, Quantity::BrakeShare).unwrap_or((0.65, Provenance::assumed("")));

    let mut values = vec![
        ("wheelbase_mm", wheelbase),
        ("cg_height_mm", cg_height),
        ("front_brake_share", brake_share),
    ];
    if let Some((front, provenance)) = share(corner, Quantity::FrontDriveShare) {
        values
            .push(("drive_share", (if builder.is_rear { 1.0 - front } else { front }, provenance)));
    }
    for (key, (value, provenance)) in values {
        builder.draft.set(&format!("vehicle.{key}"), six_decimals(value), &provenance);
    }
}

/// A share that the file states as a fraction or in percent.
fn share(corner: &CornerPoints, quantity: Quantity) -> Option<Sourced> {
    stated(corner, quantity, 0.0..=1.0, 1.0).or_else(|| stated(corner, quantity, 1.0..=100.0, 0.01))
}

/// The distance to a wheel of the other axle, on the same side if possible, if it can be a wheelbase.
fn between_axles(corner: &CornerPoints, all: &[CornerPoints]) -> Option<Sourced> {
    let others: Vec<_> = all.iter().filter(|other| other.label.axle != corner.label.axle).collect();
    let other =
        others.iter().find(|other| other.label.side == corner.label.side).or(others.first())?;
    let distance = six_decimals((other.wheel_position().x - corner.wheel_position().x).abs());
    let is_possible = corner.scaled_range(WHEELBASES).contains(&distance);
    is_possible.then(|| (distance, Provenance::given("between the two axles")))
}
