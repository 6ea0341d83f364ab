//! Which part carries the end of a spring, a damper or a rod.

use glam::DVec3;

use super::corners::Located;
use super::linkage::{Arm, Build, distance_to_segment};
use crate::draft::{Basis, fine, list};
use crate::names::{DAMPER, LINKS, Name, SPRING};
use crate::read::Says;

/// A seat counts as on an arm or a link within this share of that part's length.
const NEAR: f64 = 0.15;

/// Puts a rod's end on the part that the file names, or else on the one that it lies on.
pub(super) fn seat(build: &mut Build, name: &str, end: &Located) {
    let stated =
        build.stated_body(name, end).filter(|(body, _)| !matches!(*body, "chassis" | "rack"));
    let (body, basis) = stated.unwrap_or_else(|| match build.arms().is_empty() {
        true => among_links(build, end),
        false => among_arms(build, end.at),
    });
    build.file.set(&format!("attachments.{name}"), body, &basis);
    hold_spin(build, body);
}

fn among_arms(build: &Build, at: DVec3) -> (&'static str, Basis) {
    let (corner, arms) = (build.corner, build.arms());
    let distances = arms.iter().map(|arm| (arm.body, arm.distance(at)));
    let (arm, to_arm) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("lca", 0.0));
    let kingpin = [corner.lower_ball(), corner.upper_ball().unwrap_or(corner.hub())];
    if to_arm > NEAR * corner.arm_length() && distance_to_segment(at, kingpin) < to_arm {
        ("upright", Basis::assumed("it is nearer to that than to an arm"))
    } else {
        (arm, Basis::assumed("the nearer arm"))
    }
}

/// The four links of a five-link, each with its inner and its outer end.
fn links(build: &Build) -> Vec<(&'static str, [DVec3; 2])> {
    let link = |[inner, outer]: [&'static str; 2]| {
        Some((inner.strip_suffix("_inner")?, [build.file.point(inner)?, build.file.point(outer)?]))
    };
    LINKS.into_iter().filter_map(link).collect()
}

/// The A-arm that a link makes with another one that ends at the same ball joint.
fn arm_of(build: &Build, link: &'static str) -> Option<Arm> {
    let links = links(build);
    let (_, [inner, ball]) = *links.iter().find(|(name, _)| *name == link)?;
    let (_, [other, _]) = *links.iter().find(|(name, ends)| *name != link && ends[1] == ball)?;
    Some(Arm { body: link, corners: [inner, other, ball] })
}

fn among_links(build: &Build, end: &Located) -> (&'static str, Basis) {
    let links = links(build);
    let to_link = |&(name, ends): &(&'static str, [DVec3; 2])| {
        let to_line = distance_to_segment(end.at, ends);
        (name, ends, arm_of(build, name).map_or(to_line, |arm| arm.distance(end.at)))
    };
    let nearest = links.iter().map(to_link).min_by(|a, b| a.2.total_cmp(&b.2));
    let Some((link, [inner, outer], distance)) = nearest else {
        return ("upright", Basis::assumed(""));
    };
    // The upright is compact, so what is well inboard of the links' outer ends cannot be on it.
    let to_upright =
        links.iter().map(|(_, ends)| ends[1].distance(end.at)).fold(f64::MAX, f64::min);
    let is_inboard =
        links.iter().all(|(_, ends)| ends[1].y - end.at.y > 2.0 * NEAR * build.corner.arm_length());
    let lies_on_link = distance < NEAR * inner.distance(outer) || is_inboard;
    // `Drop link` and `push rod` name the rod itself, and not what it stands on.
    let is_named = Name::of(&end.name).is_spring_on_link();
    if is_named || lies_on_link && distance < 0.7 * to_upright {
        (link, Basis::assumed("the nearest link"))
    } else {
        ("upright", Basis::assumed("it lies on no link"))
    }
}

/// Says what keeps a link that carries something from spinning, where that is known.
fn hold_spin(build: &mut Build, link: &'static str) {
    let stated = build.corner.fact(|says| match *says {
        Says::SpinAxis(of, axis) if of == link => Some(axis),
        _ => None,
    });
    // An A-arm turns about the line through its pivots, and so about no axis square to that.
    let of_arm = || {
        let [inner, other, ball] = arm_of(build, link)?.corners;
        let axis = (ball - inner).reject_from(other - inner).try_normalize()?;
        Some((axis, "it is one leg of an A-arm".to_owned()))
    };
    if let Some((axis, source)) = stated.or_else(of_arm) {
        let axis = list(axis.map(fine).to_array());
        build.file.set(&format!("links.{link}.spin_axis"), axis, &Basis::Given(source));
    }
}

/// The damper's two mounts, if the spring is a coil-over whose lower seat is on the damper's tube.
///
/// Such a spring lies on the damper's axis and shortens exactly as the damper does. On an arm, a
/// seat that far up would swing quite differently.
pub(super) fn coil_over<'a>(
    build: &mut Build,
    spring: [&'a Located; 2],
    damper: [&'a Located; 2],
) -> Option<[&'a Located; 2]> {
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
        && build.arms().iter().any(|arm| arm.distance(foot) < 0.02 * length);
    let is_stated = build
        .stated_body(SPRING[0], spring[0])
        .is_some_and(|(body, _)| !matches!(body, "chassis" | "rack"));
    if !is_on_tube || is_on_arm || is_stated {
        return None;
    }
    build.file.conclusions.push(format!(
        "the spring's seat is on the damper's axis, so the spring acts between `{}` and `{}`",
        DAMPER[0], DAMPER[1]
    ));
    if !is_on_axis(top) {
        let warning =
            "the spring's top is off the damper's axis, but its seat is on it; check both";
        build.file.warnings.push(warning.to_owned());
    }
    Some(damper)
}
