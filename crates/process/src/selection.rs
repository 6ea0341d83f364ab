//! Choosing a model for each objective.
//!
//! 1. Many candidates are screened. Those that are left are cross-validated, which gives their
//!    outputs on rows that they have not seen.
//! 2. For each objective, a few candidates are averaged into an ensemble, and that is scored.
//! 3. The same is done without the settings, as a baseline that the ensemble has to beat.
//! 4. The candidates that were picked are trained again on every row.

use foundation::random::stream;
use rayon::prelude::*;

use crate::columns::Encoding;
use crate::cross_validation::{CrossValidation, Effort};
use crate::ensemble::Ensemble;
use crate::learners::{Learner, candidates};
use crate::quality::{QualityModels, Term};
use crate::stage::Stage;
use crate::{History, Skill, screening};

/// The share of the time that a screening takes.
const SCREENING_TIME: f64 = 0.25;

/// The models that were chosen, and how well they predict.
pub(crate) struct Selection {
    candidates: Vec<Learner>,
    /// For each objective, the candidates whose mean is its model.
    members: Vec<Vec<usize>>,
    /// For each objective, that model's skill.
    pub skills: Vec<Skill>,
}

impl Selection {
    /// Chooses and scores each objective's model. Gives nothing if the work is stopped.
    pub fn new(history: &History, seed: u64, stage: &mut Stage) -> Option<Self> {
        let objectives = 0..history.objectives.len();
        let varies = |&objective: &usize| history.objectives[objective].standard_deviation() > 0.0;
        let mut candidates =
            candidates(history, &objectives.clone().filter(varies).collect::<Vec<_>>());

        // The models take every input, and the baseline's only those from the first observed one on.
        let first_observed = history.inputs.settings;
        let has_observed = first_observed < history.inputs.all.len();
        let first_inputs: &[_] = if has_observed { &[0, first_observed] } else { &[0] };
        let mut done = 0.0;
        if screening::is_worthwhile(history, &candidates) {
            done = SCREENING_TIME;
            let stage = &mut stage.part(0.0, done);
            candidates = screening::screened(history, &candidates, first_inputs, seed, stage)?;
        }

        // The baseline has the same candidates. With fewer, a setting that merely follows an observed
        // input would get the credit for what the baseline's models are too stiff to learn.
        let mut stage = stage.part(done, 1.0);
        let mut validate = |index: usize| {
            let stage = &mut stage.nth_of(index, first_inputs.len());
            CrossValidation::run(
                history,
                &candidates,
                first_inputs[index],
                Effort::Full,
                seed,
                stage,
            )
        };
        let full = validate(0)?;
        let observed_alone = if has_observed { Some(validate(1)?) } else { None };

        let mut members = Vec::new();
        let mut skills = Vec::new();
        for objective in objectives {
            let ensemble = Ensemble::select(history, objective, &full);
            let baseline =
                observed_alone.as_ref().map(|alone| Ensemble::select(history, objective, alone));
            let kind = ensemble.kind(&candidates);
            skills.push(Skill::new(history, objective, kind, &ensemble, baseline.as_ref()));
            members.push(ensemble.members);
        }
        Some(Self { candidates, members, skills })
    }

    /// The chosen models of some objectives, trained on every row.
    pub fn refit(&self, history: &History, objectives: &[usize], seed: u64) -> QualityModels {
        // A candidate that serves several objectives is trained once.
        let mut needed: Vec<_> =
            objectives.iter().flat_map(|&objective| self.members[objective].clone()).collect();
        needed.sort_unstable();
        needed.dedup();

        let encoding = Encoding::new(&history.inputs.all, &history.rows);
        let features = encoding.features(&history.rows);
        let every_row: Vec<_> = (0..history.places.len()).collect();
        let train = |&candidate: &usize| {
            let random = &mut stream(seed, candidate as u64);
            self.candidates[candidate].train(history, &every_row, &features, 1.0, random)
        };
        let networks = needed.par_iter().with_max_len(1).map(train).collect();

        let mut terms = Vec::new();
        for &objective in objectives {
            // Both lists are sorted, so an entry's place is the count of those below it.
            let term = |&member: &usize| Term {
                network: needed.partition_point(|&other| other < member),
                output: self.candidates[member]
                    .objectives
                    .partition_point(|&other| other < objective),
            };
            terms.push(self.members[objective].iter().map(term).collect());
        }
        QualityModels { encoding, networks, terms }
    }
}
