//! Drafts the arms, the links and the tie rod, and says which axle they are on.

use input::Message;

use super::builder::Builder;
use super::draft::Provenance;
use super::layout::{Layout, is_split, link_end};
use super::matching::with_renaming_advice;
use crate::names::{LCA, LINKS, Pair, TIE_ROD, TRAILING_PIVOT, UCA, words};
use crate::text::one_line;

/// Places the points of the parts that guide the upright.
pub(super) fn add(builder: &mut Builder) -> Result<(), Message> {
    match builder.layout {
        Layout::CamberLinks | Layout::Own => return camber_links(builder),
        Layout::FiveLink => links(builder)?,
        Layout::MacPherson => arm(builder, "lca", LCA, &LINKS[..2])?,
        Layout::DoubleWishbone | Layout::PushRod => {
            arm(builder, "lca", LCA, &LINKS[..2])?;
            arm(builder, "uca", UCA, &LINKS[2..])?;
        }
    }
    refuse_unplaced_joints(builder)?;
    TIE_ROD.iter().try_for_each(|end| builder.require(end, &[end]))
}

/// Places an A-arm, which a table may describe as two `links` that meet.
fn arm(
    builder: &mut Builder,
    body: &'static str,
    pivots: Pair,
    links: &[Pair],
) -> Result<(), Message> {
    let ball = format!("{body}_outer");
    if is_split(builder.corner, &ball, links) {
        return Err(format!(
            "{} has a strut with two lower ball joints; describe it under [parts] by hand",
            builder.corner.described()
        )
        .into());
    }
    let mut found = Vec::new();
    for (pivot, [inner, _]) in pivots.into_iter().zip(links) {
        found.push(
            builder
                .corner
                .use_first(&[pivot, inner])
                .ok_or_else(|| builder.corner.missing(pivot))?,
        );
    }
    found.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    pivots.into_iter().zip(found).for_each(|(pivot, hard_point)| builder.place(pivot, hard_point));
    builder.require(&ball, &[&ball, links[0][1], links[1][1]])
}

/// Places a five-link's four links. An A-arm among them becomes two links that meet.
fn links(builder: &mut Builder) -> Result<(), Message> {
    let pivots = [LCA, UCA].into_iter().flat_map(|[front, rear]| [[front, rear], [rear, front]]);
    let balls = ["lca_outer", "lca_outer", "uca_outer", "uca_outer"];
    for (index, ([pivot, other], ball)) in pivots.zip(balls).enumerate() {
        let [inner, outer] = LINKS[index];
        // The other pivot is free where the other link has an inner end of its own.
        let other_link = LINKS[index ^ 1];
        let spare = builder.corner.at(other_link[0]).map_or(pivot, |_| other);
        builder.require(inner, &[inner, pivot, spare])?;
        builder.require(outer, &[outer, ball])?;
    }
    Ok(())
}

/// Places a trailing arm's pivot and its two camber links.
fn camber_links(builder: &mut Builder) -> Result<(), Message> {
    builder.require(TRAILING_PIVOT, &[TRAILING_PIVOT])?;
    for ([inner, outer], pivots, ball) in
        [(LINKS[0], LCA, "lca_outer"), (LINKS[2], UCA, "uca_outer")]
    {
        builder.require(inner, &[inner, pivots[0], pivots[1]])?;
        builder.require(outer, &[outer, ball])?;
    }
    refuse_unplaced_joints(builder)
}

/// Refuses a file that has a joint of an arm or a link which the layout lacks. Without that joint,
/// the corner would move as a different one.
fn refuse_unplaced_joints(builder: &Builder) -> Result<(), Message> {
    let arms = || LCA.into_iter().chain(UCA).chain(["lca_outer", "uca_outer"]);
    let links = || LINKS.into_iter().flatten();
    let placed: Vec<_> =
        arms().chain(links()).filter_map(|name| builder.draft.point(name)).collect();
    let mut joints = (arms().filter_map(|name| builder.corner.points.get(name)))
        .chain(links().filter_map(|name| link_end(builder.corner, name)));
    match joints.find(|joint| placed.iter().all(|at| at.distance(joint.at) > 0.01)) {
        None => Ok(()),
        Some(joint) => Err(with_renaming_advice(format!(
            "{} has `{}`, for which the layout {} has no place",
            builder.corner.described(),
            one_line(&joint.name),
            builder.layout
        ))),
    }
}

/// Sets the axle, and the body that holds the tie rod's inner end. `named` is the axle in the
/// file's own name.
pub(super) fn add_axle(builder: &mut Builder, named: Option<&'static str>) {
    let Some(inner) = builder.corner.points.get("tierod_inner") else {
        return builder.set_axle(named, Some("it does not steer"));
    };
    let stated = builder.stated_body("tierod_inner", inner);
    let on_arm = match &stated {
        Some(("lca" | "uca", _)) => stated.clone(),
        Some((_, Provenance::Given(source))) if *source != inner.name => None,
        _ => (builder.arms().into_iter().find(|arm| arm.carries(inner.at)))
            .map(|arm| (arm.body, Provenance::given("it lies on that arm"))),
    };
    // A template for either axle says `Tie/Toe`.
    let says = |word: &str| words(&inner.name).iter().any(|own| own == word);
    let is_toe_link = on_arm.is_some() || says("toe") && !says("tie");
    builder.set_axle(named, is_toe_link.then_some("it has a toe link"));
    if let Some((arm, provenance)) = on_arm {
        builder.draft.conclusions.push(format!("the toe link's inner end is on `{arm}`"));
        builder.draft.set("attachments.tierod_inner", arm, &provenance);
    } else if builder.is_rear && !matches!(stated, Some(("rack", _))) {
        let stated =
            stated.filter(|(body, _)| *body == "chassis").map(|(_, provenance)| provenance);
        let provenance = stated.unwrap_or(Provenance::assumed("a rear axle does not steer"));
        builder.draft.set("attachments.tierod_inner", "chassis", &provenance);
    }
}
