//! Chrono's templates, held to what Chrono's own source makes of them.

use serde_json::{Value, json};
use suspension::{LoadCase, Output};

use crate::*;

fn edited(name: &str, edit: impl Fn(&mut Value)) -> String {
    let mut file = serde_json::from_str(&case(name)).unwrap();
    edit(&mut file);
    file.to_string()
}

/// The spring's length in the design position of the cases with a preload and a curve.
fn design_length() -> f64 {
    (40.0_f64.powi(2) + 100.0_f64.powi(2) + 500.0_f64.powi(2)).sqrt()
}

/// The spring's push at zero travel, by virtual work.
fn push(car: &Car) -> f64 {
    car.at_rest(Output::VerticalForce) / car.at_rest(Output::MotionRatio)
}

#[test]
fn a_curve_is_tension_against_extension() {
    // These two have one geometry, so their wheel loads are as their springs' forces.
    let [curved, linear] =
        ["chrono_curve.json", "chrono_preload.json"].map(|name| Car::of(&case(name)));
    let shortening = 511.5 - design_length();
    let forces = [8000.0 + 120.0 * shortening, 6000.0 + 60.0 * shortening];
    assert_close(push(&curved) / push(&linear), forces[0] / forces[1], 1e-6);
    assert_close(curved.at_rest(Output::VerticalForce), 4120.0, 5.0);
    let car = Car::of(&case("progressive_spring.json"));
    assert_close(car.at_rest(Output::VerticalForce), 3230.0, 1.0);
    car.assert_says("[50.0, 5000.0],\n  [100.0, 14000.0]");
    let reduced = Car::of(&case("chrono_reduced_curve.json"));
    reduced.assert_near("spring.rate_N_per_mm", &[100.0]);
    reduced.assert_says("spring_lower = \"upright\"");
}

#[test]
fn a_preload_adds_to_a_rate_and_to_a_curve() {
    let car = Car::of(&case("chrono_preload.json"));
    assert_close(car.at_rest(Output::VerticalForce), 3090.0, 5.0);
    let curve = Car::of(&case("chrono_curve.json"));
    let preloaded =
        Car::of(&edited("chrono_curve.json", |file| file["Spring"]["Preload"] = json!(900)));
    let force = 8000.0 + 120.0 * (611.5 - design_length() - 100.0);
    assert_close(push(&preloaded) / push(&curve), (force + 900.0) / force, 1e-6);
}

#[test]
fn a_shock_adds_its_stiffness_or_is_refused() {
    let with_shock = |x: f64| {
        edited("chrono_preload.json", |file| {
            file["Shock"] = json!({"Location Chassis": [x, 0.5, 0.35], "Location Arm": [0.0, 0.6, -0.15],
                "Spring Coefficient": 20000, "Free Length": 0.5515});
        })
    };
    let car = Car::of(&with_shock(-0.04));
    car.assert_near("spring.rate_N_per_mm", &[80.0]);
    car.assert_near("spring.free_length_mm", &[511.5 + (6000.0 + 20.0 * 40.0) / 80.0]);
    assert!(refusal(&with_shock(-0.1)).contains("`Shock` is a spring too"));
}

#[test]
fn a_map_gives_its_force_at_zero_speed() {
    let car = Car::of(&edited("chrono_preload.json", |file| {
        file["Spring"]["Deformation"] = json!([0.4, 0.6]);
        file["Spring"]["Map Data"] = json!([[-1, -9000, -1000], [1, -7000, 1000]]);
    }));
    car.assert_near("spring.rate_N_per_mm", &[40.0]);
    car.assert_near("spring.free_length_mm", &[600.0 + 6000.0 / 40.0]);
}

#[test]
fn stops_act_along_the_spring_wherever_the_shock_is() {
    let forces = |shock_x: f64, shortest: f64| {
        let car = Car::of(&edited("chrono_preload.json", |file| {
            file["Spring"]["Minimum Length"] = json!(shortest / 1e3);
            file["Spring"]["Maximum Length"] = json!(0.52);
            file["Shock"] = json!({"Location Chassis": [shock_x, 0.5, 0.35], "Location Arm": [0.0, 0.6, -0.15]});
        }));
        let analysis = car.suspension.analyze();
        analysis.curve(LoadCase::ParallelTravel, Output::VerticalForce).unwrap().to_vec()
    };
    // Pressed in by 15 mm, Chrono's stop pushes with 1,750 N.
    let (free, pressed) = (forces(-0.04, 300.0), forces(-0.04, design_length() + 15.0));
    let spring = 6000.0 + 60.0 * (511.5 - design_length());
    assert_close(pressed[10] / free[10], (spring + 1750.0) / spring, 1e-6);
    for (apart, together) in forces(-0.2, design_length() + 15.0).into_iter().zip(pressed) {
        assert_close(apart, together, 0.01);
    }
}

