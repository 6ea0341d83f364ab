//! A set of curves to measure, on one design or on many at once.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::solver::{Inputs, Lanes, Path, Reading, Real, Solver, order_elimination, vectorized};
use crate::{Gauge, Input, LoadCase, LockUp, Output, Suspension, axle};

/// How many designs a thread takes at a time: a multiple of every register's width.
const DESIGNS_PER_TASK: usize = 8;

/// The measurements of one design.
#[derive(Clone, Debug)]
pub struct Curves {
    /// Each curve in turn. A row that was not reached, or whose output is undefined, is NaN.
    pub values: Vec<f64>,
    /// Every lock-up that was met.
    pub lock_ups: Vec<LockUp>,
}

/// Where a curve comes from: a path, and gauges on it.
#[derive(Clone, Debug)]
enum Channel {
    Direct {
        path: usize,
        gauge: usize,
    },
    /// An output of both wheels, with each wheel's gauges. Uncoupled corners have the same ones.
    Axle {
        path: usize,
        output: Output,
        wheels: WheelGauges,
        /// For Ackermann, which is 0/0 on center: a short path around there, to take its limit on.
        center: Option<(usize, WheelGauges)>,
    },
}

/// The places, among a path's gauges, of what an output needs from each wheel.
#[derive(Clone, Copy, Debug)]
struct WheelGauges {
    right: [usize; 4],
    left: [usize; 4],
}

/// Chosen curves of a suspension. Only the load cases and rates that they need are solved.
#[derive(Clone, Debug)]
pub struct RigTest {
    suspension: Suspension,
    /// Each path with the load cases that it serves.
    paths: Vec<(Path, Vec<LoadCase>)>,
    channels: Vec<Channel>,
}

impl RigTest {
    /// A test that measures these curves, in this order. Each is an [`Output`] or another [`Gauge`],
    /// in one of the suspension's [cases](Suspension::cases).
    pub fn new(
        suspension: &Suspension,
        curves: impl IntoIterator<Item = (LoadCase, impl Into<Gauge>)>,
    ) -> Self {
        let mut test =
            Self { suspension: suspension.clone(), paths: Vec::new(), channels: Vec::new() };
        let mut paths = [None; LoadCase::ALL.len()];
        for (case, gauge) in curves {
            let (path, gauge) =
                (*paths[case as usize].get_or_insert_with(|| test.path_for(case)), gauge.into());
            let channel = match gauge.reading {
                Reading::Output(output) if output.takes_both_wheels() => {
                    let has_center_row = suspension.load_cases().samples() % 2 == 1;
                    let center = (output == Output::Ackermann && has_center_row).then(|| {
                        let path = test.path_around_center(path);
                        (path, test.add_wheel_gauges(path, output))
                    });
                    let wheels = test.add_wheel_gauges(path, output);
                    Channel::Axle { path, output, wheels, center }
                }
                _ => Channel::Direct {
                    path,
                    gauge: index_or_push(&mut test.paths[path].0.gauges, gauge),
                },
            };
            test.channels.push(channel);
        }
        test
    }

    fn add_wheel_gauges(&mut self, path: usize, output: Output) -> WheelGauges {
        let (readings, gauges) = (axle::readings_for(output), &mut self.paths[path].0.gauges);
        let mut wheel = |side| {
            [0, 1, 2, 3].map(|index| {
                index_or_push(gauges, Gauge { side, reading: readings[index % readings.len()] })
            })
        };
        WheelGauges { right: wheel(0), left: wheel(self.suspension.mechanism.corners() - 1) }
    }

    /// Adds a path like the `steering` one, with two rows a small step to each side of the center.
    fn path_around_center(&mut self, steering: usize) -> usize {
        /// The step, as a share of the wheel's radius. The limit's error goes as its square.
        const STEP: f64 = 5e-4;
        let parameters = self.suspension.parameters();
        let radius = parameters.slots("wheel.radius_mm").map(|at| parameters.values()[at.start]);
        let step = STEP * radius.expect("every suspension has a wheel");
        let (values, gauges) = (vec![-step, step], Vec::new());
        self.paths.push((Path { values, gauges, ..self.paths[steering].0 }, Vec::new()));
        self.paths.len() - 1
    }

    /// Load cases that do the same to the corners that are solved share their states.
    fn path_for(&mut self, case: LoadCase) -> usize {
        let (load_cases, is_coupled) =
            (self.suspension.load_cases(), self.suspension.mechanism.corners() == 2);
        let held = Inputs {
            opposite: case.rolls() && is_coupled,
            at_patch: load_cases.holds_patch(case),
            ..Inputs::default()
        };
        let (held, input, values) = (
            held.with(Input::Rack, load_cases.held_rack(case)),
            case.input(),
            load_cases.inputs(case),
        );
        let same = self
            .paths
            .iter()
            .position(|(path, _)| (path.held, path.input, &path.values) == (held, input, &values));
        let index = same.unwrap_or_else(|| {
            self.paths.push((Path { held, input, values, gauges: Vec::new() }, Vec::new()));
            self.paths.len() - 1
        });
        self.paths[index].1.push(case);
        index
    }

    /// Measures many designs, a design to a SIMD lane and on every thread. A design is a changed
    /// copy of [`crate::Parameters::values`]. Its result does not depend on the other designs.
    pub fn run_many(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        self.run_many_on(Level::new(), designs)
    }

