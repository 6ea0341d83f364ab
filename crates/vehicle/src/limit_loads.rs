//! The wheels' loads at a car's limits, as cases for a suspension's `[loads]`.

use indexmap::IndexMap;
use nalgebra::{Rotation3, Vector3};
use ride::GRAVITY;
use suspension::file::{DesignCase, Triple};

use crate::car::Car;
use crate::state::{Signal, Variable};
use crate::steady::Balance;

/// The directions that get a case, evenly spaced around the g-g envelope.
const NAMES: [&str; 8] = [
    "traction",
    "traction_left_turn",
    "left_turn",
    "braking_left_turn",
    "braking",
    "braking_right_turn",
    "right_turn",
    "traction_right_turn",
];

/// An axle's cases. The `limits` go once around the envelope from full traction, by the left.
pub(crate) fn load_cases(
    car: &Car,
    axle: usize,
    limits: &[Balance],
) -> IndexMap<String, DesignCase> {
    let case = |limit: &Balance| DesignCase {
        rack_mm: (axle == 0).then(|| (1e4 * limit.inputs.rack).round() / 10.0),
        left: Some(wheel_case(car, 2 * axle, limit).into()),
        ..wheel_case(car, 2 * axle + 1, limit)
    };
    let cases = limits.iter().step_by(limits.len() / NAMES.len()).map(case);
    NAMES.map(String::from).into_iter().zip(cases).collect()
}

/// One wheel's loads in the suspension file's axes, which roll and pitch with the body. The unsprung
/// mass's weight and inertia act at the wheel center.
fn wheel_case(car: &Car, wheel: usize, limit: &Balance) -> DesignCase {
    let corner = &car.corners[wheel];
    let signal = |signal: Signal| limit.evaluation.signals[signal][wheel];
    let steered = Rotation3::from_euler_angles(0.0, 0.0, signal(Signal::SteerSine).asin());
    let [roll, pitch] = [Variable::Roll, Variable::Pitch].map(|angle| limit.of_body(angle));
    let to_body = Rotation3::from_euler_angles(roll, pitch, 0.0).inverse();

    // A half-shaft's torque does not pass through the links, so its force acts at the center.
    let is_by_shaft = limit.inputs.drive_torque > 0.0 && !corner.is_driven_from_upright;
    let forward = signal(Signal::ForwardForce);
    let by_shaft = if is_by_shaft { forward } else { 0.0 };
    let at_patch = steered
        * Vector3::new(forward - by_shaft, signal(Signal::LateralForce), signal(Signal::Load));
    let acceleration = Vector3::new(
        signal(Signal::ForwardAcceleration),
        signal(Signal::LateralAcceleration),
        GRAVITY,
    );
    let at_center = steered * Vector3::x() * by_shaft - corner.mass * acceleration;

    // The rig's patch lies under the wheel center as the body sees it. On a pitched body the road's
    // lies ahead of that or behind it, and a couple makes up for the difference.
    let to_road_patch = Vector3::x() * (car.height + corner.center.z) * pitch.sin();
    let couple = Vector3::z() * signal(Signal::AligningMoment) + to_road_patch.cross(&at_patch);

    // The file's x points rearward, and its y to the right. Adding zero turns -0 into 0.
    let in_file_axes = |level: Vector3<f64>| {
        let of_body = to_body * level;
        [-of_body.x, -of_body.y, of_body.z].map(|part| part.round() + 0.0)
    };
    let [longitudinal, lateral, vertical] = in_file_axes(at_patch);
    DesignCase {
        longitudinal_n: Some(longitudinal),
        lateral_n: Some(lateral),
        vertical_n: Some(vertical.max(0.0)),
        center_n: Some(Triple(in_file_axes(at_center))),
        couple_nm: Some(Triple(in_file_axes(couple))),
        ..DesignCase::default()
    }
}
