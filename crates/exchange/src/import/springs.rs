//! Drafts the points of the spring, and of what works it or stands beside it: a strut, a push rod
//! with its rocker, and a damper.

use glam::DVec3;
use input::Message;

use super::attachments::{attach, coil_over};
use super::builder::Builder;
use super::corner_points::{CornerPoints, HardPoint};
use super::draft::{Provenance, point};
use super::layout::{Layout, has_rocker, has_whole_spring, spring_rows};
use crate::names::{DAMPER, PUSH_ROD, Pair, ROCKER, SPRING, STRUT};
use crate::rounding::six_decimals;

/// Places the spring and the damper in the way that the layout and the given points allow.
pub(super) fn add(builder: &mut Builder) -> Result<(), Message> {
    let corner = builder.corner;
    let has_push_rod = PUSH_ROD.iter().chain(&ROCKER).any(|point| corner.at(point).is_some())
        || (spring_rows(0).iter())
            .any(|row| corner.points.get(*row).is_some_and(|foot| foot.body == Some("rocker")));
    match builder.layout {
        Layout::MacPherson => strut(builder)?,
        _ if has_rocker(corner) && builder.layout != Layout::CamberLinks => rocker(builder)?,
        _ if has_push_rod => {
            let warning = "the push rod is left out, and a spring is made up: it needs its two \
                           ends, the rocker's pivot and the spring's two ends";
            builder.draft.warnings.push(warning.into());
            made_up_spring(builder);
        }
        _ if has_whole_spring(corner) => {
            if let Some(ends) = spring_ends(builder) {
                direct(builder, SPRING, ends);
            }
            if let Some(ends) = own_damper(builder) {
                direct(builder, DAMPER, ends);
            }
        }
        _ => made_up_spring(builder),
    }
    Ok(())
}

/// Where the spring acts: between its own seats, or between the mounts of a damper that carries it.
fn spring_ends<'a>(builder: &mut Builder<'a>) -> Option<[&'a HardPoint; 2]> {
    let corner = builder.corner;
    let seats = [corner.use_first(&spring_rows(0))?, corner.use_first(&spring_rows(1))?];
    Some(damper_ends(corner).and_then(|damper| coil_over(builder, seats, damper)).unwrap_or(seats))
}

/// The lower and the top end of the damper, or else of the strut.
fn damper_ends<'a>(corner: &'a CornerPoints) -> Option<[&'a HardPoint; 2]> {
    let rows = [0, 1]
        .map(|end| [DAMPER[end], STRUT[end]].into_iter().find(|row| corner.at(row).is_some()));
    let rows = [rows[0]?, rows[1]?];
    Some([corner.use_first(&[rows[0]])?, corner.use_first(&[rows[1]])?])
}

/// The damper's ends, unless they are the spring's or the strut's.
fn own_damper<'a>(builder: &Builder<'a>) -> Option<[&'a HardPoint; 2]> {
    let [foot, top] = damper_ends(builder.corner)?;
    // A damper that shares the spring's points shares its seat too.
    builder.stated_body(DAMPER[0], foot);
    let is_on =
        |pair: Pair| pair.map(|end| builder.draft.point(end)) == [Some(foot.at), Some(top.at)];
    (!is_on(SPRING) && !is_on(STRUT)).then_some([foot, top])
}

/// Places a spring or a damper that runs from the chassis to an arm, a link or the upright.
fn direct(builder: &mut Builder, names: Pair, ends: [&HardPoint; 2]) {
    names.into_iter().zip(ends).for_each(|(name, end)| builder.place(name, end));
    attach(builder, names[0], ends[0]);
}

/// Assumes a spring for a file that has none: from the lower arm, upward and a little inboard.
fn made_up_spring(builder: &mut Builder) {
    let (ball, length) = (builder.corner.lower_ball(), builder.corner.arm_length());
    let foot = match builder.arms().first() {
        Some(arm) => ball.lerp(arm.pivots[0].midpoint(arm.pivots[1]), 0.3),
        None => ball,
    };
    let top = foot + DVec3::new(0.0, -0.3, 1.2) * length;
    for (name, at) in SPRING.into_iter().zip([foot, top]) {
        let provenance = Provenance::assumed("the file has no whole spring");
        builder.draft.set(&format!("points.{name}"), point(at.round()), &provenance);
    }
}

