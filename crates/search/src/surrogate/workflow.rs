//! Sample, train, search the surrogate, validate. Only the first and the last use the real model.

use std::ops::ControlFlow;
use std::time::Instant;

use foundation::random::stream;

use super::stages::{SEARCHING, most_promising, simulate, too_few_rows, train};
use super::{Record, Sample, Settings, Training};
use crate::sampling::latin_hypercube;
use crate::{Outcome, Progress, Run, Stop};

/// Spends `run` on a surrogate of the whole box. `method` searches the surrogate with a seed, for
/// up to `most_evaluations` unless the settings give a number. `outcome` becomes that of its last
/// search.
pub(crate) fn search(
    run: &mut Run,
    settings: &Settings,
    method: impl Fn(&mut Run, u64) -> Outcome,
    most_evaluations: usize,
    seed: u64,
    record: &mut Record,
    outcome: &mut Outcome,
) -> Result<(), Stop> {
    let definition = run.definition();
    let plan = settings.plan(run.remaining());
    let mut sample = match (&settings.table_rows, &settings.table) {
        (Some(rows), _) => rows.clone(),
        (None, Some(table)) => {
            return Err(Stop::Broken(format!("{} has not been read", table.display())));
        }
        (None, None) => settings.kind.empty_sample(definition),
    };
    let mut points =
        latin_hypercube(plan.samples, definition.variables.len(), &mut stream(seed, 0));
    // The starting design is always simulated, so that the result is never worse. With a table in
    // place of a sample, it costs a validation.
    let mut validations_left = plan.validated;
    if let Some(first) = points.first_mut() {
        *first = definition.unit_start();
    } else if validations_left > 1 {
        validations_left -= 1;
        points.push(definition.unit_start());
    }
    simulate(run, &points, &mut sample, &mut record.phases.sample)?;
    if sample.rows() < Sample::LEAST {
        return Err(too_few_rows());
    }

    let training = Training {
        kind: settings.kind,
        seconds: settings.training_seconds,
        rounds: plan.rounds,
        local: false,
        drawn: sample.rows.len(),
        seed,
    };
    let evaluations = settings.evaluations.unwrap_or(plan.evaluations.min(most_evaluations));
    for round in 0..plan.rounds {
        let surrogate = train(run, &sample, training, record)?;
        let start = Instant::now();
        let observer = &mut |inner: &Progress| {
            let done = inner.evaluations as f64 / inner.budget as f64;
            run.report(SEARCHING, done).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let mut inner = Run::new(&surrogate, evaluations, observer);
        *outcome = method(&mut inner, seed.wrapping_add(round as u64));
        // What a fit finds holds for the surrogate only, so it is taken out of the outcome. Its
        // shortlist still says which designs to validate.
        let shortlist = outcome.findings.take().map(|findings| findings.shortlist);
        let count =
            if outcome.stop.is_some() { 0 } else { validations_left / (plan.rounds - round) };
        let points = most_promising(&inner, shortlist.as_deref(), count);
        record.phases.search.add(start, inner.progress().evaluations);
        if let Some(stop) = outcome.stop.take() {
            return Err(stop);
        }
        validations_left -= points.len();
        simulate(run, &points, &mut sample, &mut record.phases.validation)?;
    }
    Ok(())
}
