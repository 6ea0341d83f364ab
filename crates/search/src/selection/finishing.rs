//! The descents that follow a search, whatever its method: toward a design that can be built, and,
//! where verification refutes the search's result, back into the bands on the exact problem.

use std::ops::ControlFlow;

use super::verify;
use crate::choice::choose;
use crate::fit::margins::{self, Margins};
use crate::fit::{self, Conflict, Findings, Starts};
use crate::{Merit, Outcome, Problem, Progress, Run, Scatter, Score, Stop};

/// A quick problem's descents may take this many evaluations for each variable, on top of the
/// budget.
const EVALUATIONS_PER_VARIABLE: usize = 250;
/// A slow problem holds this many evaluations back for each variable, up to a share of its budget.
const HELD_BACK_PER_VARIABLE: usize = 6;
const MOST_HELD_BACK_SHARE: f64 = 0.3;
/// On the exact problem, `fit` starts from the refuted design, the starting design, and one more.
const EXACT_ATTEMPTS: usize = 3;
const STAGE: &str = "giving the best design margin";

/// What the descents add to a search.
#[derive(Debug, Default)]
pub(super) struct Finished {
    /// The rows of the designs that they added to the run's history.
    pub rows: Vec<usize>,
    /// The row of the design to build.
    pub buildable: Option<usize>,
    pub conflicts: Vec<Conflict>,
    /// As [`Margins::constraint_half_widths`].
    pub constraint_half_widths: Vec<f64>,
    /// As [`Margins::ample_margins`].
    pub ample_margins: Vec<f64>,
    /// The evaluations that came on top of the run's budget.
    pub extra_evaluations: usize,
}

/// A slow problem's budget is all that it may spend. Call this before the search, so that some of
/// it is left for giving the best design margin. It changes nothing for a quick problem.
pub fn hold_back_for_finishing(run: &mut Run) {
    let problem = run.problem();
    let definition = run.definition();
    let start = definition.design_at(&definition.unit_start());
    if problem.exact().is_none() && problem.scatter(&start) != Scatter::None {
        let most = (MOST_HELD_BACK_SHARE * run.remaining() as f64) as usize;
        // With less than one Jacobian and a few steps, nothing would come of it.
        if most > definition.variables.len() + 4 {
            run.hold_back(most.min(HELD_BACK_PER_VARIABLE * (definition.variables.len() + 1)));
        }
    }
}

/// Runs the descents from the best design of a search, unless that was stopped or has given it margin.
pub(super) fn finish(run: &mut Run, outcome: &mut Outcome, seed: u64) -> Finished {
    let conflicts = outcome.findings.as_ref().map(|findings| findings.conflicts.clone());
    let mut finished = Finished { conflicts: conflicts.unwrap_or_default(), ..Finished::default() };
    if let Some(margins) = outcome.findings.as_ref().and_then(|own| own.margins.clone()) {
        finished.rows.extend(margins.buildable);
        finished.buildable = margins.buildable;
        finished.constraint_half_widths = margins.constraint_half_widths;
        finished.ample_margins = margins.ample_margins;
    } else if let (None, Some(incumbent)) = (&outcome.stop, incumbent(run, outcome)) {
        let ended = finished.go_on_from(run, incumbent, outcome.surrogate.is_some(), seed);
        outcome.stop = ended.err().filter(|stop| *stop != Stop::Budget);
    }
    finished
}

/// Whether objectives decide what is best: some have no band, or no design meets a band.
fn is_chosen_by_objectives(run: &Run) -> bool {
    let definition = run.definition();
    let meets_none = run.progress().best.is_none_or(|best| best.bands_met == 0);
    meets_none || definition.bands() < definition.objectives.len()
}

/// The row of the design to go on from, which stands as well as any.
fn incumbent(run: &Run, outcome: &Outcome) -> Option<usize> {
    let definition = run.definition();
    let history = run.history();
    let shortlist = outcome.findings.as_ref().map(|findings| findings.shortlist.as_slice());
    if is_chosen_by_objectives(run) {
        return choose(definition, history, shortlist, 1).first().map(|chosen| chosen.row);
    }
    let merits = history.merits();
    let centered = (0..merits.len()).min_by(|&a, &b| {
        let a = &merits[a];
        let b = &merits[b];
        a.by_standing(b).then(a.worst_residual.total_cmp(&b.worst_residual))
    })?;
    // The fit's conflicts are those of its first design, so that one's bands are the ones to keep.
    let first = shortlist.and_then(|rows| rows.first().copied());
    first.filter(|&row| merits[row].by_standing(&merits[centered]).is_eq()).or(Some(centered))
}

