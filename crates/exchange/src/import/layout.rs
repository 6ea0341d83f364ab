//! Which layout a corner's points make.

use super::corner_points::{CornerPoints, HardPoint};
use crate::names::{DAMPER, LINKS, Name, PUSH_ROD, Pair, ROCKER, SPRING, STRUT, TRAILING_PIVOT};

/// The layouts that an import can give. A built-in one displays as its name in a suspension file.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Layout {
    DoubleWishbone,
    PushRod,
    #[strum(to_string = "macpherson")]
    MacPherson,
    FiveLink,
    /// A trailing arm with two camber links.
    CamberLinks,
    /// One that the file's format fixes.
    Own,
}

/// A link's end, unless its name only gives a place, as that of a bolt on the upright does.
pub(super) fn link_end<'a>(corner: &'a CornerPoints, point: &str) -> Option<&'a HardPoint> {
    corner.points.get(point).filter(|end| Name::of(&end.name).is_of_link())
}

/// Whether an arm's two `links` end apart. One of the two ends may be named as the arm's `ball`.
pub(super) fn is_split(corner: &CornerPoints, ball: &str, links: &[Pair]) -> bool {
    match (corner.at(links[0][1]), corner.at(links[1][1])) {
        (Some(a), Some(b)) => a != b,
        _ => (links.iter().find_map(|[_, outer]| link_end(corner, outer)))
            .zip(corner.at(ball))
            .is_some_and(|(end, ball)| end.at != ball),
    }
}

pub(super) fn layout_of(corner: &CornerPoints) -> Layout {
    let has_upper = corner.points.keys().any(|p| p.starts_with("uca_") || p.starts_with("upper_"));
    if corner.at(TRAILING_PIVOT).is_some() {
        Layout::CamberLinks
    } else if !has_upper && is_strut(corner) {
        Layout::MacPherson
    } else if is_split(corner, "lca_outer", &LINKS[..2])
        || is_split(corner, "uca_outer", &LINKS[2..])
    {
        Layout::FiveLink
    } else if has_rocker(corner) {
        Layout::PushRod
    } else {
        Layout::DoubleWishbone
    }
}

/// The points that can stand for the spring's lower (0) or top (1) end, best first.
pub(super) fn spring_rows(end: usize) -> [&'static str; 3] {
    [SPRING[end], DAMPER[end], STRUT[end]]
}

/// Whether both ends of the spring have a row that can stand for them.
pub(super) fn has_whole_spring(corner: &CornerPoints) -> bool {
    (0..2).all(|end| spring_rows(end).iter().any(|point| corner.at(point).is_some()))
}

/// Whether a corner with no upper arm has a strut. A damper that stands on the lower arm means
/// rather that the upper arm's rows were not understood.
fn is_strut(corner: &CornerPoints) -> bool {
    let foot =
        [STRUT[0], DAMPER[0], SPRING[0]].into_iter().find_map(|point| corner.points.get(point));
    let is_raised =
        |foot: &HardPoint| foot.at.z > corner.lower_ball().z + 0.2 * corner.arm_length();
    match foot {
        Some(foot) => foot.body == Some("upright") || foot.body != Some("lca") && is_raised(foot),
        None => corner.at(STRUT[1]).is_some(),
    }
}

/// Whether a push rod, its rocker and the spring on that are all there.
pub(super) fn has_rocker(corner: &CornerPoints) -> bool {
    PUSH_ROD.iter().all(|point| corner.at(point).is_some())
        && ROCKER.iter().any(|point| corner.at(point).is_some())
        && has_whole_spring(corner)
}
