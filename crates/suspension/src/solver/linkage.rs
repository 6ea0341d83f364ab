//! A mechanism with one design's numbers in it, or one design's in each lane.
//!
//! Where both corners are solved, the left one is built as the right one is, in mirrored axes and
//! with its own numbers. Its inputs are mirrored to suit.

use std::borrow::Cow;

use lanes::Vec3;

use super::Real;
use super::beam::HalfBeam;
use super::bushing::{Bushing, Couple};
use super::configuration::{Configuration, CornerGeometry, Pose};
use super::coupling::Couplings;
use super::equations::Equations;
use super::joints::{Ball, Guide, Link, Span};
use super::spring::Spring;
use super::weld::Weld;
use super::wheel::{Inputs, Wheel};
use crate::Input;
use crate::mechanism::Mechanism;

/// The elements that make up the equations. Each list has the right corner's, and then any left corner's.
pub(crate) struct Linkage<'a, T: Clone> {
    pub(super) mechanism: &'a Mechanism,
    pub(super) values: &'a [T],
    /// The same, with the left corner's own numbers in place.
    left_values: Cow<'a, [T]>,
    pub(super) wheels: Vec<Wheel<T>>,
    pub(super) balls: Vec<Ball<T>>,
    pub(super) guides: Vec<Guide<T>>,
    pub(super) links: Vec<Link<T>>,
    pub(super) springs: Vec<Spring<'a, T>>,
    pub(super) bushings: Vec<Bushing<'a, T>>,
    pub(super) couples: Vec<Couple<T>>,
    pub(super) beams: Vec<HalfBeam<'a, T>>,
    pub(super) welds: Vec<Weld<T>>,
    pub(super) couplings: Couplings<'a, T>,
    /// Each body's origin in the design position.
    origins: Vec<Vec3<T>>,
    /// How many unknowns there are. Each constraint that is added takes the next as its multiplier.
    pub(super) unknowns: usize,
    /// Where the multipliers of each corner's joints end.
    pub(super) joints_end: [usize; 2],
}

impl<'a, T: Real> Linkage<'a, T> {
    #[inline(always)]
    pub fn new(mechanism: &'a Mechanism, values: &'a [T]) -> Self {
        let parts = &mechanism.parts;
        let corners = mechanism.corners();
        let left_values = match mechanism.left_values.is_empty() {
            true => Cow::Borrowed(values),
            false => Cow::Owned(mechanism.values_on_left(values)),
        };
        let sides = [
            CornerGeometry { mechanism, values, index: 0 },
            CornerGeometry { mechanism, values: &left_values, index: 1 },
        ];
        let mut linkage = Self {
            mechanism,
            values,
            left_values: Cow::Borrowed(values),
            wheels: Vec::with_capacity(corners),
            balls: Vec::with_capacity(corners * parts.balls.len()),
            guides: Vec::new(),
            links: Vec::with_capacity(corners * parts.links.len()),
            springs: Vec::with_capacity(corners * parts.springs.len()),
            bushings: Vec::with_capacity(corners * parts.bushings.len()),
            couples: Vec::new(),
            beams: Vec::new(),
            welds: Vec::new(),
            couplings: Couplings::new(parts, &sides),
            origins: Vec::new(),
            unknowns: sides[0].rack() + 3 * corners,
            joints_end: [0; 2],
        };
        for side in &sides[..corners] {
            linkage.wheels.push(Wheel::new(side, linkage.unknowns));
            linkage.unknowns += 2;
        }
        for side in &sides[..corners] {
            linkage.add_corner(side);
            linkage.joints_end[side.index..].fill(linkage.unknowns);
        }
        for &body in &parts.welded {
            linkage.welds.push(Weld::new(&sides, body, linkage.unknowns));
            linkage.unknowns += 6;
        }
        linkage.left_values = left_values;
        linkage
    }

    #[inline(always)]
    fn add_corner(&mut self, side: &CornerGeometry<T>) {
        let parts = &self.mechanism.parts;
        let count = parts.counts(side.index);
        for body in 0..count.bodies {
            self.origins.push(side.origin(body));
        }
        for ball in &parts.balls[..count.balls] {
            self.balls.push(Ball {
                markers: side.joint_markers(ball.bodies, ball.point),
                row: self.unknowns,
            });
            self.unknowns += 3;
        }
        for guide in &parts.guides[..count.guides] {
            let guide = Guide::new(side, guide, self.unknowns);
            self.unknowns += guide.normals.len();
            self.guides.push(guide);
        }
        for link in &parts.links[..count.links] {
            self.links.push(Link::new(side, link, self.unknowns));
            self.unknowns += 1;
        }
        for spring in &parts.springs {
            self.springs.push(Spring::new(side, spring));
        }
        for (index, bushing) in parts.bushings[..count.bushings].iter().enumerate() {
            let element = Bushing::new(side, bushing);
            let couple = Couple::of(side, bushing, &element);
            // Bushings that share their axes feel the same angles, so one couple serves both.
            match self.couples.last_mut() {
                Some(shared) if index > 0 && bushing.shares_frame(&parts.bushings[index - 1]) => {
                    shared.rotational = shared.rotational + couple.rotational;
                }
                _ => self.couples.push(couple),
            }
            self.bushings.push(element);
        }
        if let Some(beam) = &parts.beam {
            self.beams.push(HalfBeam::new(side, beam));
        }
    }

    #[inline(always)]
    pub(super) fn side(&self, index: usize) -> CornerGeometry<'_, T> {
        let values = if index == 0 { self.values } else { &self.left_values };
        CornerGeometry { mechanism: self.mechanism, values, index }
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
        for beam in &self.beams {
            beam.forces.assemble(configuration, equations);
            beam.couples.assemble(configuration, equations);
        }
        for weld in &self.welds {
            weld.assemble(configuration, equations);
        }
        self.couplings.assemble(&self.wheels, configuration, equations);
    }

    /// The least further deflection, in mm, at which a spring, a stop or a bushing changes its rate
    /// at once.
    #[inline(always)]
    pub(super) fn distance_to_kink(&self, configuration: &Configuration<T>) -> T {
        let mut least = self.zero().splat(f64::INFINITY);
        for spring in self.springs.iter().filter(|spring| spring.has_kinks()) {
            let length = Span::new(configuration, &spring.markers).length;
            least = least.min(spring.distance_to_kink(length));
        }
        if let Some(spring) = &self.couplings.heave_spring {
            least = least.min(spring.0.distance_to_kink(spring.span(configuration).length));
        }
        for bushing in &self.bushings {
            least = least.min(bushing.distance_to_kink(configuration));
        }
        least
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
