//! The wheel on its rig. The rig loads the contact patch, holds the wheel's height with a jack
//! under the patch, and holds the rack.

use lanes::{Mat3, Vec3, vec3};

use super::Real;
use super::configuration::{Configuration, CornerGeometry, Marker, Pose};
use super::equations::Equations;
use super::joints::Span;
use crate::Input;

/// What the rig does to the right wheel, and so to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    /// The value of each [`Input`].
    pub values: [f64; Input::ALL.len()],
    /// Whether the left wheel falls as the right one rises.
    pub opposite: bool,
    /// Whether travel is the patch's, and not the wheel center's.
    pub at_patch: bool,
}

impl Inputs {
    /// The same inputs, with one at another value.
    pub fn with(mut self, input: Input, value: f64) -> Self {
        self.values[input as usize] = value;
        self
    }

    /// What a side gets, in its own axes, for each unit of an input. The left side's y is mirrored,
    /// so whatever acts sideways changes its sign there.
    pub fn sign(&self, input: Input, side: usize) -> f64 {
        let alike = match input {
            Input::Travel => !self.opposite,
            _ => input == Input::LongitudinalForce,
        };
        if side == 0 || alike { 1.0 } else { -1.0 }
    }

    /// An input's value on one side, in that side's axes.
    fn on(&self, input: Input, side: usize) -> f64 {
        self.values[input as usize] * self.sign(input, side)
    }
}

/// What the rig does to one wheel alone, on top of the [`Inputs`]. It is in that wheel's own axes.
pub(super) struct OwnLoad<T> {
    pub travel: T,
    pub rack: T,
    /// The horizontal force at the contact patch.
    pub at_patch: Vec3<T>,
    /// The force at the wheel center.
    pub at_center: Vec3<T>,
    /// In N mm.
    pub couple: Vec3<T>,
    /// The damper's ends, and how hard it pushes them apart when it has bottomed.
    pub damper: [Marker<T>; 2],
    pub damper_push: T,
}

/// Where the wheel is now.
#[derive(Clone, Copy)]
pub(super) struct WheelPose<T> {
    pub center: Vec3<T>,
    /// The outward spin axis, as a unit vector.
    pub spin: Vec3<T>,
    /// From the center to the contact patch.
    pub arm: Vec3<T>,
}

/// A rigid disc on the upright, whose origin is the wheel center.
pub(super) struct Wheel<T> {
    side: usize,
    /// The upright's index among the bodies of all corners.
    pub upright: usize,
    /// The constraint that holds the travel. Its unknown is the vertical force.
    pub jack_row: usize,
    /// The constraint that holds the rack. Its unknown is the links' pull on the rack.
    pub rack_row: usize,
    /// The unknown that is the rack's sideways shift.
    rack_y: usize,
    radius: T,
    pub design_spin: Vec3<T>,
    pub design_patch: Vec3<T>,
    /// A sweep has none.
    pub own_load: Option<Box<OwnLoad<T>>>,
}

impl<T: Real> Wheel<T> {
    /// Its two constraints take `row` and the next.
    #[inline(always)]
    pub fn new(side: &CornerGeometry<T>, row: usize) -> Self {
        let wheel = &side.mechanism.wheel;
        let values = side.values;
        let radius = values[wheel.radius];
        let mut design_spin = Vec3::constant(radius, [0.0; 3]);
        for lane in 0..T::LANES {
            let (sin_toe, cos_toe) = values[wheel.toe].lanes()[lane].to_radians().sin_cos();
            let (sin_camber, cos_camber) =
                values[wheel.camber].lanes()[lane].to_radians().sin_cos();
            design_spin.x.lanes_mut()[lane] = -sin_toe * cos_camber;
            design_spin.y.lanes_mut()[lane] = cos_toe * cos_camber;
            design_spin.z.lanes_mut()[lane] = -sin_camber;
        }
        let design_patch = side.triple(wheel.center) + PatchArm::new(design_spin, radius).arm;
        Self {
            side: side.index,
            upright: side.body(0),
            jack_row: row,
            rack_row: row + 1,
            rack_y: side.rack() + 1,
            radius,
            design_spin,
            design_patch,
            own_load: None,
        }
    }

    /// Has the jack act at the wheel center, and no longer at the patch.
    pub fn jack_at_center(&mut self) {
        self.radius = self.radius.splat(0.0);
    }

    /// The wheel's outward spin axis after a rotation of the upright.
    #[inline(always)]
    pub fn spin(&self, rotation: &Mat3<T>) -> Vec3<T> {
        rotation.apply(self.design_spin)
    }

    #[inline(always)]
    pub fn pose(&self, configuration: &Configuration<T>) -> WheelPose<T> {
        let Pose { origin: center, rotation } = &configuration.poses[self.upright];
        let spin = self.spin(rotation);
        WheelPose { center: *center, spin, arm: PatchArm::new(spin, self.radius).arm }
    }

