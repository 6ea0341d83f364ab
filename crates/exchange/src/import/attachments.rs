//! Which part carries the end of a spring, a damper or a rod.

use glam::DVec3;

use super::builder::Builder;
use super::corner_points::HardPoint;
use super::draft::{Provenance, list};
use super::geometry::{Arm, distance_to_segment};
use crate::names::{DAMPER, LINKS, Name, SPRING};
use crate::read::Statement;
use crate::rounding::six_decimals;

/// A seat counts as on an arm or a link within this share of that part's length.
const NEAR: f64 = 0.15;

/// Puts a rod's end on the part that the file names, or else on the one that it lies on.
pub(super) fn attach(builder: &mut Builder, name: &str, end: &HardPoint) {
    let stated =
        builder.stated_body(name, end).filter(|(body, _)| !matches!(*body, "chassis" | "rack"));
    let (body, provenance) = stated.unwrap_or_else(|| match builder.arms().is_empty() {
        true => among_links(builder, end),
        false => among_arms(builder, end.at),
    });
    builder.draft.set(&format!("attachments.{name}"), body, &provenance);
    hold_spin(builder, body);
}

/// The body that carries a point in a corner with A-arms: the nearer arm, or the upright.
fn among_arms(builder: &Builder, at: DVec3) -> (&'static str, Provenance) {
    let corner = builder.corner;
    let arms = builder.arms();
    let distances = arms.iter().map(|arm| (arm.body, arm.distance(at)));
    let (arm, to_arm) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("lca", 0.0));
    let kingpin = [corner.lower_ball(), corner.upper_ball().unwrap_or(corner.wheel_position())];
    if to_arm > NEAR * corner.arm_length() && distance_to_segment(at, kingpin) < to_arm {
        ("upright", Provenance::assumed("it is nearer to that than to an arm"))
    } else {
        (arm, Provenance::assumed("the nearer arm"))
    }
}

/// The four links of a five-link, each with its inner and its outer end.
fn links(builder: &Builder) -> Vec<(&'static str, [DVec3; 2])> {
    let link = |[inner, outer]: [&'static str; 2]| {
        Some((
            inner.strip_suffix("_inner")?,
            [builder.draft.point(inner)?, builder.draft.point(outer)?],
        ))
    };
    LINKS.into_iter().filter_map(link).collect()
}

/// The A-arm that a link makes with another one that ends at the same ball joint.
fn arm_of(builder: &Builder, link: &'static str) -> Option<Arm> {
    let links = links(builder);
    let (_, [inner, ball]) = *links.iter().find(|(name, _)| *name == link)?;
    let (_, [other, _]) = *links.iter().find(|(name, ends)| *name != link && ends[1] == ball)?;
    Some(Arm { body: link, pivots: [inner, other], ball })
}

/// The body that carries a point in a five-link: the nearest link, or the upright.
fn among_links(builder: &Builder, end: &HardPoint) -> (&'static str, Provenance) {
    let links = links(builder);
    let to_link = |&(name, ends): &(&'static str, [DVec3; 2])| {
        let to_line = distance_to_segment(end.at, ends);
        (name, ends, arm_of(builder, name).map_or(to_line, |arm| arm.distance(end.at)))
    };
    let nearest = links.iter().map(to_link).min_by(|a, b| a.2.total_cmp(&b.2));
    let Some((link, [inner, outer], distance)) = nearest else {
        return ("upright", Provenance::assumed(""));
    };
    // The upright is compact, so what is well inboard of the links' outer ends cannot be on it.
    let to_upright =
        links.iter().map(|(_, ends)| ends[1].distance(end.at)).fold(f64::MAX, f64::min);
    let is_inboard = links
        .iter()
        .all(|(_, ends)| ends[1].y - end.at.y > 2.0 * NEAR * builder.corner.arm_length());
    let lies_on_link = distance < NEAR * inner.distance(outer) || is_inboard;
    // `Drop link` and `push rod` name the rod itself, and not what it stands on.
    let is_named = Name::of(&end.name).is_spring_on_link();
    if is_named || lies_on_link && distance < 0.7 * to_upright {
        (link, Provenance::assumed("the nearest link"))
    } else {
        ("upright", Provenance::assumed("it lies on no link"))
    }
}

/// Statement what keeps a link that carries something from spinning, where that is known.
fn hold_spin(builder: &mut Builder, link: &'static str) {
    let stated = builder.corner.fact(|statement| match *statement {
        Statement::SpinAxis { link: of, axis } if of == link => Some(axis),
        _ => None,
    });
    // An A-arm turns about the line through its pivots, and so about no axis square to that.
    let of_arm = || {
        let Arm { pivots: [inner, other], ball, .. } = arm_of(builder, link)?;
        let axis = (ball - inner).reject_from(other - inner).try_normalize()?;
        Some((axis, "it is one leg of an A-arm".to_owned()))
    };
    if let Some((axis, source)) = stated.or_else(of_arm) {
        let axis = list(axis.map(six_decimals).to_array());
        builder.draft.set(&format!("links.{link}.spin_axis"), axis, &Provenance::Given(source));
    }
}

/// The damper's two mounts, if the spring is a coil-over whose lower seat is on the damper's tube.
///
/// Such a spring lies on the damper's axis and shortens exactly as the damper does. On an arm, a
/// seat that far up would swing quite differently.
pub(super) fn coil_over<'a>(
    builder: &mut Builder,
    spring: [&'a HardPoint; 2],
    damper: [&'a HardPoint; 2],
) -> Option<[&'a HardPoint; 2]> {
    // A separate spring cannot be nearer to the damper than its own coils' radius.
    const OFF_AXIS: f64 = 0.05;
    let line = damper.map(|end| end.at);
    let length = line[0].distance(line[1]);
    let is_on_axis = |at: DVec3| {
        (at - line[0]).reject_from(line[1] - line[0]).length() < OFF_AXIS * length
            && distance_to_segment(at, line) < NEAR * length
    };
    let [foot, top] = spring.map(|end| end.at);
    let is_on_tube = is_on_axis(foot) && line.iter().all(|end| end.distance(foot) > 0.02 * length);
    // A damper may stand inside a spring that sits on the arm. Further up, it only passes an arm.
    let is_on_arm = foot.distance(line[0]) < 0.2 * length
        && builder.arms().iter().any(|arm| arm.distance(foot) < 0.02 * length);
    let is_stated = builder
        .stated_body(SPRING[0], spring[0])
        .is_some_and(|(body, _)| !matches!(body, "chassis" | "rack"));
    if !is_on_tube || is_on_arm || is_stated {
        return None;
    }
    builder.draft.conclusions.push(format!(
        "the spring's seat is on the damper's axis, so the spring acts between `{}` and `{}`",
        DAMPER[0], DAMPER[1]
    ));
    if !is_on_axis(top) {
        let warning =
            "the spring's top is off the damper's axis, but its seat is on it; check both";
        builder.draft.warnings.push(warning.into());
    }
    Some(damper)
}
