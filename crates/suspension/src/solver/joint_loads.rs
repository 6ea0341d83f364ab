//! Reads the force or the couple in a joint off an equilibrium.

use super::bushing::Couple;
use super::configuration::direction;
use super::measure::SolvedCorner;
use super::{Real, Vec3};
use crate::gauge::JointLoad;
use crate::mechanism::{BodyPoint, Hinge};

impl<T: Real> SolvedCorner<'_, T> {
    /// The load on the joint's first body if that is a base, such as the chassis, and else on its
    /// second. A weld's is the load on this side's half.
    #[inline(always)]
    pub fn joint_load(&self, load: JointLoad) -> Vec3<T> {
        let parts = &self.side.mechanism.parts;
        let on_first = self.on_first_body(load);
        let first = match load {
            JointLoad::BallForce(index) => parts.balls[index].bodies[0],
            JointLoad::GuideForce(index) => parts.guides[index].bodies[0],
            JointLoad::BushingForce(index) | JointLoad::BushingCouple(index) => {
                parts.bushings[index].bodies[0]
            }
            JointLoad::WeldForce(_) | JointLoad::WeldCouple(_) => return on_first,
        };
        if parts.is_base(first) { on_first } else { -on_first }
    }

    /// The load on the joint's first body.
    #[inline(always)]
    pub fn on_first_body(&self, load: JointLoad) -> Vec3<T> {
        let linkage = self.linkage;
        let configuration = self.configuration;
        let parts = &self.side.mechanism.parts;
        match load {
            JointLoad::BallForce(index) => {
                let mut force = self.ball_force(index);
                if let Some(&hinge) = parts.hinges.iter().find(|hinge| hinge.ball == index) {
                    force = force - self.shared_thrust(hinge);
                }
                force
            }
            JointLoad::GuideForce(index) => {
                let mut force = self.guide_force(index);
                if let Some(&hinge) = parts.hinges.iter().find(|hinge| hinge.guide == index) {
                    force = force + self.shared_thrust(hinge);
                }
                force
            }
            JointLoad::BushingForce(index) => {
                self.own(&linkage.bushings, &parts.bushings, index).force(configuration)
            }
            JointLoad::BushingCouple(index) => {
                let element = self.own(&linkage.bushings, &parts.bushings, index);
                // The linkage's own couples may serve two bushings, so this one's is made here.
                Couple::of(&self.side, &parts.bushings[index], element).couple(configuration).0
            }
            JointLoad::WeldForce(index) => {
                linkage.welds[index].load_on(self.side.index, configuration)[0]
            }
            JointLoad::WeldCouple(index) => {
                linkage.welds[index].load_on(self.side.index, configuration)[1]
            }
        }
    }

    /// A ball's multipliers, which are the force on its first body.
    #[inline(always)]
    fn ball_force(&self, index: usize) -> Vec3<T> {
        let ball = self.own(&self.linkage.balls, &self.side.mechanism.parts.balls, index);
        Vec3::at(&self.configuration.state, ball.row)
    }

    #[inline(always)]
    fn guide_force(&self, index: usize) -> Vec3<T> {
        let guide = self.own(&self.linkage.guides, &self.side.mechanism.parts.guides, index);
        guide.force(self.configuration)
    }

    /// The force along a hinge that its second pivot takes over from its first.
    ///
    /// Statics leaves this open for a rigid body, and the solver puts it all on the first pivot.
    /// An arm of tubes is far stiffer along its legs than across them, so it settles where the forces
    /// across them are least. With the axis `a`, and `Pi` the projection across leg `i`, the thrust
    /// `t` minimizes `|P1 (F1 - t a)|² + |P2 (F2 + t a)|²`. A body without legs shares it equally.
    #[inline(always)]
    fn shared_thrust(&self, hinge: Hinge) -> Vec3<T> {
        let parts = &self.side.mechanism.parts;
        let guide = &parts.guides[hinge.guide];
        let [base, body] = guide.bodies;
        let mut axis = direction(self.side.values, guide.axis);
        let on_base = self.side.marker(BodyPoint { body: base, point: guide.point });
        if let Some(rotation) = self.configuration.rotation_of(&on_base) {
            axis = rotation.apply(axis);
        }
        let [mut across_first, mut across_second] = [axis; 2];
        if parts.outer_ball(body).is_some() {
            let first = BodyPoint { body, point: parts.balls[hinge.ball].point };
            across_first = axis.perpendicular_to(self.leg(first));
            across_second = axis.perpendicular_to(self.leg(BodyPoint { body, point: guide.point }));
        }
        let excess = across_first.dot(self.ball_force(hinge.ball))
            - across_second.dot(self.guide_force(hinge.guide));
        axis * (excess / (across_first + across_second).dot(axis))
    }

    /// The direction from an arm's pivot to its outer ball.
    #[inline(always)]
    pub fn leg(&self, pivot: BodyPoint) -> Vec3<T> {
        let outer = self.side.mechanism.parts.outer_ball(pivot.body).expect("an arm has a ball");
        (self.position(outer) - self.position(pivot)).unit()
    }
}
