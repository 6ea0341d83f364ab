//! The fit of a slow problem that has a [quick model](Problem::quick_model): output space mapping.
//!
//! Each round searches the [corrected](Corrected) model, and gives the one design that it proposes
//! to the slow problem. That check corrects the model further. Only checks enter the run, so they
//! alone count as evaluations, and every design that is offered has been checked.

use std::ops::ControlFlow;

use foundation::random::stream;

use super::alternatives::Alternative;
use super::attempts::{Starts, best_compromise};
use super::checks::{Checks, distance};
use super::corrected::Corrected;
use super::descent::{Until, descend};
use super::fitter::Compromise;
use super::goal::Goal;
use super::iterate::Iterate;
use super::margins::{self, Margins};
use super::model::Model;
use super::proposal::Proposal;
use crate::{Definition, Problem, Progress, Run, Stop};

const STAGE: &str = "searching the corrected model";
/// One proposal may take this many evaluations of the quick model for each variable.
const QUICK_EVALUATIONS_PER_VARIABLE: usize = 400;
/// It starts from the latest design, and from further ones if that leaves a band unmet.
const ATTEMPTS: usize = 4;
/// A step is poor if it gains less than this share of what the model promised.
const LEAST_GAIN_RATIO: f64 = 0.5;
/// The model is given up after one poor step, and one more for so many variables.
const VARIABLES_PER_POOR_STEP: usize = 10;
/// It is also given up unless it is [nearly there](NEARLY_THERE) after one step for so many
/// variables. Differences cost an evaluation for each, so this wastes a quarter of their cost.
const VARIABLES_PER_STEP: usize = 4;
/// Good steps halve the excess over the bands, so this many are ample.
const MOST_STEPS: usize = 12;
/// Differences go on from where the model led if at most this share of the first excess is left.
/// A design that gained less is no better a start than the user's own.
const NEARLY_THERE: f64 = 0.1;
/// Each design to offer is checked at most this many times.
const MOST_CHECKS_PER_OFFER: usize = 6;
/// The best design is settled once it keeps this share of each margin that the model promised.
const BEST_MARGIN_KEPT: f64 = 0.9;
/// Likewise for the best centered design, whose margins are wider.
const CENTERED_MARGIN_KEPT: f64 = 0.8;
/// If the best design keeps less than this share, the model cannot be trusted with its margin.
const LEAST_MARGIN_KEPT: f64 = 0.5;

/// How far the quick model has led.
pub(super) enum Ending {
    /// Every band is met, and the designs to offer are checked.
    Finished,
    /// The model misleads, or cannot meet every band. Differences must go on, from this point of
    /// the unit box before the starting design.
    NeedsDifferences(Option<Vec<f64>>),
}

/// The state of such a fit.
pub(super) struct SpaceMapping<'a> {
    quick: &'a dyn Problem,
    seed: u64,
    /// Every design that the slow problem has been given.
    pub checks: Checks,
}

impl<'a> SpaceMapping<'a> {
    pub fn new(quick: &'a dyn Problem, seed: u64) -> Self {
        Self { quick, seed, checks: Checks::default() }
    }

    /// Meets the bands, and then finds the designs to offer. `shortlist` and `margins` hold what
    /// was found, even if the run stops early.
    pub fn search(
        &mut self,
        run: &mut Run,
        shortlist: &mut Vec<usize>,
        margins: &mut Option<Margins>,
    ) -> Result<Ending, Stop> {
        let definition = run.definition();
        let Some(start) = self.checks.check(run, definition.unit_start())? else {
            return Ok(Ending::NeedsDifferences(None));
        };
        let Some(reached) = self.meet_bands(run, start)? else {
            return Ok(Ending::NeedsDifferences(None));
        };
        if !meets_all(definition, &reached) {
            return Ok(Ending::NeedsDifferences(Some(reached.point)));
        }
        shortlist.push(reached.row);

        let Some(buildable) = self.give_margin(run, &reached, margins)? else {
            return Ok(Ending::NeedsDifferences(Some(reached.point)));
        };
        shortlist.push(buildable.row);
        // Nothing needs the evaluations that were held back for finding margin by differences.
        run.hold_back(0);
        for alternative in Alternative::ALL {
            let offer = self.find_alternative(run, &buildable, alternative)?;
            shortlist.extend(offer.map(|offer| offer.checked.row));
        }
        Ok(Ending::Finished)
    }

