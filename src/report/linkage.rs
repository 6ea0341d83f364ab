//! The data of the 3D view, in which the reader rotates the linkage and moves it through its travel.

use indexmap::IndexMap;
use serde::Serialize;
use study::Packaging;
use study::outlines::{self, Polyline};
use suspension::{Motion, Suspension};

/// The number of equally spaced stops on the view's travel slider.
const POSES: usize = 41;

/// A corner for each of the page's layers, through parallel travel.
#[derive(Default, Serialize)]
pub struct Linkage {
    /// The travel in each pose, in mm.
    travel: Vec<f64>,
    corners: Vec<Corner>,
    regions: Vec<Region>,
    /// The rim's edges from the wheel center, with y along the spin axis. Empty if there is no rim.
    rim: Vec<Vec<[f32; 3]>>,
}

/// A keep-in or keep-out region, which is fixed to the chassis.
#[derive(Serialize)]
struct Region {
    name: String,
    keeps_in: bool,
    lines: Vec<Vec<[f32; 3]>>,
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
        let mut view = Self::default();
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

    /// Adds a study's regions and its rim.
    pub fn with_packaging(self, packaging: &Packaging) -> Self {
        let drawn = |lines: Vec<Polyline>| lines.into_iter().map(single_precision).collect();
        let regions = packaging.regions.iter().map(|region| Region {
            name: region.name.clone(),
            keeps_in: region.keeps_in,
            lines: drawn(region.lines.clone()),
        });
        let rim = packaging.rim.iter().flat_map(|rim| {
            let (inner, outer) = (-0.5 * rim.width_mm, 0.5 * rim.width_mm);
            // The spokes' face cuts the barrel in two, unless it is at the barrel's outer end.
            let face = rim.face_mm.map(|face| [inner, face]);
            [[inner, outer]].into_iter().chain(face).flat_map(|[from, to]| {
                outlines::cylinder([0.0, from, 0.0], [0.0, to, 0.0], rim.radius_mm)
            })
        });
        Self { regions: regions.collect(), rim: drawn(rim.collect()), ..self }
    }
}

/// A drawing needs no more digits, and the page is smaller for it.
fn single_precision(vectors: Vec<[f64; 3]>) -> Vec<[f32; 3]> {
    vectors.into_iter().map(|vector| vector.map(|value| value as f32)).collect()
}