impl Finished {
    /// Gives the incumbent margin, and fits again on the exact problem if that refutes the result.
    fn go_on_from(
        &mut self,
        run: &mut Run,
        incumbent: usize,
        was_on_surrogate: bool,
        seed: u64,
    ) -> Result<(), Stop> {
        let problem = run.problem();
        let definition = run.definition();
        let design = run.history().design(incumbent);
        let claimed = run.history().merits()[incumbent];
        let start = definition.point_of(&design);
        // An incumbent that was chosen for its objectives stays near where it is.
        let origin =
            if is_chosen_by_objectives(run) { start.clone() } else { definition.unit_start() };
        let Some(exact) = problem.exact() else {
            let has_tolerances = problem.scatter(&design) != Scatter::None;
            if !(claimed.is_feasible() && has_tolerances) {
                return Ok(());
            }
            return self.give_margin(run, problem, start, origin);
        };

        if claimed.is_feasible() {
            self.give_margin(run, problem, start.clone(), origin.clone())?;
        }
        let candidate = self.buildable.map_or(design, |row| run.history().design(row));
        let stands = |merit: Merit| !claimed.is_feasible() || merit.by_standing(&claimed).is_le();
        let is_confirmed =
            verify(problem, &[candidate]).remove(0).is_ok_and(|own| stands(own.score.merit));
        // A surrogate is blind between the samples, so it may have stopped short there.
        let may_miss_between = was_on_surrogate && misses_only_between(problem, run, incumbent)?;
        if is_confirmed && !may_miss_between {
            return Ok(());
        }

        let mut findings = Findings::default();
        let (found, ended) = self.descend(run, &*exact, |inner| {
            let starts = Starts::new(Some(start), EXACT_ATTEMPTS);
            let ended = fit::search_from(inner, starts, seed, &mut findings);
            (findings.shortlist.clone(), ended)
        });
        self.conflicts = findings.conflicts;
        self.buildable = None;
        ended.or_else(|stop| if stop == Stop::Budget { Ok(()) } else { Err(stop) })?;
        match found.first().filter(|&&row| run.history().merits()[row].is_feasible()) {
            Some(&row) => {
                let start = definition.point_of(&run.history().design(row));
                self.give_margin(run, &*exact, start, origin)
            }
            None => Ok(()),
        }
    }

    fn give_margin(
        &mut self,
        run: &mut Run,
        problem: &dyn Problem,
        start: Vec<f64>,
        origin: Vec<f64>,
    ) -> Result<(), Stop> {
        let mut found = Margins::default();
        let (rows, ended) = self.descend(run, problem, |inner| {
            let ended = margins::find(inner, start, origin, &mut found);
            (found.buildable.into_iter().chain(found.centered).collect(), ended)
        });
        self.buildable = found.buildable.and(rows.first().copied());
        self.constraint_half_widths = found.constraint_half_widths;
        self.ample_margins = found.ample_margins;
        ended.or_else(|stop| if stop == Stop::Budget { Ok(()) } else { Err(stop) })
    }

    /// Does some `work` in a run of its own on `problem`, so that its probes stay out of `run`.
    /// The rows that the work returns are copied into `run`, and their new rows are returned.
    fn descend(
        &mut self,
        run: &mut Run,
        problem: &dyn Problem,
        work: impl FnOnce(&mut Run) -> (Vec<usize>, Result<(), Stop>),
    ) -> (Vec<usize>, Result<(), Stop>) {
        let is_quick = run.problem().exact().is_some();
        let variables = problem.definition().variables.len();
        let budget =
            if is_quick { EVALUATIONS_PER_VARIABLE * (variables + 1) } else { run.remaining() };
        let observer = &mut |inner: &Progress| {
            let done = inner.evaluations as f64 / inner.budget.max(1) as f64;
            run.report(STAGE, done).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let mut inner = Run::new(problem, budget, observer);
        let (rows, ended) = work(&mut inner);
        let history = inner.history();
        let scored = |row: usize| {
            let objectives = history.objectives(row).to_vec();
            (history.design(row), Score { objectives, merit: history.merits()[row] })
        };
        let designs: Vec<_> = rows.into_iter().map(scored).collect();
        let spent = *inner.progress();
        let first_failure = inner.first_failure().cloned();

        if is_quick {
            self.extra_evaluations += spent.evaluations;
        } else {
            run.charge(&spent, first_failure);
        }
        let rows: Vec<_> = designs.iter().map(|(design, score)| run.keep(design, score)).collect();
        self.rows.extend(&rows);
        (rows, ended)
    }
}

/// Whether a design has a curve that is inside its band at every sample, and leaves it in between.
fn misses_only_between(problem: &dyn Problem, run: &Run, row: usize) -> Result<bool, Stop> {
    let Ok(response) = problem.simulate(&[run.history().design(row)])?.remove(0) else {
        return Ok(false);
    };
    Ok(problem.definition().band_rows().any(|rows| {
        let worst_sample = rows.band.score(&response[rows.samples.clone()]).1;
        worst_sample <= 1.0 && rows.worst_residual(&response) > 1.0
    }))
}
