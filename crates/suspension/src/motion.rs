//! Where every point of the linkage is through parallel travel, for drawing it.

use indexmap::IndexMap;

use crate::{Gauge, LoadCase, RigTest, Suspension};

/// A point's or a direction's x, y and z at each travel.
type Trajectory = Vec<[f64; 3]>;

/// The linkage through parallel travel. Positions are in mm, and NaN beyond a lock-up.
#[derive(Clone, Debug)]
pub struct Motion {
    /// The travel in each pose, rising.
    pub travel_mm: Vec<f64>,
    /// The wheel's outward spin axis in each pose, as a unit vector.
    pub spin_axis: Trajectory,
    /// Each part's points in each pose, by the part's name and then the point's.
    pub parts: IndexMap<String, IndexMap<String, Trajectory>>,
}

impl Suspension {
    /// The linkage in equally spaced `poses`, of which there are at least two. The design position
    /// is added if it lies between two of them.
    pub fn motion(&self, poses: usize) -> Motion {
        let resampled = self.resampled(poses.max(2));
        let mut travel_mm = resampled.load_cases().inputs(LoadCase::ParallelTravel);
        let parts = self.parts();
        let mut vectors = vec![Gauge::SPIN_AXIS];
        for part in &parts {
            vectors.extend(part.points.iter().map(|point| point.position).chain(part.center));
        }
        let mut trajectories = resampled.trajectories(&vectors);

        if !travel_mm.contains(&0.0) {
            let place = travel_mm.partition_point(|&travel| travel < 0.0);
            travel_mm.insert(place, 0.0);
            let near_design = self.near_design_position().trajectories(&vectors);
            for (trajectory, three_rows) in trajectories.iter_mut().zip(near_design) {
                trajectory.insert(place, three_rows[1]);
            }
        }

        let mut trajectories = trajectories.into_iter();
        let spin_axis = trajectories.next().expect("the spin axis was measured first");
        let parts = parts.into_iter().map(|part| {
            let center = part.center.map(|_| format!("{} center", part.name));
            let names = part.points.into_iter().map(|point| point.name).chain(center);
            (part.name, names.zip(&mut trajectories).collect())
        });
        Motion { travel_mm, spin_axis, parts: parts.collect() }
    }

    /// Measures vectors, each given by the gauges of its x, y and z, in parallel travel.
    fn trajectories(&self, vectors: &[[Gauge; 3]]) -> Vec<Trajectory> {
        let rows = self.load_cases().samples();
        let curves = vectors.iter().flatten().map(|&gauge| (LoadCase::ParallelTravel, gauge));
        let values = RigTest::new(self, curves).run(self.parameters().values()).values;
        let trajectory = |xyz: &[f64]| {
            (0..rows).map(|row| [0, 1, 2].map(|axis| xyz[axis * rows + row])).collect()
        };
        values.chunks(3 * rows).map(trajectory).collect()
    }
}
