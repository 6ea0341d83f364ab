//! The spring, and what works it or stands beside it: strut, push rod, rocker, damper and bar.

use glam::DVec3;

use super::corners::{Assembly, Located};
use super::linkage::{Build, Layout};
use super::seat::{coil_over, seat};
use crate::draft::{Basis, fine, point};
use crate::names::{BAR_AXIS, DAMPER, DROP_LINK, PUSH_ROD, Pair, ROCKER, SPRING, STRUT};

/// The rows that can stand for an end of the spring, best first.
fn spring_rows(end: usize) -> [&'static str; 3] {
    [SPRING[end], DAMPER[end], STRUT[end]]
}

fn first_at(corner: &Assembly, points: [&str; 3]) -> Option<DVec3> {
    points.into_iter().find_map(|point| corner.at(point))
}

/// Whether a corner with no upper arm has a strut. A damper that stands on the lower arm means
/// rather that the upper arm's rows were not understood.
pub(super) fn is_strut(corner: &Assembly) -> bool {
    let foot =
        [STRUT[0], DAMPER[0], SPRING[0]].into_iter().find_map(|point| corner.points.get(point));
    let is_raised = |foot: &Located| foot.at.z > corner.lower_ball().z + 0.2 * corner.arm_length();
    match foot {
        Some(foot) => foot.body == Some("upright") || foot.body != Some("lca") && is_raised(foot),
        None => corner.at(STRUT[1]).is_some(),
    }
}

/// Whether a push rod, its rocker and the spring on that are all there.
pub(super) fn has_rocker(corner: &Assembly) -> bool {
    PUSH_ROD.iter().all(|point| corner.at(point).is_some())
        && ROCKER.iter().any(|point| corner.at(point).is_some())
        && (0..2).all(|end| first_at(corner, spring_rows(end)).is_some())
}

pub(super) fn add(build: &mut Build) -> Result<(), String> {
    let corner = build.corner;
    let is_complete = (0..2).all(|end| first_at(corner, spring_rows(end)).is_some());
    let has_push_rod = PUSH_ROD.iter().chain(&ROCKER).any(|point| corner.at(point).is_some())
        || (spring_rows(0).iter())
            .any(|row| corner.points.get(*row).is_some_and(|foot| foot.body == Some("rocker")));
    match build.layout {
        Layout::MacPherson => strut(build)?,
        _ if has_rocker(corner) => rocker(build)?,
        _ if has_push_rod => {
            let warning = "the push rod is left out, and a spring is made up: it needs its two \
                           ends, the rocker's pivot and the spring's two ends";
            build.file.warnings.push(warning.to_owned());
            made_up_spring(build);
        }
        _ if is_complete => {
            if let Some(ends) = spring_ends(build) {
                direct(build, SPRING, ends);
            }
            if let Some(ends) = own_damper(build) {
                direct(build, DAMPER, ends);
            }
        }
        _ => made_up_spring(build),
    }
    bar(build);
    Ok(())
}

/// Where the spring acts: between its own seats, or between the mounts of a damper that carries it.
fn spring_ends<'a>(build: &mut Build<'a>) -> Option<[&'a Located; 2]> {
    let corner = build.corner;
    let seats = [corner.take(&spring_rows(0))?, corner.take(&spring_rows(1))?];
    Some(damper_ends(corner).and_then(|damper| coil_over(build, seats, damper)).unwrap_or(seats))
}

fn damper_ends<'a>(corner: &'a Assembly) -> Option<[&'a Located; 2]> {
    let rows = [0, 1]
        .map(|end| [DAMPER[end], STRUT[end]].into_iter().find(|row| corner.at(row).is_some()));
    let rows = [rows[0]?, rows[1]?];
    Some([corner.take(&[rows[0]])?, corner.take(&[rows[1]])?])
}

/// The damper's ends, unless they are the spring's or the strut's.
fn own_damper<'a>(build: &Build<'a>) -> Option<[&'a Located; 2]> {
    let [foot, top] = damper_ends(build.corner)?;
    // A damper that shares the spring's points shares its seat too.
    build.stated_body(DAMPER[0], foot);
    let is_on = |pair: Pair| pair.map(|end| build.file.point(end)) == [Some(foot.at), Some(top.at)];
    (!is_on(SPRING) && !is_on(STRUT)).then_some([foot, top])
}

/// A spring or a damper from the chassis to an arm, a link or the upright.
fn direct(build: &mut Build, names: Pair, ends: [&Located; 2]) {
    names.into_iter().zip(ends).for_each(|(name, end)| build.place(name, end));
    seat(build, names[0], ends[0]);
}

fn made_up_spring(build: &mut Build) {
    let (ball, length) = (build.corner.lower_ball(), build.corner.arm_length());
    let foot = match build.arms().first() {
        Some(arm) => ball.lerp(arm.corners[0].midpoint(arm.corners[1]), 0.3),
        None => ball,
    };
    let top = foot + DVec3::new(0.0, -0.3, 1.2) * length;
    for (name, at) in SPRING.into_iter().zip([foot, top]) {
        let basis = Basis::assumed("the file has no whole spring");
        build.file.set(&format!("points.{name}"), point(at.round()), &basis);
    }
}