    /// As [`Self::run_many`], with a chosen instruction set.
    pub fn run_many_on(&self, level: Level, designs: &[Vec<f64>]) -> Vec<Curves> {
        let task = |designs: &[Vec<f64>]| dispatch!(level, simd => self.run_task(Lanes::zero(simd), designs));
        designs.par_chunks(DESIGNS_PER_TASK).flat_map_iter(task).collect()
    }

    fn run_task<T: Real>(&self, zero: T, designs: &[Vec<f64>]) -> Vec<Curves> {
        let mut measured = Vec::with_capacity(designs.len());
        for designs in designs.chunks(T::LANES) {
            let mut values = vec![zero; designs[0].len()];
            for (lane, design) in designs.iter().cycle().take(T::LANES).enumerate() {
                values
                    .iter_mut()
                    .zip(design)
                    .for_each(|(lanes, &value)| lanes.lanes_mut()[lane] = value);
            }
            let mut solver = Solver::new(&self.suspension, &self.suspension.elimination, &values);
            let (mut sound, mut readings) = (solver.settled, self.blank_readings(zero));
            for ((path, _), readings) in self.paths.iter().zip(&mut readings) {
                sound = solver
                    .follow(path, sound, readings)
                    .iter()
                    .fold(sound, |sound, reach| sound & reach.lanes);
            }
            let curves = self.curves(&values, &readings);
            measured.extend(designs.iter().enumerate().map(|(lane, design)| {
                match sound >> lane & 1 {
                    1 => Curves {
                        values: curves.iter().map(|lanes| lanes.lanes()[lane]).collect(),
                        lock_ups: Vec::new(),
                    },
                    _ => self.run(design),
                }
            }));
        }
        measured
    }

    /// Measures one design without SIMD, shortening its steps wherever the going is hard.
    pub fn run(&self, design: &[f64]) -> Curves {
        let suspension = &self.suspension;
        let mut solver = Solver::new(suspension, &suspension.elimination, design);
        // The suspension's own order of pivots may meet an exact zero in a variant.
        let reordered = (solver.settled == 0).then(|| {
            order_elimination(
                &suspension.mechanism,
                &suspension.variant(design).parameters,
                &suspension.load_cases,
            )
        });
        if let Some(Ok(elimination)) = &reordered {
            solver = Solver::new(suspension, elimination, design);
        }
        let (mut readings, mut lock_ups) = (self.blank_readings(0.0), Vec::new());
        if solver.settled == 0 {
            lock_ups.push(LockUp { reached: None, part: String::new() });
        } else {
            for ((path, cases), readings) in self.paths.iter().zip(&mut readings) {
                for reach in
                    solver.follow(path, 1, readings).iter().filter(|reach| reach.lanes == 0)
                {
                    let part = solver.blame(reach);
                    let lock_up = |&case| LockUp {
                        reached: Some((case, reach.input, reach.value())),
                        part: part.clone(),
                    };
                    lock_ups.extend(cases.iter().map(lock_up));
                }
            }
        }
        Curves { values: self.curves(design, &readings), lock_ups }
    }

    fn blank_readings<T: Real>(&self, zero: T) -> Vec<Vec<T>> {
        let blank = zero.lift(f64::NAN);
        self.paths
            .iter()
            .map(|(path, _)| vec![blank; path.gauges.len() * path.values.len()])
            .collect()
    }

    fn curves<T: Real>(&self, design: &[T], readings: &[Vec<T>]) -> Vec<T> {
        let (rows, mechanism) =
            (self.suspension.load_cases().samples(), &self.suspension.mechanism);
        let mut curves = Vec::with_capacity(self.channels.len() * rows);
        vectorized!(design[0], {
            for channel in &self.channels {
                match *channel {
                    Channel::Direct { path, gauge } => {
                        curves.extend_from_slice(&readings[path][gauge * rows..][..rows])
                    }
                    Channel::Axle { path, output, wheels, center } => {
                        let wheelbase = design[mechanism.vehicle.wheelbase];
                        let first = curves.len();
                        for row in 0..rows {
                            let [right, left] = self.both_wheels(readings, path, wheels, row);
                            curves.push(axle::compute(output, right, left, wheelbase));
                        }
                        if let Some((path, wheels)) = center {
                            let [right, left] = self.both_wheels(readings, path, wheels, 1);
                            curves[first + rows / 2] =
                                axle::ackermann_on_center(right, left, wheelbase);
                        }
                    }
                }
            }
        });
        curves
    }

    /// The right and the left wheel's readings in one row of a path.
    #[inline(always)]
    fn both_wheels<T: Real>(
        &self,
        readings: &[Vec<T>],
        path: usize,
        wheels: WheelGauges,
        row: usize,
    ) -> [[T; 4]; 2] {
        let rows = self.paths[path].0.values.len();
        // Uncoupled, the left wheel mirrors the right one at the opposite input.
        let left_row = if self.suspension.mechanism.corners() == 1 { rows - 1 - row } else { row };
        let read = |gauges: [usize; 4], row| gauges.map(|gauge| readings[path][gauge * rows + row]);
        [read(wheels.right, row), read(wheels.left, left_row)]
    }
}

fn index_or_push<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