#[test]
fn a_strut_slides_along_the_spring() {
    let car = Car::of(&case("chrono_strut_axis.json"));
    assert_close(car.at_rest(Output::Caster), 5.27, 0.01);
    assert_close(car.at_rest(Output::KingpinInclination), 12.99, 0.01);
    car.assert_points(&[
        ("strut_lower", [40.0, 650.0, 200.0]),
        ("damper_top", [-30.0, 520.0, 450.0]),
    ]);
    car.assert_says("damper_top = \"chassis\"");
}

#[test]
fn an_arm_has_one_bushing_midway_between_its_pivots() {
    let car = Car::of(&case("chrono_bushing.json"));
    car.assert_points(&[("lca_pivot", [0.0, 425.0, -147.5]), ("uca_pivot", [175.0, 470.0, 227.5])]);
    car.assert_near("bushings.lca_pivot.stiffness_N_per_mm", &[70_000.0; 3]);
    car.assert_near(
        "bushings.lca_pivot.rotational_Nmm_per_deg",
        &[1_745_329.252, 1_745_329.252, 0.0],
    );
    assert!(!car.imported.source.text().contains("bushings.lca_front"));

    // With stiff enough rubber, the parts that are written move as the built-in layout does.
    let rubber = json!({"Stiffness Linear": 1e11, "Stiffness Rotational": 1e10});
    for name in ["chrono_preload.json", "chrono_strut_axis.json"] {
        let text = edited(name, |file| file["Lower Control Arm"]["Bushing Data"] = rubber.clone());
        let (stiff, rigid) = (Car::of(&text), Car::of(&case(name)));
        stiff.assert_says("[parts]");
        for output in [Output::MotionRatio, Output::Caster, Output::KingpinInclination] {
            assert_close(stiff.at_rest(output), rigid.at_rest(output), 1e-3);
        }
    }
}

#[test]
fn a_tie_rod_with_a_mass_has_two_bushings_in_series() {
    let text = edited("chrono_preload.json", |file| {
        file["Tierod"]["Bushing Data"] =
            json!({"Stiffness Linear": 8e6, "Stiffness Rotational": 1});
        file["Tierod"]["Mass"] = json!(2);
    });
    Car::of(&text).assert_near("links.tierod.stiffness_N_per_mm", &[4000.0]);
    Car::of(&text.replace("Mass", "Radius")).assert_says("Not used:\n#   Tierod Bushing Data");
}

#[test]
fn x_points_forward_whatever_the_pivots_are_called() {
    let text = case("chrono_preload.json").replace("Chassis Front", "Q");
    let swapped = text
        .replace("Chassis Back", "Chassis Front")
        .replace("Location Q", "Location Chassis Back");
    Car::of(&swapped).assert_points(&[("tierod_inner", [200.0, 400.0, 0.0])]);
}

/// A rear axle in Chrono's form, with these parts beside its spindle and its spring.
fn axle(template: &str, seat: &str, parts: Value) -> Car {
    let mut file = json!({"Name": "Rear", "Template": template, "Spindle": {"COM": [0, 0.75, 0]},
        "Spring": {"Location Chassis": [0, 0.5, 0.4], seat: [0, 0.5, 0.1],
            "Spring Coefficient": 40000, "Free Length": 0.42}});
    file.as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    Car::of(&file.to_string())
}

fn figure(car: &Car, name: &str) -> f64 {
    car.suspension.gradients().iter().find(|figure| figure.name == name).unwrap().value
}

fn link(chassis: [f64; 3], other: &str, at: [f64; 3]) -> Value {
    json!({"Location Chassis": chassis, other: at})
}

