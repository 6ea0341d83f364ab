//! Steps two cars through time together.
//!
//! The method is that of Adams and Bashforth, of second order, with one evaluation in each step. A
//! variable that pulls itself back at a high rate D is stabilized:
//! `Δx = (h (3 f - f_before) / 2 + γ h D Δx_before) / (1 + γ h D)`. That adds only a term of third
//! order, and with γ = 3/4 it is stable however high D is.

use nalgebra::Vector3;
use ride::GRAVITY;

use crate::car::Car;
use crate::constants::Modeled;
use crate::equations;
use crate::force_law::steepest;
use crate::history::{History, Snapshot};
use crate::maneuver::Maneuver;
use crate::rest;
use crate::state::{Evaluation, Inputs, Signal, State, Variable};
use crate::steady::{Balancer, Condition, FORWARD};
use crate::stepped_damper::SteppedDamper;

/// The time between the seat's samples, and the longest step, in s.
pub(crate) const TICK: f64 = 1e-3;
const STABILIZATION: f64 = 0.75;
/// A step covers at most this angle of the fastest oscillation, in radians.
const LONGEST_PHASE: f64 = 0.35;
const MOST_STEPS_IN_TICK: f64 = 50.0;
/// A car that leans further than this, in radians, has turned over.
const TURNED_OVER: f64 = 0.9;
/// The driver's torque for each m/s of speed error would change the speed at this rate, in 1/s.
const DRIVER_GAIN: f64 = 4.0;
/// The driver lifts off while a driven wheel slips by more than this.
const MOST_DRIVEN_SLIP: f64 = 0.25;
/// No engine spins a tread faster than this, in m/s.
const FASTEST_TREAD: f64 = 160.0;

/// A car on its way through a maneuver.
pub(crate) struct Trip<'a> {
    car: &'a Car,
    maneuver: &'a Maneuver,
    /// A row is recorded once in so many ticks.
    ticks_in_row: usize,
    start: State,
    /// The integral of the speed error, as the torque that it gives.
    held_torque: f64,
    has_let_go: bool,
    distance: f64,
    position: [f64; 2],
    heading: f64,
    pub history: History,
    /// The dampers that have a state of their own.
    pub dampers: Vec<SteppedDamper<'a>>,
    /// The seat's acceleration along each axis at each tick, if the road is not level.
    pub seat: [Vec<f64>; 3],
    /// When and why it ended early, if it did.
    pub ending: Option<String>,
    is_over: bool,
}

impl<'a> Trip<'a> {
    /// A car in the steady state that its first rack position gives, or else running straight.
    pub fn new(car: &'a Car, maneuver: &'a Maneuver, ticks_in_row: usize) -> Result<Self, String> {
        let speed = maneuver.start_speed_km_per_h / 3.6;
        let mut balancer = Balancer::new(car);
        let rest = rest::stand(&mut balancer)?;
        let (mut start, mut held_torque) = (rest.state, 0.0);
        if speed < 2.0 * car.least_speed {
            let share = speed / rest.evaluation.body(Signal::ForwardSpeed);
            for variable in Variable::VELOCITY.into_iter().chain([Variable::Spin]) {
                start[variable] = start[variable].map(|value| share * value);
            }
        } else {
            let straight =
                balancer.straight(speed).ok_or("the car cannot run straight at this speed")?;
            let rack = maneuver.rack_mm.at(0.0) / 1e3;
            let steps = (rack * car.steer_gain / 0.005).abs().ceil().max(1.0);
            let turned = (1..=steps as usize).try_fold(straight.clone(), |last, step| {
                let held = [Condition::Trimmed, Condition::Rack(rack * step as f64 / steps)];
                balancer.near(
                    [
                        Condition::Speed(speed),
                        Condition::Acceleration(FORWARD, 0.0),
                        held[0],
                        held[1],
                    ],
                    &last,
                )
            });
            let balance = turned.unwrap_or(straight);
            (start, held_torque) =
                (balance.state, balance.inputs.drive_torque - balance.inputs.brake_torque);
            start[Variable::LaggedSlipAngle] = balance.evaluation.signals[Signal::SlipAngle];
        }
        Ok(Self {
            car,
            maneuver,
            ticks_in_row,
            start,
            held_torque,
            has_let_go: false,
            distance: 0.0,
            position: [0.0; 2],
            heading: 0.0,
            history: History::default(),
            dampers: SteppedDamper::all_of(car, &rest.state),
            seat: Default::default(),
            ending: None,
            is_over: false,
        })
    }

