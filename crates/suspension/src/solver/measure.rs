//! Reads the characteristics off an equilibrium. `joint_loads.rs` reads its joints' loads.

use lanes::{Vec3, atan2_deg, vec3};

use super::Real;
use super::configuration::{Configuration, CornerGeometry};
use super::joints::Span;
use super::linkage::Linkage;
use super::newton::Equilibrium;
use super::wheel::{Wheel, WheelPose};
use crate::file::Axle;
use crate::gauge::Reading;
use crate::mechanism::BodyPoint;
use crate::{Input, Output};

/// The upright's motion for each unit of an input.
struct Twist<T> {
    /// The wheel center's velocity.
    linear: Vec3<T>,
    /// The upright's angular velocity, in radians.
    angular: Vec3<T>,
}

struct SteerAxis<T> {
    /// Any point on it.
    base: Vec3<T>,
    /// Its upward direction, of any length.
    axis: Vec3<T>,
}

/// One corner of an equilibrium, with the wheel's pose, which most gauges share.
pub(super) struct SolvedCorner<'a, T: Clone> {
    equilibrium: &'a Equilibrium<'a, T>,
    pub linkage: &'a Linkage<'a, T>,
    pub configuration: &'a Configuration<T>,
    /// The state in the design position, settled.
    rest: &'a [T],
    pub side: CornerGeometry<'a, T>,
    pub wheel: &'a Wheel<T>,
    /// The wheel center.
    pub center: Vec3<T>,
    /// The wheel's outward spin axis.
    spin: Vec3<T>,
    /// From the wheel center to the contact patch.
    pub arm: Vec3<T>,
}

impl<'a, T: Real> SolvedCorner<'a, T> {
    #[inline(always)]
    pub fn new(equilibrium: &'a Equilibrium<'a, T>, rest: &'a [T], side: usize) -> Self {
        let linkage = &equilibrium.linkage;
        let configuration = &equilibrium.configuration;
        let wheel = &linkage.wheels[side];
        let WheelPose { center, spin, arm } = wheel.pose(configuration);
        Self {
            equilibrium,
            linkage,
            configuration,
            rest,
            side: linkage.side(side),
            wheel,
            center,
            spin,
            arm,
        }
    }

    #[inline(always)]
    pub fn read(&self, reading: Reading) -> T {
        let linkage = self.linkage;
        let configuration = self.configuration;
        let parts = &self.side.mechanism.parts;
        match reading {
            Reading::Output(output) => self.output(output),
            Reading::Position { point, axis } => self.position(point).to_array()[axis],
            Reading::Center { body, axis } => {
                let center = self.side.marker_at(body, self.side.center_of(body));
                configuration.locate(&center).position.to_array()[axis]
            }
            Reading::Rotation { body, row, column } => {
                configuration.poses[self.side.body(body)].rotation.to_array()[row].to_array()
                    [column]
            }
            Reading::SpinAxis { axis } => self.spin.to_array()[axis],
            Reading::PatchLift => self.center.z + self.arm.z - self.wheel.design_patch.z,
            Reading::PatchRise => self.patch_tangent().z,
            Reading::SteerGain => {
                let turning = self.twist(Input::Rack).angular.cross(self.spin);
                let level = self.spin.x * self.spin.x + self.spin.y * self.spin.y;
                (self.spin.cross(turning).z / level).times(1.0_f64.to_degrees())
            }
            Reading::Tension { link } => {
                configuration.state[self.own(&linkage.links, &parts.links, link).row]
            }
            Reading::Push { spring } => {
                let spring = self.own(&linkage.springs, &parts.springs, spring);
                spring.push(Span::new(configuration, &spring.markers).length).force
            }
            Reading::HeavePush => match &linkage.couplings.heave_spring {
                Some(spring) => spring.push(configuration).force,
                None => linkage.zero(),
            },
            Reading::LegTension { pivot, force } => self.on_first_body(force).dot(self.leg(pivot)),
            Reading::JointLoad { load, axis } => self.joint_load(load).to_array()[axis],
        }
    }

