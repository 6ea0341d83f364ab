//! A set of curves to measure, on one design or on many at once.

mod chebyshev;
mod shortcuts;

use std::collections::HashMap;
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use self::shortcuts::Shortcuts;
use crate::axle::{AxleReadings, WheelColumns};
use crate::gauge::Reading;
use crate::solver::{
    Continuation, Elimination, Inputs, Lanes, Path, Real, order_elimination, vectorized,
};
use crate::{Gauge, Input, LoadCase, LockUp, Output, Suspension};

/// The measurements of one design.
#[derive(Clone, Debug)]
pub struct Curves {
    /// Each curve in turn. A row that was not reached, or whose output is undefined, is NaN.
    pub values: Vec<f64>,
    /// Every lock-up that was met.
    pub lock_ups: Vec<LockUp>,
}

/// Chosen curves of a suspension. Only the load cases and rates that they need are solved.
#[derive(Clone, Debug)]
pub struct RigTest {
    suspension: Suspension,
    paths: Vec<SharedPath>,
    /// One for each curve that was asked for.
    channels: Vec<Channel>,
    /// They are chosen when designs are first measured in lanes.
    shortcuts: OnceLock<Shortcuts>,
}

/// A path for the solver, and the load cases whose curves are read from it.
#[derive(Clone, Debug)]
struct SharedPath {
    path: Path,
    cases: Vec<LoadCase>,
}

/// The path on which a load case is run.
#[derive(Clone, Copy, Debug)]
struct Route {
    path: usize,
    /// Whether the load case's rows are the path's in reverse order.
    is_reversed: bool,
}

impl Route {
    /// The path's row for one of the load case's.
    fn row(self, row: usize, rows: usize) -> usize {
        if self.is_reversed { rows - 1 - row } else { row }
    }
}

/// Where a curve comes from.
#[derive(Clone, Debug)]
enum Channel {
    /// The curve is one column of one path's readings.
    Direct { route: Route, column: usize },
    /// The curve is computed from the readings of both wheels.
    Axle(Box<AxleChannel>),
}

#[derive(Clone, Debug)]
struct AxleChannel {
    output: Output,
    columns: AxleColumns,
    /// Ackermann is 0/0 with the rack on center, so its limit there is taken on this short path.
    around_center: Option<AxleColumns>,
}

/// Where both wheels' readings are. Where only one corner is solved, they share their columns.
#[derive(Clone, Debug)]
struct AxleColumns {
    right: (Route, WheelColumns),
    left: (Route, WheelColumns),
}

impl AxleColumns {
    /// One of the load case's rows, from its path's readings.
    #[inline(always)]
    fn read<T: Real>(&self, readings: &[T], rows: usize, row: usize) -> AxleReadings<T> {
        let Self { right: (of_right, right), left: (of_left, left) } = self;
        AxleReadings {
            right: right.read(readings, rows, of_right.row(row, rows)),
            left: left.read(readings, rows, of_left.row(row, rows)),
        }
    }
}

impl RigTest {
    /// A test that measures these curves, in this order. Each is an [`Output`] or another [`Gauge`],
    /// in one of the suspension's [cases](Suspension::cases).
    pub fn new(
        suspension: &Suspension,
        curves: impl IntoIterator<Item = (LoadCase, impl Into<Gauge>)>,
    ) -> Self {
        let mut test = Self {
            suspension: suspension.clone(),
            paths: Vec::new(),
            channels: Vec::new(),
            shortcuts: OnceLock::new(),
        };
        let mechanism = &suspension.mechanism;
        let has_left = mechanism.corners() == 2;
        let mut routes = HashMap::new();
        for (case, gauge) in curves {
            let Gauge { side, is_in_mirror, reading } = gauge.into();
            // One corner is its own mirror image, and a single part is the same from either side.
            let is_mirrored = is_in_mirror != suspension.is_mirror_image
                && has_left
                && reading.is_mirrored(&mechanism.parts);
            let side = side ^ usize::from(is_mirrored);
            // An axle that is its own mirror image needs one path for the rack held to either side.
            let is_shared = case == LoadCase::TravelRackLeft
                && has_left
                && mechanism.is_own_mirror_image()
                && reading.is_mirrored(&mechanism.parts);
            let (side, is_mirrored) = (side ^ usize::from(is_shared), is_mirrored != is_shared);
            let route = *routes
                .entry((case, is_mirrored))
                .or_insert_with(|| test.route(case, is_mirrored, is_mirrored != is_shared));
            let channel = match reading {
                Reading::Output(output) if output.takes_both_wheels() => {
                    Channel::Axle(Box::new(test.axle_channel(route, side, output)))
                }
                _ => Channel::Direct {
                    route,
                    column: test.column_for(route, Gauge::on(side, reading)),
                },
            };
            test.channels.push(channel);
        }
        test
    }

