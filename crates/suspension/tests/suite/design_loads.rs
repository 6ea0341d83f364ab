//! Named cases of combined loads, against statics by hand and against the rig's sweeps.

use std::f64::consts::PI;

use jounce_suspension::{LoadCase, LoadedCorner, Output, Side, WorstLoads};
use rand::RngExt;

use crate::{load, text_of, with_text};

type Vector = [f64; 3];

/// Six rods hold its upright: two for each wishbone, the tie rod, and the spring.
const SIX_RODS: &str = r#"
layout = "double_wishbone"
attachments = { spring_lower = "upright" }
wheel = { radius_mm = 230 }
spring = { rate_N_per_mm = 40, corner_weight_N = 700 }
vehicle = { wheelbase_mm = 1550, cg_height_mm = 290, front_brake_share = 0.6 }
load_cases = { parallel_travel_mm = 30, opposite_travel_mm = 30, steering_mm = 20 }

[points]
lca_front = [-130, 205, 118]
lca_rear = [140, 215, 122]
lca_outer = [-4, 570, 122]
uca_front = [-110, 255, 268]
uca_rear = [150, 255, 262]
uca_outer = [10, 548, 305]
tierod_inner = [-70, 215, 160]
tierod_outer = [-68, 575, 170]
spring_lower = [0, 545, 150]
spring_top = [10, 280, 520]
wheel_center = [0, 605, 230]
"#;

fn solved(suspension: &str, cases: &str) -> WorstLoads {
    with_text(&format!("{suspension}\n{cases}")).unwrap().design_loads().unwrap().figures
}

fn cross([a, b, c]: Vector, [x, y, z]: Vector) -> Vector {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

/// A force and its moment about the origin.
fn wrench(at: Vector, force: Vector) -> Vec<f64> {
    [force, cross(at, force)].concat()
}

fn position(corner: &LoadedCorner, point: &str) -> Vector {
    corner.points.iter().find(|load| load.point == point).unwrap().position_mm
}

/// Gauss-Jordan elimination, on rows that end in their right-hand sides.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    let size = rows.len();
    for column in 0..size {
        rows[column..].sort_by(|a, b| b[column].abs().total_cmp(&a[column].abs()));
        let pivot = Vec::from_iter(rows[column].iter().map(|it| it / rows[column][column]));
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(value, of_pivot)| *value -= factor * of_pivot);
        }
        rows[column] = pivot;
    }
    rows.iter().map(|row| row[size]).collect()
}

#[test]
fn leg_forces_equal_the_six_equations_of_the_upright() {
    let loads = "longitudinal_g = 2\nlateral_g = -1.5\nvertical_g = 3";
    for travel in ["", "travel_mm = 0", "travel_mm = 25\nrack_mm = 12"] {
        let worst = solved(SIX_RODS, &format!("[loads.all]\n{loads}\n{travel}"));
        let corner = &worst.corners[0];
        let rods = [
            ("lca_front_leg", "lca_outer", "lca_front"),
            ("lca_rear_leg", "lca_outer", "lca_rear"),
            ("uca_front_leg", "uca_outer", "uca_front"),
            ("uca_rear_leg", "uca_outer", "uca_rear"),
            ("tierod", "tierod_outer", "tierod_inner"),
            ("spring", "spring_lower", "spring_top"),
        ];
        let mut columns = Vec::from(rods.map(|(_, outer, inner)| {
            let [from, to] = [outer, inner].map(|point| position(corner, point));
            let [x, y, z] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
            wrench(from, [x, y, z].map(|it| it / x.hypot(y).hypot(z)))
        }));
        columns.push(wrench(position(corner, "patch"), [-1400.0, 1050.0, -2100.0]));
        let by_hand = solve((0..6).map(|row| columns.iter().map(|it| it[row]).collect()).collect());

        for ((name, ..), expected) in rods.into_iter().zip(by_hand) {
            let member = corner.member(name).unwrap();
            let beside = corner.member("bottomed_damper").filter(|_| name == "spring");
            let tension = member.tension_n + beside.map_or(0.0, |it| it.tension_n);
            assert!((tension - expected).abs() < 1e-3, "{name}: {tension} against {expected}");
            assert!(member.bending_nm < 1e-6, "{name} is a two-force member");
        }
        if travel == "travel_mm = 0" {
            let [x, y, z] = position(corner, "patch");
            assert!(x.hypot(y - 605.0).hypot(z) < 1e-6, "the hand calculation is on the drawing");
        }
    }
}

