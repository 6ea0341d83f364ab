//! The data of the 3D view, in which the reader rotates the linkage and moves it through its travel.

use indexmap::IndexMap;
use serde::Serialize;
use suspension::{Motion, Suspension};

/// The number of equally spaced stops on the view's travel slider.
const POSES: usize = 41;

/// A corner for each of the page's layers, through parallel travel.
#[derive(Serialize)]
pub struct Linkage {
    /// The travel in each pose, in mm.
    travel: Vec<f64>,
    corners: Vec<Corner>,
}

/// Every list of vectors has one for each pose, which is NaN past a lock-up.
#[derive(Serialize)]
struct Corner {
    /// Each part's points by name.
    parts: IndexMap<String, IndexMap<String, Vec<[f32; 3]>>>,
    spin_axis: Vec<[f32; 3]>,
    /// The wheel's radius in mm.
    radius: f64,
}

impl Linkage {
    /// A view of variants of one suspension, which all have the same travel.
    pub fn new(suspensions: &[Suspension]) -> Self {
        let mut view = Self { travel: Vec::new(), corners: Vec::new() };
        for suspension in suspensions {
            let Motion { travel_mm, spin_axis, parts } = suspension.motion(POSES);
            let parts = parts.into_iter().map(|(part, points)| {
                let points =
                    points.into_iter().map(|(name, poses)| (name, single_precision(poses)));
                (part, points.collect())
            });
            view.travel = travel_mm;
            view.corners.push(Corner {
                parts: parts.collect(),
                spin_axis: single_precision(spin_axis),
                radius: suspension.wheel_radius_mm(),
            });
        }
        view
    }
}

/// A drawing needs no more digits, and the page is smaller for it.
fn single_precision(vectors: Vec<[f64; 3]>) -> Vec<[f32; 3]> {
    vectors.into_iter().map(|vector| vector.map(|value| value as f32)).collect()
}