    /// Steps into the bands within a trust region. Returns the design that it reached, unless that
    /// is of no more use than the start.
    fn meet_bands(&mut self, run: &mut Run, start: Iterate) -> Result<Option<Iterate>, Stop> {
        let definition = run.definition();
        let mut poor_steps_left = 1 + start.point.len() / VARIABLES_PER_POOR_STEP;
        let mut radius = f64::INFINITY;
        let mut current = start.clone();
        let mut is_nearly_there = false;
        let steps_on_trial = (start.point.len() / VARIABLES_PER_STEP).max(1);
        for steps in 0..MOST_STEPS {
            let is_too_slow = steps >= steps_on_trial && !is_nearly_there;
            if meets_all(definition, &current) || poor_steps_left == 0 || is_too_slow {
                break;
            }
            let search = |inner: &mut Run, from| {
                fit(inner, from, self.seed)?.map(|fitted| center(inner, fitted)).transpose()
            };
            let Some(proposal) = self.propose(run, &current.point, radius, search)? else { break };
            let excess = |iterate: &Iterate| proposal.excess(definition, iterate);
            let promised = excess(&current) - excess(&proposal.predicted);
            if promised <= 0.0 {
                break;
            }
            let step = distance(&current.point, &proposal.predicted.point);
            let checked = self.checks.check(run, proposal.predicted.point.clone())?;
            let gained = checked.as_ref().map_or(0.0, |own| excess(&current) - excess(own));
            if let Some(checked) = checked.filter(|_| gained > 0.0) {
                is_nearly_there = excess(&checked) <= NEARLY_THERE * excess(&start);
                current = checked;
            }
            if gained < LEAST_GAIN_RATIO * promised {
                poor_steps_left -= 1;
                radius = 0.5 * step;
            } else {
                radius *= 2.0;
            }
        }
        Ok((is_nearly_there || meets_all(definition, &current)).then_some(current))
    }

    /// The design to build, unless the checks refute the margin that the model gives it. With no
    /// tolerances, that is the best centered design.
    fn give_margin(
        &mut self,
        run: &mut Run,
        from: &Iterate,
        margins: &mut Option<Margins>,
    ) -> Result<Option<Iterate>, Stop> {
        let definition = run.definition();
        let seed = self.seed;
        let mut modeled = Margins::default();
        let search = |inner: &mut Run, from| {
            let Some(mut fitted) = fit(inner, from, seed)? else { return Ok(None) };
            let start = fitted.model.current.point.clone();
            modeled = Margins::default();
            margins::find(inner, start, definition.unit_start(), &mut modeled)?;
            let Some(row) = modeled.buildable else { return center(inner, fitted).map(Some) };
            let point = definition.point_of(&inner.history().design(row));
            let Some(buildable) = Iterate::evaluate_one(inner, point)? else { return Ok(None) };
            fitted.model.move_to(buildable);
            Ok(Some(fitted))
        };
        let offer = self.settle(run, from, BEST_MARGIN_KEPT, search)?;
        let Some(Offer { checked, .. }) = offer.filter(|own| own.margin_kept >= LEAST_MARGIN_KEPT)
        else {
            return Ok(None);
        };
        let buildable = modeled.buildable.and(Some(checked.row));
        *margins = Some(Margins { buildable, centered: None, ..modeled });
        Ok(Some(checked))
    }

    /// One of the other designs to offer, unless every check of it misses a band.
    fn find_alternative(
        &mut self,
        run: &mut Run,
        from: &Iterate,
        alternative: Alternative,
    ) -> Result<Option<Offer>, Stop> {
        let met = from.bands_met(run.definition());
        // After a check that misses a band, the goal's own penalty leads back in. A fit would step
        // farther, to where the model is not yet corrected.
        let search = |inner: &mut Run, from| {
            let Some(iterate) = Iterate::evaluate_one(inner, from)? else { return Ok(None) };
            let mut model = Model::new(inner, iterate)?;
            let (goal, until) = alternative.descent(inner.definition(), &met);
            descend(inner, &mut model, &goal, until)?;
            Ok(Some(Compromise { model, met: met.clone(), conflicts: Vec::new() }))
        };
        // The others lie on the edge of a band, so they only have to be inside.
        let wanted =
            if matches!(alternative, Alternative::Centered) { CENTERED_MARGIN_KEPT } else { 0.0 };
        self.settle(run, from, wanted, search)
    }