    /// How many steps a tick needs for the fastest oscillation, which is a wheel's on its stops,
    /// and for the quickest of the modeled dampers.
    fn steps_in_tick(&self) -> usize {
        let fastest = self.car.corners.iter().map(|corner| {
            let springs =
                [&corner.spring, &corner.stops, &corner.heave_spring].map(|law| steepest(law));
            ((corner.tire_rate + corner.spring_rate + springs.iter().sum::<f64>()) / corner.mass)
                .sqrt()
        });
        // The 1e-6 keeps rounding from adding a step where a tick is a whole number of periods.
        let for_dampers = self.dampers.iter().map(|damper| TICK / damper.period() - 1e-6);
        let steps = for_dampers.fold(fastest.fold(0.0, f64::max) * TICK / LONGEST_PHASE, f64::max);
        steps.ceil().clamp(1.0, MOST_STEPS_IN_TICK) as usize
    }

    /// What the driver, the road and the modeled dampers do at a time, given the car as it was one `step` before.
    fn inputs(&mut self, time: f64, step: f64, state: &State, last: &Evaluation) -> Inputs {
        let (car, maneuver) = (self.car, self.maneuver);
        let [before, after] =
            [-0.5 * step, 0.5 * step].map(|by| maneuver.rack_mm.at(time + by) / 1e3);
        let mut inputs = Inputs {
            rack: 0.5 * (before + after),
            rack_rate: (after - before) / step,
            drive_torque: maneuver.drive_nm.at(time),
            brake_torque: maneuver.brake_nm.at(time),
            ..Inputs::default()
        };
        let speed = last.body(Signal::ForwardSpeed);
        let follows_speeds = !maneuver.speed_km_per_h.0.is_empty();
        self.has_let_go |=
            !follows_speeds && (inputs.drive_torque != 0.0 || inputs.brake_torque != 0.0);
        if !self.has_let_go {
            let wanted = if follows_speeds {
                maneuver.speed_km_per_h.at(time)
            } else {
                maneuver.start_speed_km_per_h
            };
            let rising =
                (maneuver.speed_km_per_h.at(time + step) - maneuver.speed_km_per_h.at(time)) / step;
            let torque = self.driver_torque(wanted / 3.6 - speed, rising / 3.6, step, last);
            match torque < 0.0 && follows_speeds {
                true => inputs.brake_torque -= torque,
                false => inputs.drive_torque += torque,
            }
        }
        if state[Variable::Spin].iter().any(|spin| spin.abs() * car.wheel_radius() > FASTEST_TREAD)
        {
            inputs.drive_torque = 0.0;
        }
        if let Some(tracks) = &maneuver.tracks {
            for (wheel, corner) in car.corners.iter().enumerate() {
                let track = &tracks.0[wheel % 2];
                let at = self.distance + corner.center.x - car.corners[0].center.x;
                let [behind, ahead] = [-0.5, 0.5].map(|by| track.at(at + by * track.spacing));
                inputs.road[wheel] = track.at(at);
                inputs.road_rate[wheel] = speed * (ahead - behind) / track.spacing;
            }
        }
        for damper in &mut self.dampers {
            let snapshot = Snapshot { state, inputs: &inputs, evaluation: last };
            inputs.damper_tension[damper.wheel] = damper.tension(time, step, snapshot);
        }
        inputs
    }

    /// A PI law on the speed error, with the wanted acceleration fed forward.
    fn driver_torque(
        &mut self,
        error: f64,
        acceleration: f64,
        step: f64,
        last: &Evaluation,
    ) -> f64 {
        let per_acceleration = self.car.mass * self.car.wheel_radius();
        let most = 2.0 * GRAVITY * per_acceleration;
        let slips = last.signals[Signal::SlipRatio].into_iter().zip(&self.car.corners);
        let slip = slips
            .filter(|(_, corner)| corner.drive_share > 0.0)
            .fold(0.0, |most, (slip, _)| slip.max(most));
        let allowed = most * (1.0 - (slip / MOST_DRIVEN_SLIP).powi(2)).max(0.0);
        let wanted = per_acceleration * (DRIVER_GAIN * error + acceleration) + self.held_torque;
        // The integral waits while the torque is at a limit.
        if (-most..allowed).contains(&wanted) {
            self.held_torque += per_acceleration * DRIVER_GAIN * error * step;
        }
        wanted.clamp(-most, allowed)
    }

