//! Describes a corner under `[parts]` where no built-in layout fits it: an arm that turns in one
//! bushing, or five links with a rocker.

use toml_edit::{Array, Value};

use super::builder::Builder;
use super::draft::{Provenance, list, point};
use super::layout::Layout;
use crate::names::LINKS;
use crate::read::Statement;
use crate::rounding::{significant, six_decimals};

/// Adds the bushing that the file states for `part` at `point`, and says whether it states one.
pub(super) fn add_stated_bushing(builder: &mut Builder, part: &str, point: &str) -> bool {
    let bushing = builder.corner.fact(|statement| match *statement {
        Statement::Bushing { arm, linear_n_per_mm, rotational_nmm_per_deg } if arm == part => {
            Some([[linear_n_per_mm; 3], rotational_nmm_per_deg])
        }
        _ => None,
    });
    let Some((rates, source)) = bushing else { return false };
    let provenance = Provenance::Given(source);
    for (key, rates) in ["stiffness_N_per_mm", "rotational_Nmm_per_deg"].into_iter().zip(rates) {
        let rates = list(rates.map(|rate| significant(rate, 10)));
        builder.draft.set(&format!("bushings.{point}.{key}"), rates, &provenance);
    }
    true
}

/// Replaces the layout by its parts, if the corner needs that.
pub(super) fn describe(builder: &mut Builder) {
    // Keys of `[parts]`, each with the TOML text of its value.
    let mut entries = Vec::new();
    let mut bodies = vec!["upright"];
    // Each joint is kept as the TOML text of its inline table.
    let mut balls = Vec::new();
    let mut mounts = Vec::new();
    let mut has_one_bushing = false;
    for arm in builder.arms() {
        let body = arm.body;
        let mut pivots = vec![format!("{body}_front"), format!("{body}_rear")];
        let pivot = format!("{body}_pivot");
        if add_stated_bushing(builder, body, &pivot) {
            let middle = point(arm.pivots[0].midpoint(arm.pivots[1]).map(six_decimals));
            let provenance = Provenance::given("between the pivots");
            builder.draft.set(&format!("points.{pivot}"), middle, &provenance);
            builder
                .draft
                .conclusions
                .push(format!("`{body}` turns in one bushing, midway between its pivots"));
            pivots = vec![pivot];
            has_one_bushing = true;
        }
        bodies.push(body);
        balls.push(format!(r#"{{ bodies = ["{body}", "upright"], point = "{body}_outer" }}"#));
        let frame =
            format!(r#"z_axis = ["{body}_front", "{body}_rear"], x_toward = "{body}_outer""#);
        let mount = |pivot| format!(r#"{{ body = "{body}", point = "{pivot}", {frame} }}"#);
        mounts.extend(pivots.iter().map(mount));
    }
    let has_rocker = builder.draft.point("rocker_front").is_some();
    if !(has_one_bushing || has_rocker && builder.layout == Layout::FiveLink) {
        return;
    }

    // The TOML text of two ends, each a body and a point on it.
    let ends =
        |[a, p]: [&str; 2], [b, q]: [&str; 2]| format!(r#"[["{a}", "{p}"], ["{b}", "{q}"]]"#);
    let mut spring_lower_body = "upright";
    let mut spring_top_body = "chassis";
    let lower_ball = ["upright", "lca_outer"];
    let mut links = vec![("tierod", ends(["rack", "tierod_inner"], ["upright", "tierod_outer"]))];
    match builder.layout {
        Layout::FiveLink => links.extend(LINKS.map(|[inner, outer]| {
            (inner.trim_end_matches("_inner"), ends(["chassis", inner], ["upright", outer]))
        })),
        Layout::MacPherson => {
            bodies.push("rod");
            spring_top_body = "rod";
            let axis = r#"["strut_lower", "strut_top"]"#;
            mounts.push(format!(
                r#"{{ body = "rod", point = "strut_top", z_axis = {axis}, x_toward = "wheel_center" }}"#
            ));
            entries.push((
                "sliders",
                format!(r#"[{{ bodies = ["upright", "rod"], axis = {axis} }}]"#),
            ));
            entries.push(("steer_axis", ends(lower_ball, ["rod", "strut_top"])));
        }
        Layout::CamberLinks | Layout::Own => return,
        Layout::DoubleWishbone | Layout::PushRod => {
            spring_lower_body = "lca";
            entries.push(("steer_axis", ends(lower_ball, ["upright", "uca_outer"])));
        }
    }
    if has_rocker {
        // The push rod starts on the body that would have carried the spring.
        bodies.push("rocker");
        links.push((
            "pushrod",
            ends([spring_lower_body, "pushrod_outer"], ["rocker", "pushrod_inner"]),
        ));
        spring_lower_body = "rocker";
        let hinge = r#"[{ body = "rocker", axis = ["rocker_front", "rocker_rear"] }]"#;
        entries.push(("hinges", hinge.to_owned()));
    }
    entries.push((
        "spring",
        ends([spring_lower_body, "spring_lower"], [spring_top_body, "spring_top"]),
    ));
    for (key, joints) in [("balls", balls), ("mounts", mounts)] {
        if !joints.is_empty() {
            entries.push((key, format!("[\n  {},\n]", joints.join(",\n  "))));
        }
    }

    let draft = &mut builder.draft;
    let provenance = Provenance::given("");
    let toml = |text: &str| text.parse::<Value>().expect("parts are written as valid TOML");
    draft.remove("layout");
    draft.set("parts.bodies", Array::from_iter(bodies), &provenance);
    for (key, text) in entries {
        draft.set(&format!("parts.{key}"), toml(&text), &provenance);
    }
    for (name, text) in links {
        draft.set(&format!("parts.links.{name}"), toml(&text), &provenance);
    }
}
