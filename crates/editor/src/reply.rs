//! What the editor answers.

use serde::Serialize;
use suspension::{Effect, Pose};

use crate::meter::Readings;
use crate::scene::Scene;
use crate::sheet::Sheet;

/// The answer to a request.
#[derive(Clone, Debug, Serialize)]
pub struct Reply {
    /// It rises with every change of the sheet, so that a second page knows when to ask again.
    pub revision: u64,
    /// The numbers to draw.
    pub frame: Frame,
    /// What those are, unless that has not changed.
    pub sheet: Option<Sheet>,
    /// The baseline in the same pose, unless that has not changed.
    pub baseline_scene: Option<Scene>,
    /// What a selected point moves most, if that was asked.
    pub effects: Option<Vec<EffectRow>>,
}

/// All that follows a drag.
#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    /// Each of the sheet's hard points, as its file has it.
    pub points: Vec<[f64; 3]>,
    /// The curves, the figures, and how they lie in their bands.
    #[serde(flatten)]
    pub readings: Readings,
    /// The pose of the scene.
    pub pose: Pose,
    /// The linkage.
    pub scene: Scene,
    /// Whether the same drag again would change nothing. Until then, held bands are still being fitted.
    pub is_settled: bool,
    /// The fit's choice that is shown in place of the design, if one is.
    pub previewed: Option<usize>,
}

/// How a figure changes as a hard point moves.
#[derive(Clone, Debug, Serialize)]
pub struct EffectRow {
    /// The figure's name.
    pub label: &'static str,
    /// The figure's unit.
    pub unit: &'static str,
    /// Its change for each mm along x, y and z.
    pub per_mm: [f64; 3],
}

impl From<Effect> for EffectRow {
    fn from(Effect { figure, per_mm, .. }: Effect) -> Self {
        Self { label: figure.label, unit: figure.unit, per_mm }
    }
}
