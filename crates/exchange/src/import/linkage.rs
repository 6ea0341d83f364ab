//! Which layout a corner's points make, and which axle it is on.

use glam::DVec3;

use super::corners::{Assembly, Located};
use super::{parts, rods, wheel};
use crate::draft::{Basis, Draft, point};
use crate::names::{LCA, LINKS, Name, Pair, TIE_ROD, UCA};
use crate::read::{Quantity, Says, plain};
use crate::words::words;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    DoubleWishbone,
    PushRod,
    MacPherson,
    FiveLink,
}

/// A corner on its way into a file.
pub(super) struct Build<'a> {
    pub corner: &'a Assembly<'a>,
    pub layout: Layout,
    pub is_rear: bool,
    pub file: Draft,
    /// The tire's, in mm.
    pub radius: f64,
}

/// An A-arm's front pivot, rear pivot and ball joint.
pub(super) struct Arm {
    pub body: &'static str,
    pub corners: [DVec3; 3],
}

pub(super) fn distance_to_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}

impl Arm {
    /// From a point to the nearest one of the triangle.
    pub fn distance(&self, to: DVec3) -> f64 {
        let [a, b, c] = self.corners;
        let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a).normalize());
        if edges.iter().all(|&(from, end)| (end - from).cross(to - from).dot(normal) >= 0.0) {
            return (to - a).dot(normal).abs();
        }
        let to_edge = |(from, end)| distance_to_segment(to, [from, end]);
        edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
    }

    /// How far a point is from the pivot axis.
    fn lever(&self, to: DVec3) -> f64 {
        (to - self.corners[0]).reject_from(self.corners[1] - self.corners[0]).length()
    }

    /// Whether a point lies on the arm, too far out for a chassis to reach.
    pub fn carries(&self, at: DVec3) -> bool {
        let length = self.lever(self.corners[2]);
        self.distance(at) < 0.06 * length && self.lever(at) > 0.35 * length
    }
}

/// Everything but the spring's rate and the load cases. `named_axle` is what the file's name says.
pub(super) fn draft<'a>(
    corner: &'a Assembly<'a>,
    all: &[Assembly],
    named_axle: Option<&'static str>,
) -> Result<Build<'a>, String> {
    let mut build = Build {
        corner,
        layout: layout_of(corner),
        is_rear: false,
        file: Draft::default(),
        radius: 0.0,
    };
    let name = ["double_wishbone", "push_rod", "macpherson", "five_link"][build.layout as usize];
    build.file.conclusions.clone_from(&corner.conclusions);
    build.file.warnings.clone_from(&corner.warnings);
    build.file.conclusions.push(format!("the layout is {name}"));
    build.file.set("layout", name, &Basis::given(""));
    match build.layout {
        Layout::FiveLink => build.links()?,
        Layout::MacPherson => build.arm("lca", LCA, &LINKS[..2])?,
        _ => {
            build.arm("lca", LCA, &LINKS[..2]).and_then(|()| build.arm("uca", UCA, &LINKS[2..]))?
        }
    }
    build.leaves_no_joint_out(name)?;
    TIE_ROD.iter().try_for_each(|end| build.require(end, &[end]))?;
    wheel::add(&mut build)?;
    build.axle(named_axle);
    rods::add(&mut build)?;
    parts::describe(&mut build);
    if let Some((rate, place)) = corner.number(Quantity::TieRodRate, f64::MIN_POSITIVE..=f64::MAX) {
        build.file.set("links.tierod.stiffness_N_per_mm", rate, &Basis::Given(place));
    }
    wheel::add_vehicle(&mut build, all);
    Ok(build)
}

/// A link's end, unless its name only gives a place, as that of a bolt on the upright does.
fn link_end<'a>(corner: &'a Assembly, point: &str) -> Option<&'a Located> {
    corner.points.get(point).filter(|end| Name::of(&end.name).is_of_link())
}

/// Whether an arm's two `links` end apart. One of the two ends may be named as the arm's `ball`.
fn is_split(corner: &Assembly, ball: &str, links: &[Pair]) -> bool {
    match (corner.at(links[0][1]), corner.at(links[1][1])) {
        (Some(a), Some(b)) => a != b,
        _ => (links.iter().find_map(|[_, outer]| link_end(corner, outer)))
            .zip(corner.at(ball))
            .is_some_and(|(end, ball)| end.at != ball),
    }
}

fn layout_of(corner: &Assembly) -> Layout {
    let has_upper = corner.points.keys().any(|p| p.starts_with("uca_") || p.starts_with("upper_"));
    if !has_upper && rods::is_strut(corner) {
        Layout::MacPherson
    } else if is_split(corner, "lca_outer", &LINKS[..2])
        || is_split(corner, "uca_outer", &LINKS[2..])
    {
        Layout::FiveLink
    } else if rods::has_rocker(corner) {
        Layout::PushRod
    } else {
        Layout::DoubleWishbone
    }
}

