//! The forces and couples in a suspension's parts and joints, by name.

use crate::gauge::{JointLoad, Reading};
use crate::mechanism::{BodyId, BodyPoint, GuideKind};
use crate::{Gauge, Suspension};

/// A force or a couple in a part or a joint.
#[derive(Clone, Debug)]
pub struct Load {
    /// Its column in tables, such as `tierod_tension_N` or `lca_front_x_N`.
    pub name: String,
    /// What measures it.
    pub gauge: Gauge,
}

/// The straight line from a pivot on the chassis, the rack or a subframe to the outer ball of the pivot's arm.
/// A wishbone has two. A link that is a body, since it has a bushing or carries a spring, has one.
pub(crate) struct Leg {
    /// The link's name, or for a wishbone the pivot's with `_leg`.
    pub name: String,
    /// The pivot and the ball, both on the arm.
    pub ends: [BodyPoint; 2],
    pub tension: Reading,
}

impl Suspension {
    /// The tension in each link and leg, the push of each spring and stop, and the force in each joint and
    /// bushing: on the chassis or a subframe where that is one side, and else on the body that is listed
    /// second, such as the upright. Where both corners are solved, the left one's follow in its own axes.
    pub fn loads(&self) -> Vec<Load> {
        let mut loads = self.right_corner_loads();
        if self.mechanism.corners() == 2 {
            let on_the_left = |load: &Load| Load {
                name: format!("left_{}", load.name),
                gauge: Gauge { side: 1, ..load.gauge },
            };
            let mirrored =
                loads.iter().filter(|it| it.gauge.reading.is_mirrored(&self.mechanism.parts));
            let left: Vec<_> = mirrored.map(on_the_left).collect();
            loads.extend(left);
        }
        loads
    }

    fn right_corner_loads(&self) -> Vec<Load> {
        let parts = &self.mechanism.parts;
        let mut loads = Vec::new();
        let mut add = |name, reading| loads.push(Load { name, gauge: Gauge::right(reading) });
        for (index, link) in parts.links.iter().enumerate() {
            add(format!("{}_tension_N", link.name), Reading::Tension { link: index });
        }
        for (index, spring) in parts.springs.iter().enumerate() {
            add(format!("{}_force_N", spring.name), Reading::Push { spring: index });
        }

        if parts.heave_spring.is_some() {
            add("heave_spring_force_N".to_owned(), Reading::HeavePush);
        }

        let name = |point| self.parameters.point_name(point);
        let mut add_vector = |point: &str, suffix: &str, unit: &str, load| {
            for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
                add(format!("{point}{suffix}_{letter}_{unit}"), Reading::JointLoad { load, axis });
            }
        };
        for (index, ball) in parts.balls.iter().enumerate() {
            add_vector(name(ball.point), "", "N", JointLoad::BallForce(index));
        }
        for (index, guide) in parts.guides.iter().enumerate() {
            if guide.kind == GuideKind::OnLine {
                // A strut's guide shares its point with the top mount, so it needs its own name.
                let is_pivot = guide.bodies[0] == BodyId::Chassis
                    || parts.hinges.iter().any(|hinge| hinge.guide == index);
                let suffix = if is_pivot { "" } else { "_guide" };
                add_vector(name(guide.point), suffix, "N", JointLoad::GuideForce(index));
            }
        }
        for (index, bushing) in parts.bushings.iter().enumerate() {
            add_vector(name(bushing.point), "", "N", JointLoad::BushingForce(index));
            add_vector(name(bushing.point), "_couple", "Nmm", JointLoad::BushingCouple(index));
        }
        for (index, &body) in parts.welded.iter().enumerate() {
            let body = &parts.bodies[body].name;
            add_vector(body, "_center", "N", JointLoad::WeldForce(index));
            add_vector(body, "_center_couple", "Nmm", JointLoad::WeldCouple(index));
        }
        for leg in self.legs() {
            add(format!("{}_tension_N", leg.name), leg.tension);
        }
        loads
    }

    /// The legs of every arm.
    pub(crate) fn legs(&self) -> Vec<Leg> {
        let parts = &self.mechanism.parts;
        let mut joints = Vec::new();
        for (index, ball) in parts.balls.iter().enumerate() {
            joints.push((ball.bodies, ball.point, JointLoad::BallForce(index)));
        }
        for hinge in &parts.hinges {
            let guide = &parts.guides[hinge.guide];
            joints.push((guide.bodies, guide.point, JointLoad::GuideForce(hinge.guide)));
        }
        for (index, bushing) in parts.bushings.iter().enumerate() {
            joints.push((bushing.bodies, bushing.point, JointLoad::BushingForce(index)));
        }
        // A link that is a body has its pivot at its inner end, whatever body that is on.
        joints.retain(|&([first, second], point, _)| {
            let BodyId::Moving(index) = second else { return false };
            parts.is_base(first) || parts.bodies[index].shim.is_some_and(|shim| shim.pivot == point)
        });

        let mut legs = Vec::new();
        for body in (0..parts.bodies.len()).map(BodyId::Moving) {
            let Some(outer) = parts.outer_ball(body) else { continue };
            let pivots = Vec::from_iter(joints.iter().filter(|([_, arm], ..)| *arm == body));
            for &&(_, point, force) in &pivots {
                let name = match pivots.len() {
                    1 => self.mechanism.name_of(body).to_owned(),
                    _ => format!("{}_leg", self.parameters.point_name(point)),
                };
                let pivot = BodyPoint { body, point };
                let tension = Reading::LegTension { pivot, force };
                legs.push(Leg { name, ends: [pivot, outer], tension });
            }
        }
        legs
    }
}