    /// Checks where `search` leads and corrects it, until a design meets every band and keeps the
    /// `wanted` share of its promised margins. Failing that, it returns the one that keeps most.
    fn settle(
        &mut self,
        run: &mut Run,
        from: &Iterate,
        wanted: f64,
        mut search: impl FnMut(&mut Run, Vec<f64>) -> Result<Option<Compromise>, Stop>,
    ) -> Result<Option<Offer>, Stop> {
        let definition = run.definition();
        let mut point = from.point.clone();
        let mut radius = f64::INFINITY;
        let mut best: Option<Offer> = None;
        for _ in 0..MOST_CHECKS_PER_OFFER {
            let Some(proposal) = self.propose(run, &point, radius, &mut search)? else { break };
            let checked = match self.checks.check(run, proposal.predicted.point.clone()) {
                Ok(Some(checked)) => checked,
                Ok(None) => {
                    radius = 0.5 * distance(&point, &proposal.predicted.point);
                    continue;
                }
                Err(Stop::Budget) if best.is_some() => break,
                Err(stop) => return Err(stop),
            };
            point.clone_from(&checked.point);
            if meets_all(definition, &checked) {
                let margin_kept = proposal.margin_kept(definition, &checked);
                if best.as_ref().is_none_or(|best| margin_kept > best.margin_kept) {
                    best = Some(Offer { checked, margin_kept });
                }
                if margin_kept >= wanted {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Runs a `search` of the corrected model from a point, and shortens its step to the `radius`.
    /// It is `None` if the quick model fails on the way.
    fn propose(
        &self,
        run: &mut Run,
        from: &[f64],
        radius: f64,
        search: impl FnOnce(&mut Run, Vec<f64>) -> Result<Option<Compromise>, Stop>,
    ) -> Result<Option<Proposal>, Stop> {
        let Some(corrected) = Corrected::new(self.quick, &self.checks)? else { return Ok(None) };
        let observer = &mut |inner: &Progress| {
            let reported = run.report(STAGE, inner.share_done());
            reported.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let budget = QUICK_EVALUATIONS_PER_VARIABLE * (from.len() + 1);
        let compromise = match search(&mut Run::new(&corrected, budget, observer), from.to_vec()) {
            Ok(Some(compromise)) => compromise,
            // That budget is the quick model's, so the slow problem's run goes on.
            Ok(None) | Err(Stop::Budget) => return Ok(None),
            Err(stop) => return Err(stop),
        };
        let end = compromise.model.current.point;
        let share = (radius / distance(from, &end)).min(1.0);
        let point = from.iter().zip(end).map(|(from, end)| from + share * (end - from)).collect();
        let predicted = Iterate::evaluate_one(&mut Run::new(&corrected, 1, observer), point)?;
        Ok(predicted.map(|predicted| Proposal {
            predicted,
            bands: compromise.met,
            constraint_units: compromise.model.constraint_units,
        }))
    }
}

/// A checked design that meets every band.
struct Offer {
    checked: Iterate,
    /// As [`Proposal::margin_kept`].
    margin_kept: f64,
}

/// Meets as many bands as it can, from a point of the unit box.
fn fit(run: &mut Run, from: Vec<f64>, seed: u64) -> Result<Option<Compromise>, Stop> {
    let starts = Starts::new(Some(from), ATTEMPTS);
    best_compromise(run, starts, &mut stream(seed, 0), &mut Vec::new())
}

/// Moves toward the middle of the bands that are met, which leaves the most room for the model's
/// error.
fn center(run: &mut Run, mut fitted: Compromise) -> Result<Compromise, Stop> {
    let goal = Goal::center(&fitted.met, 16);
    descend(run, &mut fitted.model, &goal, Until { gain: 0.02, jacobians: 10 })?;
    Ok(fitted)
}

fn meets_all(definition: &Definition, iterate: &Iterate) -> bool {
    iterate.is_feasible(definition) && !iterate.bands_met(definition).contains(&false)
}