    #[inline(always)]
    pub fn assemble(
        &self,
        configuration: &Configuration<T>,
        inputs: &Inputs,
        equations: &mut Equations<T>,
    ) {
        let state = &configuration.state;
        let first = 6 * self.upright;
        let jack = self.jack_row;
        let Pose { origin: center, rotation } = &configuration.poses[self.upright];
        let spin = self.spin(rotation);
        let PatchArm { arm, secant } = PatchArm::new(spin, self.radius);
        let zero = secant.splat(0.0);
        let one = secant.splat(1.0);
        let side = self.side;

        // The loads at the patch: the rig's two forces, the jack's, and the torque in N mm.
        let [fx, fy] =
            [inputs.on(Input::LongitudinalForce, side), inputs.on(Input::LateralForce, side)];
        let mut force = vec3(zero.splat(fx), zero.splat(fy), state[jack]);
        let mut torque =
            Vec3::constant(zero, [0.0, 0.0, 1000.0 * inputs.on(Input::AligningTorque, side)]);
        let mut travel = zero.splat(inputs.on(Input::Travel, side));
        let mut rack = zero.splat(inputs.on(Input::Rack, side));
        if let Some(own) = &self.own_load {
            (force, torque) = (force + own.at_patch, torque + own.couple);
            (travel, rack) = (travel + own.travel, rack + own.rack);
            equations.load(first, own.at_center);
            Span::new(configuration, &own.damper).pull(-own.damper_push, zero, equations);
        }
        equations.load(first, force);
        equations.load(first + 3, arm.cross(force) + torque);
        equations.add(first + 2, jack, -one);
        equations.add(first + 3, jack, -arm.y);
        equations.add(first + 4, jack, arm.x);
        // The patch stays the lowest point, so it is no material point of the upright:
        // δarm = r sec n_z δn + (r sec n + sec² n_z arm) δn_z, with the spin axis n and
        // δn = -[n]× rotation.
        let spin_rate = -spin.cross_matrix();
        let radius_secant = self.radius * secant;
        let by_spin_z = (spin * radius_secant).add_product(arm, secant * secant * spin.z);
        let along = radius_secant * spin.z;
        let arm_rate = by_spin_z.outer_plus(spin_rate.z, zero)
            + vec3(spin_rate.x * along, spin_rate.y * along, spin_rate.z * along);
        equations.add_block(first + 3, first + 3, arm_rate.cross_columns(force));

        // The jack's constraint: the patch or the wheel center has risen by the travel.
        equations.add(jack, first + 2, one);
        if inputs.at_patch {
            // In roll the road is a sloping line, which crosses the center plane at design height.
            let patch = *center + arm;
            let slope = zero.splat(inputs.on(Input::Roll, side).to_radians().tan());
            equations.imbalance[jack] =
                (travel + self.design_patch.z - patch.z).add_product(slope, patch.y);
            equations.add(jack, first + 1, -slope);
            equations.add_row(jack, first + 3, arm_rate.z.add_product(arm_rate.y, -slope));
        } else {
            equations.imbalance[jack] = travel - state[first + 2];
        }

        // The rack's constraint: it has shifted by the rack input.
        equations.imbalance[self.rack_row] = rack - state[self.rack_y];
        equations.imbalance[self.rack_y] = -state[self.rack_row];
        equations.add_both(self.rack_row, self.rack_y, one);
    }

    /// This wheel's part of how the imbalance grows with an input.
    #[inline(always)]
    pub fn input_rate(
        &self,
        configuration: &Configuration<T>,
        inputs: &Inputs,
        input: Input,
        rate: &mut [T],
    ) {
        let sign = self.radius.splat(inputs.sign(input, self.side));
        let first = 6 * self.upright;
        match input {
            Input::Travel => rate[self.jack_row] = sign,
            Input::Roll => {
                // The road's height at the patch is `y tan(roll)`.
                let WheelPose { center, arm, .. } = self.pose(configuration);
                let cosine = inputs.on(input, self.side).to_radians().cos();
                rate[self.jack_row] =
                    (sign * (center.y + arm.y)).times(1.0_f64.to_radians() / (cosine * cosine));
            }
            Input::Rack => rate[self.rack_row] = sign,
            Input::AligningTorque => rate[first + 5] = sign.times(1000.0),
            Input::LongitudinalForce | Input::LateralForce => {
                let along_x = f64::from(input == Input::LongitudinalForce);
                let force = Vec3::constant(sign, [along_x, 1.0 - along_x, 0.0]) * sign;
                rate[first..first + 3].copy_from_slice(&force.to_array());
                rate[first + 3..first + 6]
                    .copy_from_slice(&self.pose(configuration).arm.cross(force).to_array());
            }
        }
    }
}

/// The way from the center of a disc with the spin axis `n` to its lowest point.
struct PatchArm<T> {
    /// `r (n_z n - ez) / √(1 - n_z²)`.
    arm: Vec3<T>,
    /// `1 / √(1 - n_z²)`, which is the secant of the camber.
    secant: T,
}

impl<T: Real> PatchArm<T> {
    #[inline(always)]
    fn new(spin: Vec3<T>, radius: T) -> Self {
        let cos_squared = radius.splat(1.0).sub_product(spin.z, spin.z);
        let secant = cos_squared.sqrt().inverse();
        let arm = vec3(spin.z * spin.x, spin.z * spin.y, -cos_squared) * (radius * secant);
        Self { arm, secant }
    }
}
