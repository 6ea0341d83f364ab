//! The band fit: descent on the curves' residuals, which the objectives hide.
//!
//! A design meets every band when its largest residual is at most 1, and residuals are smooth. So
//! a linear model of them, from finite differences and Broyden's updates, finds such a design in
//! about a hundred evaluations. The fit first meets as many bands as it can, and then moves
//! within them to offer a choice, or to trace the front of any objectives that have no band.
//!
//! [`search`] does all of that. A [`Fitter`] does the first part from one design, a step at a time.

mod alternatives;
mod band_descent;
mod conflict;
mod derivatives;
mod descent;
mod fitter;
mod front;
mod goal;
mod iterate;
pub(crate) mod margins;
mod model;
mod rejects;
mod rounding;
mod scatter;
mod step;

use foundation::random::{Random, stream};
use rand::RngExt;

pub use self::conflict::Conflict;
use self::fitter::Compromise;
pub use self::fitter::{Fitter, StartError, Status};
use self::iterate::Iterate;
use self::model::Model;
pub(crate) use self::step::bounded_newton_step;
use crate::{Definition, Run, Stop};

/// The share of the budget that is kept for the choice, when not every band can be met.
const SHARE_FOR_CHOICE: f64 = 0.3;

/// What the fit found, besides the run's history.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The rows of the designs that it offers.
    pub shortlist: Vec<usize>,
    /// Why each band that it gave up cannot be met.
    pub conflicts: Vec<Conflict>,
}

/// How well an attempt ended. Feasibility counts first, and the greater standing is the better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Standing {
    is_feasible: bool,
    musts_met: usize,
    bands_met: usize,
}

impl Standing {
    fn of(compromise: &Compromise, definition: &Definition) -> Self {
        Self {
            is_feasible: compromise.model.current.is_feasible(definition),
            musts_met: compromise.model.current.musts_met(definition),
            bands_met: compromise.met.iter().filter(|is_met| **is_met).count(),
        }
    }
}

/// Runs the fit. `findings` holds what was found, even if the run stops early.
pub fn search(run: &mut Run, seed: u64, findings: &mut Findings) -> Result<(), Stop> {
    search_from(run, None, usize::MAX, seed, findings)
}

/// As [`search`], but tries the point `first` before the starting design, and makes a limited
/// number of attempts.
pub(crate) fn search_from(
    run: &mut Run,
    first: Option<Vec<f64>>,
    attempts: usize,
    seed: u64,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let definition = run.definition();
    let mut rng = stream(seed, 0);
    let reserve = (SHARE_FOR_CHOICE * run.remaining() as f64) as usize;
    let mut best: Option<Compromise> = None;
    let mut best_standing = None;
    let musts = definition.band_rows().filter(|rows| rows.band.is_must()).count();
    let complete = Standing { is_feasible: true, musts_met: musts, bands_met: definition.bands() };
    let drawn = (0..).map(|attempt| starting_point(definition, attempt, &mut rng));
    for start in first.into_iter().chain(drawn).take(attempts) {
        let Some(iterate) = Iterate::evaluate_one(run, start)? else { continue };
        let fitter = Fitter::on_model(Model::new(run, iterate)?);
        if let Some(found) = step_to_end(
            run,
            fitter,
            best_standing.filter(|best: &Standing| best.musts_met == musts),
        )? {
            let standing = Some(Standing::of(&found, definition));
            if standing > best_standing {
                findings.shortlist = vec![found.model.current.row];
                best = Some(found);
                best_standing = standing;
            }
        }
        if best_standing == Some(complete) || run.remaining() < reserve {
            break;
        }
    }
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

/// Steps a fitter until it ends, unless it falls so far behind the best attempt that it is not
/// worth finishing.
fn step_to_end(
    run: &mut Run,
    mut fitter: Fitter,
    best: Option<Standing>,
) -> Result<Option<Compromise>, Stop> {
    while fitter.step(run)? == Status::Moving {
        if best.is_some_and(|best| best.is_feasible && fitter.bands_wanted() + 2 <= best.bands_met)
        {
            return Ok(None);
        }
    }
    Ok(Some(fitter.into_compromise()))
}

/// The starting design, and then points drawn from ever more of the box around it.
fn starting_point(definition: &Definition, attempt: usize, rng: &mut Random) -> Vec<f64> {
    let spread = (0.2 * attempt as f64).min(1.0);
    definition
        .unit_start()
        .iter()
        .map(|start| start + spread * (rng.random::<f64>() - start))
        .collect()
}
