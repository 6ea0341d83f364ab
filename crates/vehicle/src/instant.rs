//! Two cars at one time: how each body and wheel moves, and how each tire meets the road. Every
//! vector is in the body's axes.

use lanes::{Real, Vec3, arctan, cos, sin, vec3};
use tire::{Contact, Forces};

use crate::constants::Constants;
use crate::polynomial::{self, Place, Sloped};
use crate::state::{Four, Inputs, State, Variable};
use crate::wheel_lanes::of_wheel;

/// A lifted tire's forces are those at this share of its nominal load. With none at all, nothing
/// would set its wheel's spin in a steady state.
const LEAST_LOAD_SHARE: f64 = 1e-4;

/// Two cars at one time.
pub(crate) struct Instant<'a, T> {
    pub constants: &'a Constants<T>,
    pub states: &'a [State; 2],
    pub inputs: &'a [Inputs; 2],
}

/// The body's motion.
pub(crate) struct Body<T> {
    pub velocity: Vec3<T>,
    pub angular_velocity: Vec3<T>,
    /// The level axes that follow its heading.
    pub forward: Vec3<T>,
    pub left: Vec3<T>,
    pub up: Vec3<T>,
}

/// A wheel's motion.
pub(crate) struct Wheel<T> {
    /// Each of the [`Mapped`](crate::axle_map::Mapped), with its derivatives by the travels and the rack themselves.
    pub mapped: [Sloped<T>; 9],
    /// How fast those three change.
    pub rates: Place<T>,
    pub center: Vec3<T>,
    /// The center's velocity relative to the body.
    pub relative_velocity: Vec3<T>,
    /// The upright's Gibbs vector g, and `2 / (1 + g·g)`.
    pub gibbs: Vec3<T>,
    pub gibbs_scale: T,
    /// The upright's angular velocity over the ground.
    pub angular_velocity: Vec3<T>,
    /// The spin axis, pointing left.
    pub axis: Vec3<T>,
}

/// A tire on the road.
pub(crate) struct Patch<T> {
    /// The load is zero if the wheel has lifted.
    pub contact: Contact<T>,
    pub forces: Forces<T>,
    /// The wheel's forward direction on the road.
    pub forward: Vec3<T>,
    /// From the wheel center to the contact point.
    pub arm: Vec3<T>,
    /// The road's force, and its moment about the wheel center.
    pub force: Vec3<T>,
    pub moment: Vec3<T>,
    /// The wheel's own slip angle, which the tread's follows.
    pub wheel_slip_angle: T,
    /// The speed that the slips are taken over.
    pub speed: T,
}