fn strut(build: &mut Build) -> Result<(), String> {
    let corner = build.corner;
    build.require(STRUT[1], &[STRUT[1], DAMPER[1], SPRING[1]])?;
    build.require(SPRING[1], &spring_rows(1))?;
    let top = build.file.point(STRUT[1]).unwrap_or_default();
    // A spring is often set at an angle to its strut, so its seat is only a guess at the axis.
    let guess = corner.at(SPRING[0]).unwrap_or(corner.lower_ball().lerp(top, 0.4).map(fine));
    let basis = Basis::assumed("the file has no lower point on the strut's axis");
    for (name, rows) in [(STRUT[0], &[STRUT[0], DAMPER[0]][..]), (SPRING[0], &spring_rows(0))] {
        match corner.take(rows) {
            Some(foot) => build.place(name, foot),
            None => build.file.set(&format!("points.{name}"), point(guess), &basis),
        }
    }
    if let Some(ends) = own_damper(build) {
        DAMPER.into_iter().zip(ends).for_each(|(name, end)| build.place(name, end));
        // A damper beside the strut is a part of its own, which the strut's rod does not carry.
        if ends[1].at != top {
            build.file.set("attachments.damper_top", "chassis", &Basis::given(&ends[1].name));
        }
        if let Some((body @ "lca", basis)) = build.stated_body(DAMPER[0], ends[0]) {
            build.file.set("attachments.damper_lower", body, &basis);
        }
    }
    if let Some(foot) = corner.points.get(SPRING[0])
        && let Some((body @ "lca", basis)) = build.stated_body(SPRING[0], foot).or_else(|| {
            let arm = build.arms().into_iter().find(|arm| arm.carries(foot.at))?;
            Some((arm.body, Basis::assumed("it lies on that arm")))
        })
    {
        // The strut only damps, and the spring stands beside it.
        build.file.set("attachments.spring_lower", body, &basis);
        build.file.set("attachments.spring_top", "chassis", &basis);
    }
    Ok(())
}

fn rocker(build: &mut Build) -> Result<(), String> {
    let corner = build.corner;
    PUSH_ROD.iter().try_for_each(|end| build.require(end, &[end]))?;
    seat(build, PUSH_ROD[1], &corner.points[PUSH_ROD[1]]);
    let mut axis: Vec<_> = ROCKER.iter().filter_map(|point| corner.take(&[point])).collect();
    axis.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    let pivot = axis[0].at;
    // "Upper" and "outer" say nothing here: the end on the rocker is the one near its pivot.
    let reach = |end: &&Located| match axis.get(1) {
        Some(other) => (end.at - pivot).reject_from(other.at - pivot).length(),
        None => end.at.distance(pivot),
    };
    let place = |build: &mut Build, names: Pair, mut ends: [&Located; 2]| {
        if ends[0].body != Some("rocker") && ends[1].body != Some("chassis") {
            ends.sort_by(|a, b| reach(a).total_cmp(&reach(b)));
        }
        names.into_iter().zip(ends).for_each(|(name, end)| build.place(name, end));
    };
    let spring = spring_ends(build);
    if let Some(ends) = spring {
        place(build, SPRING, ends);
    }
    let places = |ends: [&Located; 2]| ends.map(|end| end.at);
    let has_own_spring = spring.map(places) != damper_ends(corner).map(places);
    if let Some(ends) = own_damper(build).filter(|_| has_own_spring) {
        place(build, DAMPER, ends);
    }
    if let [front, rear] = axis[..] {
        build.place(ROCKER[0], front);
        build.place(ROCKER[1], rear);
        return Ok(());
    }
    let [rod, spring] =
        [PUSH_ROD[0], SPRING[0]].map(|end| build.file.point(end).unwrap_or_default() - pivot);
    // A rocker is flat, and its rods work in its plane.
    let push = corner.points[PUSH_ROD[1]].at - pivot;
    let is_straight = rod.normalize().cross(spring.normalize()).length() < 0.2;
    let normal = rod.cross(if is_straight { push } else { spring }).normalize_or(DVec3::X);
    build.place(ROCKER[0], axis[0]);
    let other = (pivot + 50.0 * normal * normal.x.signum()).map(fine);
    build.file.set(
        "points.rocker_rear",
        point(other),
        &Basis::assumed("square to the rocker's plane"),
    );
    Ok(())
}

fn bar(build: &mut Build) {
    let corner = build.corner;
    let names = ["arb_pivot", DROP_LINK[0], DROP_LINK[1]];
    // The model's bar turns about a line across the car.
    let axis = corner.at(BAR_AXIS[0]).zip(corner.at(BAR_AXIS[1])).map(|(a, b)| (a - b).normalize());
    let is_u_bar = !corner.has_other_bar && axis.is_none_or(|axis| axis.y.abs() > 0.99);
    if !is_u_bar || !names.iter().all(|name| corner.at(name).is_some()) {
        return;
    }
    for (name, located) in names.into_iter().filter_map(|name| Some((name, corner.take(&[name])?)))
    {
        build.place(name, located);
    }
    let outer = &corner.points[DROP_LINK[1]];
    let is_near = |at: DVec3| at.distance(outer.at) < 0.4 * corner.arm_length();
    let is_stated = build.stated_body(DROP_LINK[1], outer).is_some();
    let likely = match build.layout {
        _ if build.file.point(ROCKER[0]).is_some_and(is_near) => Some("rocker"),
        Layout::MacPherson if outer.at.z > build.corner.hub().z => Some("upright"),
        _ => None,
    };
    match likely.filter(|_| !is_stated) {
        Some(body) => {
            build.file.set("attachments.droplink_outer", body, &Basis::assumed("the nearest body"))
        }
        None => seat(build, DROP_LINK[1], outer),
    }
    build.file.set(
        "anti_roll_bar.rate_Nm_per_deg",
        0.0,
        &Basis::assumed("it carries nothing until you give its rate"),
    );
}
