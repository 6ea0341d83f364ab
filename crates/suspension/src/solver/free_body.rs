//! The free-body diagrams of an equilibrium: each force and couple on each body, and where it acts.

use lanes::{Vec3, vec3};

use super::measure::SolvedCorner;
use crate::gauge::{JointLoad, Reading};
use crate::mechanism::{BodyId, BodyPoint, GuideKind, UPRIGHT};
use crate::parameters::Slot;

/// Where a load acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    HardPoint(Slot),
    ContactPatch,
    /// The cut between the two halves of a body that spans the car.
    CenterPlane,
}

/// All that acts on one body at one point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyLoad {
    pub body: BodyId,
    pub place: Place,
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
        match self.0.iter_mut().find(|load| (load.body, load.place) == (new.body, new.place)) {
            Some(load) => {
                load.force = load.force + new.force;
                let moment = (new.position - load.position).cross(new.force);
                load.couple = load.couple + new.couple + moment;
            }
            None => self.0.push(new),
        }
    }

    fn add_force(&mut self, at: BodyPoint, position: Vec3<f64>, force: Vec3<f64>) {
        self.add_load(at, position, [force, NONE]);
    }

    fn add_load(&mut self, at: BodyPoint, position: Vec3<f64>, [force, couple]: [Vec3<f64>; 2]) {
        let place = Place::HardPoint(at.point);
        self.add(BodyLoad { body: at.body, place, position, force, couple });
    }

    /// Adds a joint's force and couple on its first body, and their reactions on its second.
    fn add_joint(&mut self, bodies: [BodyId; 2], point: Slot, at: Vec3<f64>, load: [Vec3<f64>; 2]) {
        for (body, sign) in bodies.into_iter().zip([1.0, -1.0]) {
            self.add_load(BodyPoint { body, point }, at, load.map(|vector| vector * sign));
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
        self.add_couplings(&mut diagrams);
        diagrams.0
    }

    fn add_wheel(&self, diagrams: &mut Diagrams) {
        let own = self.wheel.own_load.as_deref();
        let vertical = vec3(0.0, 0.0, self.configuration.state[self.wheel.jack_row]);
        let force = vertical + own.map_or(NONE, |own| own.at_patch);
        let (place, position) = (Place::ContactPatch, self.center + self.arm);
        diagrams.add(BodyLoad { body: UPRIGHT, place, position, force, couple: NONE });
        if let Some(own) = own {
            let center = BodyPoint { body: UPRIGHT, point: self.side.mechanism.wheel.center };
            diagrams.add_load(center, self.center, [own.at_center, own.couple]);
        }
    }

    fn add_joints(&self, diagrams: &mut Diagrams) {
        let parts = &self.side.mechanism.parts;
        let count = parts.counts(self.side.index);
        let on_second =
            |bodies: [BodyId; 2], point| self.position(BodyPoint { body: bodies[1], point });
        for (index, ball) in parts.balls[..count.balls].iter().enumerate() {
            let force = self.on_first_body(JointLoad::BallForce(index));
            let position = on_second(ball.bodies, ball.point);
            diagrams.add_joint(ball.bodies, ball.point, position, [force, NONE]);
        }
        for (index, bushing) in parts.bushings[..count.bushings].iter().enumerate() {
            let load = [JointLoad::BushingForce(index), JointLoad::BushingCouple(index)];
            let position = on_second(bushing.bodies, bushing.point);
            let load = load.map(|load| self.on_first_body(load));
            diagrams.add_joint(bushing.bodies, bushing.point, position, load);
        }
        // A guide that holds a rotation acts on a lever, so it comes after those that act at their point.
        let mut guides = Vec::from_iter(parts.guides[..count.guides].iter().enumerate());
        guides.sort_by_key(|(_, guide)| guide.kind != GuideKind::OnLine);
        for (index, guide) in guides {
            let slider = &self.own(&self.linkage.guides, &parts.guides, index).markers[1];
            let position = self.configuration.locate(slider).position;
            let force = self.on_first_body(JointLoad::GuideForce(index));
            diagrams.add_joint(guide.bodies, guide.point, position, [force, NONE]);
        }
    }

    /// All that joins this corner to the other.
    fn add_couplings(&self, diagrams: &mut Diagrams) {
        let (parts, side) = (&self.side.mechanism.parts, self.side.index);
        let (configuration, couplings) = (self.configuration, &self.linkage.couplings);
        if let (Some(bar), Some(element)) = (&parts.anti_roll_bar, &couplings.bar) {
            let torque = element.torque(&configuration.state);
            let pivot = BodyPoint { body: BodyId::Moving(bar.body), point: bar.arm[0] };
            let couple = vec3(0.0, if side == 0 { -torque } else { torque }, 0.0);
            diagrams.add_load(pivot, self.position(pivot), [NONE, couple]);
        }
        if let (Some(bar), Some(element), 0) = (&parts.t_bar, &couplings.t_bar, side) {
            let (body, point) = (BodyId::Moving(bar.body), bar.arm[0]);
            let (couple, _) = element.couple(configuration);
            let position = self.position(BodyPoint { body, point });
            diagrams.add_joint([body, BodyId::Chassis], point, position, [NONE, couple]);
        }
        if let (Some(spring), Some(element)) = (&parts.heave_spring, &couplings.heave_spring) {
            let on_left = element.span(configuration).direction * element.push(configuration).force;
            let end = spring.ends[side];
            let force = if side == 0 { -on_left } else { on_left.mirrored() };
            diagrams.add_force(end, self.position(end), force);
        }
        if let Some(beam) = &parts.beam {
            let half = &self.linkage.beams[side];
            // The load is listed at the beam's end, so that comes first.
            let (bodies, point) = ([BodyId::Moving(beam.middle), beam.end.body], beam.end.point);
            diagrams.add_joint(bodies, point, self.position(beam.end), [NONE; 2]);
            let midpoint = configuration.locate(&half.forces.markers[1]).position;
            let load = [half.forces.force(configuration), half.couples.couple(configuration).0];
            diagrams.add_joint(bodies, point, midpoint, load);
        }
        for (weld, &body) in self.linkage.welds.iter().zip(&parts.welded) {
            let [force, couple] = weld.load_on(side, configuration);
            let position = configuration.locate(&weld.markers[side]).position;
            let (body, place) = (BodyId::Moving(body), Place::CenterPlane);
            diagrams.add(BodyLoad { body, place, position, force, couple });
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
        for (index, link) in parts.links[..parts.counts(self.side.index).links].iter().enumerate() {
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
