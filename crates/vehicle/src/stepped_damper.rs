//! A physical damper or a twin at one corner of a car, stepped through a drive under its law.

use nalgebra::Vector3;
use ride::{CarState, Command, Damper, DamperController, Sample, Sensed, TIME_STEP};
use shock::DamperModel;

use crate::axle_map::Mapped;
use crate::car::{Car, Corner};
use crate::history::{Channel, Snapshot};
use crate::polynomial::{self, Place, TERMS};
use crate::state::{Signal, State, Variable, WHEELS};

pub(crate) struct SteppedDamper<'a> {
    /// Its place among the [`WHEELS`].
    pub wheel: usize,
    corner: &'a Corner,
    model: &'a DamperModel,
    damper: Box<dyn Damper + 'a>,
    controller: Box<dyn DamperController + 'a>,
    /// The polynomial of the damper's compression.
    map: [[f64; TERMS]; 1],
    /// The rod's position with the car at rest, from which the model counts.
    rest_position: f64,
    commands_given: usize,
    steps_done: usize,
    now: Sample,
    /// The damper at each row of the history.
    log: Vec<Sample>,
}

impl<'a> SteppedDamper<'a> {
    /// The modeled dampers of a car that stands in the state `rest`.
    pub fn all_of(car: &'a Car, rest: &State) -> Vec<Self> {
        let start = |(wheel, corner): (usize, &'a Corner)| {
            let own = corner.modeled_damper.as_ref()?;
            let mut stepped = Self {
                wheel,
                corner,
                model: &own.model,
                damper: own.model.start(),
                controller: Box::new(own.law.controller(own.model.commands())),
                map: [corner.map[Mapped::Damper as usize]],
                rest_position: 0.0,
                commands_given: 0,
                steps_done: 0,
                now: Sample {
                    position: 0.0,
                    velocity: 0.0,
                    force: 0.0,
                    command: Command::default(),
                },
                log: Vec::new(),
            };
            stepped.rest_position = stepped.rod(rest, [0.0; 2])[0];
            Some(stepped)
        };
        car.corners.iter().enumerate().filter_map(start).collect()
    }

    /// The time between the model's own steps, in s.
    pub fn period(&self) -> f64 {
        self.damper.period()
    }

    /// The rod's extension and its rate, where the rack has this position and rate.
    fn rod(&self, state: &State, [rack, rack_rate]: [f64; 2]) -> [f64; 2] {
        let Corner { middle_travel, travel_reach, per_rack, .. } = *self.corner;
        let wheels = [self.wheel, self.wheel ^ 1];
        let [own, other] =
            wheels.map(|wheel| (state[Variable::Travel][wheel] - middle_travel) / travel_reach);
        let [compression] =
            polynomial::evaluate(&self.map, Place { own, other, rack: rack * per_rack });
        let [own, other] = wheels.map(|wheel| state[Variable::TravelRate][wheel] / travel_reach);
        let closing = compression.along(Place { own, other, rack: rack_rate * per_rack });
        [-compression.value - self.rest_position, -closing]
    }

    /// The corner as a quarter car's sensors see it: the vertical motion of the body at the wheel
    /// center, and that of the wheel. No law reads the heights, so they are left at zero.
    fn sensed(&self, time: f64, rod: [f64; 2], snapshot: Snapshot) -> Sensed {
        let Snapshot { state, evaluation, .. } = snapshot;
        let vector = |of: &State, axes: [Variable; 3]| Vector3::from(axes.map(|it| of[it][0]));
        let (sin_roll, cos_roll) = state[Variable::Roll][0].sin_cos();
        let (sin_pitch, cos_pitch) = state[Variable::Pitch][0].sin_cos();
        let up = Vector3::new(-sin_pitch, cos_pitch * sin_roll, cos_pitch * cos_roll);
        let rise_by_turning =
            |of: &State| vector(of, Variable::ANGULAR_VELOCITY).cross(&self.corner.center).dot(&up);
        let velocity = vector(state, Variable::VELOCITY).dot(&up) + rise_by_turning(state);
        let acceleration =
            evaluation.body(Signal::VerticalAcceleration) + rise_by_turning(&evaluation.rates);
        Sensed {
            time,
            state: CarState {
                body_velocity_m_per_s: velocity,
                wheel_velocity_m_per_s: velocity + state[Variable::TravelRate][self.wheel],
                ..CarState::default()
            },
            body_acceleration_m_per_s2: acceleration,
            wheel_acceleration_m_per_s2: acceleration
                + evaluation.rates[Variable::TravelRate][self.wheel],
            rod,
            force: self.now.force,
        }
    }

    /// Its tension at a time, where the snapshot's evaluation is that of one `step` before. As in
    /// the quarter car, commands and the model's own steps fall on the nearest step of the car, and
    /// are held in between.
    pub fn tension(&mut self, time: f64, step: f64, snapshot: Snapshot) -> f64 {
        let is_due = |done: usize, period: f64| done as f64 * period < time + 0.5 * step;
        let rod = self.rod(snapshot.state, [snapshot.inputs.rack, snapshot.inputs.rack_rate]);
        [self.now.position, self.now.velocity] = rod;
        if is_due(self.commands_given, TIME_STEP) {
            let sensed = self.sensed(time, rod, snapshot);
            self.now.command = self.controller.command(&sensed);
            self.commands_given += 1;
        }
        while is_due(self.steps_done, self.period()) {
            self.now.force = self.damper.step(rod, self.now.command);
            self.steps_done += 1;
        }
        self.now.force
    }

    /// Adds a row to its log.
    pub fn record(&mut self) {
        self.log.push(self.now);
    }

    /// Its log, as channels of the history. A twin that takes no command has no channel for one.
    pub fn channels(&self) -> Vec<Channel> {
        let channel = |name: &str, of: fn(&Sample) -> f64| Channel {
            name: format!("{}_damper_{name}", WHEELS[self.wheel]),
            values: self.log.iter().map(|sample| of(sample) + 0.0).collect(),
        };
        let command = self.model.commands().map(|_| channel("command", |it| it.command[0]));
        let own =
            [channel("velocity_m_per_s", |it| it.velocity), channel("force_N", |it| it.force)];
        own.into_iter().chain(command).collect()
    }

    /// Where the drive has left what a twin has learned.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let doubts = self.model.doubts(&self.log).into_iter();
        doubts.map(|doubt| format!("at the wheel {}, {doubt}", WHEELS[self.wheel]))
    }
}
