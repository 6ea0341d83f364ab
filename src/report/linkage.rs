//! The linkage in motion, for the view that the reader turns.

use indexmap::IndexMap;
use serde::Serialize;
use suspension::{Gauge, LoadCase, RigTest, Suspension};

/// The slider's equally spaced stops. The design position is added if it lies between two.
const POSES: usize = 41;

/// A corner for each of the page's layers, through parallel travel.
#[derive(Serialize)]
pub struct Linkage {
    travel: Vec<f64>,
    corners: Vec<Corner>,
}

/// Every list of vectors has one for each pose, which is NaN past a lock-up.
#[derive(Serialize)]
struct Corner {
    /// Each part's points by name.
    parts: IndexMap<String, IndexMap<String, Vec<[f32; 3]>>>,
    spin_axis: Vec<[f32; 3]>,
    radius: f64,
}

impl Linkage {
    /// A view of variants of one suspension.
    pub fn new(suspensions: &[Suspension]) -> Self {
        let suspensions: Vec<_> =
            suspensions.iter().map(|suspension| suspension.resampled(POSES)).collect();
        let mut travel = suspensions[0].load_cases().inputs(LoadCase::ParallelTravel);
        let added = (!travel.contains(&0.0)).then(|| travel.partition_point(|&stop| stop < 0.0));
        added.into_iter().for_each(|place| travel.insert(place, 0.0));
        let corners = suspensions.iter().map(|suspension| Corner::new(suspension, added));
        Self { travel, corners: corners.collect() }
    }
}

impl Corner {
    /// The design position is `added` at that place among the poses.
    fn new(suspension: &Suspension, added: Option<usize>) -> Self {
        let (parts, mut paths) = (suspension.parts(), paths_of(suspension));
        if let Some(place) = added {
            for (path, near) in paths.iter_mut().zip(paths_of(&suspension.near_design_position())) {
                path.insert(place, near[1]);
            }
        }
        let mut paths = paths.into_iter();
        let spin_axis = paths.next().unwrap_or_default();
        let parts = parts.into_iter().map(|part| {
            (part.name, part.points.into_iter().map(|point| point.name).zip(&mut paths).collect())
        });
        Self {
            parts: parts.collect(),
            spin_axis,
            radius: numbers(suspension, "wheel.radius_mm")[0],
        }
    }
}

/// The spin axis, and then each part's points, in each row of parallel travel.
fn paths_of(suspension: &Suspension) -> Vec<Vec<[f32; 3]>> {
    let (parts, rows) = (suspension.parts(), suspension.load_cases().samples());
    let positions = parts.iter().flat_map(|part| &part.points).flat_map(|point| point.position);
    let gauges = Gauge::SPIN_AXIS
        .into_iter()
        .chain(positions)
        .map(|gauge| (LoadCase::ParallelTravel, gauge));
    let values = RigTest::new(suspension, gauges).run(suspension.parameters().values()).values;
    let path = |xyz: &[f64]| {
        (0..rows).map(|row| [0, 1, 2].map(|axis| xyz[axis * rows + row] as f32)).collect()
    };
    values.chunks(3 * rows).map(path).collect()
}

/// The one or three numbers under a key of the suspension's file; none if it has no such key.
pub fn numbers<'a>(suspension: &'a Suspension, key: &str) -> &'a [f64] {
    let parameters = suspension.parameters();
    &parameters.values()[parameters.slots(key).unwrap_or_default()]
}
