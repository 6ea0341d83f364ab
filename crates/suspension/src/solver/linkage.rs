//! A mechanism with one design's numbers in it, or one design's in each lane.
//!
//! Where something couples the corners, the left one is a second copy of the right, in mirrored
//! axes. Its inputs are mirrored to suit.

use super::Real;
use super::bushing::{Bushing, Couple};
use super::configuration::{Configuration, CornerGeometry, Pose};
use super::coupling::Couplings;
use super::equations::Equations;
use super::joints::{Ball, Guide, Link};
use super::spring::Spring;
use super::vector::Vec3;
use super::wheel::{Inputs, Wheel};
use crate::Input;
use crate::mechanism::Mechanism;

/// The elements that make up the equations. Each list has the right corner's, and then any left corner's.
pub(crate) struct Linkage<'a, T> {
    pub(super) mechanism: &'a Mechanism,
    pub(super) values: &'a [T],
    pub(super) wheels: Vec<Wheel<T>>,
    pub(super) balls: Vec<Ball<T>>,
    pub(super) guides: Vec<Guide<T>>,
    pub(super) links: Vec<Link<T>>,
    pub(super) springs: Vec<Spring<'a, T>>,
    pub(super) bushings: Vec<Bushing<'a, T>>,
    pub(super) couples: Vec<Couple<T>>,
    pub(super) couplings: Couplings<T>,
    /// Each body's origin in the design position.
    origins: Vec<Vec3<T>>,
    /// How many unknowns there are. Each constraint that is added takes the next as its multiplier.
    pub(super) unknowns: usize,
}

impl<'a, T: Real> Linkage<'a, T> {
    #[inline(always)]
    pub fn new(mechanism: &'a Mechanism, values: &'a [T]) -> Self {
        let parts = &mechanism.parts;
        let corners = mechanism.corners();
        let mut linkage = Self {
            mechanism,
            values,
            wheels: Vec::with_capacity(corners),
            balls: Vec::with_capacity(corners * parts.balls.len()),
            guides: Vec::new(),
            links: Vec::with_capacity(corners * parts.links.len()),
            springs: Vec::with_capacity(corners * parts.springs.len()),
            bushings: Vec::with_capacity(corners * parts.bushings.len()),
            couples: Vec::new(),
            couplings: Couplings::new(mechanism, values),
            origins: Vec::new(),
            unknowns: corners * (6 * parts.bodies.len() + 3),
        };
        for side in 0..corners {
            linkage.wheels.push(Wheel::new(&linkage.side(side), linkage.unknowns));
            linkage.unknowns += 2;
        }
        for side in 0..corners {
            linkage.add_corner(&linkage.side(side));
        }
        linkage
    }

    #[inline(always)]
    fn add_corner(&mut self, side: &CornerGeometry<'a, T>) {
        let parts = &side.mechanism.parts;
        for body in 0..parts.bodies.len() {
            self.origins.push(side.origin(body));
        }
        for ball in &parts.balls {
            self.balls.push(Ball {
                markers: side.joint_markers(ball.bodies, ball.point),
                row: self.unknowns,
            });
            self.unknowns += 3;
        }
        for guide in &parts.guides {
            let guide = Guide::new(side, guide, self.unknowns);
            self.unknowns += guide.normals.len();
            self.guides.push(guide);
        }
        for link in &parts.links {
            self.links.push(Link::new(side, link, self.unknowns));
            self.unknowns += 1;
        }
        for spring in &parts.springs {
            self.springs.push(Spring::new(side, spring));
        }
        for (index, bushing) in parts.bushings.iter().enumerate() {
            let element = Bushing::new(side, bushing);
            let couple = Couple::new(side, bushing, element.frame);
            // Bushings that share their axes feel the same angles, so one couple serves both.
            match self.couples.last_mut() {
                Some(shared) if index > 0 && bushing.shares_frame(&parts.bushings[index - 1]) => {
                    shared.rotational = shared.rotational + couple.rotational;
                }
                _ => self.couples.push(couple),
            }
            self.bushings.push(element);
        }
    }

    #[inline(always)]
    pub(super) fn side(&self, index: usize) -> CornerGeometry<'a, T> {
        CornerGeometry { mechanism: self.mechanism, values: self.values, index }
    }

    #[inline(always)]
    pub(super) fn zero(&self) -> T {
        self.values[0].splat(0.0)
    }

    /// How many bodies there are, in all corners.
    pub(super) fn bodies(&self) -> usize {
        self.origins.len()
    }

    /// The index of the first unknown that is a force. All before it are positions.
    pub(super) fn first_force(&self) -> usize {
        self.wheels[0].jack_row
    }

    /// Every part in the design position, with no force in any joint.
    #[inline(always)]
    pub(super) fn design_configuration(&self) -> Configuration<T> {
        let origin = Vec3::constant(self.zero(), [0.0; 3]);
        Configuration {
            state: vec![self.zero(); self.unknowns],
            poses: vec![Pose { origin, rotation: origin.gibbs_rotation() }; self.bodies()],
        }
    }

    /// Brings the bodies' origins and rotations up to date with the state.
    #[inline(always)]
    pub(super) fn update_poses(&self, configuration: &mut Configuration<T>) {
        for (index, &origin) in self.origins.iter().enumerate() {
            let shift = Vec3::at(&configuration.state, 6 * index);
            let gibbs = Vec3::at(&configuration.state, 6 * index + 3);
            configuration.poses[index] =
                Pose { origin: origin + shift, rotation: gibbs.gibbs_rotation() };
        }
    }

    /// Adds every element to equations that start at zero.
    #[inline(always)]
    pub(super) fn assemble(
        &self,
        configuration: &Configuration<T>,
        inputs: &Inputs,
        equations: &mut Equations<T>,
    ) {
        for wheel in &self.wheels {
            wheel.assemble(configuration, inputs, equations);
        }
        for spring in &self.springs {
            spring.assemble(configuration, equations);
        }
        for ball in &self.balls {
            ball.assemble(configuration, equations);
        }
        for guide in &self.guides {
            guide.assemble(configuration, equations);
        }
        for link in &self.links {
            link.assemble(configuration, equations);
        }
        for bushing in &self.bushings {
            bushing.assemble(configuration, equations);
        }
        for couple in &self.couples {
            couple.assemble(configuration, equations);
        }
        self.couplings.assemble(&self.wheels, configuration, equations);
    }

    /// How the imbalance grows with an input: the right-hand side for the state's rate by it.
    #[inline(always)]
    pub(super) fn input_rate(
        &self,
        configuration: &Configuration<T>,
        inputs: &Inputs,
        input: Input,
        rate: &mut [T],
    ) {
        rate.fill(self.zero());
        for wheel in &self.wheels {
            wheel.input_rate(configuration, inputs, input, rate);
        }
    }
}