    /// The route of a load case, or of its mirror image. Its path is added if it is new. Load cases
    /// that do the same to the corners that are solved share one, as parallel and opposite travel do
    /// without a bar, and as a sweep between equal limits does with its mirror image.
    /// A lock-up on it is the load case's own unless it is only `of_other_wheel`.
    fn route(&mut self, case: LoadCase, is_mirrored: bool, of_other_wheel: bool) -> Route {
        let load_cases = self.suspension.load_cases();
        let unloaded = Inputs {
            opposite: case.rolls() && self.suspension.mechanism.corners() == 2,
            at_patch: load_cases.holds_patch(case),
            ..Inputs::default()
        };
        let sign = |input| unloaded.sign(input, usize::from(is_mirrored));
        let held = unloaded.with(Input::Rack, sign(Input::Rack) * load_cases.held_rack(case));
        let input = case.input();
        let is_reversed = sign(input) < 0.0;
        let mut values = load_cases.inputs(case);
        if is_reversed {
            values = values.iter().rev().map(|value| 0.0 - value).collect();
        }
        let same = self.paths.iter().position(|SharedPath { path, .. }| {
            path.held == held && path.input == input && path.values == values
        });
        let path = same.unwrap_or_else(|| self.add_path(Path::new(held, input, values)));
        let cases = &mut self.paths[path].cases;
        if !cases.contains(&case) && (!of_other_wheel || cases.is_empty()) {
            cases.push(case);
        }
        Route { path, is_reversed }
    }

    fn add_path(&mut self, path: Path) -> usize {
        self.paths.push(SharedPath { path, cases: Vec::new() });
        self.paths.len() - 1
    }

    /// A gauge's column among a path's readings. The gauge is added if it is new.
    fn column_for(&mut self, route: Route, gauge: Gauge) -> usize {
        let gauges = &mut self.paths[route.path].path.gauges;
        gauges.iter().position(|other| *other == gauge).unwrap_or_else(|| {
            gauges.push(gauge);
            gauges.len() - 1
        })
    }

    /// `side` is that of the wheel which the output takes as the right one.
    fn axle_channel(&mut self, route: Route, side: usize, output: Output) -> AxleChannel {
        let has_center_row = self.suspension.load_cases().samples() % 2 == 1;
        let around_center = (output == Output::Ackermann && has_center_row).then(|| {
            let path = self.add_path_around_center(route.path);
            self.axle_columns(Route { path, ..route }, side, output)
        });
        AxleChannel { output, columns: self.axle_columns(route, side, output), around_center }
    }

    fn axle_columns(&mut self, route: Route, side: usize, output: Output) -> AxleColumns {
        let has_left = self.suspension.mechanism.corners() == 2;
        let [right, left] = [side, side ^ usize::from(has_left)].map(|side| {
            WheelColumns::new(output, |reading| self.column_for(route, Gauge::on(side, reading)))
        });
        // Without a corner of its own, the left wheel mirrors the right one: at the same travel if
        // both rise together, and else at the opposite input.
        let is_opposite = !has_left && !output.is_in(LoadCase::ParallelTravel);
        let of_left = Route { is_reversed: route.is_reversed != is_opposite, ..route };
        AxleColumns { right: (route, right), left: (of_left, left) }
    }

    /// Adds a path like the `steering` one, with two rows a small step to each side of the center.
    fn add_path_around_center(&mut self, steering: usize) -> usize {
        /// The step, as a share of the wheel's radius. The limit's error goes as its square.
        const STEP: f64 = 5e-4;
        let step_mm = STEP * self.suspension.wheel_radius_mm();
        let values = vec![-step_mm, step_mm];
        self.add_path(Path::new(self.paths[steering].path.held, Input::Rack, values))
    }

    /// Measures many designs, a design to a SIMD lane and on every thread. A design is a changed
    /// copy of [`crate::Parameters::values`]. Its result does not depend on the other designs.
    pub fn run_many(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        self.run_many_on(Level::new(), designs)
    }

