//! The one suspension file that a car has for each axle.

use std::path::Path;

use suspension::Suspension;

use crate::import::draft::Draft;

/// The tables whose numbers a left corner can have of its own, of those that a table gives.
const OF_A_CORNER: [&str; 3] = ["points.", "wheel.", "spring."];
/// Two corners whose points lie further apart than this share of the half track are two designs,
/// such as a table holds for comparison.
const LARGEST_DIFFERENCE: f64 = 0.1;

/// An axle of the car.
#[derive(Clone)]
pub(crate) struct CarAxle {
    /// What tells its file from the others, such as `front`.
    pub name: String,
    pub draft: Draft,
    pub suspension: Suspension,
    /// Whether its file is written for the car alone, and is none of the import's suspensions.
    pub is_joined: bool,
}

impl CarAxle {
    /// The axle called `name` that has this as its right corner, and under `[left]` each number in
    /// which the `left` corner differs. Corners of different designs give `None`.
    pub fn joined(&self, left: &Self, name: &str, path: &Path) -> Option<Self> {
        let [on_right, on_left] = [self, left].map(|it| it.suspension.parameters());
        let limit = LARGEST_DIFFERENCE * self.draft.point("wheel_center")?.y;
        let is_near = |(name, at): (&str, [f64; 3])| {
            left.draft.point(name).is_some_and(|other| other.distance(at.into()) <= limit)
        };
        let is_one_design = on_right.keys().eq(on_left.keys())
            && self.draft.has_same_texts(&left.draft)
            && self.suspension.points().all(is_near);
        if !is_one_design {
            return None;
        }
        let mut draft = self.draft.clone();
        for ((key, right_values), (_, left_values)) in on_right.iter().zip(on_left.iter()) {
            let differs = right_values.iter().zip(left_values).any(|(a, b)| (a - b).abs() >= 0.01);
            // The car sets each spring to carry its corner.
            let is_own = OF_A_CORNER.iter().any(|table| key.starts_with(table))
                && key != "spring.corner_weight_N";
            if differs && is_own {
                draft.copy(&format!("left.{key}"), &left.draft, key);
            }
        }
        let suspension = draft.compile(path).ok()?;
        Some(Self { name: name.to_owned(), draft, suspension, is_joined: true })
    }
}
