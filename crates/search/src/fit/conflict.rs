//! Finds why a band could not be met.

use super::band_descent::meet_bands;
use super::iterate::Iterate;
use super::model::Model;
use crate::{Definition, Run, Stop};

/// A constraint holds a descent back if its margin is under this share of its change across the
/// bounds.
const ACTIVE_MARGIN: f64 = 0.01;

/// A band that could not be met together with the others. If neither bands nor constraints are
/// named, it cannot be met within the variables' bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The objective that was given up.
    pub objective: usize,
    /// The objectives that leave their bands as it nears its own. There are none if it cannot be
    /// met even alone.
    pub against: Vec<usize>,
    /// The constraints without which it can be met: beside the other bands if it has rivals, and
    /// otherwise alone.
    pub constraints: Vec<usize>,
}

impl Conflict {
    /// A failed try for one more `band`, with the other bands that it pushed farthest out, worst
    /// first.
    pub(super) fn at(
        definition: &Definition,
        iterate: &Iterate,
        band: usize,
        others: &[bool],
    ) -> Self {
        let worst = iterate.worst_residuals(definition);
        let mut rivals: Vec<_> = (0..worst.len()).filter(|&other| others[other]).collect();
        rivals.sort_by(|a, b| worst[*b].total_cmp(&worst[*a]));
        let farthest = rivals.first().map_or(0.0, |&rival| worst[rival]);
        rivals.retain(|&rival| worst[rival] >= 0.8 * farthest);
        Self { objective: band, against: rivals, constraints: Vec::new() }
    }

    /// Tests the causes by further descents from `from`, a design that meets the bands in `met`.
    pub(super) fn explained(
        &self,
        run: &mut Run,
        from: &Model,
        met: &[bool],
    ) -> Result<Self, Stop> {
        let mut wanted: Vec<_> = (0..met.len()).map(|band| band == self.objective).collect();
        let is_reachable_alone = meet_bands(run, &mut from.clone(), &wanted)?;
        let mut against = Vec::new();
        if is_reachable_alone {
            against.clone_from(&self.against);
            wanted.iter_mut().zip(met).for_each(|(is_wanted, is_met)| *is_wanted |= is_met);
        }
        let constraints = blocking_constraints(run, from, &wanted)?;
        Ok(Self { objective: self.objective, against, constraints })
    }
}

/// The constraints that keep these bands from being met, if ignoring all constraints meets them.
fn blocking_constraints(run: &mut Run, from: &Model, bands: &[bool]) -> Result<Vec<usize>, Stop> {
    let rows = run.definition().constraint_range();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let mut stalled = from.clone();
    meet_bands(run, &mut stalled, bands)?;
    let mut relaxed = stalled.clone();
    relaxed.ignores_constraints = true;
    if !meet_bands(run, &mut relaxed, bands)? {
        return Ok(Vec::new());
    }
    let excess =
        |model: &Model, constraint: usize| model.current.residuals[rows.start + constraint];
    let broken: Vec<_> = (0..rows.len()).filter(|&own| excess(&relaxed, own) > 0.0).collect();
    // A free descent may break constraints that were never in the way.
    let is_active =
        |&own: &usize| excess(&stalled, own) > -ACTIVE_MARGIN * from.constraint_units[own];
    let active: Vec<_> = broken.iter().copied().filter(is_active).collect();
    Ok(if active.is_empty() { broken } else { active })
}