    /// This side's element in a list that has both sides', by its index in the mechanism's list.
    #[inline(always)]
    pub fn own<'b, E, M>(&self, elements: &'b [E], in_mechanism: &[M], index: usize) -> &'b E {
        &elements[self.side.index * in_mechanism.len() + index]
    }

    #[inline(always)]
    fn output(&self, output: Output) -> T {
        let Self { center, spin, arm, wheel, .. } = *self;
        let patch = center + arm;
        let parts = &self.side.mechanism.parts;
        let damper = parts.damper_line();
        match output {
            Output::Toe => toe(spin),
            Output::Camber => {
                atan2_deg(-spin.z, (spin.x * spin.x).add_product(spin.y, spin.y).sqrt())
            }
            Output::WheelCenterX => center.x,
            Output::WheelCenterY => center.y,
            Output::WheelCenterZ => center.z,
            Output::PatchX => patch.x,
            Output::PatchY => patch.y,
            Output::PatchZ => patch.z,
            Output::TrackChange => patch.y - wheel.design_patch.y,
            Output::WheelbaseChange => patch.x - wheel.design_patch.x,
            Output::VerticalForce => self.configuration.state[wheel.jack_row],
            Output::SpringLength => self.span(parts.springs[0].ends).length,
            Output::DamperLength => self.span(damper).length,
            Output::Caster
            | Output::KingpinInclination
            | Output::ScrubRadius
            | Output::CasterTrail => self.steering_geometry(output),
            Output::WheelRate => self.vertical_force_rate(Input::Travel),
            Output::MotionRatio => -self.lengthening(parts.springs[0].ends, Input::Travel),
            Output::DamperMotionRatio => -self.lengthening(damper, Input::Travel),
            Output::AntiDive | Output::AntiLift | Output::AntiSquat => self.anti_pitch(output),
            Output::PatchLateralSlope => self.patch_tangent().y / self.patch_tangent().z,
            Output::SteerAngle => {
                // Each body has six unknowns, of which the last three are its rotation.
                let rotation_at_rest = Vec3::at(self.rest, 6 * wheel.upright + 3).gibbs_rotation();
                toe(spin) - toe(wheel.spin(&rotation_at_rest))
            }
            Output::SteeringWheel => match parts.rack_per_turn {
                Some(per_turn) => {
                    let rack = self.equilibrium.inputs.values[Input::Rack as usize];
                    self.sign(Input::Rack).times(360.0 * rack) / self.side.values[per_turn]
                }
                None => center.x.splat(f64::NAN),
            },
            Output::ShaftPlunge | Output::ShaftInnerAngle | Output::ShaftOuterAngle => {
                self.drive_shaft(output)
            }
            // These take both wheels, and the rig test computes them from other gauges.
            Output::RollCenterHeight
            | Output::RollCenterLateral
            | Output::RollAngle
            | Output::CamberToRoad
            | Output::RollStiffness
            | Output::Ackermann
            | Output::SteeringRatio
            | Output::CrossCamber
            | Output::CrossCaster
            | Output::TotalToe => center.x.splat(f64::NAN),
        }
    }

    /// The drive shaft's plunge, or its angle at the differential or at the wheel.
    #[inline(always)]
    fn drive_shaft(&self, output: Output) -> T {
        let Some(ends) = self.side.mechanism.parts.drive_shaft else {
            return self.center.x.splat(f64::NAN);
        };
        let (markers, design_length) = self.side.rod(ends);
        let shaft = Span::new(self.configuration, &markers);
        let mut output_axis = Vec3::constant(design_length, [0.0, 1.0, 0.0]);
        if let Some(rotation) = self.configuration.rotation_of(&markers[0]) {
            output_axis = rotation.apply(output_axis);
        }
        match output {
            Output::ShaftPlunge => design_length - shaft.length,
            Output::ShaftInnerAngle => shaft.direction.degrees_to(output_axis),
            _ => shaft.direction.degrees_to(self.spin),
        }
    }

    /// The share of the load transfer that the links carry. Outboard brakes act at the patch;
    /// half-shafts act at the wheel center, so its path decides. A live axle takes the drive's torque
    /// itself, so there the patch's path decides. In percent, the share is
    /// `100 · wheelbase / cg height · this axle's share of the force · dFz/dFx`.
    #[inline(always)]
    fn anti_pitch(&self, output: Output) -> T {
        let car = &self.side.mechanism.vehicle;
        let values = self.side.values;
        let lever = (values[car.wheelbase] / values[car.cg_height]).times(100.0);
        let front_share = values[car.front_brake_share];
        match (output, car.axle) {
            (Output::AntiDive, _) => {
                lever * front_share * self.vertical_force_rate(Input::LongitudinalForce)
            }
            (Output::AntiLift, Axle::Rear) => {
                lever
                    * (front_share - lever.splat(1.0))
                    * self.vertical_force_rate(Input::LongitudinalForce)
            }
            _ => {
                let path = if self.side.mechanism.parts.is_live_axle() {
                    self.patch_tangent()
                } else {
                    self.twist(Input::Travel).linear
                };
                let squat = lever * values[car.drive_share] * path.x / path.z;
                if output == Output::AntiSquat { squat } else { -squat }
            }
        }
    }

    /// Caster, kingpin inclination, scrub radius or caster trail.
    #[inline(always)]
    fn steering_geometry(&self, output: Output) -> T {
        let SteerAxis { base, axis } = self.steer_axis();
        let patch = self.center + self.arm;
        // From where the steer axis meets the ground to the patch.
        let offset = (patch - base).add_product(axis, (base.z - patch.z) / axis.z);
        let outward = vec3(self.spin.x, self.spin.y, base.z.splat(0.0));
        match output {
            Output::Caster => atan2_deg(axis.x, axis.z),
            Output::KingpinInclination => atan2_deg(-axis.y, axis.z),
            Output::ScrubRadius => offset.dot(outward.unit()),
            _ => offset.cross(outward.unit()).z,
        }
    }

    #[inline(always)]
    fn steer_axis(&self) -> SteerAxis<T> {
        let (base, axis) = if let Some([lower, upper]) = self.side.mechanism.steer_axis {
            (self.position(lower), self.position(upper) - self.position(lower))
        } else {
            // The upright's screw axis when the rack moves at constant spring length.
            let spring = self.side.mechanism.parts.springs[0].ends;
            let travel =
                -self.lengthening(spring, Input::Rack) / self.lengthening(spring, Input::Travel);
            let steered = self.twist(Input::Rack);
            let lifted = self.twist(Input::Travel);
            let linear = steered.linear.add_product(lifted.linear, travel);
            let angular = steered.angular.add_product(lifted.angular, travel);
            // A screw axis passes through `center + ω × v / |ω|²`.
            (
                self.center.add_product(angular.cross(linear), angular.dot(angular).inverse()),
                angular,
            )
        };
        let one = axis.z.splat(1.0);
        let points_down = axis.z.less_than(one.splat(0.0));
        SteerAxis { base, axis: axis * (-one).select(points_down, one) }
    }

    /// How far this side's own input moves for each unit of the rig's input.
    #[inline(always)]
    fn sign(&self, input: Input) -> T {
        self.arm.x.splat(self.equilibrium.inputs.sign(input, self.side.index))
    }

    /// The derivative of the wheel's vertical force by an input.
    #[inline(always)]
    fn vertical_force_rate(&self, input: Input) -> T {
        self.equilibrium.rates(input)[self.wheel.jack_row] * self.sign(input)
    }

    #[inline(always)]
    fn twist(&self, input: Input) -> Twist<T> {
        let rates = self.equilibrium.rates(input);
        let first = 6 * self.wheel.upright;
        Twist {
            linear: Vec3::at(rates, first) * self.sign(input),
            angular: Vec3::at(rates, first + 3) * self.sign(input),
        }
    }

    /// The path, in bump, of the upright's point that is now at the patch.
    #[inline(always)]
    fn patch_tangent(&self) -> Vec3<T> {
        let Twist { linear, angular } = self.twist(Input::Travel);
        linear + angular.cross(self.arm)
    }

    #[inline(always)]
    pub fn span(&self, ends: [BodyPoint; 2]) -> Span<T> {
        let (markers, _) = self.side.rod(ends);
        Span::new(self.configuration, &markers)
    }

    /// How fast two ends move apart with an input.
    #[inline(always)]
    fn lengthening(&self, ends: [BodyPoint; 2], input: Input) -> T {
        let span = self.span(ends);
        span.velocity(self.equilibrium.rates(input)).dot(span.direction) * self.sign(input)
    }

    #[inline(always)]
    pub fn position(&self, end: BodyPoint) -> Vec3<T> {
        self.configuration.locate(&self.side.marker(end)).position
    }
}

/// Toe-in, in degrees, from the wheel's outward spin axis.
#[inline(always)]
fn toe<T: Real>(spin: Vec3<T>) -> T {
    atan2_deg(-spin.x, spin.y)
}