    /// As [`Self::run_many`], with a chosen instruction set.
    pub fn run_many_on(&self, level: Level, designs: &[Vec<f64>]) -> Vec<Curves> {
        let task = |designs: &[Vec<f64>]| dispatch!(level, simd => self.run_task(Lanes::zero(simd), designs));
        match self.designs_per_task(designs.len()) {
            size if designs.len() <= size => task(designs),
            size => designs.par_chunks(size).flat_map_iter(task).collect(),
        }
    }

    /// Measures one thread's [share](Self::designs_per_task) of many designs, as [`Self::run_many`] does.
    pub fn run_share(&self, designs: &[Vec<f64>]) -> Vec<Curves> {
        dispatch!(Level::new(), simd => self.run_task(Lanes::zero(simd), designs))
    }

    /// How many of `count` designs a thread takes at a time. Eight fill the lanes. Among more, the
    /// few designs that need more work can share their lanes, as long as all their curves fit the cache.
    pub fn designs_per_task(&self, count: usize) -> usize {
        let values = self.channels.len() * self.suspension.load_cases().samples();
        if count >= 256 && values <= 1000 { 64 } else { 8 }
    }

    /// Measures designs in lanes. A path on which a lane drops out is followed again for that design alone.
    fn run_task<T: Real + Send + Sync>(&self, zero: T, designs: &[Vec<f64>]) -> Vec<Curves> {
        let paths = self.paths.iter().map(|shared| &shared.path);
        let shortcuts = self.shortcuts.get_or_init(|| Shortcuts::new(&self.suspension, paths));
        let in_lanes = |designs: &[Vec<f64>]| {
            // Spare lanes repeat the first designs, so that every lane has valid numbers.
            let mut values = vec![zero; designs[0].len()];
            for (lane, design) in designs.iter().cycle().take(T::LANES).enumerate() {
                for (lanes, &value) in values.iter_mut().zip(design) {
                    lanes.lanes_mut()[lane] = value;
                }
            }
            values
        };
        let batches: Vec<_> = designs.chunks(T::LANES).map(in_lanes).collect();
        // With lanes to spare, there is no other task for the other threads either. But a single
        // corner is solved before another thread has woken.
        let followed = match &batches[..] {
            [values] if designs.len() < T::LANES && self.suspension.solves_both_corners() => {
                vec![shortcuts.follow_on_threads(&self.suspension, values)]
            }
            _ => shortcuts.follow(&self.suspension, &batches),
        };
        let mut measured = Vec::with_capacity(designs.len());
        for ((designs, values), followed) in designs.chunks(T::LANES).zip(batches).zip(followed) {
            let (readings, arrived): (Vec<_>, Vec<_>) =
                followed.into_iter().map(|path| (path.readings, path.arrived)).unzip();
            for (lane, values) in
                self.curves(&values, &readings, designs.len()).into_iter().enumerate()
            {
                let has_arrived = |path: usize| arrived[path] >> lane & 1 == 1;
                let of_lane =
                    |path: usize| readings[path].iter().map(|it| it.lanes()[lane]).collect();
                measured.push(match (0..arrived.len()).all(has_arrived) {
                    true => Curves { values, lock_ups: Vec::new() },
                    false => self
                        .run_rest(&designs[lane], &|path| has_arrived(path).then(|| of_lane(path))),
                });
            }
        }
        measured
    }

    /// Measures one design without SIMD, and shortens any step that fails.
    pub fn run(&self, design: &[f64]) -> Curves {
        self.run_rest(design, &|_| None)
    }

    /// As [`Self::run`], on the paths whose readings are not `known` yet.
    fn run_rest(&self, design: &[f64], known: &dyn Fn(usize) -> Option<Vec<f64>>) -> Curves {
        let suspension = &self.suspension;
        let mut continuation = self.settle(&suspension.elimination, design);
        // The suspension's own order of pivots may meet an exact zero in a variant.
        let reordered = (continuation.settled == 0).then(|| {
            let parameters = suspension.variant(design).parameters;
            order_elimination(&suspension.mechanism, &parameters, &suspension.load_cases)
        });
        if let Some(Ok(elimination)) = &reordered {
            continuation = self.settle(elimination, design);
        }
        let mut readings = self.blank_readings();
        let lock_ups = match continuation.settled {
            0 => vec![LockUp { reached: None, part: String::new() }],
            _ => self.follow_paths(&mut continuation, &mut readings, known),
        };
        Curves { values: self.curves(design, &readings, 1).remove(0), lock_ups }
    }

