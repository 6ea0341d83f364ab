//! Tells which part each unknown belongs to, and so names the part at fault when a linkage is
//! singular or locked.

use std::collections::HashSet;
use std::fmt;

use super::configuration::Configuration;
use super::joints::Span;
use super::{LEVER_MM, Linkage, STIFFNESS_N_PER_MM, Vec3};
use crate::Parameters;
use crate::mechanism::{BodyId, GuideKind, UPRIGHT};

/// Why a mechanism has no unique position.
#[derive(Debug)]
pub(crate) enum Singular {
    /// These joints and links hold one motion twice. The first is the last that the layout lists.
    OverConstrained(Vec<Constraint>),
    /// The body of this name can move with the wheel's travel and the rack held.
    UnderConstrained(String),
}

/// A joint or a link.
#[derive(Debug)]
pub(crate) struct Constraint {
    /// How a message refers to it.
    description: String,
    /// The link, or the joint's second body.
    part: String,
}

impl Singular {
    /// The part that the message advises to change.
    pub fn part(&self) -> Option<&str> {
        match self {
            Self::OverConstrained(constraints) => Some(&constraints.first()?.part),
            Self::UnderConstrained(body) => Some(body),
        }
    }
}

impl fmt::Display for Singular {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let constraints = match self {
            Self::OverConstrained(constraints) => constraints,
            Self::UnderConstrained(body) => {
                return write!(
                    f,
                    "under-constrained: `{body}` can move with the travel and the rack held; add \
                     the link, joint or bushing stiffness that it lacks, or move points that are in line"
                );
            }
        };
        let names: Vec<_> = constraints.iter().map(|each| each.description.as_str()).collect();
        match names.as_slice() {
            [] => write!(f, "over-constrained"),
            [only] => write!(
                f,
                "over-constrained: {only} holds nothing that is free; remove it, or change what it joins"
            ),
            [last, others @ ..] => write!(
                f,
                "over-constrained: {last} holds what is already held by {}; remove one, or give it a bushing",
                others.join(", ")
            ),
        }
    }
}

impl Linkage<'_, f64> {
    /// For each unknown, the amount that is as significant as a millimeter.
    pub(super) fn units(&self) -> Vec<f64> {
        let unit = |index: usize| match index {
            _ if index >= self.first_force() => STIFFNESS_N_PER_MM,
            _ if index < 6 * self.bodies() && index % 6 >= 3 => 1.0 / LEVER_MM,
            _ => 1.0,
        };
        (0..self.unknowns).map(unit).collect()
    }

    /// The group of an unknown: 0 for the right corner, 1 for the left, and 2 for a welded body.
    pub(super) fn group_of(&self, index: usize) -> usize {
        let parts = &self.mechanism.parts;
        let (racks, jacks) = (6 * self.bodies(), self.first_force());
        let joints = jacks + 2 * self.wheels.len();
        if index < racks {
            let (side, body) = (index / 6 / parts.bodies.len(), index / 6 % parts.bodies.len());
            if parts.welded.contains(&body) { 2 } else { side }
        } else if index < jacks {
            (index - racks) / 3
        } else if index < joints {
            (index - jacks) / 2
        } else {
            self.joints_end.partition_point(|&end| end <= index)
        }
    }

    /// Every unknown but the racks' x and z.
    pub(super) fn free_unknowns(&self) -> Vec<usize> {
        let racks = 6 * self.bodies()..self.first_force();
        (0..self.unknowns).filter(|index| !racks.contains(index) || index % 3 == 1).collect()
    }

    /// The joints and links that have a part in a weighted sum of constraints, last listed first.
    pub(super) fn constraints_among(
        &self,
        weights: &[f64],
        parameters: &Parameters,
    ) -> Vec<Constraint> {
        let parts = &self.mechanism.parts;
        let has_weight = |row: usize, rows: usize| {
            weights[row..][..rows].iter().any(|weight| weight.abs() > 1e-7)
        };
        let joint = |bodies: [BodyId; 2], point| {
            let [first, second] = bodies.map(|body| self.mechanism.name_of(body));
            let point = parameters.point_name(point);
            let description = format!("the joint of `{first}` and `{second}` at `{point}`");
            Constraint { description, part: second.to_owned() }
        };
        // The linkage repeats the mechanism's elements for a left corner, hence `cycle`.
        let mut involved = Vec::new();
        for (element, ball) in self.balls.iter().zip(parts.balls.iter().cycle()) {
            if has_weight(element.row, 3) {
                involved.push(joint(ball.bodies, ball.point));
            }
        }
        for (element, guide) in self.guides.iter().zip(parts.guides.iter().cycle()) {
            if has_weight(element.row, element.normals.len()) {
                involved.push(joint(guide.bodies, guide.point));
            }
        }
        for (element, link) in self.links.iter().zip(parts.links.iter().cycle()) {
            if has_weight(element.row, 1) {
                let description = format!("`{}`", link.name);
                involved.push(Constraint { description, part: link.name.clone() });
            }
        }
        involved.reverse();
        // Both corners may have a part in it.
        let mut named = HashSet::new();
        involved.retain(|constraint| named.insert(constraint.description.clone()));
        involved
    }

    /// The body that moves most in a motion, whose entries are multiples of [`Self::units`].
    pub(super) fn freest_body(&self, motion: &[f64]) -> &str {
        let bodies = self.mechanism.parts.bodies.iter().cycle();
        let sizes = motion[..6 * self.bodies()].chunks(6).zip(bodies).map(|(motion, body)| {
            (motion.iter().map(|value| value * value).sum(), body.name.as_str())
        });
        name_of_largest(sizes).unwrap_or_default()
    }

    /// The link or arm with the highest angular speed at the given rates. Near a lock-up, the part
    /// that is at the end of its reach swings ever faster.
    pub(super) fn fastest_part(&self, configuration: &Configuration<f64>, rates: &[f64]) -> &str {
        let parts = &self.mechanism.parts;
        let mut speeds = Vec::new();
        for (element, link) in self.links.iter().zip(parts.links.iter().cycle()) {
            let span = Span::new(configuration, &element.markers);
            speeds.push((span.velocity(rates).length() / span.length, link.name.as_str()));
        }
        for index in 0..self.bodies() {
            let in_corner = index % parts.bodies.len();
            let body = BodyId::Moving(in_corner);
            // A strut's rod slides in the upright, and only rotates with it.
            let slides_in_upright = parts
                .guides
                .iter()
                .any(|guide| guide.kind == GuideKind::NoSpin && guide.bodies == [UPRIGHT, body]);
            if body != UPRIGHT && !slides_in_upright {
                let speed = Vec3::at(rates, 6 * index + 3).length();
                speeds.push((speed, parts.bodies[in_corner].name.as_str()));
            }
        }
        name_of_largest(speeds).unwrap_or(self.mechanism.name_of(UPRIGHT))
    }
}

fn name_of_largest<'a>(sizes: impl IntoIterator<Item = (f64, &'a str)>) -> Option<&'a str> {
    sizes.into_iter().max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, name)| name)
}
