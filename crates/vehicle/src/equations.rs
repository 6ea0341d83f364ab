//! A car's equations of motion, by Kane's method. They are written for one wheel, and evaluated for
//! the eight wheels of two cars at once. Every vector is in the body's axes.

use fearless_simd::{Level, dispatch};
use lanes::{Lanes, Real, Vec3, vec3, vectorized};
use ride::GRAVITY;
use tire::Forces;

use crate::axle_map::Mapped;
use crate::car::Car;
use crate::constants::{Constants, Modeled};
use crate::force_law;
use crate::instant::{Body, Instant, Wheel};
use crate::polynomial::Place;
use crate::state::{Evaluation, Inputs, Signal, State, Variable};
use crate::wheel_lanes::{of_wheel, store, total, totals, work};

/// A wheel's deflection follows its loads with this lag, in s. That stands for the bushings'
/// damping, and keeps the tire's force from depending on itself.
const DEFLECTION_LAG: f64 = 0.004;
/// Below this spin, in rad/s, a brake acts as a damper, so that it can hold a wheel still.
const HOLDING_SPIN: f64 = 0.5;

/// The equations of two cars, which may be one car twice.
pub(crate) trait Equations: Send + Sync {
    /// Evaluates each car at its state and inputs.
    fn evaluate(&self, states: &[State; 2], inputs: &[Inputs; 2], results: &mut [Evaluation; 2]);
}

/// The equations of two cars, for the best instructions that this CPU has.
pub(crate) fn of(cars: [&Car; 2], modeled: Modeled) -> Box<dyn Equations> {
    dispatch!(Level::new(), simd => Box::new(Constants::new(Lanes::zero(simd), cars, modeled)) as Box<dyn Equations>)
}

impl<T: Real + Send + Sync> Equations for Constants<T> {
    fn evaluate(&self, states: &[State; 2], inputs: &[Inputs; 2], results: &mut [Evaluation; 2]) {
        vectorized!(self.mass, { Instant { constants: self, states, inputs }.evaluate(results) });
    }
}

