//! Jounce's own names for the hard points that an import can recognize.

/// Two points of one part. A name that does not say which it means leaves that to the geometry.
pub(crate) type Pair = [&'static str; 2];

pub(crate) const LCA: Pair = ["lca_front", "lca_rear"];
pub(crate) const UCA: Pair = ["uca_front", "uca_rear"];
pub(crate) const TIE_ROD: Pair = ["tierod_inner", "tierod_outer"];
pub(crate) const PUSH_ROD: Pair = ["pushrod_inner", "pushrod_outer"];
pub(crate) const ROCKER: Pair = ["rocker_front", "rocker_rear"];
pub(crate) const SPRING: Pair = ["spring_lower", "spring_top"];
pub(crate) const DAMPER: Pair = ["damper_lower", "damper_top"];
pub(crate) const STRUT: Pair = ["strut_lower", "strut_top"];
pub(crate) const DROP_LINK: Pair = ["droplink_bar", "droplink_outer"];
/// The wheel center, and another point on the wheel's axis.
pub(crate) const HUB: Pair = ["wheel_center", "spindle"];
/// Two points of a wheel's axle, or the two joints of its drive shaft.
pub(crate) const AXLE: Pair = ["axle_inner", "axle_outer"];
/// The anti-roll bar's pivot, and another point on the bar's axis.
pub(crate) const BAR_AXIS: Pair = ["arb_pivot", "arb_axis"];
/// A five-link's two lower and two upper links. The fifth is its tie rod.
pub(crate) const LINKS: [Pair; 4] = [
    ["lower_a_inner", "lower_a_outer"],
    ["lower_b_inner", "lower_b_outer"],
    ["upper_a_inner", "upper_a_outer"],
    ["upper_b_inner", "upper_b_outer"],
];

/// Where a trailing arm with two camber links meets the chassis.
pub(crate) const TRAILING_PIVOT: &str = "trailing_pivot";
/// That layout, whose links are `lower_a` and `upper_a`.
pub(crate) const CAMBER_LINKS: &str = include_str!("../../layouts/camber_links.toml");

/// Every point that a row can be.
pub(crate) fn points() -> impl Iterator<Item = &'static str> {
    let pairs = [LCA, UCA, TIE_ROD, PUSH_ROD, ROCKER, SPRING, DAMPER, STRUT, DROP_LINK];
    let singles =
        ["lca_outer", "uca_outer", "wheel_center", "contact_patch", "spindle", "arb_pivot"];
    singles.into_iter().chain(pairs.into_iter().chain(LINKS).flatten())
}

/// The point that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    /// Exactly this point.
    Point(&'static str),
    /// One of these two points; the geometry must tell which.
    Either(Pair),
}
