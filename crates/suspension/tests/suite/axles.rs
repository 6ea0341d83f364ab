//! Unequal corners, and the parts that join the two, against closed forms. `other_programs.rs` holds
//! them to Exudyn.

use input::Document;
use jounce_suspension::{LoadCase, Output, RigTest, Suspension};
use rand::RngExt;

use crate::{load, text_of, with_text};

fn figure(suspension: &Suspension, name: &str) -> f64 {
    suspension.gradients().iter().find(|figure| figure.name == name).unwrap().value
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

/// Every curve that `expected` has is the same in `found`, but those that take both wheels if `each_alone`.
#[track_caller]
fn assert_same_curves(found: &Suspension, expected: &Suspension, each_alone: bool) {
    let (found, expected) = (found.analyze(), expected.analyze());
    for sweep in &expected.sweeps {
        for (output, curve) in
            sweep.curves.iter().filter(|it| !(each_alone && it.0.takes_both_wheels()))
        {
            for (found, expected) in found.curve(sweep.case, *output).unwrap().iter().zip(curve) {
                let is_close = (found - expected).abs() < 1e-6 * (1.0 + expected.abs());
                assert!(is_close, "{:?} {output:?}: {found} against {expected}", sweep.case);
            }
        }
    }
}

#[test]
fn an_uncoupled_left_corner_is_the_right_corner_of_its_own_values() {
    let mut rng = foundation::random::stream(16, 1);
    for name in ["double-wishbone-compliant", "macpherson-compliant", "five-link-rigid"] {
        let mut right = load(format!("{name}/suspension.toml"));
        right.set("load_cases.lateral_force_N", [-1000, 3000]).unwrap();
        right.set("load_cases.travel_rack_mm", 15).unwrap();
        let (mut unequal, mut left) = (right.clone(), right.clone());
        for (point, at) in right.points() {
            let moved = at.map(|value| value + rng.random_range(-4.0..4.0));
            unequal.set(&format!("left.points.{point}"), moved).unwrap();
            left.set_point(point, moved).unwrap();
        }
        unequal.set("left.wheel.camber_deg", 1.5).unwrap();
        left.set("wheel.camber_deg", 1.5).unwrap();
        assert_same_curves(&unequal, &right, true);
        assert_same_curves(&unequal.mirror_image(), &left, true);
        for (cross, angle, sign) in [
            ("cross_camber_deg", "camber_deg", -1.0),
            ("cross_caster_deg", "caster_deg", -1.0),
            ("total_toe_deg", "toe_deg", 1.0),
        ] {
            let expected = figure(&left, angle) + sign * figure(&right, angle);
            assert_close(figure(&unequal, cross), expected, 1e-8);
        }
    }
}

#[test]
fn separate_corners_with_equal_values_change_nothing_on_either_side() {
    for name in ["double-wishbone-equipped", "five-link-compliant", "t-bar"] {
        let symmetric = load(format!("{name}/suspension.toml"));
        let separate = symmetric.with_separate_corners().unwrap();
        assert!(symmetric.is_symmetric() && !separate.is_symmetric());
        assert_same_curves(&separate, &symmetric, false);
        assert_same_curves(&separate.mirror_image(), &symmetric, false);
    }
}

#[test]
fn a_solid_axle_carries_two_different_corner_weights() {
    let text =
        text_of("solid-watt/suspension.toml").replace("preload_N = 3900", "corner_weight_N = 3600");
    let axle = with_text(&format!("left.spring.corner_weight_N = 4100\n{text}")).unwrap();
    assert_close(figure(&axle, "vertical_force_N"), 3600.0, 1e-6);
    assert_close(figure(&axle.mirror_image(), "vertical_force_N"), 4100.0, 1e-6);
    // In lanes too.
    let test = RigTest::new(
        &axle.near_design_position(),
        [(LoadCase::ParallelTravel, Output::VerticalForce)],
    );
    assert_close(test.run_many(&[axle.parameters().values().to_vec()])[0].values[1], 3600.0, 1e-3);
}

/// Two trailing arms on balls, whose beam lies on the line through those, and whose springs are slack.
const PURE_TRAILING_ARMS: &str = r#"
axle = "rear"
wheel = { radius_mm = 300 }
spring = { rate_N_per_mm = 0, preload_N = 0 }
beam = { area_mm2 = 900, vertical_bending_mm4 = 8e5, horizontal_bending_mm4 = 5e5, torsion_mm4 = 2e4 }
vehicle = { wheelbase_mm = 2500, cg_height_mm = 500, front_brake_share = 0.7 }

[parts]
bodies = ["upright"]
mounts = [{ body = "upright", point = "pivot" }]
spring = [["upright", "spring_lower"], ["chassis", "spring_top"]]

[points]
pivot = [-400, 600, 300]
beam_end = [-400, 600, 300]
wheel_center = [0, 600.00001, 300]
spring_lower = [-50, 600, 280]
spring_top = [-50, 600, 560]
"#;

#[test]
fn a_beam_twists_and_bends_as_beam_theory_says() {
    let axle = with_text(PURE_TRAILING_ARMS).unwrap();
    // Opposite travel z twists the beam by 2z/a, and each wheel force is the torque GJ θ/L over the arm a.
    let wheel_rate = 80e3 * 2e4 / 1200.0 * 2.0 / 400.0_f64.powi(2);
    let roll_stiffness = (2.0 * wheel_rate * 600.0_f64.powi(2) / 1e3).to_radians();
    assert_close(figure(&axle, "roll_stiffness_Nm_per_deg"), roll_stiffness, 1e-4);
    assert_close(figure(&axle, "wheel_rate_N_per_mm"), 0.0, 1e-9);
    // Equal couples M on both ends of a simply supported beam turn each by M L / 6EI.
    let turn = (1e6_f64 * 1200.0 / (6.0 * 205e3 * 5e5)).to_degrees();
    assert_close(figure(&axle, "aligning_steer_deg_per_kNm"), turn, 1e-6);
}

#[test]
fn a_heave_spring_acts_only_in_heave_and_a_t_bar_only_in_roll() {
    let rates = |change: &[(&str, f64)]| {
        let mut axle = load("t-bar/suspension.toml");
        axle.set("heave_spring.gap_mm", 50).unwrap();
        change.iter().for_each(|(key, value)| axle.set(key, value).unwrap());
        ["wheel_rate_N_per_mm", "roll_stiffness_Nm_per_deg"].map(|name| figure(&axle, name))
    };
    let [heave, roll] = rates(&[]);
    let with_stiffer_bar = rates(&[("t_bar.rate_Nm_per_deg", 80.0)]);
    assert!((with_stiffer_bar[0] - heave).abs() < 1e-9 && with_stiffer_bar[1] > 1.2 * roll);
    let with_spring = rates(&[("heave_spring.gap_mm", -2.0)]);
    assert!(with_spring[0] > 1.1 * heave && (with_spring[1] / roll - 1.0).abs() < 0.01);
}

#[test]
fn a_camber_shim_tilts_the_wheel_and_leaves_the_steer_axis() {
    let plain = load("double-wishbone-rigid/suspension.toml");
    let mut shimmed = plain.clone();
    shimmed.set("camber_shim.thickness_mm", 2).unwrap();
    let change = |name| figure(&shimmed, name) - figure(&plain, name);
    let kingpin = plain.point("uca_outer").unwrap()[2] - plain.point("lca_outer").unwrap()[2];
    // The tilt moves the tie rod's end, so the wheel also steers about its axis, which has caster.
    let by_steer = change("toe_deg") * figure(&plain, "caster_deg").to_radians().tan();
    assert_close(change("camber_deg") + by_steer, (2.0 / kingpin).to_degrees(), 0.003);
    assert_close(change("kingpin_inclination_deg"), 0.0, 0.01);
}

#[test]
fn a_bolted_subframe_is_the_chassis_and_a_soft_one_adds_its_compliance() {
    let plain = load("five-link-compliant/suspension.toml");
    let text = text_of("five-link-compliant/suspension.toml")
        .replace("[points]", "[subframe]\nmounts = [\"fore\", \"aft\"]\n[points]\nfore = [-400, 500, 0]\naft = [400, 500, 0]\n#");
    let text = format!("attachments.spring_top = 'subframe'\n{text}");
    let mut carried = with_text(&text).unwrap();
    assert_same_curves(&carried, &plain, false);

    // Four mounts level with the patches take both wheels' braking forces without pitching.
    let rubber = "stiffness_N_per_mm = [500, 1e7, 1e7]";
    carried =
        with_text(&format!("{text}\n[bushings.fore]\n{rubber}\n[bushings.aft]\n{rubber}")).unwrap();
    let name = "longitudinal_compliance_mm_per_kN";
    assert_close(figure(&carried, name) - figure(&plain, name), 2.0 * 1000.0 / (4.0 * 500.0), 1e-3);
}

#[test]
fn a_solid_axle_with_one_link_too_many_rolls_only_if_its_links_stretch() {
    let four_links = text_of("solid-watt/suspension.toml")
        .replace("[\"upper\", \"crank\"]", "[\"crank\"]")
        .replace(", 40, 4", ", 300, 4");
    let refusal = with_text(&four_links).unwrap_err().to_string();
    assert!(refusal.contains("over-constrained") && refusal.contains("`upper`"), "{refusal}");
    let roll_stiffness = |link_n_per_mm: f64| {
        let text = format!("links.upper.stiffness_N_per_mm = {link_n_per_mm}\n{four_links}");
        let axle = with_text(&text).unwrap();
        assert_eq!(axle.analyze().lock_ups, []);
        figure(&axle, "roll_stiffness_Nm_per_deg")
    };
    // The links' share grows in proportion to their stiffness.
    let [soft, middle, stiff] = [2e3, 4e3, 8e3].map(roll_stiffness);
    assert_close((stiff - middle) / (middle - soft), 2.0, 0.05);
}

#[test]
fn a_mistake_names_its_cause() {
    for (name, old, new, cause) in [
        (
            "solid-watt",
            "\"upper\", \"crank\"]",
            "\"uper\", \"crank\"]",
            "`uper` is no link, joint or body of one side; did you mean `upper`",
        ),
        (
            "solid-watt",
            "spanning = [\"upright\"]",
            "spanning = [\"axle\"]",
            "there is no body `axle`",
        ),
        (
            "solid-watt",
            "lower_front = [-600, 500",
            "lower_front = [-600, -500",
            "if the car has only one, list it under `single`",
        ),
        (
            "solid-watt",
            "[parts]",
            "left.points.crank_top = [180, 0, 395]\n[parts]",
            "the axle has only one of this",
        ),
        (
            "front-subframe",
            "mounts = [\"subframe_front\"], single_mounts = [",
            "mounts = [\"subframe_front\", ",
            "list it under `single_mounts`",
        ),
        (
            "front-subframe",
            "single_mounts",
            "carries = [\"lca_frnt\"], single_mounts",
            "did you mean `lca_front`",
        ),
        (
            "front-subframe",
            "[470, 447, 189]",
            "[470, -447, 189]",
            "the left corner's y points outward too",
        ),
        (
            "front-subframe",
            "links.uca.shim_mm",
            "rack.stiffness_N_per_mm",
            "the axle has only one of this",
        ),
        (
            "front-subframe",
            "links.uca.shim_mm = 2",
            "wheel.camber = 2",
            "did you mean `wheel.camber_deg`",
        ),
        ("front-subframe", "links.uca.shim_mm = 2", "wheel.radius_mm = -2", "make this above zero"),
        ("t-bar", "[270, 0, 380]", "[270, 15, 380]", "make its y 0"),
        ("t-bar", "[t_bar]\nrate_Nm_per_deg = 40", "", "only to a [t_bar]"),
        (
            "t-bar",
            "gap_mm = 4",
            "gap_mm = 4\npreload_N = 9",
            "keep one of `preload_N` and `gap_mm`",
        ),
        (
            "heave-spring",
            "thickness_mm = 3",
            "thickness_mm = 3\npoints = [\"uca_front\"]",
            "`uca_front` is no joint of the upright",
        ),
        (
            "heave-spring",
            "[heave_spring]\nrate_N_per_mm = 30\npreload_N = 1200",
            "",
            "add [heave_spring], or remove it",
        ),
    ] {
        let text = text_of(format!("{name}/suspension.toml"));
        assert!(text.contains(old), "{old}");
        let refusal = with_text(&text.replace(old, new)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{cause}: {refusal}");
    }
    let in_megapascals = PURE_TRAILING_ARMS.replace("area_mm2", "modulus_GPa = 205000, area_mm2");
    assert!(with_text(&in_megapascals).unwrap_err().to_string().contains("between 0.1 and 1000"));
}