    /// Records the car at a tick, and notices if its trip is over.
    fn record(&mut self, tick: usize, snapshot: Snapshot) {
        let Snapshot { state, evaluation, .. } = snapshot;
        let time = tick as f64 / TICK.recip();
        let lean = state[Variable::Roll][0].hypot(state[Variable::Pitch][0]);
        if lean > TURNED_OVER || !evaluation.body(Signal::VerticalAcceleration).is_finite() {
            let what =
                if lean > TURNED_OVER { "turns over" } else { "moves too violently to follow" };
            (self.ending, self.is_over) =
                (Some(format!("the car {what} at {time:.2} s, where the drive ends")), true);
            return;
        }
        self.is_over = time >= self.maneuver.duration_s - 1e-9;
        let is_row = tick.is_multiple_of(self.ticks_in_row) || self.is_over;
        if !is_row && self.maneuver.tracks.is_none() {
            return;
        }
        let turning = Vector3::from(Variable::ANGULAR_VELOCITY.map(|it| state[it][0]));
        let turning_rate =
            Vector3::from(Variable::ANGULAR_VELOCITY.map(|it| evaluation.rates[it][0]));
        let center = [
            Signal::ForwardAcceleration,
            Signal::LateralAcceleration,
            Signal::VerticalAcceleration,
        ];
        let seat = Vector3::from(center.map(|signal| evaluation.body(signal)))
            + turning_rate.cross(&self.car.seat)
            + turning.cross(&turning.cross(&self.car.seat));
        if self.maneuver.tracks.is_some() {
            self.seat.iter_mut().zip(&seat).for_each(|(samples, &value)| samples.push(value));
        }
        if is_row {
            let leading = [
                ("time_s", time),
                ("x_m", self.position[0]),
                ("y_m", self.position[1]),
                ("heading_deg", self.heading.to_degrees()),
                ("seat_acceleration_g", seat.z / GRAVITY),
            ];
            self.history.record(self.car, &leading, snapshot);
            self.dampers.iter_mut().for_each(SteppedDamper::record);
        }
    }

    /// Moves the car over the ground.
    fn travel(&mut self, step: f64, evaluation: &Evaluation) {
        let [forward, lateral, turn] =
            [Signal::ForwardSpeed, Signal::LateralSpeed, Signal::YawRate]
                .map(|it| step * evaluation.body(it));
        let (sin, cos) = (self.heading + 0.5 * turn).sin_cos();
        self.position[0] += forward * cos - lateral * sin;
        self.position[1] += forward * sin + lateral * cos;
        self.heading += turn;
        self.distance += forward;
    }
}

/// Drives every trip to its end. Two that need the same step share the lanes, so a trip's result
/// does not depend on its partner.
pub(crate) fn simulate(trips: &mut [Trip]) {
    for pair in trips.chunks_mut(2) {
        if pair.iter().all(|trip| trip.steps_in_tick() == pair[0].steps_in_tick()) {
            simulate_together(pair);
        } else {
            pair.chunks_mut(1).for_each(simulate_together);
        }
    }
}

fn simulate_together(trips: &mut [Trip]) {
    let last = trips.len() - 1;
    let equations = equations::of([trips[0].car, trips[last].car], Modeled::AsInput);
    let steps = trips[0].steps_in_tick();
    let step = TICK / steps as f64;
    let mut states = [trips[0].start, trips[last].start];
    let (mut inputs, mut evaluations) = ([Inputs::default(); 2], <[Evaluation; 2]>::default());
    equations.evaluate(&states, &inputs, &mut evaluations);
    let (mut rates_before, mut changes) = ([State::default(); 2], [State::default(); 2]);
    for count in 0.. {
        for (index, trip) in trips.iter_mut().enumerate().filter(|(_, trip)| !trip.is_over) {
            inputs[index] =
                trip.inputs(count as f64 * step, step, &states[index], &evaluations[index]);
        }
        equations.evaluate(&states, &inputs, &mut evaluations);
        for (index, trip) in trips.iter_mut().enumerate().filter(|(_, trip)| !trip.is_over) {
            let evaluation = &evaluations[index];
            if count % steps == 0 {
                trip.record(
                    count / steps,
                    Snapshot { state: &states[index], inputs: &inputs[index], evaluation },
                );
            }
            if count == 0 {
                rates_before[index] = evaluation.rates;
            }
            trip.travel(step, evaluation);
            advance(
                step,
                evaluation,
                &mut states[index],
                &mut rates_before[index],
                &mut changes[index],
            );
        }
        if trips.iter().all(|trip| trip.is_over) {
            return;
        }
    }
}

/// One step of the method at the top of this file.
fn advance(
    step: f64,
    now: &Evaluation,
    state: &mut State,
    rates_before: &mut State,
    changes: &mut State,
) {
    let (rates, decay) = (now.rates.as_array().as_flattened(), now.decay.as_array().as_flattened());
    let [state, rates_before, changes] =
        [state, rates_before, changes].map(|it| it.as_mut_array().as_flattened_mut());
    for index in 0..rates.len() {
        let held = STABILIZATION * step * decay[index];
        let explicit = step * (1.5 * rates[index] - 0.5 * rates_before[index]);
        changes[index] = (explicit + held * changes[index]) / (1.0 + held);
        state[index] += changes[index];
        rates_before[index] = rates[index];
    }
}