/// Places a MacPherson strut, and its spring and damper, which may stand beside it.
fn strut(builder: &mut Builder) -> Result<(), Message> {
    let corner = builder.corner;
    builder.require(STRUT[1], &[STRUT[1], DAMPER[1], SPRING[1]])?;
    builder.require(SPRING[1], &spring_rows(1))?;
    let top = builder.draft.point(STRUT[1]).unwrap_or_default();
    // A spring is often set at an angle to its strut, so its seat is only a guess at the axis.
    let guess =
        corner.at(SPRING[0]).unwrap_or(corner.lower_ball().lerp(top, 0.4).map(six_decimals));
    let provenance = Provenance::assumed("the file has no lower point on the strut's axis");
    for (name, rows) in [(STRUT[0], &[STRUT[0], DAMPER[0]][..]), (SPRING[0], &spring_rows(0))] {
        match corner.use_first(rows) {
            Some(foot) => builder.place(name, foot),
            None => builder.draft.set(&format!("points.{name}"), point(guess), &provenance),
        }
    }
    if let Some(ends) = own_damper(builder) {
        DAMPER.into_iter().zip(ends).for_each(|(name, end)| builder.place(name, end));
        // A damper beside the strut is a part of its own, which the strut's rod does not carry.
        if ends[1].at != top {
            builder.draft.set(
                "attachments.damper_top",
                "chassis",
                &Provenance::given(&ends[1].name),
            );
        }
        if let Some((body @ "lca", provenance)) = builder.stated_body(DAMPER[0], ends[0]) {
            builder.draft.set("attachments.damper_lower", body, &provenance);
        }
    }
    if let Some(foot) = corner.points.get(SPRING[0])
        && let Some((body @ "lca", provenance)) =
            builder.stated_body(SPRING[0], foot).or_else(|| {
                let arm = builder.arms().into_iter().find(|arm| arm.carries(foot.at))?;
                Some((arm.body, Provenance::assumed("it lies on that arm")))
            })
    {
        // The strut only damps, and the spring stands beside it.
        builder.draft.set("attachments.spring_lower", body, &provenance);
        builder.draft.set("attachments.spring_top", "chassis", &provenance);
    }
    Ok(())
}

/// Places a push rod, its rocker, and the spring and damper on that. If the file gives only one
/// point on the rocker's axis, the axis is taken square to the rocker's plane.
fn rocker(builder: &mut Builder) -> Result<(), Message> {
    let corner = builder.corner;
    PUSH_ROD.iter().try_for_each(|end| builder.require(end, &[end]))?;
    attach(builder, PUSH_ROD[1], &corner.points[PUSH_ROD[1]]);
    let mut axis: Vec<_> = ROCKER.iter().filter_map(|point| corner.use_first(&[point])).collect();
    axis.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    let pivot = axis[0].at;
    // "Upper" and "outer" say nothing here: the end on the rocker is the one near its pivot.
    let from_axis = |end: &&HardPoint| match axis.get(1) {
        Some(other) => (end.at - pivot).reject_from(other.at - pivot).length(),
        None => end.at.distance(pivot),
    };
    let place = |builder: &mut Builder, names: Pair, mut ends: [&HardPoint; 2]| {
        if ends[0].body != Some("rocker") && ends[1].body != Some("chassis") {
            ends.sort_by(|a, b| from_axis(a).total_cmp(&from_axis(b)));
        }
        names.into_iter().zip(ends).for_each(|(name, end)| builder.place(name, end));
    };
    let spring = spring_ends(builder);
    if let Some(ends) = spring {
        place(builder, SPRING, ends);
    }
    let places = |ends: [&HardPoint; 2]| ends.map(|end| end.at);
    let has_own_spring = spring.map(places) != damper_ends(corner).map(places);
    if let Some(ends) = own_damper(builder).filter(|_| has_own_spring) {
        place(builder, DAMPER, ends);
    }
    if let [front, rear] = axis[..] {
        builder.place(ROCKER[0], front);
        builder.place(ROCKER[1], rear);
        return Ok(());
    }
    let [rod, spring] =
        [PUSH_ROD[0], SPRING[0]].map(|end| builder.draft.point(end).unwrap_or_default() - pivot);
    // A rocker is flat, and its rods work in its plane.
    let push = corner.points[PUSH_ROD[1]].at - pivot;
    let is_straight = rod.normalize().cross(spring.normalize()).length() < 0.2;
    let normal = rod.cross(if is_straight { push } else { spring }).normalize_or(DVec3::X);
    builder.place(ROCKER[0], axis[0]);
    let other = (pivot + 50.0 * normal * normal.x.signum()).map(six_decimals);
    builder.draft.set(
        "points.rocker_rear",
        point(other),
        &Provenance::assumed("square to the rocker's plane"),
    );
    Ok(())
}
