//! Describes a corner under `[parts]` where no built-in layout fits it: an arm that turns in one
//! bushing, or five links with a rocker.

use toml_edit::{Array, Value};

use super::linkage::{Build, Layout};
use crate::axes::significant;
use crate::draft::{Basis, fine, list, point};
use crate::names::LINKS;
use crate::read::Says;

/// Replaces the layout by its parts, if the corner needs that.
pub(super) fn describe(build: &mut Build) {
    let mut entries = Vec::new();
    let mut bodies = vec!["upright"];
    let (mut balls, mut mounts, mut has_one_bushing) = (Vec::new(), Vec::new(), false);
    for arm in build.arms() {
        let body = arm.body;
        let mut pivots = vec![format!("{body}_front"), format!("{body}_rear")];
        let rubber = build.corner.fact(|says| match *says {
            Says::Bushing(of, along, about) if of == body => Some((along, about)),
            _ => None,
        });
        if let Some(((along, about), source)) = rubber {
            let (pivot, basis) = (format!("{body}_pivot"), Basis::Given(source));
            let middle = point(arm.corners[0].midpoint(arm.corners[1]).map(fine));
            build.file.set(&format!("points.{pivot}"), middle, &Basis::given("between the pivots"));
            for (key, rates) in
                [("stiffness_N_per_mm", [along; 3]), ("rotational_Nmm_per_deg", about)]
            {
                let rates = list(rates.map(|rate| significant(rate, 10)));
                build.file.set(&format!("bushings.{pivot}.{key}"), rates, &basis);
            }
            build
                .file
                .conclusions
                .push(format!("`{body}` turns in one bushing, midway between its pivots"));
            (pivots, has_one_bushing) = (vec![pivot], true);
        }
        bodies.push(body);
        balls.push(format!(r#"{{ bodies = ["{body}", "upright"], point = "{body}_outer" }}"#));
        let frame =
            format!(r#"z_axis = ["{body}_front", "{body}_rear"], x_toward = "{body}_outer""#);
        let mount = |pivot| format!(r#"{{ body = "{body}", point = "{pivot}", {frame} }}"#);
        mounts.extend(pivots.iter().map(mount));
    }
    let has_rocker = build.file.point("rocker_front").is_some();
    if !(has_one_bushing || has_rocker && build.layout == Layout::FiveLink) {
        return;
    }

    let ends =
        |[a, p]: [&str; 2], [b, q]: [&str; 2]| format!(r#"[["{a}", "{p}"], ["{b}", "{q}"]]"#);
    let (mut spring, ball) = (["upright", "chassis"], ["upright", "lca_outer"]);
    let mut links = vec![("tierod", ends(["rack", "tierod_inner"], ["upright", "tierod_outer"]))];
    match build.layout {
        Layout::FiveLink => links.extend(LINKS.map(|[inner, outer]| {
            (inner.trim_end_matches("_inner"), ends(["chassis", inner], ["upright", outer]))
        })),
        Layout::MacPherson => {
            bodies.push("rod");
            spring[1] = "rod";
            let axis = r#"["strut_lower", "strut_top"]"#;
            mounts.push(format!(
                r#"{{ body = "rod", point = "strut_top", z_axis = {axis}, x_toward = "wheel_center" }}"#
            ));
            entries.push((
                "sliders",
                format!(r#"[{{ bodies = ["upright", "rod"], axis = {axis} }}]"#),
            ));
            entries.push(("steer_axis", ends(ball, ["rod", "strut_top"])));
        }
        Layout::DoubleWishbone | Layout::PushRod => {
            spring[0] = "lca";
            entries.push(("steer_axis", ends(ball, ["upright", "uca_outer"])));
        }
    }
    if has_rocker {
        bodies.push("rocker");
        links.push(("pushrod", ends([spring[0], "pushrod_outer"], ["rocker", "pushrod_inner"])));
        spring[0] = "rocker";
        let hinge = r#"[{ body = "rocker", axis = ["rocker_front", "rocker_rear"] }]"#;
        entries.push(("hinges", hinge.to_owned()));
    }
    entries.push(("spring", ends([spring[0], "spring_lower"], [spring[1], "spring_top"])));
    for (key, joints) in [("balls", balls), ("mounts", mounts)] {
        if !joints.is_empty() {
            entries.push((key, format!("[\n  {},\n]", joints.join(",\n  "))));
        }
    }

    let (file, basis) = (&mut build.file, Basis::given(""));
    let parsed = |text: &str| text.parse::<Value>().expect("parts are written as valid TOML");
    file.remove("layout");
    file.set("parts.bodies", Array::from_iter(bodies), &basis);
    for (key, text) in entries {
        file.set(&format!("parts.{key}"), parsed(&text), &basis);
    }
    for (name, text) in links {
        file.set(&format!("parts.links.{name}"), parsed(&text), &basis);
    }
}