impl<T: Real> Instant<'_, T> {
    #[inline(always)]
    pub fn load(&self, first: &Four, second: &Four) -> T {
        let mut value = self.constants.mass;
        value.lanes_mut()[..4].copy_from_slice(first);
        value.lanes_mut()[4..].copy_from_slice(second);
        value
    }

    #[inline(always)]
    pub fn state(&self, variable: Variable) -> T {
        self.load(&self.states[0][variable], &self.states[1][variable])
    }

    #[inline(always)]
    pub fn vector(&self, [x, y, z]: [Variable; 3]) -> Vec3<T> {
        vec3(self.state(x), self.state(y), self.state(z))
    }

    #[inline(always)]
    pub fn input(&self, of: impl Fn(&Inputs) -> f64) -> T {
        self.load(&[of(&self.inputs[0]); 4], &[of(&self.inputs[1]); 4])
    }

    #[inline(always)]
    pub fn body(&self) -> Body<T> {
        let (roll, pitch) = (self.state(Variable::Roll), self.state(Variable::Pitch));
        let (sin_roll, cos_roll, sin_pitch, cos_pitch) =
            (sin(roll), cos(roll), sin(pitch), cos(pitch));
        Body {
            velocity: self.vector(Variable::VELOCITY),
            angular_velocity: self.vector(Variable::ANGULAR_VELOCITY),
            forward: vec3(cos_pitch, sin_pitch * sin_roll, sin_pitch * cos_roll),
            left: vec3(roll.splat(0.0), cos_roll, -sin_roll),
            up: vec3(-sin_pitch, cos_pitch * sin_roll, cos_pitch * cos_roll),
        }
    }

    #[inline(always)]
    pub fn wheel(&self, body: &Body<T>) -> Wheel<T> {
        let car = self.constants;
        let (travel, travel_rate) =
            (self.state(Variable::Travel), self.state(Variable::TravelRate));
        let own = (travel - car.middle_travel) * car.per_travel;
        let rack = self.input(|it| it.rack) * car.per_rack;
        let mut mapped =
            polynomial::evaluate(&car.map, Place { own, other: of_wheel::<T, 1>(own), rack });
        for Sloped { by, .. } in &mut mapped {
            (by.own, by.other) = (by.own * car.per_travel, by.other * car.per_travel);
            by.rack = by.rack * car.per_rack;
        }
        let rates = Place {
            own: travel_rate,
            other: of_wheel::<T, 1>(travel_rate),
            rack: self.input(|it| it.rack_rate),
        };
        let [x, y, gibbs_x, gibbs_y, gibbs_z, ..] = &mapped;
        let gibbs = vec3(gibbs_x.value, gibbs_y.value, gibbs_z.value);
        let gibbs_rate = vec3(gibbs_x.along(rates), gibbs_y.along(rates), gibbs_z.along(rates));
        let gibbs_scale = own.splat(2.0) / gibbs.dot(gibbs).plus(1.0);
        // A Gibbs vector g turns n into n + 2 (g × n + g × (g × n)) / (1 + g·g).
        let across = gibbs.cross(car.spin_axis);
        let axis = car.spin_axis.add_product(across + gibbs.cross(across), gibbs_scale);
        let twist = self.vector([Variable::TwistX, Variable::TwistY, Variable::TwistZ]);
        let axis = axis + twist.cross(axis);
        let shift = vec3(self.state(Variable::ShiftX), self.state(Variable::ShiftY), travel);
        Wheel {
            center: car.center + shift + vec3(x.value, y.value, own.splat(0.0)),
            relative_velocity: vec3(x.along(rates), y.along(rates), travel_rate),
            angular_velocity: body
                .angular_velocity
                .add_product(gibbs_rate + gibbs.cross(gibbs_rate), gibbs_scale),
            // One step of Newton's method brings the twisted axis back to unit length.
            axis: axis * axis.dot(axis).times(-0.5).plus(1.5),
            mapped,
            rates,
            gibbs,
            gibbs_scale,
        }
    }

    /// The contact point is where the wheel's plane meets the road, straight down that plane.
    #[inline(always)]
    pub fn patch(&self, body: &Body<T>, wheel: &Wheel<T>) -> Patch<T> {
        let (car, [first, second]) = (self.constants, self.inputs);
        let Wheel { center, axis, angular_velocity, .. } = *wheel;
        let level = axis.cross(body.up);
        let secant = level.dot(level).max(car.mass.splat(1e-4)).sqrt().inverse();
        let (forward, zero) = (level * secant, secant.splat(0.0));
        let left = body.up.cross(forward);
        let road = self.load(&first.road, &second.road);
        let radius = (self.state(Variable::Height) + center.dot(body.up) - road) * secant;
        let arm = axis.cross(forward) * radius;

        let center_velocity =
            body.velocity + body.angular_velocity.cross(center) + wheel.relative_velocity;
        let velocity = center_velocity + angular_velocity.perpendicular_to(axis).cross(arm);
        let sinking = self.load(&first.road_rate, &second.road_rate) - center_velocity.dot(body.up);
        let deflection = car.tire.unloaded_radius - radius;
        let load = (car.tire_rate * deflection).add_product(car.tire.vertical_damping, sinking);
        let load = load.positive_part().select(zero.less_than(deflection), zero);

        let forward_speed = velocity.dot(forward);
        let speed = forward_speed.abs().max(car.least_speed);
        // A tire rolls as if its radius had lost a third of its deflection.
        let rolling_radius = car.tire.unloaded_radius - deflection.positive_part().times(1.0 / 3.0);
        let rolling_speed = self.state(Variable::Spin) * rolling_radius;
        let wheel_slip_angle = arctan(velocity.dot(left) / speed);
        let lags = car.has_lag * self.input(|it| f64::from(!it.is_settled));
        let contact = Contact {
            load: load.max(car.tire.fnomin.times(LEAST_LOAD_SHARE)),
            slip_ratio: (rolling_speed - forward_speed) / speed,
            slip_angle: wheel_slip_angle
                .add_product(lags, self.state(Variable::LaggedSlipAngle) - wheel_slip_angle),
            inclination: arctan(axis.dot(body.up) * secant),
            speed: forward_speed,
            pressure: car.pressure,
        };
        let forces = car.tire.forces(contact, car.mirror);
        let one = zero.splat(1.0);
        let rolling = (rolling_speed / car.least_speed).within(-one, one) * self.is_moving();
        let force = (forward * forces.fx).add_product(left, forces.fy).add_product(body.up, load);
        let moment = arm
            .cross(force)
            .add_product(forward, forces.mx)
            .add_product(left, forces.my * rolling)
            .add_product(body.up, forces.mz);
        let contact = Contact { load, ..contact };
        Patch { contact, forces, forward, arm, force, moment, wheel_slip_angle, speed }
    }

    #[inline(always)]
    pub fn is_moving(&self) -> T {
        self.input(|it| f64::from(!it.is_parked))
    }
}
