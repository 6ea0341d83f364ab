//! Test drives of the valve damper in a quarter of an SUV, logged as a car's sensors would.

use std::f64::consts::TAU;

use foundation::frame::{Frame, Tables};
use foundation::random::{Random, stream};
use input::Error;
use rand::RngExt;
use ride::{
    Car, Command, Course, Damper, Diverged, RandomRoad, Road, Sample, Sensed, Signal, Simulation,
    Spectrum, Strut, TIME_STEP, Trace,
};

use crate::ValveDamper;
use crate::signals::{noise, sample_time};
use crate::valve::Valve;

const SUV: Car =
    Car { body_mass: 514.0, wheel_mass: 55.0, spring_rate: 34e3, damping: 0.0, tire_rate: 260e3 };

/// The conditions of one run over the obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObstacleRun {
    /// The valve's constant current.
    pub current_a: f64,
    /// The car's speed. At zero the body is pushed up and down instead.
    pub speed_km_per_h: f64,
}

const fn at(current_a: f64, speed_km_per_h: f64) -> ObstacleRun {
    ObstacleRun { current_a, speed_km_per_h }
}

/// The runs of the obstacle program.
#[rustfmt::skip]
pub const OBSTACLE_RUNS: [ObstacleRun; 14] = [
    at(0.4, 10.0), at(1.0, 10.0), at(1.2, 10.0), at(1.5, 10.0),
    at(0.4, 15.0), at(1.0, 15.0), at(1.2, 15.0), at(1.5, 15.0),
    at(0.4, 20.0), at(1.0, 20.0), at(1.2, 20.0), at(1.5, 20.0),
    at(0.4, 0.0), at(1.6, 25.0),
];
/// The columns of a run over the obstacle. The last is the next displacement less this one.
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
/// The standard deviation of the noise in each of the [`ROAD_COLUMNS`].
const ROAD_NOISE: [f64; 7] = [0.0, 0.02, 0.002, 0.005, 20.0, 0.05, 20.0];

/// A drive on a random road, with the current in random steps.
#[derive(Clone, Copy, Debug)]
pub struct RoadProgram {
    /// ISO 8608's G(0.1 cycle/m).
    pub roughness: f64,
    /// The car's speed, in m/s.
    pub speed: f64,
    /// How long the drive lasts, in s.
    pub duration: f64,
    /// The share of its damping that the damper loses.
    pub loss: f64,
    /// When the damper loses it, in s.
    pub onset: f64,
}

/// A test program of the valve damper.
#[derive(Clone, Copy, Debug)]
pub enum Program {
    /// Each of the [`OBSTACLE_RUNS`].
    Obstacle,
    /// One drive on a random road.
    Road(RoadProgram),
}

/// The logs of a test program.
#[derive(Clone, Debug)]
pub enum SimulatedLogs {
    /// For each of the [`OBSTACLE_RUNS`], rows of the [`OBSTACLE_COLUMNS`].
    Obstacle(Vec<Vec<[f64; 5]>>),
    /// Rows of the [`ROAD_COLUMNS`].
    Road(Vec<[f64; 7]>),
}

impl RoadProgram {
    /// A checked program on a road of an ISO 8608 class, such as `C` or `C-D`. Times are in s.
    pub fn new(
        class: &str,
        speed_km_per_h: f64,
        duration: f64,
        loss: f64,
        onset: f64,
    ) -> Result<Self, Error> {
        for (name, value, least, most) in [
            ("speed", speed_km_per_h, 1.0, 400.0),
            ("duration", duration, 0.1, 3600.0),
            ("loss", loss, 0.0, 1.0),
            ("onset", onset, 0.0, duration),
        ] {
            if !(least..=most).contains(&value) {
                return Err(Error::in_argument(
                    name,
                    format!("make this between {least} and {most}"),
                ));
            }
        }
        let roughness = ride::class_roughness(class).ok_or_else(|| {
            Error::in_argument("class", "make this A to H, or a border such as C-D")
        })?;
        Ok(Self { roughness, speed: speed_km_per_h / 3.6, duration, loss, onset })
    }
}

impl SimulatedLogs {
    /// The name of the table of one of the [`OBSTACLE_RUNS`], from `run-01` on.
    pub fn run_name(index: usize) -> String {
        format!("run-{:02}", index + 1)
    }

    /// How many rows all its logs have.
    pub fn rows(&self) -> usize {
        match self {
            Self::Obstacle(runs) => runs.iter().map(Vec::len).sum(),
            Self::Road(rows) => rows.len(),
        }
    }
}

impl Tables for SimulatedLogs {
    fn tables(&self) -> Vec<(String, Frame)> {
        match self {
            Self::Obstacle(runs) => {
                let named = |(index, rows): (usize, &Vec<_>)| {
                    (Self::run_name(index), frame(OBSTACLE_COLUMNS, rows))
                };
                runs.iter().enumerate().map(named).collect()
            }
            Self::Road(rows) => vec![("road-log".into(), frame(ROAD_COLUMNS, rows))],
        }
    }
}

fn frame<const N: usize>(names: [&str; N], rows: &[[f64; N]]) -> Frame {
    let mut frame = Frame::default();
    for (column, name) in names.into_iter().enumerate() {
        frame = frame.numbers(name, rows.iter().map(|row| row[column]));
    }
    frame
}

/// A damper that suddenly loses some of its damping.
struct Failing {
    valve: Valve,
    loss: f64,
    /// The time in s until the loss.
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

/// Drives the SUV over a course. The current, and a force that pushes the body, are functions of time.
fn drive(
    course: &Course,
    damper: &mut dyn Damper,
    mut current: impl FnMut(f64) -> f64,
    push: impl Fn(f64) -> f64,
) -> Result<(Trace, Vec<Sample>), Diverged> {
    let controller = &mut |sensed: &Sensed| [current(sensed.time), 0.0, 0.0];
    Simulation::passive(SUV).run_with(course, Strut { damper, controller, motion_ratio: 1.0 }, push)
}

/// A row with each column's noise added.
fn noisy<const N: usize>(row: [f64; N], deviations: [f64; N], random: &mut Random) -> [f64; N] {
    std::array::from_fn(|column| row[column] + noise(deviations[column], random))
}

impl ValveDamper {
    /// Runs a test program, and logs it.
    pub fn simulate(&self, program: &Program, seed: u64) -> Result<SimulatedLogs, Diverged> {
        match program {
            Program::Obstacle => {
                let runs = (0..OBSTACLE_RUNS.len()).map(|run| self.obstacle_run(run, seed));
                Ok(SimulatedLogs::Obstacle(runs.collect::<Result<_, _>>()?))
            }
            Program::Road(road) => Ok(SimulatedLogs::Road(self.road_run(road, seed)?)),
        }
    }

    /// One of the [`OBSTACLE_RUNS`], over a raised cosine that is 50 mm high and 0.5 m long.
    pub fn obstacle_run(&self, run: usize, seed: u64) -> Result<Vec<[f64; 5]>, Diverged> {
        let ObstacleRun { current_a: current, speed_km_per_h: speed } = OBSTACLE_RUNS[run];
        let height = |sample: usize| {
            // The share of the obstacle's length that lies behind the wheel.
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
        let mut random = stream(seed, run as u64);
        let rows = samples.iter().enumerate().map(|(index, sample)| {
            let row = [sample_time(index), speed, current, 1e3 * sample.position];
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
        // The road has the low streams of this seed.
        let mut random = stream(seed, u64::MAX);
        let [least, most] = self.currents;
        let mut current = 0.0;
        let mut until = 0.0;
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
                sample_time(index),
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
