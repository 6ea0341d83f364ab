//! The quoted figures, against plane geometry and dense sweeps.

use input::Source;
use jounce_suspension::{LoadCase, Output, Suspension};

use crate::text_of;

fn figure(suspension: &Suspension, name: &str) -> f64 {
    suspension.gradients().iter().find(|figure| figure.name == name).unwrap().value
}

fn rigid_with(points: &[(&str, &[f64])]) -> Suspension {
    let source = Source::new("", text_of("double-wishbone-rigid/suspension.toml")).unwrap();
    Suspension::from_source(&Source::new("", source.with_numbers(points.iter().copied())).unwrap())
        .unwrap()
}

/// Both arms and the tie rod aim at y = -2300, z = 200. The pivots' axes lie along x.
#[test]
fn the_instant_center_is_where_the_arms_meet() {
    let suspension = rigid_with(&[
        ("points.lca_front", &[100.0, 400.0, 200.0]),
        ("points.lca_rear", &[400.0, 400.0, 200.0]),
        ("points.lca_outer", &[267.0, 700.0, 200.0]),
        ("points.uca_front", &[100.0, 400.0, 470.0]),
        ("points.uca_rear", &[400.0, 400.0, 470.0]),
        ("points.uca_outer", &[267.0, 700.0, 500.0]),
        ("points.tierod_inner", &[380.0, 400.0, 335.0]),
        ("points.tierod_outer", &[380.0, 700.0, 350.0]),
    ]);
    let [_, y, z] = suspension.point("wheel_center").unwrap();
    for (name, expected) in [
        ("front_instant_center_y_mm", -2300.0),
        ("front_swing_arm_mm", y + 2300.0),
        ("front_instant_center_height_mm", 200.0 - (z - suspension.wheel_radius_mm())),
        // The road turns by the roll angle, and the upright by that times the half track over the swing arm.
        ("roll_camber_deg_per_deg", 1.0 - y / (y + 2300.0)),
    ] {
        let found = figure(&suspension, name);
        assert!((found / expected - 1.0).abs() < 1e-3, "{name}: {found} against {expected}");
    }
    assert!(
        figure(&suspension, "side_swing_arm_mm").is_nan(),
        "level pivots give no side-view center"
    );
}

/// Both arms' axes aim at x = 2267, z = 300. The arms and the tie rod are level in front view.
#[test]
fn the_side_view_center_is_where_the_arms_axes_meet() {
    let suspension = rigid_with(&[
        ("points.lca_front", &[67.0, 400.0, 190.0]),
        ("points.lca_rear", &[467.0, 400.0, 210.0]),
        ("points.lca_outer", &[267.0, 700.0, 200.0]),
        ("points.uca_front", &[67.0, 400.0, 520.0]),
        ("points.uca_rear", &[467.0, 400.0, 480.0]),
        ("points.uca_outer", &[267.0, 700.0, 500.0]),
        ("points.tierod_inner", &[380.0, 400.0, 335.0]),
        ("points.tierod_outer", &[380.0, 700.0, 335.0]),
    ]);
    let [x, _, z] = suspension.point("wheel_center").unwrap();
    for (name, expected) in [
        ("side_instant_center_x_mm", 2267.0),
        ("side_swing_arm_mm", 2267.0 - x),
        ("side_instant_center_height_mm", 300.0 - (z - suspension.wheel_radius_mm())),
    ] {
        let found = figure(&suspension, name);
        assert!((found / expected - 1.0).abs() < 1e-3, "{name}: {found} against {expected}");
    }
}

#[test]
fn figures_agree_with_the_curves_that_they_are_taken_from() {
    let suspension = rigid_with(&[]);
    let analysis = suspension.resampled(241).analyze();
    let curve = |case, output| analysis.curve(case, output).unwrap();
    let [travel, roll] = [LoadCase::ParallelTravel, LoadCase::OppositeTravel];
    let change = |case, output| curve(case, output)[121] - curve(case, output)[119];
    let height = |row: usize| {
        curve(travel, Output::PatchY)[row] * curve(travel, Output::PatchLateralSlope)[row]
    };
    assert!((height(120) - figure(&suspension, "roll_center_height_mm")).abs() < 1e-3);
    let (ratio, length) = (curve(travel, Output::MotionRatio), curve(travel, Output::SpringLength));
    for (name, expected) in [
        ("roll_steer_deg_per_deg", change(roll, Output::Toe) / change(roll, Output::RollAngle)),
        (
            "roll_center_lateral_mm_per_deg",
            change(roll, Output::RollCenterLateral) / change(roll, Output::RollAngle),
        ),
        (
            "roll_center_rise_mm_per_m",
            1e3 * (height(121) - height(119)) / change(travel, Output::WheelCenterZ),
        ),
        ("ackermann_at_lock_pct", curve(LoadCase::Steering, Output::Ackermann)[240]),
        ("motion_ratio_progression_pct", 100.0 * (ratio[240] / ratio[0] - 1.0)),
        ("damper_stroke_mm", length[0] - length[240]),
    ] {
        let found = figure(&suspension, name);
        assert!((found / expected - 1.0).abs() < 2e-3, "{name}: {found} against {expected}");
    }
}

#[test]
fn aligning_compliance_is_quoted_even_if_the_file_does_not_sweep_the_torque() {
    let suspension = crate::load("five-link-compliant/suspension.toml");
    assert!(suspension.cases().all(|case| case != jounce_suspension::LoadCase::AligningTorque));
    let figures = suspension.gradients();
    let compliance = figures.iter().find(|it| it.name == "aligning_steer_deg_per_kNm").unwrap();
    assert!(compliance.value > 0.0, "the wheel turns with the torque");
}
