//! The stages that every search on surrogates goes through: simulate, train, and pick designs.

use std::time::Instant;

use super::{Kind, Phase, Record, Sample, Surrogate, Training};
use crate::choice::choose;
use crate::{Definition, Run, Stop};

/// The designs of a surrogate's sample that its export is checked on.
const CHECKED: usize = 32;

/// The stop for a sample that is too small to train on.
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
    let start = Instant::now();
    let before = run.remaining();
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
    let definition = inner.definition();
    let history = inner.history();
    let mut seen = std::collections::HashSet::new();
    let designs = choose(definition, history, shortlist, count)
        .into_iter()
        .map(|chosen| history.design(chosen.row));
    let different = designs.filter(|design| {
        seen.insert(design.iter().map(|value| value.to_bits()).collect::<Vec<_>>())
    });
    different.take(count).map(|design| definition.point_of(&design)).collect()
}