#[test]
fn trailing_arms_swing_about_their_pivots() {
    let arm =
        json!({"Location Chassis Inner": [0.4, 0.2, 0], "Location Chassis Outer": [0.5, 0.6, 0]});
    let car = axle("SemiTrailingArm", "Location Arm", json!({"Trailing Arm": arm}));
    // The hinge's line passes 537.5 mm ahead of the wheel center, and 475 mm ahead of the spring.
    assert_close(figure(&car, "side_swing_arm_mm"), -537.5, 1e-3);
    assert_close(car.at_rest(Output::MotionRatio), 475.0 / 537.5, 1e-6);

    let mut bushed = arm.clone();
    bushed["Bushing Data"] = json!({"Stiffness Linear": 8e6, "Stiffness Rotational": 2e5});
    let car = axle("SemiTrailingArm", "Location Arm", json!({"Trailing Arm": bushed}));
    car.assert_near("points.arm_pivot", &[-450.0, 400.0, 0.0]);
    car.assert_near("bushings.arm_pivot.stiffness_N_per_mm", &[8000.0; 3]);

    let car = axle(
        "ThreeLinkIRS",
        "Location Arm",
        json!({
            "Trailing Arm": {"Location Chassis": [0.6, 0.55, 0]},
            "Upper Link": link([0.0, 0.2, 0.1], "Location Arm", [0.0, 0.7, 0.1]),
            "Lower Link": link([0.0, 0.1, -0.1], "Location Arm", [0.0, 0.7, -0.1]),
        }),
    );
    // Level links leave the camber as it is, so the arm turns about a lateral line.
    assert_close(figure(&car, "side_swing_arm_mm"), -600.0, 1e-3);
    assert_close(figure(&car, "camber_gain_deg_per_m"), 0.0, 1e-4);
}

#[test]
fn solid_axles_roll_about_what_holds_them_sideways() {
    let rod = link([-0.1, 0.5, 0.05], "Location Axle", [-0.1, -0.5, 0.05]);
    let level = |y, z| link([0.6, y, z], "Location Axle", [0.0, y, z]);
    let tube = json!({"Location Connector Chassis": [1.2, 0, 0.05], "COM": [0, 0, 0]});
    for (template, parts) in [
        (
            "SolidThreeLinkAxle",
            json!({"Longitudinal Link": level(0.5, -0.1),
            "Triangular Link": link([0.5, 0.3, 0.05], "Location Axle", [0.0, 0.0, 0.05])}),
        ),
        (
            "SolidAxle",
            json!({"Lower Link": level(0.5, -0.1), "Upper Link": level(0.4, 0.15),
            "Knuckle": {"Location Lower": [0, 0.7, -0.1], "Location Upper": [0, 0.68, 0.1]}, "Trackbar": rod}),
        ),
        (
            "RigidPanhardAxle",
            json!({"Axle Tube": tube, "Panhard Rod": rod, "Anti Roll Bar":
            {"Location Chassis": [0.4, 0.4, 0], "Location Axle": [0, 0.4, 0], "Rotational Stiffness": 1000}}),
        ),
        (
            "PushPipeAxle",
            json!({"Axle Tube": tube, "Panhard Rod":
            {"Location Connector Chassis": [-0.1, 0.5, 0.05], "Location Connector Axle": [-0.1, -0.5, 0.05]}}),
        ),
        (
            "DeDionAxle",
            json!({"Axle Tube": tube, "Watt Mechanism": {
            "Location Left Link to Chassis": [-0.2, 0.45, 0.1], "Location Left Link to Center": [-0.2, 0, 0.1],
            "Location Right Link to Chassis": [-0.2, -0.45, 0], "Location Right Link to Center": [-0.2, 0, 0]}}),
        ),
    ] {
        let car = axle(template, "Location Axle", parts);
        let height = figure(&car, "roll_center_height_mm") - car.suspension.wheel_radius_mm();
        // The five links that stretch move it a little.
        assert_close(height, 50.0, if template == "SolidAxle" { 0.2 } else { 0.01 });
        assert_close(car.at_rest(Output::VerticalForce), 4800.0, 1.0);
        // Chrono's y points left, and a rod that the car has only one of stays on its side.
        if let Ok(end) = car.suspension.point("panhard_chassis") {
            assert_eq!(end, [100.0, -500.0, 50.0], "{template}");
        }
    }
}
