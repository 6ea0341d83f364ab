//! Results that a real car can have, but that deserve a second look.

use crate::mechanism::BodyId;
use crate::size::USUAL_HALF_TRACK_MM;
use crate::sweep::curve_in;
use crate::{LoadCase, Output, Suspension, Sweep};

/// Each doubt about the sweeps, as a sentence.
pub(crate) fn doubts(suspension: &Suspension, sweeps: &[Sweep]) -> Vec<String> {
    let mut doubts: Vec<_> = unlikely_values(sweeps).into_iter().map(str::to_owned).collect();
    doubts.extend(roll_center_doubts(sweeps));
    doubts.extend(unshared_bodies(suspension));
    doubts.extend(uneven_patches(suspension));
    doubts
}

/// The design position has both wheels on a level road, so a smaller tire has a lower wheel center.
fn uneven_patches(suspension: &Suspension) -> Option<String> {
    let (wheel, right) = (&suspension.mechanism.wheel, suspension.parameters.values());
    let height = |values: &[f64]| {
        values[wheel.center + 2] - values[wheel.radius] * values[wheel.camber].to_radians().cos()
    };
    let step_mm = (height(right) - height(&suspension.values_on_left(right))).abs();
    (step_mm > 0.02 * suspension.wheel_radius_mm()).then(|| {
        format!(
            "the two contact patches differ in height by {step_mm:.1} mm, and the road is taken as \
             level; check each corner's wheel center and radius"
        )
    })
}

/// A body with mounts on both sides of the car is most likely one that both corners share.
fn unshared_bodies(suspension: &Suspension) -> Vec<String> {
    let parts = &suspension.mechanism.parts;
    let is_mounted_on = |body: usize, side: f64| {
        let mut mounts =
            parts.bushings.iter().filter(|it| it.bodies == [BodyId::Chassis, BodyId::Moving(body)]);
        mounts.any(|mount| side * suspension.parameters.values[mount.point + 1] > 0.0)
    };
    let bodies = parts.bodies[..parts.mirrored.bodies].iter().enumerate();
    let unshared = bodies.filter(|&(index, body)| {
        !body.spans && is_mounted_on(index, 1.0) && is_mounted_on(index, -1.0)
    });
    let doubt = |name: &str| {
        format!(
            "`{name}` is mounted on both sides of the car, and each corner gets one of its own; if \
             they share it, list it under `spanning` and give only its right-hand mounts"
        )
    };
    unshared.map(|(_, body)| doubt(&body.name)).collect()
}

/// Values that a slip in the file gives far more often than a real car does.
fn unlikely_values(sweeps: &[Sweep]) -> Vec<&'static str> {
    let in_travel = |output| curve_in(sweeps, LoadCase::ParallelTravel, output);
    let everywhere = |output, holds: &dyn Fn(f64) -> bool| {
        in_travel(output).is_some_and(|curve| curve.iter().all(|&value| holds(value)))
    };
    let largest =
        |output| in_travel(output).unwrap_or_default().iter().copied().fold(f64::NAN, f64::max);
    let mut warnings = Vec::new();

    // On similar cars, a rate grows with the size and a force with its square.
    let size = largest(Output::WheelCenterY) / USUAL_HALF_TRACK_MM;
    if size < 0.25 && largest(Output::VerticalForce) > 1e5 * size * size {
        warnings.push(
            "the car has a model's size and a full-size car's weight; are its lengths in centimeters?",
        );
    }
    if everywhere(Output::WheelRate, &|rate| rate > 2000.0 * size) {
        warnings.push(
            "the wheel rate is far too high for a car of this size; is the spring's rate in N/m?",
        );
    }

    // Only a front axle has anti-dive. A rear axle's steer axis may lean any way.
    let is_steered_front_axle = curve_in(sweeps, LoadCase::Steering, Output::Toe).is_some()
        && in_travel(Output::AntiDive).is_some();
    if is_steered_front_axle && everywhere(Output::Caster, &|angle| angle < -1.0) {
        warnings.push("the caster is negative; does x point rearward, as it must?");
    }
    if is_steered_front_axle && everywhere(Output::KingpinInclination, &|angle| angle < -1.0) {
        warnings.push(
            "the steer axis leans outward; does x point rearward and y to the right, as they must?",
        );
    }
    warnings
}

/// The roll center is where the two wheels' force lines meet, so it says little where they are
/// nearly parallel.
fn roll_center_doubts(sweeps: &[Sweep]) -> Vec<String> {
    let curve = |output| curve_in(sweeps, LoadCase::OppositeTravel, output).unwrap_or_default();
    let lateral = curve(Output::RollCenterLateral);
    let patch_y = curve(Output::PatchY);
    let rows = lateral.len();
    let mut warnings = Vec::new();

    // The left wheel is at the opposite travel, which is the row as far from the other end.
    let are_both_solved = |row: usize| (patch_y[row] + patch_y[rows - 1 - row]).is_finite();
    let undefined = (0..rows).filter(|&row| are_both_solved(row) && lateral[row].is_nan()).count();
    if undefined > 0 {
        warnings.push(format!(
            "the roll center is undefined in {undefined} of {rows} rows, which are left empty: the \
             two wheels' force lines are parallel there, as parallel arms make them"
        ));
    }
    let largest = |curve: &[f64]| curve.iter().map(|value| value.abs()).fold(0.0, f64::max);
    if largest(lateral) > 2.0 * largest(patch_y) {
        warnings.push(format!(
            "the roll center wanders {:.1} m sideways, far outside the track: the two wheels' \
             force lines are nearly parallel, so its height says little",
            largest(lateral) / 1000.0
        ));
    }
    warnings
}
