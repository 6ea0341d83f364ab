//! The free-body diagrams of an equilibrium: each force and couple on each body, and where it acts.

use super::measure::SolvedCorner;
use super::{Vec3, vector::vec3};
use crate::gauge::{JointLoad, Reading};
use crate::mechanism::{BodyId, BodyPoint, GuideKind, UPRIGHT};
use crate::parameters::Slot;

/// All that acts on one body at one point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyLoad {
    pub body: BodyId,
    /// The hard point, or `None` for the contact patch.
    pub point: Option<Slot>,
    pub position: Vec3<f64>,
    pub force: Vec3<f64>,
    /// In N mm.
    pub couple: Vec3<f64>,
}

const NONE: Vec3<f64> = Vec3 { x: 0.0, y: 0.0, z: 0.0 };

#[derive(Default)]
struct Diagrams(Vec<BodyLoad>);

impl Diagrams {
    /// Adds a load to those at the same point. If it acts somewhere else than the first of them,
    /// as a guide's lever does, it brings its moment along.
    fn add(&mut self, new: BodyLoad) {
        match self.0.iter_mut().find(|load| (load.body, load.point) == (new.body, new.point)) {
            Some(load) => {
                load.force = load.force + new.force;
                let moment = (new.position - load.position).cross(new.force);
                load.couple = load.couple + new.couple + moment;
            }
            None => self.0.push(new),
        }
    }

    fn add_force(&mut self, at: BodyPoint, position: Vec3<f64>, force: Vec3<f64>) {
        self.add(BodyLoad { body: at.body, point: Some(at.point), position, force, couple: NONE });
    }

    /// Adds a joint's force, as [`SolvedCorner::joint_load`] gives it, and its reaction.
    fn add_joint(&mut self, bodies: [BodyId; 2], point: Slot, at: Vec3<f64>, force: Vec3<f64>) {
        let on_first = if matches!(bodies[0], BodyId::Moving(_)) { -force } else { force };
        for (body, force) in bodies.into_iter().zip([on_first, -on_first]) {
            self.add_force(BodyPoint { body, point }, at, force);
        }
    }
}

impl SolvedCorner<'_, f64> {
    /// The loads on each body, the chassis and the rack. Those on a moving body balance.
    pub fn body_loads(&self) -> Vec<BodyLoad> {
        let mut diagrams = Diagrams::default();
        self.add_wheel(&mut diagrams);
        self.add_joints(&mut diagrams);
        self.add_rods(&mut diagrams);
        let parts = &self.side.mechanism.parts;
        if let (Some(bar), Some(element)) = (&parts.anti_roll_bar, &self.linkage.couplings.bar) {
            let torque = element.torque(&self.configuration.state);
            let pivot = BodyPoint { body: BodyId::Moving(bar.body), point: bar.arm[0] };
            let couple = vec3(0.0, if self.side.index == 0 { -torque } else { torque }, 0.0);
            diagrams.add(self.load_at(pivot, NONE, couple));
        }
        diagrams.0
    }

    fn load_at(&self, at: BodyPoint, force: Vec3<f64>, couple: Vec3<f64>) -> BodyLoad {
        BodyLoad {
            body: at.body,
            point: Some(at.point),
            position: self.position(at),
            force,
            couple,
        }
    }

    fn add_wheel(&self, diagrams: &mut Diagrams) {
        let own = self.wheel.own_load.as_deref();
        let vertical = vec3(0.0, 0.0, self.configuration.state[self.wheel.jack_row]);
        let force = vertical + own.map_or(NONE, |own| own.at_patch);
        let position = self.center + self.arm;
        diagrams.add(BodyLoad { body: UPRIGHT, point: None, position, force, couple: NONE });
        if let Some(own) = own {
            let center = BodyPoint { body: UPRIGHT, point: self.side.mechanism.wheel.center };
            diagrams.add(self.load_at(center, own.at_center, own.couple));
        }
    }

    fn add_joints(&self, diagrams: &mut Diagrams) {
        let parts = &self.side.mechanism.parts;
        for (index, ball) in parts.balls.iter().enumerate() {
            let position = self.position(BodyPoint { body: ball.bodies[1], point: ball.point });
            let force = self.joint_load(JointLoad::BallForce(index));
            diagrams.add_joint(ball.bodies, ball.point, position, force);
        }
        for (index, bushing) in parts.bushings.iter().enumerate() {
            let force = self.joint_load(JointLoad::BushingForce(index));
            let couple = self.joint_load(JointLoad::BushingCouple(index));
            for (body, sign) in [(bushing.ground, 1.0), (BodyId::Moving(bushing.body), -1.0)] {
                let at = BodyPoint { body, point: bushing.point };
                diagrams.add(self.load_at(at, force * sign, couple * sign));
            }
        }
        // A guide that holds a rotation acts on a lever, so it comes after those that act at their point.
        let mut guides = Vec::from_iter(parts.guides.iter().enumerate());
        guides.sort_by_key(|(_, guide)| guide.kind != GuideKind::OnLine);
        for (index, guide) in guides {
            let slider = &self.own(&self.linkage.guides, index).markers[1];
            let position = self.configuration.locate(slider).position;
            let force = self.joint_load(JointLoad::GuideForce(index));
            diagrams.add_joint(guide.bodies, guide.point, position, force);
        }
    }

    /// The links, the springs and stops, and a bottomed damper.
    fn add_rods(&self, diagrams: &mut Diagrams) {
        let parts = &self.side.mechanism.parts;
        let mut add = |ends: [BodyPoint; 2], tension: f64| {
            let span = self.span(ends);
            for (end, pull) in [(0, tension), (1, -tension)] {
                diagrams.add_force(ends[end], span.ends[end].position, span.direction * pull);
            }
        };
        for (index, link) in parts.links.iter().enumerate() {
            add(link.ends, self.read(Reading::Tension { link: index }));
        }
        for (index, spring) in parts.springs.iter().enumerate() {
            add(spring.ends, -self.read(Reading::Push { spring: index }));
        }
        if let Some(own) = &self.wheel.own_load {
            add(parts.damper_line(), -own.damper_push);
        }
    }
}
