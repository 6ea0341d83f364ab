//! Choosing which of many networks are worth a full cross-validation.
//!
//! Each objective brings its own networks, and most of them end up in no ensemble. A short training
//! on one fold shows which. Linear models cost next to nothing, so they all go on.

use crate::History;
use crate::cross_validation::{CrossValidation, Effort};
use crate::ensemble::Ensemble;
use crate::learners::Learner;
use crate::stage::Stage;

/// So many networks are cross-validated without a screening. Two objectives have no more.
const FEW_NETWORKS: usize = 14;
/// With fewer scored rows in the first fold, luck would decide the screening.
const LEAST_ROWS: usize = 100;
/// The share of an objective's squared error that a network has to remove. Its gains on several
/// objectives add up.
const LEAST_GAIN: f64 = 0.05;

/// Whether a screening would save time, and has enough rows to go by.
pub(crate) fn is_worthwhile(history: &History, candidates: &[Learner]) -> bool {
    let folds = history.split.each_fold();
    let networks = candidates.iter().filter(|candidate| !candidate.is_linear()).count();
    networks > FEW_NETWORKS && folds.len() > 1 && folds[0].scored.len() >= LEAST_ROWS
}

/// The candidates that are useful with the inputs from any of `first_inputs` on. Gives nothing if the
/// work is stopped.
pub(crate) fn screened(
    history: &History,
    candidates: &[Learner],
    first_inputs: &[usize],
    seed: u64,
    stage: &mut Stage,
) -> Option<Vec<Learner>> {
    let mut kept = Vec::new();
    for (index, &first_input) in first_inputs.iter().enumerate() {
        let stage = &mut stage.nth_of(index, first_inputs.len());
        let trial =
            CrossValidation::run(history, candidates, first_input, Effort::Screening, seed, stage)?;
        kept.extend(useful(history, candidates, &trial));
    }
    kept.sort_unstable();
    kept.dedup();
    Some(kept.into_iter().map(|index| candidates[index].clone()).collect())
}

/// Starts with the linear candidates, and adds the network that improves the ensembles most for as
/// long as that is worthwhile.
fn useful(history: &History, candidates: &[Learner], trial: &CrossValidation) -> Vec<usize> {
    let outputs: Vec<_> = (history.objectives.iter().enumerate())
        .map(|(index, objective)| trial.outputs_for(index, objective.width()))
        .collect();
    let error = |objective: usize, allowed: &[usize]| {
        let own = outputs[objective].iter().filter(|(candidate, _)| allowed.contains(candidate));
        Ensemble::select_among(history, objective, own).error
    };
    let (mut kept, mut others): (Vec<_>, Vec<_>) =
        (0..candidates.len()).partition(|&index| candidates[index].is_linear());
    loop {
        let errors: Vec<_> = (0..outputs.len()).map(|objective| error(objective, &kept)).collect();
        let gain = |&network: &usize| {
            let allowed = [&kept[..], &[network]].concat();
            // `max` also turns the NaN of an objective with no error into zero.
            let gain = |&at: &usize| (1.0 - error(at, &allowed) / errors[at]).max(0.0);
            candidates[network].objectives.iter().map(gain).sum::<f64>()
        };
        match others.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((place, gain)) if gain > LEAST_GAIN => kept.push(others.remove(place)),
            _ => return kept,
        }
    }
}
