//! The band fit: descent on the curves' residuals, which the objectives hide.
//!
//! A design meets every band when its largest residual is at most 1, and residuals are smooth. So
//! a linear model of them, from finite differences and Broyden's updates, finds such a design in
//! about a hundred evaluations. The fit first meets as many bands as it can, and then moves
//! within them to offer a choice, or to trace the front of any objectives that have no band.
//!
//! A slow problem that has a [quick model](crate::Problem::quick_model) is spared the differences
//! for as long as that model leads the right way.
//!
//! [`search`] does all of that. A [`Fitter`] does the first part from one design, a step at a time.

mod alternatives;
mod attempts;
mod band_descent;
mod checks;
mod conflict;
mod corrected;
mod derivatives;
mod descent;
mod fitter;
mod front;
mod goal;
mod iterate;
pub(crate) mod margins;
mod model;
mod proposal;
mod rejects;
mod rounding;
mod scatter;
mod space_mapping;
mod step;

use foundation::random::stream;

pub(crate) use self::attempts::Starts;
use self::attempts::best_compromise;
pub use self::conflict::Conflict;
pub use self::fitter::{Fitter, StartError, Status};
use self::margins::Margins;
use self::space_mapping::{Ending, SpaceMapping};
pub(crate) use self::step::bounded_newton_step;
use crate::{Run, Stop};

/// What the fit found, besides the run's history.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The rows of the designs that it offers.
    pub shortlist: Vec<usize>,
    /// Why each band that it gave up cannot be met.
    pub conflicts: Vec<Conflict>,
    /// The best design's margin, if a quick model has given it that already.
    pub(crate) margins: Option<Margins>,
}

/// Runs the fit. `findings` holds what was found, even if the run stops early.
pub fn search(run: &mut Run, seed: u64, findings: &mut Findings) -> Result<(), Stop> {
    let Some(quick) = run.problem().quick_model() else {
        return search_from(run, Starts::new(None, usize::MAX), seed, findings);
    };
    let mut mapping = SpaceMapping::new(&*quick, seed);
    match mapping.search(run, &mut findings.shortlist, &mut findings.margins)? {
        Ending::Finished => Ok(()),
        Ending::NeedsDifferences(first) => {
            let starts = Starts::new(first, usize::MAX).knowing(mapping.checks);
            search_from(run, starts, seed, findings)
        }
    }
}

/// As [`search`], by differences alone and from the given starts.
pub(crate) fn search_from(
    run: &mut Run,
    starts: Starts,
    seed: u64,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let definition = run.definition();
    let mut rng = stream(seed, 0);
    let best = best_compromise(run, starts, &mut rng, &mut findings.shortlist)?;
    let Some(best) = best else { return Ok(()) };
    for conflict in &best.conflicts {
        findings.conflicts.push(conflict.explained(run, &best.model, &best.met)?);
    }
    if definition.bands() < definition.objectives.len() {
        front::trace(run, &best.model, &best.met, &mut rng, &mut findings.shortlist)
    } else {
        alternatives::find(run, &best, &mut rng, &mut findings.shortlist)
    }
}