    /// Fills in one design's readings on every path, and returns where it locked up.
    fn follow_paths(
        &self,
        continuation: &mut Continuation<f64>,
        readings: &mut [Vec<f64>],
        known: &dyn Fn(usize) -> Option<Vec<f64>>,
    ) -> Vec<LockUp> {
        let mut lock_ups = Vec::new();
        for (index, SharedPath { path, cases }) in self.paths.iter().enumerate() {
            let readings = &mut readings[index];
            if let Some(known) = known(index) {
                *readings = known;
                continue;
            }
            let ends = continuation.follow(path, f64::ALL, readings);
            for end in ends.iter().filter(|end| end.arrived == 0) {
                let part = continuation.locked_part(end);
                for &case in cases {
                    // On a load case's mirror image, the rack is held to the other side.
                    let rack = self.suspension.load_cases().held_rack(case);
                    let is_held = end.input != path.input;
                    let value = if is_held { end.value().copysign(rack) } else { end.value() };
                    let reached = Some((case, end.input, value));
                    lock_ups.push(LockUp { reached, part: part.clone() });
                }
            }
        }
        lock_ups
    }

    /// Solves for the equilibrium in the design position, from which every path starts.
    fn settle<'a>(
        &'a self,
        elimination: &'a Elimination,
        values: &'a [f64],
    ) -> Continuation<'a, f64> {
        let at_patch = self.suspension.load_cases.holds_patch(LoadCase::ParallelTravel);
        Continuation::new(&self.suspension.mechanism, elimination, values, at_patch)
    }

    /// For each path, a column of NaN for each of its gauges.
    fn blank_readings(&self) -> Vec<Vec<f64>> {
        let sizes =
            self.paths.iter().map(|SharedPath { path, .. }| path.gauges.len() * path.values.len());
        sizes.map(|size| vec![f64::NAN; size]).collect()
    }

    /// The curves that were asked for, one after another, for the designs in the first `lanes`.
    fn curves<T: Real>(&self, design: &[T], readings: &[Vec<T>], lanes: usize) -> Vec<Vec<f64>> {
        let rows = self.suspension.load_cases().samples();
        let mut curves =
            Vec::from_iter((0..lanes).map(|_| Vec::with_capacity(self.channels.len() * rows)));
        let mut computed = vec![design[0]; rows];
        vectorized!(design[0], {
            let mechanism = &self.suspension.mechanism;
            let wheelbase = design[mechanism.vehicle.wheelbase];
            let rack_per_turn = match mechanism.parts.rack_per_turn {
                Some(slot) => design[slot],
                None => wheelbase.splat(f64::NAN),
            };
            for channel in &self.channels {
                let curve = match channel {
                    Channel::Direct { route, column } if route.is_reversed => {
                        computed.copy_from_slice(&readings[route.path][column * rows..][..rows]);
                        computed.reverse();
                        &computed
                    }
                    Channel::Direct { route, column } => {
                        &readings[route.path][column * rows..][..rows]
                    }
                    Channel::Axle(channel) => {
                        for (row, value) in computed.iter_mut().enumerate() {
                            let axle =
                                self.both_wheels(readings, channel.output, &channel.columns, row);
                            *value = axle.output(channel.output, wheelbase, rack_per_turn);
                        }
                        if let Some(columns) = &channel.around_center {
                            let axle = self.both_wheels(readings, channel.output, columns, 1);
                            computed[rows / 2] = axle.ackermann_on_center(wheelbase);
                        }
                        &computed
                    }
                };
                for (lane, curves) in curves.iter_mut().enumerate().take(T::LANES) {
                    curves.extend(curve.iter().map(|value| value.lanes()[lane]));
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
        output: Output,
        columns: &AxleColumns,
        row: usize,
    ) -> AxleReadings<T> {
        let path = columns.right.0.path;
        let rows = self.paths[path].path.values.len();
        let axle = columns.read(&readings[path], rows, row);
        if output == Output::Ackermann {
            return axle.averaged_with(&columns.read(&readings[path], rows, rows - 1 - row));
        }
        axle
    }
}