impl Build<'_> {
    pub fn place(&mut self, name: &str, located: &Located) {
        let basis = match self.corner.is_track_assumed {
            true => Basis::assumed("the distance from the center line"),
            false => Basis::given(&located.name),
        };
        self.file.set(&format!("points.{name}"), point(located.at), &basis);
    }

    /// Places the first of the `sources` that the corner has.
    pub fn require(&mut self, name: &str, sources: &[&str]) -> Result<(), String> {
        let located = self.corner.take(sources).ok_or_else(|| self.corner.lacks(name))?;
        self.place(name, located);
        Ok(())
    }

    /// An A-arm, which a table may call two `links`.
    fn arm(&mut self, body: &'static str, pivots: Pair, links: &[Pair]) -> Result<(), String> {
        let ball = format!("{body}_outer");
        if is_split(self.corner, &ball, links) {
            return Err(format!(
                "{} has a strut with two lower ball joints; describe it under [parts] by hand",
                self.corner.described()
            ));
        }
        let mut found = Vec::new();
        for (pivot, [inner, _]) in pivots.into_iter().zip(links) {
            found.push(self.corner.take(&[pivot, inner]).ok_or_else(|| self.corner.lacks(pivot))?);
        }
        found.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        pivots.into_iter().zip(found).for_each(|(pivot, located)| self.place(pivot, located));
        self.require(&ball, &[&ball, links[0][1], links[1][1]])
    }

    /// Four links. An A-arm among them is two that meet.
    fn links(&mut self) -> Result<(), String> {
        let pivots =
            [LCA, UCA].into_iter().flat_map(|[front, rear]| [[front, rear], [rear, front]]);
        let balls = ["lca_outer", "lca_outer", "uca_outer", "uca_outer"];
        for (index, ([pivot, other], ball)) in pivots.zip(balls).enumerate() {
            let [inner, outer] = LINKS[index];
            // The other pivot is free where the other link has an inner end of its own.
            let spare = self.corner.at(LINKS[index ^ 1][0]).map_or(pivot, |_| other);
            self.require(inner, &[inner, pivot, spare])?;
            self.require(outer, &[outer, ball])?;
        }
        Ok(())
    }

    /// Without one of its arms' or links' joints, a corner would move as another one.
    fn leaves_no_joint_out(&self, layout: &str) -> Result<(), String> {
        let arms = || LCA.into_iter().chain(UCA).chain(["lca_outer", "uca_outer"]);
        let links = || LINKS.into_iter().flatten();
        let placed: Vec<_> =
            arms().chain(links()).filter_map(|name| self.file.point(name)).collect();
        let mut joints = (arms().filter_map(|name| self.corner.points.get(name)))
            .chain(links().filter_map(|name| link_end(self.corner, name)));
        match joints.find(|joint| placed.iter().all(|at| at.distance(joint.at) > 0.01)) {
            None => Ok(()),
            Some(joint) => Err(format!(
                "{} has `{}`, for which the layout {layout} has no place; say what the row is with \
                 --name 'THEIRS=ours', or leave it out with --name 'THEIRS=none'",
                self.corner.described(),
                plain(&joint.name)
            )),
        }
    }

    /// The A-arms that have been placed.
    pub fn arms(&self) -> Vec<Arm> {
        let arm = |body| {
            let [front, rear, ball] =
                ["front", "rear", "outer"].map(|end| self.file.point(&format!("{body}_{end}")));
            Some(Arm { body, corners: [front?, rear?, ball?] })
        };
        ["lca", "uca"].into_iter().filter_map(arm).collect()
    }

    /// The body that the file puts a point on, in a statement or in the point's name.
    pub fn stated_body(&self, point: &str, located: &Located) -> Option<(&'static str, Basis)> {
        let stated = self.corner.fact(|says| match *says {
            Says::Attachment(of, body) if of == point => Some(body),
            _ => None,
        });
        let (body, source) = stated.or(located.body.map(|body| (body, located.name.clone())))?;
        let exists = match body {
            "lca" | "uca" => self.arms().iter().any(|arm| arm.body == body),
            "rocker" => self.layout != Layout::MacPherson && rods::has_rocker(self.corner),
            "lower_b" => self.layout == Layout::FiveLink,
            _ => true,
        };
        exists.then_some((body, Basis::Given(source)))
    }

    /// Front or rear, and what holds the tie rod's inner end.
    fn axle(&mut self, named: Option<&'static str>) {
        let inner = &self.corner.points["tierod_inner"];
        let stated = self.stated_body("tierod_inner", inner);
        let on_arm = match &stated {
            Some(("lca" | "uca", _)) => stated.clone(),
            Some((_, Basis::Given(source))) if *source != inner.name => None,
            _ => (self.arms().into_iter().find(|arm| arm.carries(inner.at)))
                .map(|arm| (arm.body, Basis::given("it lies on that arm"))),
        };
        let is_toe_link = on_arm.is_some() || words(&inner.name).contains(&"toe".to_owned());
        let (axle, basis) = match (self.corner.corner.axle, named) {
            (Some(axle), _) => (axle, Basis::given("")),
            (None, Some(axle)) => (axle, Basis::given("as the file's name says")),
            _ if is_toe_link => ("rear", Basis::assumed("it has a toe link")),
            _ => ("front", Basis::assumed("")),
        };
        self.file.set("axle", axle, &basis);
        self.is_rear = axle == "rear";
        if let Some((arm, basis)) = on_arm {
            self.file.conclusions.push(format!("the toe link's inner end is on `{arm}`"));
            self.file.set("attachments.tierod_inner", arm, &basis);
        } else if self.is_rear && !matches!(stated, Some(("rack", _))) {
            let stated = stated.filter(|(body, _)| *body == "chassis").map(|(_, basis)| basis);
            let basis = stated.unwrap_or(Basis::assumed("a rear axle does not steer"));
            self.file.set("attachments.tierod_inner", "chassis", &basis);
        }
    }
}
