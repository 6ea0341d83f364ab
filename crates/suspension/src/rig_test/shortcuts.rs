//! Follows a test's paths for many designs at once, and solves as few states as that allows.
//!
//! - While both wheels move alike, a bar does nothing, and one corner is solved.
//! - Where they move oppositely, one half of the sweep is the mirror image of the other.
//! - A smooth path is solved at a few nodes, and its rows are interpolated.
//!
//! The shortcuts are chosen once, on the suspension's own design. A design on which the nodes prove
//! too few is solved in every row.

use lanes::Mask;
use rayon::prelude::*;

use super::chebyshev::Nodes;
use crate::mechanism::Mechanism;
use crate::solver::{Continuation, Elimination, Path, Real, order_elimination, vectorized};
use crate::{Input, LoadCase, Suspension};

/// The suspension's own design is solved at this many nodes, to see how many a path needs.
const TRIAL_NODES: usize = 15;
/// The nodes must do this many times better than needed on that design, to serve most others too.
const MARGIN: f64 = 10.0;

/// How a suspension's paths are followed in lanes.
#[derive(Clone, Debug)]
pub(super) struct Shortcuts {
    /// The right corner without what couples it to the left, if any path can do without that.
    uncoupled: Option<(Mechanism, Elimination)>,
    /// One for each path.
    ways: Vec<Way>,
}

#[derive(Clone, Debug)]
struct Way {
    /// The path with all its rows.
    in_rows: Path,
    /// The same path through a few nodes, if it is smooth.
    at_nodes: Option<(Path, Nodes)>,
    is_uncoupled: bool,
}

/// One path's readings, and the lanes in which they are all there.
pub(super) struct Followed<T> {
    pub readings: Vec<T>,
    pub arrived: Mask,
    /// The lanes that are not smooth enough for the nodes, and have yet to be solved in every row.
    rough: Mask,
}

impl Shortcuts {
    pub fn new<'a>(suspension: &Suspension, paths: impl Iterator<Item = &'a Path>) -> Self {
        let mechanism = &suspension.mechanism;
        let uncoupled = mechanism.uncoupled().and_then(|alone| {
            let elimination =
                order_elimination(&alone, &suspension.parameters, &suspension.load_cases).ok()?;
            Some((alone, elimination))
        });
        let way = |path: &Path| Way {
            in_rows: Path { is_mirrored: is_own_mirror_image(path, mechanism), ..path.clone() },
            at_nodes: None,
            is_uncoupled: uncoupled.is_some() && moves_wheels_alike(path, mechanism),
        };
        let mut shortcuts = Self { ways: paths.map(way).collect(), uncoupled };
        let mut settled = Settled::new(&shortcuts, suspension, suspension.parameters.values());
        let nodes = Vec::from_iter(shortcuts.ways.iter().map(|way| way.fewest_nodes(&mut settled)));
        for (way, count) in shortcuts.ways.iter_mut().zip(nodes) {
            way.at_nodes = count.map(|count| way.through(count));
        }
        shortcuts
    }

    /// Follows every path for each of some `batches`, which have a design's values in each lane.
    pub fn follow<T: Real>(
        &self,
        suspension: &Suspension,
        batches: &[Vec<T>],
    ) -> Vec<Vec<Followed<T>>> {
        let follow = |values: &Vec<T>| {
            let mut settled = Settled::new(self, suspension, values);
            Vec::from_iter(self.ways.iter().map(|way| way.follow(&mut settled, batches.len() > 1)))
        };
        let mut followed: Vec<_> = batches.iter().map(follow).collect();
        for path in 0..self.ways.len() {
            self.follow_rough(suspension, batches, path, &mut followed);
        }
        followed
    }

    /// Gathers the designs that are still rough on a path into batches of their own, and solves every row.
    fn follow_rough<T: Real>(
        &self,
        suspension: &Suspension,
        batches: &[Vec<T>],
        path: usize,
        followed: &mut [Vec<Followed<T>>],
    ) {
        let designs =
            (0..batches.len()).flat_map(|batch| (0..T::LANES).map(move |lane| (batch, lane)));
        let is_rough =
            |&(batch, lane): &(usize, usize)| followed[batch][path].rough >> lane & 1 == 1;
        let rough: Vec<_> = designs.filter(is_rough).collect();
        for designs in rough.chunks(T::LANES) {
            // Spare lanes keep other designs, so that every lane has valid numbers.
            let mut values = batches[0].clone();
            for (own_lane, &(batch, lane)) in designs.iter().enumerate() {
                copy_lane(&batches[batch], lane, &mut values, own_lane);
            }
            let (way, lanes) = (&self.ways[path], (1 << designs.len()) - 1);
            let in_rows = Settled::new(self, suspension, &values).follow(way, &way.in_rows, lanes);
            for (own_lane, &(batch, lane)) in designs.iter().enumerate() {
                let Followed { readings, arrived, .. } = &mut followed[batch][path];
                copy_lane(&in_rows.readings, own_lane, readings, lane);
                *arrived |= (in_rows.arrived >> own_lane & 1) << lane;
            }
        }
    }

    /// Follows every path for one batch, with the paths shared among threads. Each thread settles the
    /// designs anew.
    pub fn follow_on_threads<T: Real + Send + Sync>(
        &self,
        suspension: &Suspension,
        values: &[T],
    ) -> Vec<Followed<T>> {
        let ways = self.ways.iter().enumerate().par_bridge();
        let settle = || Settled::new(self, suspension, values);
        let mut followed: Vec<_> = ways
            .map_init(settle, |settled, (index, way)| (index, way.follow(settled, false)))
            .collect();
        followed.sort_by_key(|(index, _)| *index);
        followed.into_iter().map(|(_, followed)| followed).collect()
    }
}

