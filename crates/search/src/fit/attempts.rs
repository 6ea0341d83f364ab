//! Fits from one starting point after another, until one meets every band.

use foundation::random::Random;
use rand::RngExt;

use super::checks::Checks;
use super::fitter::{Compromise, Fitter, Status};
use super::model::Model;
use crate::{Definition, Run, Stop};

/// The share of the budget that is kept for the choice, when not every band can be met.
const SHARE_FOR_CHOICE: f64 = 0.3;

/// Where the attempts start: at the starting design, and then at random points.
pub(crate) struct Starts {
    /// A point of the unit box to try before those.
    first: Option<Vec<f64>>,
    attempts: usize,
    /// The points that the run has evaluated already.
    known: Checks,
}

impl Starts {
    /// At most so many `attempts`, with the point `first` before the others.
    pub fn new(first: Option<Vec<f64>>, attempts: usize) -> Self {
        Self { first, attempts, known: Checks::default() }
    }

    /// The same starts, of which those among the `known` cost no evaluation.
    pub(super) fn knowing(self, known: Checks) -> Self {
        Self { known, ..self }
    }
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

/// The attempt that ended best. `shortlist` holds its row, even if the run stops early.
pub(super) fn best_compromise(
    run: &mut Run,
    starts: Starts,
    rng: &mut Random,
    shortlist: &mut Vec<usize>,
) -> Result<Option<Compromise>, Stop> {
    let definition = run.definition();
    let reserve = (SHARE_FOR_CHOICE * run.remaining() as f64) as usize;
    let mut best: Option<Compromise> = None;
    let mut best_standing = None;
    let musts = definition.band_rows().filter(|rows| rows.band.is_must()).count();
    let complete = Standing { is_feasible: true, musts_met: musts, bands_met: definition.bands() };
    let drawn = (0..).map(|attempt| starting_point(definition, attempt, rng));
    for start in starts.first.into_iter().chain(drawn).take(starts.attempts) {
        let Some(iterate) = starts.known.recall_or_evaluate(run, start)? else { continue };
        let fitter = Fitter::on_model(Model::new(run, iterate)?);
        let to_beat = best_standing.filter(|best: &Standing| best.musts_met == musts);
        if let Some(found) = step_to_end(run, fitter, to_beat)? {
            let standing = Some(Standing::of(&found, definition));
            if standing > best_standing {
                *shortlist = vec![found.model.current.row];
                best = Some(found);
                best_standing = standing;
            }
        }
        if best_standing == Some(complete) || run.remaining() < reserve {
            break;
        }
    }
    Ok(best)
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
