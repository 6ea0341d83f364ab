//! Drafts an anti-roll bar, if the file has a U-bar with a drop link.

use glam::DVec3;

use super::attachments::attach;
use super::builder::Builder;
use super::draft::Provenance;
use super::layout::Layout;
use crate::names::{BAR_AXIS, DROP_LINK, ROCKER};

/// Places the bar's points, with a rate of zero. Any other kind of bar is left out.
pub(super) fn add(builder: &mut Builder) {
    let corner = builder.corner;
    let names = ["arb_pivot", DROP_LINK[0], DROP_LINK[1]];
    // The model's bar turns about a line across the car.
    let axis = corner.at(BAR_AXIS[0]).zip(corner.at(BAR_AXIS[1])).map(|(a, b)| (a - b).normalize());
    let is_u_bar = !corner.has_other_bar && axis.is_none_or(|axis| axis.y.abs() > 0.99);
    if !is_u_bar || !names.iter().all(|name| corner.at(name).is_some()) {
        return;
    }
    for (name, hard_point) in
        names.into_iter().filter_map(|name| Some((name, corner.use_first(&[name])?)))
    {
        builder.place(name, hard_point);
    }
    let outer = &corner.points[DROP_LINK[1]];
    let is_near = |at: DVec3| at.distance(outer.at) < 0.4 * corner.arm_length();
    let is_stated = builder.stated_body(DROP_LINK[1], outer).is_some();
    let likely = match builder.layout {
        _ if builder.draft.point(ROCKER[0]).is_some_and(is_near) => Some("rocker"),
        Layout::MacPherson if outer.at.z > builder.corner.wheel_position().z => Some("upright"),
        _ => None,
    };
    match likely.filter(|_| !is_stated) {
        Some(body) => builder.draft.set(
            "attachments.droplink_outer",
            body,
            &Provenance::assumed("the nearest body"),
        ),
        None => attach(builder, DROP_LINK[1], outer),
    }
    builder.draft.set(
        "anti_roll_bar.rate_Nm_per_deg",
        0.0,
        &Provenance::assumed("it carries nothing until you give its rate"),
    );
}
