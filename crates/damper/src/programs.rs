//! Test drives of the valve damper in a quarter of an SUV, logged as a car's sensors would.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};
use ride::{
    Car, Command, Course, Damper, Diverged, RandomRoad, Road, Sample, Sensed, Signal, Simulation,
    Spectrum, Strut, TIME_STEP, Trace,
};

use crate::ValveDamper;
use crate::valve::Valve;

const SUV: Car =
    Car { body_mass: 514.0, wheel_mass: 55.0, spring_rate: 34e3, damping: 0.0, tire_rate: 260e3 };

/// The current in A and the speed in km/h of each run over the obstacle. The thirteenth stands still.
#[rustfmt::skip]
pub const OBSTACLE_RUNS: [[f64; 2]; 14] = [
    [0.4, 10.0], [1.0, 10.0], [1.2, 10.0], [1.5, 10.0],
    [0.4, 15.0], [1.0, 15.0], [1.2, 15.0], [1.5, 15.0],
    [0.4, 20.0], [1.0, 20.0], [1.2, 20.0], [1.5, 20.0],
    [0.4, 0.0], [1.6, 25.0],
];
/// The columns of such a run. The last is the next displacement less this one.
pub const OBSTACLE_COLUMNS: [&str; 5] =
    ["time_s", "speed_km_per_h", "current_A", "displacement_mm", "change_mm"];
const OBSTACLE_SAMPLES: usize = 11_786;
/// When the obstacle is met, or the push begins, in s.
const ONSET: f64 = 5.0;

/// The columns of a drive on a random road.
pub const ROAD_COLUMNS: [&str; 7] = [
    "time_s",
    "displacement_mm",
    "velocity_m_per_s",
    "current_A",
    "force_N",
    "body_acceleration_m_per_s2",
    "wheel_load_N",
];
/// The deviation of each one's noise.
const ROAD_NOISE: [f64; 7] = [0.0, 0.02, 0.002, 0.005, 20.0, 0.05, 20.0];

/// A drive on a random road, with the current in random steps.
#[derive(Clone, Copy, Debug)]
pub struct RoadProgram {
    /// ISO 8608's G(0.1 cycle/m).
    pub roughness: f64,
    /// In m/s.
    pub speed: f64,
    /// In s.
    pub duration: f64,
    /// The share of its damping that the damper loses.
    pub loss: f64,
    /// When it does.
    pub onset: f64,
}

/// A damper that suddenly loses some of its damping.
struct Failing {
    valve: Valve,
    loss: f64,
    time_left: f64,
}

impl Damper for Failing {
    fn period(&self) -> f64 {
        self.valve.period()
    }

    fn step(&mut self, rod: [f64; 2], command: Command) -> f64 {
        self.time_left -= self.period();
        self.valve.health = if self.time_left < 0.0 { 1.0 - self.loss } else { 1.0 };
        self.valve.step(rod, command)
    }
}

fn drive(
    course: &Course,
    damper: &mut dyn Damper,
    mut current: impl FnMut(f64) -> f64,
    push: impl Fn(f64) -> f64,
) -> Result<(Trace, Vec<Sample>), Diverged> {
    let controller = &mut |sensed: &Sensed| [current(sensed.time), 0.0, 0.0];
    Simulation::passive(SUV).run_with(course, Strut { damper, controller, motion_ratio: 1.0 }, push)
}

fn noisy<const N: usize>(row: [f64; N], noise: [f64; N], random: &mut ChaCha8Rng) -> [f64; N] {
    std::array::from_fn(|column| {
        let normal: f64 = StandardNormal.sample(random);
        row[column] + noise[column] * normal
    })
}

impl ValveDamper {
    /// One of the [`OBSTACLE_RUNS`], over a raised cosine that is 50 mm high and 0.5 m long.
    pub fn obstacle_run(&self, run: usize, seed: u64) -> Result<Vec<[f64; 5]>, Diverged> {
        let [current, speed] = OBSTACLE_RUNS[run];
        let height = |sample: usize| {
            let crossed = (sample as f64 * TIME_STEP - ONSET) * speed / 3.6 / 0.5;
            0.025 * (1.0 - (TAU * crossed.clamp(0.0, 1.0)).cos())
        };
        let push = |time: f64| match speed == 0.0 && (ONSET..ONSET + 2.5).contains(&time) {
            true => 250.0 * (TAU * 1.2 * (time - ONSET)).sin(),
            false => 0.0,
        };
        let course = Course {
            step: TIME_STEP,
            heights: (0..=OBSTACLE_SAMPLES).map(height).collect(),
            rated: None,
        };
        let (_, samples) = drive(&course, &mut self.start(), |_| current, push)?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(run as u64);
        let rows = samples.iter().enumerate().map(|(index, sample)| {
            let row = [index as f64 / TIME_STEP.recip(), speed, current, 1e3 * sample.position];
            noisy(row, [0.0, 0.05, 0.005, 0.02], &mut random)
        });
        let rows: Vec<_> = rows.collect();
        let with_change = |pair: &[[f64; 4]]| {
            let [time, speed, current, displacement] = pair[0];
            [time, speed, current, displacement, pair[1][3] - displacement]
        };
        Ok(rows.windows(2).map(with_change).collect())
    }

    /// Rows of the [`ROAD_COLUMNS`]. Each current is held for 5 ms to 0.5 s, and a third of them
    /// are the least or the greatest, where controllers often put it.
    pub fn road_run(&self, program: &RoadProgram, seed: u64) -> Result<Vec<[f64; 7]>, Diverged> {
        let road = RandomRoad { roughness: program.roughness, spectrum: Spectrum::FirstOrder };
        let course = Road::Random(road).course(program.speed, program.duration, seed);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(u64::MAX);
        let ([least, most], mut current, mut until) = (self.currents, 0.0, 0.0);
        let steps = |time: f64| {
            if time >= until {
                current =
                    least + (most - least) * random.random_range(-0.25..1.25_f64).clamp(0.0, 1.0);
                until = time + 0.005 * 100_f64.powf(random.random());
            }
            current
        };
        let damper =
            &mut Failing { valve: self.start(), loss: program.loss, time_left: program.onset };
        let (trace, samples) = drive(&course, damper, steps, |_| 0.0)?;
        let rows = samples.iter().enumerate().map(|(index, sample)| {
            let row = [
                index as f64 / TIME_STEP.recip(),
                1e3 * sample.position,
                sample.velocity,
                sample.command[0],
                sample.force,
                trace.signals[Signal::BodyAcceleration][index],
                SUV.static_load() + trace.signals[Signal::DynamicTireLoad][index],
            ];
            noisy(row, ROAD_NOISE, &mut random)
        });
        Ok(rows.collect())
    }
}
