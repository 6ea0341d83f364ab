//! Each mistake gets a message that points at its line and names the cause.

use crate::{text_of, with_points, with_text};

fn example() -> String {
    text_of("double-wishbone-compliant/suspension.toml")
}

fn assert_refused(text: &str, line: &str, cause: &str) {
    let Err(error) = with_text(text) else { panic!("accepted, in spite of: {cause}") };
    let text = error.to_string();
    let (message, quoted) = text.split_once('\n').unwrap_or((&text, ""));
    assert!(
        message.contains(cause) && quoted.contains(line),
        "expected {cause} at {line}, got {error}"
    );
}

#[test]
fn typing_mistakes_are_named_at_their_line() {
    for (right, wrong, line, cause) in [
        ("lca_rear =", "lca_raer =", "lca_raer", "did you mean `lca_rear`"),
        ("uca_outer = [307, 675, 555]", "", "[points]", "add `uca_outer`"),
        ("radius_mm", "radius", "radius", "did you mean `radius_mm`"),
        ("preload_N = 7650", "", "[spring]", "`preload_N` is missing"),
        ("[spring]", "[sping]", "sping", "did you mean `spring`"),
        ("double_wishbone", "double_wishbon", "layout", "did you mean `double_wishbone`"),
        ("[bushings.uca_rear]", "[bushings.spring_top]", "spring_top", "no bushing fits here"),
        ("[67, 400, 180]", "[67, nan, 180]", "lca_front", "finite"),
        ("[67, 400, 180]", "[67, 400]", "lca_front", "give three"),
        ("[67, 400, 180]", "[67,5, 400, 180]", "lca_front", "decimal mark"),
        ("[67, 400, 180]", "[0.067, 0.4, 0.18]", "lca_front", "meters"),
        ("[67, 400, 180]", "[67, 40000, 180]", "lca_front", "far from all others"),
        ("[467, 450, 185]", "[67, 400, 180]", "lca_rear", "coincides with `lca_front`"),
        ("[467, 400, 330]", "[417, 750, 330]", "tierod_outer", "coincides with `tierod_inner`"),
        ("[417, 750, 330]", "[267, 750, 130]", "tierod_outer", "coincides with `lca_outer`"),
        ("[417, 750, 330]", "[287, 712.5, 342.5]", "tierod_outer", "on the steer axis"),
        ("[417, 750, 330]", "[417, -750, 330]", "tierod_outer", "left of the car"),
        ("[467, 400, 330]", "[467, 790, 330]", "tierod_outer", "swapped"),
        ("[307, 500, 680]", "[307, 500, -320]", "[spring]", "longer in bump"),
        ("samples = 21", "samples = 21.5", "samples", "whole number"),
        ("radius_mm = 300", "radius_mm = 300\naxle = 'rear'", "axle", "above the first ["),
        ("radius_mm = 300", "radius_mm = 0.3", "radius_mm", "meters"),
        ("radius_mm = 300", "radius_mm = \"300\"", "radius_mm", "expected a number"),
        ("rate_N_per_mm = 100", "rate_N_per_mm = -100", "rate_N", "zero or more"),
        ("share = 0.65", "share = 65", "share", "between 0 and 1"),
        ("samples = 21", "samples = 100001", "samples", "between 2 and 100000"),
        ("parallel_travel_mm = 60", "parallel_travel_mm = -60", "parallel", "minus to plus"),
    ] {
        assert!(example().contains(right), "{right}");
        assert_refused(&example().replace(right, wrong), line, cause);
    }
}

#[test]
fn other_units_and_axes_never_give_curves() {
    type Change = fn([f64; 3]) -> [f64; 3];
    let changes: [(Change, &str); 7] = [
        (|point| point.map(|value| value / 1000.0), "meters"),
        (|point| point.map(|value| value / 25.4), "inches"),
        (|point| point.map(|value| value / 10.0), "centimeters"),
        (|point| point.map(|value| value * 25.4), "as though they were inches"),
        (|[x, y, z]| [x, -y, z], "left-hand corner"),
        (|[x, y, z]| [x, y, -z], "z seems reversed"),
        (|[x, y, z]| [-x, y, z], "x seems reversed"),
    ];
    for name in ["double-wishbone-compliant", "macpherson-rigid", "push-rod-rigid"] {
        for (change, cause) in changes {
            assert_refused(
                &with_points(&text_of(format!("{name}/suspension.toml")), change),
                "",
                cause,
            );
        }
    }
}

#[test]
fn a_mount_that_faces_its_own_point_is_named() {
    let text = crate::text_of("stiff-trailing-arm.toml");
    let faulty = text.replace(r#"x_toward = "wheel_center""#, r#"x_toward = "arm_pivot""#);
    let error = crate::with_text(&faulty).unwrap_err().to_string();
    assert!(
        error.contains("from `arm_pivot` to itself") && error.contains("`x_toward`"),
        "{error}"
    );
}