impl<T: Real> Instant<'_, T> {
    /// How hard a damper pushes its ends apart. A skyhook adds the push that would slow the body's
    /// corner, as far as a damper can: only against its own motion, and within its range.
    #[inline(always)]
    fn damper_push(&self, body: &Body<T>, wheel: &Wheel<T>) -> T {
        let (car, line) = (self.constants, &wheel.mapped[Mapped::Damper as usize]);
        let (closing, zero) = (line.along(wheel.rates), car.mass.splat(0.0));
        let rising = (body.velocity + body.angular_velocity.cross(wheel.center)).dot(body.up);
        let wanted = -car.skyhook_gain * rising / line.by.own.max(zero.splat(0.01));
        let firmest = car.skyhook_range * closing;
        let stepped = self.load(&self.inputs[0].damper_tension, &self.inputs[1].damper_tension);
        let tension = force_law::sum(&car.damper, -closing) + stepped;
        wanted.within(firmest.min(zero), firmest.max(zero)) - tension
    }

    /// The rate of each part of a wheel's deflection, under a force and a couple at its center.
    #[inline(always)]
    fn deflection_rates(&self, force: Vec3<T>, couple: Vec3<T>, tire: &Forces<T>) -> [T; 5] {
        let car = self.constants;
        let loads = [force.x, force.y, couple.x, couple.y, couple.z];
        let fx = tire.fx.within(-car.largest_force, car.largest_force);
        let fy = tire.fy.within(-car.largest_force, car.largest_force);
        let powers = [fx * fx, fx * fx * fx, fy * fy, fy * fy * fy];
        let mut rates = [force.x.splat(0.0); 5];
        for (row, rate) in rates.iter_mut().enumerate() {
            let mut target = -self.state(Variable::DEFLECTION[row]);
            for (column, &load) in loads.iter().enumerate() {
                target = target
                    .add_product(car.own_compliance[row][column], load)
                    .add_product(car.other_compliance[row][column], of_wheel::<T, 1>(load));
            }
            for (&coefficient, &power) in car.curvature[row].iter().zip(&powers) {
                target = target.add_product(coefficient, power);
            }
            *rate = target.times(1.0 / DEFLECTION_LAG);
        }
        rates
    }

    /// The body's six accelerations and the travel's, from the body's loads and the travel's force.
    #[inline(always)]
    fn accelerations(&self, loads: [T; 6], on_travel: T) -> ([T; 6], T) {
        let car = self.constants;
        let mut travel = (car.wheel_by_wheel[0] * on_travel)
            .add_product(car.wheel_by_wheel[1], of_wheel::<T, 1>(on_travel))
            .add_product(car.wheel_by_wheel[2], of_wheel::<T, 2>(on_travel))
            .add_product(car.wheel_by_wheel[3], of_wheel::<T, 3>(on_travel));
        let mut body = loads;
        for row in 0..6 {
            travel = travel.add_product(car.body_by_wheel[row], loads[row]);
            body[row] = total(car.body_by_wheel[row] * on_travel);
            for (&inverse_mass, &load) in car.body_by_body[row].iter().zip(&loads) {
                body[row] = body[row].add_product(inverse_mass, load);
            }
        }
        (body, travel)
    }

    /// Corrects the accelerations for the inertia that the constant mass matrix leaves out: a wheel
    /// moves on an arc, and tilts as it goes. That is small, so the travel's first acceleration serves.
    #[inline(always)]
    fn corrected(&self, wheel: &Wheel<T>, mut body: [T; 6], travel: T) -> ([T; 6], T) {
        let (car, [x, y, gibbs_x, gibbs_y, gibbs_z, ..]) = (self.constants, &wheel.mapped);
        let on_arc =
            (wheel.rates.own * wheel.rates.own).add_product(self.state(Variable::Travel), travel);
        let force = car.path_curvature * (-car.mass * on_arc);
        let tilt = (vec3(gibbs_x.by.own, gibbs_y.by.own, gibbs_z.by.own) * wheel.gibbs_scale)
            .perpendicular_to(wheel.axis);
        let couple = tilt * (-car.diametral_inertia * travel);
        // The body's acceleration meets a wheel that has risen, and whose path has turned with that.
        let carried = Vec3::at(&body, 0) * (-car.mass * self.state(Variable::Travel));
        let on_travel = (couple.dot(tilt) + carried.dot(car.path_curvature))
            .add_product(force.x, x.by.own)
            .add_product(force.y, y.by.own);
        let moment =
            wheel.center.cross(force) + couple + vec3(-carried.y, carried.x, travel.splat(0.0));
        let (of_body, of_travel) = self.accelerations(totals(force, moment), on_travel);
        for (acceleration, more) in body.iter_mut().zip(of_body) {
            *acceleration = *acceleration + more;
        }
        (body, travel + of_travel)
    }

    /// The force and the moment on the body from its own weight and motion, and from the air.
    #[inline(always)]
    fn body_loads(&self, body: &Body<T>, weight_and_turning: Vec3<T>) -> (Vec3<T>, Vec3<T>) {
        let (car, speed) = (self.constants, body.velocity.x);
        let pressure = speed * self.is_moving();
        let air =
            vec3(-car.drag * speed.abs(), speed.splat(0.0), -car.downforce * speed) * pressure;
        let momentum = car.inertia.mul_entries(body.angular_velocity);
        (
            air.add_product(weight_and_turning, -car.sprung_mass),
            car.center_of_pressure.cross(air) - body.angular_velocity.cross(momentum),
        )
    }

    #[inline(always)]
    fn evaluate(&self, [first, second]: &mut [Evaluation; 2]) {
        let car = self.constants;
        let body = self.body();
        let wheel = self.wheel(&body);
        let patch = self.patch(&body, &wheel);
        let Wheel { center, axis, gibbs, .. } = wheel;
        let (zero, one) = (car.mass.splat(0.0), car.mass.splat(1.0));
        let turning = body.angular_velocity;

        // The spin. The brake acts between the wheel and the upright.
        let spin = self.state(Variable::Spin);
        let slip_of_brake = (spin - wheel.angular_velocity.dot(axis)).times(1.0 / HOLDING_SPIN);
        let full_brake = car.brake_share * self.input(|it| it.brake_torque);
        let brake = full_brake * slip_of_brake.within(-one, one);
        let drive = car.drive_share * self.input(|it| it.drive_torque);
        let about_axle = patch.moment.dot(axis);

        // The loads on the upright at the wheel center, with the inertia of its known accelerations.
        let weight_and_turning =
            turning.cross(body.velocity).add_product(body.up, zero.splat(GRAVITY));
        let whirling =
            turning.cross(turning.cross(center).add_product(wheel.relative_velocity, one + one));
        let force = patch.force.add_product(weight_and_turning + whirling, -car.mass);
        let couple = (patch.moment.add_product(axis, brake - about_axle))
            .add_product(wheel.angular_velocity.cross(axis), -car.spin_inertia * spin);
        let on_upright = couple.add_product(axis, -drive * car.is_driven_from_upright);

        // Their virtual work on this wheel's travel and on the other's, less that of the springs.
        let [x, y, gibbs_x, gibbs_y, gibbs_z, support, spring, damper, heave_spring] =
            &wheel.mapped;
        let on_gibbs = (on_upright + on_upright.cross(gibbs)) * wheel.gibbs_scale;
        let spring_push = force_law::sum(&car.spring, spring.value);
        let stop_push = force_law::sum(&car.stops, damper.value);
        let heave_push = force_law::sum(&car.heave_spring, heave_spring.value);
        let support = support.value
            + work([(spring_push, spring), (stop_push, damper), (heave_push, heave_spring)]);
        let on_travel = force.z - support
            + work([
                (force.x, x),
                (force.y, y),
                (on_gibbs.x, gibbs_x),
                (on_gibbs.y, gibbs_y),
                (on_gibbs.z, gibbs_z),
                (-self.damper_push(&body, &wheel), damper),
            ]);

        let moment = center.cross(force) + couple.add_product(axis, -drive);
        let (own_force, own_moment) = self.body_loads(&body, weight_and_turning);
        // The body's own loads stand in all four lanes, so each adds a quarter of them.
        let quarter = one.times(0.25);
        let loads =
            totals(force.add_product(own_force, quarter), moment.add_product(own_moment, quarter));
        let (accelerations, travel_acceleration) = self.accelerations(loads, on_travel);
        let (accelerations, travel_acceleration) =
            self.corrected(&wheel, accelerations, travel_acceleration);
        let velocity_rate = Vec3::at(&accelerations, 0);

        let relaxation = (car.relaxation_length)
            .add_product(car.has_own_relaxation, patch.forces.relaxation_length)
            .add_product(car.lateral_compliance, patch.forces.cornering_stiffness.abs());
        let catching_up = patch.speed / relaxation.max(zero.splat(1e-3));
        // With the Euler angles in the order yaw, pitch and roll.
        let yaw_rate =
            (turning.z * body.left.y).sub_product(turning.y, body.left.z) / body.forward.x;
        macro_rules! store {
            ($field:ident: $($key:expr => $value:expr,)*) => {
                $(store($value, &mut first.$field[$key], &mut second.$field[$key]);)*
            };
        }
        store!(rates:
            Variable::Height => body.velocity.dot(body.up),
            Variable::Roll => turning.x.sub_product(yaw_rate, body.up.x),
            Variable::Pitch => turning.dot(body.left),
            Variable::Travel => wheel.rates.own,
            Variable::TravelRate => travel_acceleration,
            Variable::Spin => (about_axle + drive - brake) / car.spin_inertia,
            Variable::LaggedSlipAngle =>
                catching_up * (patch.wheel_slip_angle - self.state(Variable::LaggedSlipAngle)),
        );
        for axis in 0..3 {
            store!(rates:
                Variable::VELOCITY[axis] => accelerations[axis],
                Variable::ANGULAR_VELOCITY[axis] => accelerations[3 + axis],
            );
        }
        if car.is_compliant {
            let force = force.add_product(velocity_rate, -car.mass);
            let rates = self.deflection_rates(force, on_upright, &patch.forces);
            for (variable, rate) in Variable::DEFLECTION.into_iter().zip(rates) {
                store!(rates: variable => rate,);
            }
        }

        let radius = car.tire.unloaded_radius;
        let holding = full_brake.times(1.0 / HOLDING_SPIN);
        let holding = holding.select(slip_of_brake.abs().less_than(one.splat(4.0)), zero);
        let gripping = patch.forces.slip_stiffness * radius * radius / patch.speed;
        let damping = car
            .tire
            .vertical_damping
            .add_product(car.firmest_damping, damper.by.own * damper.by.own);
        store!(decay:
            Variable::TravelRate => damping * car.wheel_by_wheel[0],
            Variable::Spin => (gripping + holding) / car.spin_inertia,
            Variable::LaggedSlipAngle => catching_up,
        );

        let acceleration = velocity_rate + turning.cross(body.velocity);
        let in_parallel = Place { own: one, other: one, rack: zero };
        let gibbs_change = vec3(
            gibbs_x.along(in_parallel),
            gibbs_y.along(in_parallel),
            gibbs_z.along(in_parallel),
        );
        let rotation = (gibbs_change + gibbs.cross(gibbs_change)) * wheel.gibbs_scale;
        let whole_push = (spring_push + car.spring_push).add_product(car.spring_rate, spring.value);
        store!(signals:
            Signal::ForwardSpeed => body.velocity.dot(body.forward),
            Signal::LateralSpeed => body.velocity.dot(body.left),
            Signal::YawRate => yaw_rate,
            Signal::ForwardAcceleration => acceleration.dot(body.forward),
            Signal::LateralAcceleration => acceleration.dot(body.left),
            Signal::VerticalAcceleration => acceleration.dot(body.up),
            Signal::Load => patch.contact.load,
            Signal::ForwardForce => patch.forces.fx,
            Signal::LateralForce => patch.forces.fy,
            Signal::AligningMoment => patch.forces.mz,
            Signal::SlipRatio => patch.contact.slip_ratio,
            Signal::SlipAngle => patch.contact.slip_angle,
            Signal::Inclination => patch.contact.inclination,
            Signal::CorneringStiffness => patch.forces.cornering_stiffness,
            Signal::SteerSine => patch.forward.dot(body.left),
            Signal::Support => support,
            Signal::SpringSupport => work([(whole_push, spring), (stop_push, damper)]),
            Signal::PatchRise => rotation.cross(patch.arm).z.plus(1.0),
            Signal::DamperRatio => damper.along(in_parallel),
        );
    }
}
