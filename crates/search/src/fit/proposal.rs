//! What a quick model promises of a design, and how a check of it compares.

use super::iterate::Iterate;
use super::margins::CONSTRAINT_HALF_WIDTH;
use crate::Definition;

/// A design that the corrected model proposes.
pub(super) struct Proposal {
    /// The design, with the residuals that the model predicts.
    pub predicted: Iterate,
    /// For each objective, whether the model expects that its band can be met.
    pub bands: Vec<bool>,
    /// For each constraint, how much it changes across the unit box.
    pub constraint_units: Vec<f64>,
}

impl Proposal {
    /// A design's margin in half-widths, on each band that can be met and on each constraint. It is
    /// negative outside.
    fn margins(&self, definition: &Definition, iterate: &Iterate) -> Vec<f64> {
        let worst = iterate.worst_residuals(definition).into_iter().zip(&self.bands);
        let bands = worst.filter(|(_, is_wanted)| **is_wanted).map(|(worst, _)| 1.0 - worst);
        let constraints = (definition.constraint_range().zip(&self.constraint_units))
            .map(|(row, unit)| -iterate.residuals[row] / (CONSTRAINT_HALF_WIDTH * unit));
        bands.chain(constraints).collect()
    }

    /// How far a design is outside those bands and constraints, summed.
    pub fn excess(&self, definition: &Definition, iterate: &Iterate) -> f64 {
        self.margins(definition, iterate).iter().map(|margin| (-margin).max(0.0)).sum()
    }

    /// The least share of any predicted margin that the `checked` design really has.
    pub fn margin_kept(&self, definition: &Definition, checked: &Iterate) -> f64 {
        let promised = self.margins(definition, &self.predicted);
        let pairs = promised.into_iter().zip(self.margins(definition, checked));
        let shares = pairs.filter(|(promised, _)| *promised > 0.0);
        shares.map(|(promised, real)| real / promised).fold(1.0, f64::min)
    }
}
