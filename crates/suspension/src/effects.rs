//! What one hard point does to the quoted figures.

use crate::{FigureTest, Gradient, Suspension};

/// The point is moved each way by this share of the wheel's radius.
const STEP: f64 = 1e-3;

/// How a figure changes as a hard point moves.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The figure, with its value.
    pub figure: Gradient,
    /// Its change for each mm along x, y and z.
    pub per_mm: [f64; 3],
    /// Its steepest change for each mm, as a share of its own or its usual size, whichever is larger.
    pub strength: f64,
}

impl Suspension {
    /// The effects of the point at a key such as `points.lca_outer`, the strongest first. Figures
    /// that mostly restate others are left out. A key that is no point has none.
    pub fn effects_of(&self, key: &str) -> Vec<Effect> {
        let Some(slots) = self.parameters.slots(key).filter(|slots| slots.len() == 3) else {
            return Vec::new();
        };
        let mut figures = self.gradients();
        figures.retain(|figure| figure.usual_size.is_some());
        if key.starts_with("left.") {
            figures = figures.iter().map(Gradient::in_mirror).collect();
        }
        let step_mm = STEP * self.wheel_radius_mm();
        let moved = |slot: usize| {
            [step_mm, -step_mm].map(|by| {
                let mut values = self.parameters.values().to_vec();
                values[slot] += by;
                values
            })
        };
        let measured =
            FigureTest::new(self, &figures).run_many(&Vec::from_iter(slots.flat_map(moved)));
        let effect = |(index, figure): (usize, Gradient)| {
            let value = |design: usize| measured[design].values[index];
            let per_mm = [0, 2, 4].map(|first| (value(first) - value(first + 1)) / (2.0 * step_mm));
            let size = figure.value.abs().max(figure.usual_size.unwrap_or(0.0));
            Effect { strength: per_mm.into_iter().fold(0.0, f64::hypot) / size, figure, per_mm }
        };
        let mut effects: Vec<_> = figures.into_iter().enumerate().map(effect).collect();
        effects.retain(|effect| effect.strength.is_finite());
        effects.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        effects
    }
}
