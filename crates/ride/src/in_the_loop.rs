//! A damper that has a state of its own, and the controller that commands it, in the car.

use crate::simulation::{Recorder, State};
use crate::{Course, DamperCurve, Diverged, Signal, Simulation, TIME_STEP, Trace};

/// The longest step of the semi-implicit Euler method, in s. It puts wheel hop 0.01% too high.
const LONGEST_STEP: f64 = 5e-4;

/// Two valve currents and a pump flow. A damper with one valve reads the first, and a passive one none.
pub type Command = [f64; 3];

/// A damper at work. Its rod's position and velocity are positive in extension, and its force in tension.
pub trait Damper {
    /// The time between its steps, in s.
    fn period(&self) -> f64;

    /// Its force now. It then moves on by one period.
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
    /// Since the start of the drive.
    pub time: f64,
    /// The car's.
    pub state: [f64; 4],
    /// The body's and the wheel's.
    pub accelerations: [f64; 2],
    /// The damper's position and velocity.
    pub rod: [f64; 2],
    /// Its force at its latest step.
    pub force: f64,
}

/// Sets a damper's command, once in every [`TIME_STEP`].
pub trait Controller {
    /// The command until the next call.
    fn command(&mut self, sensed: &Sensed) -> Command;
}

impl<F: FnMut(&Sensed) -> Command> Controller for F {
    fn command(&mut self, sensed: &Sensed) -> Command {
        self(sensed)
    }
}

/// A damper between the body and the wheel, beside those of a [`Simulation`].
pub struct Strut<'a> {
    /// At rest.
    pub damper: &'a mut dyn Damper,
    /// What commands it.
    pub controller: &'a mut dyn Controller,
    /// Its travel per wheel travel, at rest.
    pub motion_ratio: f64,
}

/// What a rig would log of a damper at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The rod's extension.
    pub position: f64,
    /// Its rate.
    pub velocity: f64,
    /// The force on it.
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
        let mut driving = Driving::new(self, course, strut.damper.period(), strut.motion_ratio)?;
        loop {
            let command = strut.controller.command(&driving.sensed);
            if driving.advance(self, course, strut.damper, command, &push)? {
                return Ok((driving.rows.finish(), driving.log));
            }
        }
    }
}

/// A drive with a strut, from one command to the next.
pub struct Driving {
    motion_ratio: f64,
    /// The motion ratio now, over that at rest.
    leverage: f64,
    /// In s, with how many are in the damper's period, and how many are done.
    step: f64,
    substeps: usize,
    steps: usize,
    commands: f64,
    state: State,
    sensed: Sensed,
    rows: Recorder,
    log: Vec<Sample>,
}

impl Driving {
    /// At rest, for a damper with this period and motion ratio.
    pub fn new(
        car: &Simulation,
        course: &Course,
        period: f64,
        motion_ratio: f64,
    ) -> Result<Self, Diverged> {
        let longest = LONGEST_STEP.min(course.step / f64::from(car.substeps(course.step)?));
        let substeps = (period / longest - 1e-6).ceil().max(1.0) as usize;
        let (rows, log) = (car.recorder(course), Vec::with_capacity(course.heights.len()));
        let (step, state, sensed) = (period / substeps as f64, State::zeros(), Sensed::default());
        Ok(Self {
            motion_ratio,
            leverage: 1.0,
            step,
            substeps,
            steps: 0,
            commands: 0.0,
            state,
            sensed,
            rows,
            log,
        })
    }

    /// What a controller knows now.
    pub fn sensed(&self) -> &Sensed {
        &self.sensed
    }

    /// A signal at the course's latest sample. Wk is not known before the end.
    pub fn latest(&self, signal: Signal) -> f64 {
        self.rows.signals[signal].last().copied().unwrap_or(0.0)
    }

    /// Moves on until the next command is due, and tells whether the course has ended. Whatever
    /// falls due is done at the nearest step.
    pub fn advance(
        &mut self,
        car: &Simulation,
        course: &Course,
        damper: &mut dyn Damper,
        command: Command,
        push: impl Fn(f64) -> f64,
    ) -> Result<bool, Diverged> {
        let (state, sensed, last) = (&mut self.state, &mut self.sensed, course.heights.len() - 1);
        let (step, motion_ratio) = (self.step, self.motion_ratio);
        self.commands += 1.0;
        while self.log.len() <= last && sensed.time + 0.5 * step <= self.commands * TIME_STEP {
            if self.steps.is_multiple_of(self.substeps) {
                sensed.force = damper.step(sensed.rod, command);
            }
            let place = (sensed.time / course.step).min(last as f64);
            let (before, share) = (place as usize, place - (place as usize) as f64);
            let (from, to) = (course.heights[before], course.heights[last.min(before + 1)]);
            let mut forces = car.forces(state, from + share * (to - from));
            forces.strut += motion_ratio * self.leverage * sensed.force;
            let mut rates = car.rates(state, &forces);
            rates[2] -= push(sensed.time) / car.car.body_mass;
            if sensed.time + 0.5 * step > self.log.len() as f64 * course.step {
                self.rows.record(state, &forces, rates[2])?;
                let [position, velocity] = sensed.rod;
                self.log.push(Sample { position, velocity, force: sensed.force, command });
            }
            sensed.accelerations = [rates[2], rates[3]];
            // The heights move with the new velocities.
            (rates[0], rates[1]) = (rates[0] + step * rates[2], rates[1] + step * rates[3]);
            *state += step * rates;
            self.steps += 1;
            sensed.time = self.steps as f64 * step;
            sensed.state = [state[0], state[1], state[2], state[3]];
            let wheel = car.wheel_state(state[0] - state[1]);
            self.leverage = wheel.leverage;
            sensed.rod =
                [wheel.stroke, wheel.leverage * (state[2] - state[3])].map(|at| motion_ratio * at);
        }
        Ok(self.log.len() > last)
    }
}
