//! A damper that has a state of its own, and the controller that commands it, in the car.

use crate::trace::Recorder;
use crate::{CarState, Course, DamperCurve, Diverged, Signal, Simulation, TIME_STEP, Trace};

/// The longest step of the semi-implicit Euler method, in s. It puts wheel hop 0.01% too high.
const LONGEST_STEP: f64 = 5e-4;

/// Two valve currents and a pump flow. A damper with one valve reads the first, and a passive one none.
pub type Command = [f64; 3];

/// A damper at work. Its rod's position and velocity are positive in extension, and its force in tension.
pub trait Damper {
    /// The time between its steps, in s.
    fn period(&self) -> f64;

    /// Its force in N, with the rod at `[position in m, velocity in m/s]`. It then moves on by one period.
    fn step(&mut self, rod: [f64; 2], command: Command) -> f64;
}

impl Damper for DamperCurve {
    fn period(&self) -> f64 {
        LONGEST_STEP
    }

    fn step(&mut self, [_, velocity]: [f64; 2], _: Command) -> f64 {
        self.force(velocity)
    }
}

/// What a controller may know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensed {
    /// The time since the start of the drive, in s.
    pub time: f64,
    /// The heights and velocities of body and wheel.
    pub state: CarState,
    /// The body's acceleration, upward.
    pub body_acceleration_m_per_s2: f64,
    /// The wheel's acceleration, upward.
    pub wheel_acceleration_m_per_s2: f64,
    /// The rod's position in m and its velocity in m/s, as [`Damper::step`] takes them.
    pub rod: [f64; 2],
    /// The damper's force at its latest step, in N.
    pub force: f64,
}

/// Sets a damper's command, once in every [`TIME_STEP`].
pub trait DamperController {
    /// The command until the next call.
    fn command(&mut self, sensed: &Sensed) -> Command;
}

impl<F: FnMut(&Sensed) -> Command> DamperController for F {
    fn command(&mut self, sensed: &Sensed) -> Command {
        self(sensed)
    }
}

/// A damper between the body and the wheel, beside those of a [`Simulation`].
pub struct Strut<'a> {
    /// The damper, which must start at rest.
    pub damper: &'a mut dyn Damper,
    /// What commands the damper.
    pub controller: &'a mut dyn DamperController,
    /// The damper's travel per wheel travel, at rest.
    pub motion_ratio: f64,
}

/// What a rig would log of a damper at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The rod's extension, in m.
    pub position: f64,
    /// The rod's velocity, in m/s.
    pub velocity: f64,
    /// The force on the rod, in N.
    pub force: f64,
    /// What was commanded at this instant.
    pub command: Command,
}

impl Simulation {
    /// Drives with a strut added, and with a force in time that pushes the body down. The strut's
    /// force is held between its steps.
    pub fn run_with(
        &self,
        course: &Course,
        strut: Strut,
        push: impl Fn(f64) -> f64,
    ) -> Result<(Trace, Vec<Sample>), Diverged> {
        let mut stepper =
            StrutStepper::new(self, course, strut.damper.period(), strut.motion_ratio)?;
        loop {
            let command = strut.controller.command(&stepper.sensed);
            if stepper.advance(self, course, strut.damper, command, &push)? {
                return Ok((stepper.recorder.finish(), stepper.log));
            }
        }
    }
}

/// Steps a car with a strut from one command to the next, by the semi-implicit Euler method.
pub struct StrutStepper {
    /// The damper's motion ratio at rest.
    motion_ratio: f64,
    /// The motion ratio now, over that at rest.
    leverage: f64,
    step_s: f64,
    steps_per_damper_period: usize,
    /// How many steps remain until the damper's next one.
    steps_to_damper: usize,
    steps_done: usize,
    commands_given: usize,
    /// The integral of the travel over time, for the car's own PID.
    travel_integral: f64,
    /// It holds the car's state too.
    sensed: Sensed,
    recorder: Recorder,
    /// The damper at each of the course's samples so far.
    log: Vec<Sample>,
}