#[test]
fn the_loads_on_every_body_balance_in_random_cases() {
    let mut rng = foundation::random::stream(16, 0);
    for name in [
        "double-wishbone-rigid",
        "double-wishbone-compliant",
        "double-wishbone-equipped",
        "macpherson-rigid",
        "macpherson-compliant",
        "five-link-rigid",
        "five-link-compliant",
        "push-rod-rigid",
        "front-subframe",
        "heave-spring",
        "t-bar",
        "solid-watt",
        "twist-beam",
    ] {
        let mut cases = String::new();
        let mut vertical_g = Vec::new();
        for case in 0..6 {
            for table in [format!("loads.{case}"), format!("loads.{case}.left")] {
                let [a, b, c, d, e, f]: [f64; 6] = [0; 6].map(|_| rng.random_range(-1.0..1.0));
                vertical_g.push(1.0 + 0.3 * c);
                cases += &format!(
                    "[{table}]\nlongitudinal_g = {a}\nlateral_g = {b}\nvertical_g = {}\n\
                     center_N = [{}, 90, -200]\ncouple_Nm = [20, {}, 30]\n",
                    1.0 + 0.3 * c,
                    900.0 * d,
                    80.0 * e
                );
                if f > 0.3 {
                    cases += &format!("travel_mm = {}\n", 30.0 * c);
                }
            }
        }
        let file = if name == "twist-beam" { ".toml" } else { "/suspension.toml" };
        let text = text_of(format!("{name}{file}"));
        let worst = solved(&text, &cases);
        let at_rest = solved(
            &text,
            "[loads.rest]\ntravel_mm = 0\nleft = { travel_mm = 0, lateral_N = 1e-9 }",
        );
        assert_eq!(worst.corners.len(), 12);
        for (corner, weights) in worst.corners.iter().zip(vertical_g) {
            let weight_n = at_rest.corners[corner.side as usize].vertical_force_n;
            assert!((corner.vertical_force_n - weights * weight_n).abs() < 1e-4, "{name}");
            let bodies = corner.points.iter().map(|load| &load.body);
            for body in bodies.filter(|body| !["chassis", "rack"].contains(&body.as_str())) {
                let mut sum = [0.0; 6];
                for load in corner.points.iter().filter(|load| load.body == *body) {
                    let own = wrench(load.position_mm.map(|mm| mm / 1e3), load.force_n);
                    let couple = [[0.0; 3], load.couple_nm].concat();
                    (0..6).for_each(|row| sum[row] += own[row] + couple[row]);
                }
                assert!(sum.iter().all(|it| it.abs() < 1e-3), "{name}, {body}: {sum:?}");
            }
        }
    }
}

/// The sweeps are checked against Exudyn, so this ties each wheel's own loads to that too.
#[test]
fn a_case_of_one_input_is_the_last_row_of_its_sweep_on_both_wheels() {
    for name in ["double-wishbone-equipped", "five-link-compliant"] {
        let file = format!("{name}/suspension.toml");
        let analysis = load(&file).analyze();
        for (case, right, left) in [
            (LoadCase::OppositeTravel, "travel_mm = #", "travel_mm = -#"),
            (
                LoadCase::LateralForce,
                "travel_mm = 0, lateral_N = #",
                "travel_mm = 0, lateral_N = #",
            ),
            (LoadCase::Steering, "travel_mm = 0, rack_mm = #", "travel_mm = 0"),
            (
                LoadCase::AligningTorque,
                "travel_mm = 0, couple_Nm = [0, 0, #]",
                "travel_mm = 0, couple_Nm = [0, 0, #]",
            ),
        ] {
            let Some(sweep) = analysis.sweep(case) else {
                assert_eq!((name, case), ("five-link-compliant", LoadCase::AligningTorque));
                continue;
            };
            let last = sweep.inputs.len() - 1;
            let table = format!("[loads]\none = {{ {right}, left = {{ {left} }} }}");
            let worst =
                solved(&text_of(&file), &table.replace('#', &sweep.inputs[last].to_string()));
            // The left wheel at one end of the sweep mirrors the right one at the other.
            for (corner, row) in worst.corners.iter().zip([last, 0]) {
                let swept = |output| sweep.curve(output).unwrap()[row];
                assert!((corner.toe_deg - swept(Output::Toe)).abs() < 1e-7, "{name} {case:?}");
                assert!((corner.vertical_force_n - swept(Output::VerticalForce)).abs() < 1e-3);
                let leg = sweep.load("tierod_tension_N").unwrap()[row];
                assert!((corner.member("tierod").unwrap().tension_n - leg).abs() < 1e-3);
            }
            assert_eq!(worst.corners[1].side, Side::Left);
        }
    }
}

#[test]
fn a_wheel_finds_its_travel_up_in_the_stop() {
    let stop = "[bump_stop]\ngap_mm = 12\nrate_N_per_mm = 3000";
    let worst = solved(SIX_RODS, &format!("{stop}\n[loads.bump]\nvertical_g = 5"));
    let corner = &worst.corners[0];
    assert!(corner.member("bump_stop").unwrap().tension_n < -1000.0);
    let swept_to_there = SIX_RODS
        .replace("parallel_travel_mm = 30", &format!("parallel_travel_mm = {}", corner.travel_mm));
    let analysis = with_text(&format!("{swept_to_there}\n{stop}")).unwrap().analyze();
    let force = analysis.curve(LoadCase::ParallelTravel, Output::VerticalForce).unwrap()[20];
    assert!((force - 3500.0).abs() < 1e-3, "{force}");
    assert!(worst.warnings.is_empty() && worst.corners.len() == 1);

    let without_stop = solved(SIX_RODS, "[loads.bump]\nvertical_g = 4");
    assert!(without_stop.warnings[0].contains("beyond the file's -30 to 30 mm"));
}

