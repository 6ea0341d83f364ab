//! Drafts what a file may state and no corner needs: the wheel's sizes, the steering ratio and bushings.

use std::ops::RangeInclusive;
use std::path::Path;

use foundation::units::INCH_MM;
use input::Error;
use suspension::Suspension;

use super::builder::Builder;
use super::corner_points::CornerPoints;
use super::draft::Provenance;
use crate::read::{Quantity, Statement};
use crate::rounding::significant;

/// A stated number that lies `within` a range, in its own unit or else with the first of some
/// `factors` that puts it there.
fn stated(
    corner: &CornerPoints,
    wanted: Quantity,
    within: RangeInclusive<f64>,
    factors: &[f64],
) -> Option<(f64, Provenance)> {
    let (value, place) = corner.fact(|statement| match *statement {
        Statement::Number { quantity, value, factor } if quantity == wanted => {
            let factors = if factor.is_some() { factor.as_slice() } else { factors };
            factors.iter().map(|factor| factor * value).find(|it| within.contains(it))
        }
        _ => None,
    })?;
    Some((significant(value, 7), Provenance::Given(place)))
}

/// Sets the tire's width, the rim's diameter, and each measured bushing whose point is placed.
pub(super) fn add(builder: &mut Builder) {
    let (corner, radius) = (builder.corner, builder.tire_radius_mm);
    // Rims are quoted in inches and tires in mm, whatever unit the points have.
    let factors = [corner.unit.size, 1.0, INCH_MM];
    for (key, quantity, within) in [
        ("wheel.width_mm", Quantity::TireWidth, 0.2 * radius..=2.0 * radius),
        ("wheel.rim_diameter_mm", Quantity::RimDiameter, 0.6 * radius..=2.0 * radius),
    ] {
        if let Some((size, provenance)) = stated(corner, quantity, within, &factors) {
            builder.draft.set(key, size, &provenance);
        }
    }
    for wanted in ["lca_front", "lca_rear", "uca_front", "uca_rear", "strut_top"] {
        let found = corner.fact(|statement| match statement {
            Statement::BushingCurves { point, bushing } if *point == wanted => {
                builder.draft.point(point).map(|_| bushing.clone())
            }
            _ => None,
        });
        if let Some((bushing, place)) = found {
            builder.draft.set_bushing(wanted, &bushing, &Provenance::Given(place));
        }
    }
}

/// Gives a finished suspension the rack and pinion that has the stated steering ratio on center.
pub(super) fn add_steering_ratio(
    builder: &mut Builder,
    suspension: Suspension,
    path: &Path,
) -> Result<Suspension, Error> {
    const KEY: &str = "steering.rack_mm_per_turn";
    let wanted = suspension
        .is_steered()
        .then(|| stated(builder.corner, Quantity::SteeringRatio, 1.0..=50.0, &[1.0]));
    let Some((ratio, provenance)) = wanted.flatten() else { return Ok(suspension) };
    // The ratio falls in proportion as the rack travels further in a turn.
    builder.draft.set(KEY, 1.0, &provenance);
    let figures = builder.draft.compile(path)?.gradients();
    match figures.iter().find(|it| it.name == "steering_ratio" && it.value.is_normal()) {
        Some(at_one) => {
            builder.draft.set(KEY, significant(at_one.value.abs() / ratio, 5), &provenance)
        }
        None => builder.draft.remove("steering"),
    }
    builder.draft.compile(path)
}