fn copy_lane<T: Real>(from: &[T], from_lane: usize, to: &mut [T], to_lane: usize) {
    for (to, from) in to.iter_mut().zip(from) {
        to.lanes_mut()[to_lane] = from.lanes()[from_lane];
    }
}

/// Whether a path leaves a symmetric axle symmetric, and so do all the rates that it is read by.
fn moves_wheels_alike(path: &Path, mechanism: &Mechanism) -> bool {
    let is_used = |input: Input| {
        input == path.input
            || path.held.values[input as usize] != 0.0
            || path.gauges.iter().any(|gauge| gauge.needs_rate(input, mechanism))
    };
    Input::ALL.into_iter().all(|input| path.held.sign(input, 1) > 0.0 || !is_used(input))
}

/// Whether both corners are solved, and each does at one input what the other does at the opposite.
fn is_own_mirror_image(path: &Path, mechanism: &Mechanism) -> bool {
    let range = path.values[path.values.len() - 1] - path.values[0];
    let mut pairs = path.values.iter().zip(path.values.iter().rev());
    mechanism.corners() == 2
        && mechanism.is_own_mirror_image()
        && path.held.sign(path.input, 1) < 0.0
        && path.held.values[Input::Rack as usize] == 0.0
        && pairs.all(|(up, down)| (up + down).abs() <= 1e-14 * range && (up != down || *up == 0.0))
        && path.gauges.iter().all(|gauge| gauge.reading.is_mirrored(&mechanism.parts))
}

impl Way {
    fn through(&self, count: usize) -> (Path, Nodes) {
        let nodes = Nodes::new(count, &self.in_rows.values);
        (Path { values: nodes.values.clone(), is_smooth: true, ..self.in_rows.clone() }, nodes)
    }

    /// How many nodes the path needs on one design, unless that saves too little.
    fn fewest_nodes(&self, settled: &mut Settled<f64>) -> Option<usize> {
        // Ackermann is a small difference of two steer angles, which would magnify their error.
        if self.in_rows.input == Input::Rack || self.in_rows.values.len() <= TRIAL_NODES {
            return None;
        }
        let (path, nodes) = self.through(TRIAL_NODES);
        let Followed { readings, arrived, .. } = settled.follow(self, &path, f64::ALL);
        let suffices = |&count: &usize| {
            readings.chunks(TRIAL_NODES).all(|curve| nodes.suffice(curve, count, MARGIN) != 0)
        };
        (5..=TRIAL_NODES).step_by(2).find(suffices).filter(|_| arrived != 0)
    }

    /// If they `may_wait`, a few rough lanes are left for a batch of their own.
    fn follow<T: Real>(&self, settled: &mut Settled<T>, may_wait: bool) -> Followed<T> {
        let Some((path, nodes)) = &self.at_nodes else {
            return settled.follow(self, &self.in_rows, T::ALL);
        };
        let (count, rows) = (path.values.len(), self.in_rows.values.len());
        let Followed { readings: at_nodes, arrived: mut smooth, .. } =
            settled.follow(self, path, T::ALL);
        let mut readings = vec![settled.values[0]; path.gauges.len() * rows];
        vectorized!(settled.values[0], {
            for (curve, rows) in at_nodes.chunks(count).zip(readings.chunks_mut(rows)) {
                smooth &= nodes.suffice(curve, count, 1.0);
                nodes.interpolate(curve, rows);
            }
        });
        let rough = T::ALL & !smooth;
        if rough == 0 || may_wait && 2 * rough.count_ones() as usize <= T::LANES {
            return Followed { readings, arrived: smooth, rough };
        }
        let in_rows = settled.follow(self, &self.in_rows, rough);
        vectorized!(settled.values[0], {
            for (reading, &solved) in readings.iter_mut().zip(&in_rows.readings) {
                *reading = reading.select(smooth, solved);
            }
        });
        Followed { readings, arrived: smooth | in_rows.arrived, rough: 0 }
    }
}

/// Designs in their design position. The axle and its uncoupled corner are each settled when a path
/// first needs them.
struct Settled<'a, T: Clone> {
    shortcuts: &'a Shortcuts,
    suspension: &'a Suspension,
    values: &'a [T],
    continuations: [Option<Continuation<'a, T>>; 2],
}

impl<'a, T: Real> Settled<'a, T> {
    fn new(shortcuts: &'a Shortcuts, suspension: &'a Suspension, values: &'a [T]) -> Self {
        Self { shortcuts, suspension, values, continuations: [None, None] }
    }

    /// Follows one of a way's paths in some `lanes`.
    fn follow(&mut self, way: &Way, path: &Path, lanes: Mask) -> Followed<T> {
        let Self { shortcuts, suspension, values, .. } = *self;
        let continuation =
            self.continuations[usize::from(way.is_uncoupled)].get_or_insert_with(|| {
                let (mechanism, elimination) = match &shortcuts.uncoupled {
                    Some((mechanism, elimination)) if way.is_uncoupled => (mechanism, elimination),
                    _ => (&*suspension.mechanism, &*suspension.elimination),
                };
                let at_patch = suspension.load_cases.holds_patch(LoadCase::ParallelTravel);
                Continuation::new(mechanism, elimination, values, at_patch)
            });
        let mut readings = vec![values[0].splat(f64::NAN); path.gauges.len() * path.values.len()];
        let lanes = lanes & continuation.settled;
        let ends = continuation.follow(path, lanes, &mut readings);
        let arrived = ends.iter().fold(lanes, |lanes, end| lanes & end.arrived);
        Followed { readings, arrived, rough: 0 }
    }
}