#[test]
fn traction_through_a_half_shaft_is_a_force_at_the_patch_without_its_torque() {
    let cases = "[loads]\nshaft = { travel_mm = 0, center_N = [-2000, 0, 0] }\n\
                 patch = { travel_mm = 0, longitudinal_N = -2000, couple_Nm = [0, -460, 0] }";
    let worst = solved(SIX_RODS, cases);
    for (shaft, patch) in worst.corners[0].members.iter().zip(&worst.corners[1].members) {
        assert!((shaft.tension_n - patch.tension_n).abs() < 1e-4, "{}", shaft.name);
    }
}

#[test]
fn a_tubes_factors_are_the_textbook_columns() {
    let cases = "[loads]\nin = { lateral_N = -3000 }\nout = { lateral_N = 2000 }\n[tubes]\n\
        thin = { parts = ['lca'], diameter_mm = 6, wall_mm = 1, yield_MPa = 350, modulus_GPa = 205 }\n\
        stout = { parts = ['uca_rear_leg'], diameter_mm = 20, wall_mm = 2, yield_MPa = 350, modulus_GPa = 205 }";
    let worst = solved(SIX_RODS, cases);
    let close = |found: f64, expected: f64| assert!((found / expected - 1.0).abs() < 1e-6);

    let (leg, part) =
        (worst.corners[0].member("lca_front_leg").unwrap(), &worst.parts["lca_front_leg"]);
    let euler = PI.powi(3) * 205e3 * (3_f64.powi(4) - 2_f64.powi(4)) / 4.0 / leg.length_mm.powi(2);
    let buckling = part.buckling_factor.as_ref().unwrap();
    close(buckling.value, euler / -leg.tension_n);
    close(leg.yield_factor.unwrap(), 350.0 * PI * (9.0 - 4.0) / -leg.tension_n);
    assert_eq!((&*buckling.case, &*part.tension_n.as_ref().unwrap().case), ("in", "out"));
    assert!(worst.failures.iter().any(|it| it.starts_with("lca_front_leg buckles")));

    // Johnson: σ = σy - (σy L / (2π r))² / E, with the radius of gyration r.
    let leg = worst.corners[1].member("uca_rear_leg").unwrap();
    let gyration = (100.0_f64 + 64.0).sqrt() / 2.0;
    let stress = 350.0 - (350.0 * leg.length_mm / (2.0 * PI * gyration)).powi(2) / 205e3;
    close(leg.buckling_factor.unwrap(), stress * PI * 36.0 / -leg.tension_n);
    assert!(worst.parts["uca_front_leg"].yield_factor.is_none());
}

#[test]
fn a_spring_on_an_arm_bends_its_legs() {
    let on_arm = SIX_RODS.replace("\"upright\"", "\"lca\"");
    let worst = solved(&on_arm, "[loads.rest]");
    let corner = &worst.corners[0];
    // The legs' two moments and the spring's moment about the ball add up to zero, so their sizes
    // are the sides of a triangle.
    let spring = corner.points.iter().find(|load| load.point == "spring_lower").unwrap();
    let ball = position(corner, "lca_outer");
    let [x, y, z] =
        cross([0, 1, 2].map(|axis| spring.position_mm[axis] - ball[axis]), spring.force_n);
    let moment_nm = x.hypot(y).hypot(z) / 1e3;
    let legs = ["lca_front_leg", "lca_rear_leg"].map(|leg| corner.member(leg).unwrap().bending_nm);
    assert!(moment_nm > 4.0);
    assert!(((legs[0] - legs[1]).abs()..legs[0] + legs[1]).contains(&moment_nm), "{legs:?}");
}

#[test]
fn a_wrong_case_or_tube_is_named() {
    let tube = "[loads.a]\n[tubes.t]\ndiameter_mm = 16\nwall_mm = 1\nyield_MPa = 350";
    for (text, cause) in [
        (String::new(), "add a case"),
        ("[loads.a]\nvertical_g = 2\nvertical_N = 9".into(), "keep one of `vertical_N`"),
        ("[loads.a]\nvertical_g = -2".into(), "the road cannot pull"),
        ("[loads.a]\nlateral_g = 4000".into(), "within ±100"),
        ("[loads.a]\nleft = { rack_mm = 3 }".into(), "belong to the whole case"),
        ("[loads.a]\ntravel_mm = -900".into(), "the linkage locks"),
        ("[loads.a]\nvertical_g = 90".into(), "add a stop"),
        (format!("{tube}\nmodulus_GPa = 205000\nparts = []"), "give this in GPa"),
        (format!("{tube}\nmodulus_GPa = 205\nparts = ['tie_rod']"), "`tierod`"),
        (format!("{tube}\nmodulus_GPa = 205\nparts = ['lca', 'lca_rear_leg']"), "a tube twice"),
    ] {
        let result = with_text(&format!("{SIX_RODS}\n{text}")).and_then(|it| it.design_loads());
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