impl StrutStepper {
    /// A car at rest, with a damper that steps every `period` seconds and has this motion ratio.
    pub fn new(
        simulation: &Simulation,
        course: &Course,
        period: f64,
        motion_ratio: f64,
    ) -> Result<Self, Diverged> {
        let longest = LONGEST_STEP.min(course.step / f64::from(simulation.substeps(course.step)?));
        // The 1e-6 keeps rounding from adding a step where the period is a whole number of them.
        let steps_per_damper_period = (period / longest - 1e-6).ceil().max(1.0) as usize;
        Ok(Self {
            motion_ratio,
            leverage: 1.0,
            step_s: period / steps_per_damper_period as f64,
            steps_per_damper_period,
            steps_to_damper: 0,
            steps_done: 0,
            commands_given: 0,
            travel_integral: 0.0,
            sensed: Sensed::default(),
            recorder: Recorder::new(&simulation.car, course),
            log: Vec::with_capacity(course.heights.len()),
        })
    }

    /// What a controller knows now.
    pub fn sensed(&self) -> &Sensed {
        &self.sensed
    }

    /// A signal at the course's latest sample. The Wk acceleration is zero until the drive ends.
    pub fn latest(&self, signal: Signal) -> f64 {
        self.recorder.signals[signal].last().copied().unwrap_or(0.0)
    }

    /// Holds a command until the next is due, and tells whether the course has ended. `push` gives
    /// a downward force on the body at each time. Commands and samples fall on the nearest step.
    pub fn advance(
        &mut self,
        simulation: &Simulation,
        course: &Course,
        damper: &mut dyn Damper,
        command: Command,
        push: impl Fn(f64) -> f64,
    ) -> Result<bool, Diverged> {
        let car = &simulation.car;
        let step = self.step_s;
        // A copy stays in registers across the damper's calls, which makes the loop faster.
        let mut sensed = self.sensed;
        self.commands_given += 1;
        let next_command_s = self.commands_given as f64 * TIME_STEP;
        while self.log.len() < course.heights.len() && sensed.time + 0.5 * step <= next_command_s {
            if self.steps_to_damper == 0 {
                sensed.force = damper.step(sensed.rod, command);
                self.steps_to_damper = self.steps_per_damper_period;
            }
            self.steps_to_damper -= 1;
            let state = &mut sensed.state;
            let mut forces =
                simulation.forces(state, self.travel_integral, course.height_at(sensed.time));
            forces.strut += self.motion_ratio * self.leverage * sensed.force;
            let body_acceleration =
                forces.body_acceleration(car) - push(sensed.time) / car.body_mass;
            let wheel_acceleration = forces.wheel_acceleration(car);

            let next_sample_s = self.log.len() as f64 * course.step;
            if sensed.time + 0.5 * step > next_sample_s {
                self.recorder.record(state, &forces, body_acceleration)?;
                let [position, velocity] = sensed.rod;
                self.log.push(Sample { position, velocity, force: sensed.force, command });
            }

            // The heights move with the new velocities, which keeps an undamped mode's energy.
            self.travel_integral += step * forces.integrated_travel(state);
            state.body_velocity_m_per_s += step * body_acceleration;
            state.wheel_velocity_m_per_s += step * wheel_acceleration;
            state.body_height_m += step * state.body_velocity_m_per_s;
            state.wheel_height_m += step * state.wheel_velocity_m_per_s;
            self.steps_done += 1;

            let wheel = simulation.wheel_state(state.travel_m());
            let stroke_velocity = wheel.leverage * state.travel_velocity_m_per_s();
            self.leverage = wheel.leverage;
            sensed.rod = [self.motion_ratio * wheel.stroke, self.motion_ratio * stroke_velocity];
            sensed.body_acceleration_m_per_s2 = body_acceleration;
            sensed.wheel_acceleration_m_per_s2 = wheel_acceleration;
            sensed.time = self.steps_done as f64 * step;
        }
        self.sensed = sensed;
        Ok(self.log.len() == course.heights.len())
    }
}
