//! Optional parts, users' layouts and loads, against statics and closed forms.

use std::collections::HashMap;

use jounce_suspension::{LoadCase, Output, RigTest, Suspension};

use crate::{text_of, with_text};

const RIGID: &str = "double-wishbone-rigid/suspension.toml";
const EQUIPPED: &str = "double-wishbone-equipped/suspension.toml";

fn figure(text: &str, name: &str) -> f64 {
    with_text(text)
        .unwrap()
        .gradients()
        .iter()
        .find(|gradient| gradient.name == name)
        .unwrap()
        .value
}

/// The rigid double wishbone, with its layout written out.
fn own_layout() -> String {
    text_of(RIGID)
        .replace("layout = \"double_wishbone\"", include_str!("../../layouts/double_wishbone.toml"))
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// The sum of what the corner does to the chassis, less the load at the patch, in each row: three
/// forces, and three moments in N m.
fn imbalances(suspension: &Suspension, case: LoadCase) -> Vec<[f64; 6]> {
    let (analysis, rows) = (suspension.analyze(), suspension.load_cases().samples());
    let sweep = analysis.sweeps.iter().find(|sweep| sweep.case == case).unwrap();
    let loads: HashMap<_, _> = sweep.loads.iter().cloned().collect();
    let parts = suspension.parts();
    let tracks = |gauges: [_; 3]| {
        RigTest::new(suspension, gauges.map(|gauge| (case, gauge)))
            .run(suspension.parameters().values())
            .values
    };
    let parts: Vec<_> = parts
        .iter()
        .map(|part| {
            (part, part.points.iter().map(|point| tracks(point.position)).collect::<Vec<_>>())
        })
        .collect();
    let row_sum = |row: usize| {
        let mut sum = [0.0; 6];
        let mut add = |at: [f64; 3], force: [f64; 3], couple: [f64; 3]| {
            (0..3).for_each(|axis| {
                (sum[axis], sum[3 + axis]) = (
                    sum[axis] + force[axis],
                    sum[3 + axis] + (cross(at, force)[axis] + couple[axis]) / 1e3,
                )
            });
        };
        let load = |name: String| loads.get(&name).map_or(0.0, |column| column[row]);
        let triple = |point: &str, unit: &str| {
            ["x", "y", "z"].map(|axis| load(format!("{point}_{axis}_{unit}")))
        };
        for (part, tracks) in &parts {
            let at = |point: usize| [0, 1, 2].map(|axis| tracks[point][axis * rows + row]);
            for (index, point) in part.points.iter().enumerate() {
                if part.rotation.is_some() && !point.name.ends_with("_outer") {
                    add(
                        at(index),
                        triple(&point.name, "N"),
                        triple(&format!("{}_couple", point.name), "Nmm"),
                    );
                } else if ["chassis", "rack"].contains(&point.body.as_str()) {
                    let stops = if part.name == "damper" {
                        load("bump_stop_force_N".into()) + load("rebound_stop_force_N".into())
                    } else {
                        0.0
                    };
                    let pull = load(format!("{}_tension_N", part.name))
                        - load(format!("{}_force_N", part.name))
                        - stops;
                    let along = [0, 1, 2].map(|axis| at(1 - index)[axis] - at(index)[axis]);
                    add(
                        at(index),
                        along.map(|value| pull * value / along[0].hypot(along[1]).hypot(along[2])),
                        [0.0; 3],
                    );
                }
            }
        }
        let output = |output| analysis.curve(case, output).unwrap()[row];
        let applied = |other| if case == other { sweep.inputs[row] } else { 0.0 };
        let force = [
            applied(LoadCase::LongitudinalForce),
            applied(LoadCase::LateralForce),
            output(Output::VerticalForce),
        ];
        add(
            [Output::PatchX, Output::PatchY, Output::PatchZ].map(output),
            force.map(|value| -value),
            [0.0; 3],
        );
        sum
    };
    (0..rows).map(row_sum).collect()
}

#[test]
fn the_loads_on_the_chassis_balance_the_load_at_the_patch() {
    let names = [
        "double-wishbone-rigid",
        "double-wishbone-compliant",
        "macpherson-rigid",
        "macpherson-compliant",
        "five-link-rigid",
        "five-link-compliant",
        "push-rod-rigid",
        "double-wishbone-equipped",
    ];
    for name in names {
        let suspension = crate::load(format!("{name}/suspension.toml"));
        for case in [LoadCase::ParallelTravel, LoadCase::LongitudinalForce, LoadCase::LateralForce]
        {
            // A twisted bar's torque and its second bearing's force are not among the loads.
            let twists_bar = name.ends_with("equipped") && case == LoadCase::LateralForce;
            for sum in imbalances(&suspension, case) {
                assert!(
                    twists_bar || sum.iter().all(|value| value.abs() < 1e-5),
                    "{name} {case:?}: {sum:?}"
                );
            }
        }
    }
}

#[test]
fn braking_loads_both_sides_alike_and_cornering_does_not() {
    let analysis = with_text(
        &text_of(EQUIPPED).replace("longitudinal_force_N = 4000", "longitudinal_force_N = 1000"),
    )
    .unwrap()
    .analyze();
    let difference = |case| {
        let loads = &analysis.sweeps.iter().find(|sweep| sweep.case == case).unwrap().loads;
        let (right, left) = loads.split_at(loads.len() / 2);
        assert_eq!(left[0].0, format!("left_{}", right[0].0));
        right
            .iter()
            .zip(left)
            .map(|(right, left)| (right.1[10] - left.1[10]).abs())
            .fold(0.0, f64::max)
    };
    assert!(
        difference(LoadCase::LongitudinalForce) < 1e-6
            && difference(LoadCase::LateralForce) > 1000.0
    );
}

#[test]
fn a_longer_tie_rod_gives_the_toe_of_a_moved_rack() {
    let shimmed = figure(&(text_of(RIGID) + "[links]\ntierod = { shim_mm = 1 }"), "toe_deg");
    let steered = with_text(&text_of(RIGID).replace("steering_mm = 40", "steering_mm = 1"))
        .unwrap()
        .analyze();
    // The rod is 8° off the rack's line, so its millimeter is worth 1% more.
    let expected =
        steered.curve(LoadCase::Steering, Output::Toe).unwrap()[20] * 50_f64.hypot(350.0) / 350.0;
    assert!(shimmed > 0.4 && (shimmed - expected).abs() < 1e-4, "{shimmed} against {expected}");
}

#[test]
fn the_preload_is_found_from_a_corner_weight_or_a_free_length() {
    for text in [text_of(RIGID), text_of("macpherson-compliant/suspension.toml"), text_of(EQUIPPED)]
    {
        let weighed = text.replace("preload_N = ", "corner_weight_N = 3200 # ");
        let suspension = with_text(&weighed).unwrap();
        let test = RigTest::new(&suspension, [(LoadCase::Steering, Output::VerticalForce)]);
        let lanes = test.run_many(&[suspension.parameters().values().to_vec()]).remove(0).values;
        assert!(
            (lanes[lanes.len() / 2] - 3200.0).abs() < 1e-3
                && (figure(&weighed, "vertical_force_N") - 3200.0).abs() < 1e-5
        );
    }
    let free_length = 40_f64.hypot(100.0).hypot(500.0) + 76.5;
    let [free, preloaded] = [
        text_of(RIGID).replace("preload_N = 7650", &format!("free_length_mm = {free_length}")),
        text_of(RIGID),
    ];
    assert!(
        (figure(&free, "vertical_force_N") - figure(&preloaded, "vertical_force_N")).abs() < 1e-6
    );
}

#[test]
fn a_stiff_stop_on_soft_bushings_is_no_lock_up() {
    let text = text_of("macpherson-compliant/suspension.toml")
        + "[bump_stop]\ngap_mm = 40\nrate_N_per_mm = 5000";
    let analysis = with_text(&text).unwrap().analyze();
    assert_eq!(analysis.lock_ups, []);
    assert!(analysis.curve(LoadCase::ParallelTravel, Output::WheelRate).unwrap()[20] > 500.0);
}

#[test]
fn coupled_corners_lock_where_one_corner_does() {
    let text = text_of("locks-in-rebound.toml") + "[rack]\nstiffness_N_per_mm = 5000";
    let lock_ups = with_text(&text).unwrap().analyze().lock_ups;
    assert!(
        lock_ups.len() == 3
            && lock_ups.iter().all(|lock_up| (lock_up.reached.unwrap().2.abs() - 65.2).abs() < 2.0),
        "{lock_ups:?}"
    );
}

#[test]
fn a_layout_written_out_is_the_built_in_one() {
    assert_eq!(
        figure(&own_layout(), "bump_steer_deg_per_m"),
        figure(&text_of(RIGID), "bump_steer_deg_per_m")
    );
}

#[test]
fn a_loose_or_redundant_part_is_named() {
    let tie_rod = "tierod = [[\"rack\", \"tierod_inner\"], [\"upright\", \"tierod_outer\"]]";
    let extra = format!(
        "{tie_rod}\nextra = [[\"chassis\", \"spring_top\"], [\"upright\", \"wheel_center\"]]"
    );
    let flap = "bodies = [\"upright\", \"lca\", \"uca\", \"flap\"]\nhinges = [{ body = \"flap\", axis = [\"lca_front\", \"uca_rear\"] }]";
    for (text, cause) in [
        (
            own_layout().replace(tie_rod, &extra),
            "over-constrained: `extra` holds what is already held by `tierod`",
        ),
        (
            own_layout().replace("bodies = [\"upright\", \"lca\", \"uca\"]", flap),
            "under-constrained: `flap` can move",
        ),
        (
            own_layout().replace(tie_rod, "").replace("tierod_", "# "),
            "under-constrained: `upright` can move",
        ),
        (
            own_layout().replace("[\"uca\", \"upright\"]", "[\"ucq\", \"upright\"]"),
            "there is no body `ucq`; did you mean `uca`",
        ),
        (text_of(RIGID) + "[attachments]\nspring_lower = \"upper\"", "there is no body `upper`"),
        (text_of(RIGID) + "[attachments]\nlca_outer = \"uca\"", "no rod or spring ends here"),
        (text_of(RIGID) + "[links]\nlca = { stiffness_N_per_mm = 9 }", "is rigid"),
        (
            text_of(RIGID) + "[anti_roll_bar]\nrate_Nm_per_deg = 9",
            "add `arb_pivot`, `droplink_bar`, `droplink_outer`",
        ),
        (
            text_of(RIGID).replace("rate_N_per_mm = 100", "table_mm_N = [[0, 0], [9, -900]]"),
            "check its sign",
        ),
    ] {
        let error = with_text(&text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(" | "), "{error}");
    }
}

#[test]
fn a_rigid_linkages_loads_are_the_same_with_and_without_rates() {
    let suspension = with_text(
        &text_of("push-rod-rigid/suspension.toml").replace("samples = 21", "samples = 200"),
    )
    .unwrap();
    let (case, analysis) = (LoadCase::LateralForce, suspension.analyze());
    let test = RigTest::new(&suspension, suspension.loads().iter().map(|load| (case, load.gauge)));
    let alone = test.run_many(&[suspension.parameters().values().to_vec()]).remove(0).values;
    let loads = &analysis.sweeps.iter().find(|sweep| sweep.case == case).unwrap().loads;
    assert!(
        loads.iter().flat_map(|(_, column)| column).zip(alone).all(|(a, b)| (a - b).abs() < 1e-5)
    );
}

#[test]
fn ackermann_on_center_is_the_limit_of_the_rows_beside_it() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/macpherson/suspension.toml");
    let suspension = Suspension::from_source(&input::Source::read(path.as_ref()).unwrap()).unwrap();
    let center_and_right = |rows: usize| {
        let analysis = suspension.resampled(rows).analyze();
        analysis.curve(LoadCase::Steering, Output::Ackermann).unwrap()[rows / 2..].to_vec()
    };
    let (coarse, fine) = (center_and_right(3), center_and_right(201));
    let extrapolated = 3.0 * fine[1] - 3.0 * fine[2] + fine[3];
    assert!((coarse[0] - extrapolated).abs() < 0.02, "{} against {extrapolated}", coarse[0]);
    assert!((coarse[0] - coarse[1]).abs() > 1.0, "it differs from the row at full lock");
}
