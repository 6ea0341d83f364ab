//! Sample, train, search the surrogate, validate. Only the first and the last use the real model.

use std::ops::ControlFlow;
use std::time::Instant;

use super::model::Training;
use super::{Kind, Phase, Record, Sample, Surrogate};
use crate::choice::choose;
use crate::sampling::{latin_hypercube, stream};
use crate::{Definition, Method, Outcome, Progress, Run, Settings, Stop};

/// The designs of a surrogate's sample that its export is checked on.
const CHECKED: usize = 32;

/// Spends `run` on a surrogate of the whole box. `outcome` becomes that of the last search on it.
pub(crate) fn search(
    method: Method,
    run: &mut Run,
    settings: &Settings,
    seed: u64,
    record: &mut Record,
    outcome: &mut Outcome,
) -> Result<(), Stop> {
    let (definition, own) = (run.definition(), &settings.surrogate);
    let plan = own.plan(run.remaining());
    let mut sample = match (&own.table_rows, &own.table) {
        (Some(rows), _) => rows.clone(),
        (None, Some(table)) => {
            return Err(Stop::Broken(format!("{} has not been read", table.display())));
        }
        (None, None) => own.kind.empty_sample(definition),
    };
    let mut points =
        latin_hypercube(plan.samples, definition.variables.len(), &mut stream(seed, 0));
    // So that the result is never worse than the starting design. With a table, it costs a validation.
    let mut left = plan.validated;
    if let Some(first) = points.first_mut() {
        *first = definition.unit_start();
    } else if left > 1 {
        left -= 1;
        points.push(definition.unit_start());
    }
    simulate(run, &points, &mut sample, &mut record.phases.sample)?;
    if sample.rows() < Sample::LEAST {
        return Err(too_few_rows());
    }

    let (kind, seconds, drawn) = (own.kind, own.training_seconds, sample.rows.len());
    let training = Training { kind, seconds, rounds: plan.rounds, local: false, drawn, seed };
    let evaluations = own.evaluations.unwrap_or(plan.evaluations.min(method.default_evaluations()));
    for round in 0..plan.rounds {
        let surrogate = train(run, &sample, training, record)?;
        let start = Instant::now();
        let observer = &mut |inner: &Progress| {
            let done = inner.evaluations as f64 / inner.budget as f64;
            run.report(SEARCHING, done).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        let mut inner = Run::new(&surrogate, evaluations, observer);
        *outcome = method.search(&mut inner, settings, seed.wrapping_add(round as u64));
        // A fit's rows and conflicts are the surrogate's, and no result.
        let shortlist = outcome.findings.take().map(|findings| findings.shortlist);
        let count = if outcome.stop.is_some() { 0 } else { left / (plan.rounds - round) };
        let points = most_promising(&inner, shortlist.as_deref(), count);
        record.phases.search.add(start, inner.progress().evaluations);
        outcome.stop.take().map_or(Ok(()), Err)?;
        left -= points.len();
        simulate(run, &points, &mut sample, &mut record.phases.validation)?;
    }
    Ok(())
}

pub(crate) fn too_few_rows() -> Stop {
    let least = Sample::LEAST;
    Stop::Broken(format!(
        "a surrogate needs a sample of {least} designs with a result; allow more evaluations"
    ))
}

/// The stage at which a method works on a surrogate.
pub(crate) const SEARCHING: &str = "searching the surrogate";

impl Kind {
    /// A sample that keeps what this kind learns.
    pub(crate) fn empty_sample(self, definition: &Definition) -> Sample {
        match self {
            Self::Curves => Sample::of_curves(definition),
            Self::Paper => Sample::of_objectives(definition),
        }
    }
}

/// Adds points of the unit box to a sample, and their effort to a phase.
pub(crate) fn simulate(
    run: &mut Run,
    points: &[Vec<f64>],
    sample: &mut Sample,
    phase: &mut Phase,
) -> Result<(), Stop> {
    let (start, before) = (Instant::now(), run.remaining());
    let ended = sample.simulate(run, points);
    phase.add(start, before - run.remaining());
    ended
}

/// Trains a surrogate under the run's observer, and records its quality and the effort.
pub(crate) fn train(
    run: &mut Run,
    sample: &Sample,
    training: Training,
    record: &mut Record,
) -> Result<Surrogate, Stop> {
    let start = Instant::now();
    let trained =
        Surrogate::train(sample, training, |done| run.report("training the surrogate", done));
    record.phases.training.add(start, sample.rows());
    let (surrogate, quality) = trained?;
    record.qualities.push(quality);
    let designs: Vec<_> =
        sample.rows.iter().take(CHECKED).map(|(design, _)| design.clone()).collect();
    record.last = Some(surrogate.portable(&designs));
    Ok(surrogate)
}

/// At most `count` different points of the unit box, from the top of a run on a surrogate.
pub(crate) fn most_promising(
    inner: &Run,
    shortlist: Option<&[usize]>,
    count: usize,
) -> Vec<Vec<f64>> {
    if count == 0 {
        return Vec::new();
    }
    let (definition, history) = (inner.definition(), inner.history());
    let mut seen = std::collections::HashSet::new();
    let designs = choose(definition, history, shortlist, count)
        .into_iter()
        .map(|chosen| history.design(chosen.row));
    let different = designs.filter(|design| {
        seen.insert(design.iter().map(|value| value.to_bits()).collect::<Vec<_>>())
    });
    let to_unit = |design: Vec<f64>| {
        definition
            .variables
            .iter()
            .zip(design)
            .map(|(variable, value)| variable.to_unit(value))
            .collect()
    };
    different.take(count).map(to_unit).collect()
}
