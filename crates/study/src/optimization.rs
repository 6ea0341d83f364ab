//! A search on a study, from its options to the designs that it offers.

use search::morl_db::Policy;
use search::selection::{self, OfferedDesign, Selection};
use search::surrogate::Record;
use search::tolerance::HighestYield;
use search::{Failure, Method, Observer, Outcome, Progress, Run, Stop};

use crate::{Study, Toleranced};

/// How many designs a search offers at most.
pub const MOST_OFFERED: usize = 1000;

/// How to search.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchOptions {
    /// The method.
    pub method: Method,
    /// The most designs that the method may evaluate.
    pub budget: usize,
    /// Whether the method searches a network that is trained on a sample.
    pub on_surrogate: bool,
    /// The seed.
    pub seed: u64,
}

/// What a search found.
#[derive(Debug)]
pub struct Optimization {
    /// How it searched.
    pub options: SearchOptions,
    /// The designs that it offers, verified over their whole motion. There is at least one.
    pub selection: Selection,
    /// Where it stood at its end.
    pub progress: Progress,
    /// Where it stood each time that it improved.
    pub improvements: Vec<Progress>,
    /// Why the first design that failed did so.
    pub first_failure: Option<Failure>,
    /// The trained agent, if the method has one.
    pub policy: Option<Policy>,
    /// The surrogates, if it used any.
    pub surrogate: Option<Record>,
    /// The design of the highest yield, if that was looked for.
    pub highest_yield: Option<HighestYield>,
    /// What stopped it, unless it ended by itself or with its budget.
    pub stop: Option<Stop>,
}

/// Why a search has no design to offer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoDesign {
    /// It was stopped before any design had a result.
    #[error("{0}")]
    Stopped(Stop),
    /// Every design failed.
    #[error("all {count} designs failed; the first: {first}")]
    AllFailed {
        /// How many were evaluated.
        count: usize,
        /// The cause of the first failure.
        first: Failure,
    },
}

impl Study {
    /// Searches for designs that meet the bands. With this study as `for_yield`, it then raises the
    /// best design's yield as far as it goes.
    pub fn optimize(
        &self,
        options: SearchOptions,
        for_yield: Option<&Toleranced>,
        observer: Observer,
    ) -> Result<Optimization, NoDesign> {
        let mut run = Run::new(self, options.budget, observer);
        let outcome = if options.on_surrogate {
            options.method.search_on_surrogate(&mut run, &self.settings, options.seed)
        } else {
            selection::hold_back_for_finishing(&mut run);
            options.method.search(&mut run, &self.settings, options.seed)
        };
        Optimization::conclude(run, outcome, options, for_yield)
    }

    /// Simulates `count` more designs from a trained agent, and ranks them with `earlier` ones.
    pub fn infer(
        &self,
        policy: Policy,
        earlier: &[Vec<f64>],
        count: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<Optimization, NoDesign> {
        let mut run = Run::new(self, count, observer);
        for (design, response) in earlier.iter().zip(self.known_responses(earlier)) {
            run.adopt(design, &response);
        }
        let stop = policy.query(&mut run, seed).err();
        let outcome = Outcome { stop, policy: Some(policy), ..Outcome::default() };
        let options =
            SearchOptions { method: Method::MorlDb, budget: count, on_surrogate: false, seed };
        Optimization::conclude(run, outcome, options, None)
    }
}

impl Optimization {
    fn conclude(
        mut run: Run,
        mut outcome: Outcome,
        options: SearchOptions,
        for_yield: Option<&Toleranced>,
    ) -> Result<Self, NoDesign> {
        let selection = selection::select(&mut run, &mut outcome, options.seed, MOST_OFFERED);
        let Outcome { policy, surrogate, mut stop, .. } = outcome;
        let Some(best) = selection.designs.first() else {
            let count = run.progress().evaluations;
            let first = run.first_failure().or(selection.first_refuted.as_ref()).cloned();
            return Err(match (stop, first) {
                (None, Some(first)) => NoDesign::AllFailed { count, first },
                (stop, _) => NoDesign::Stopped(stop.unwrap_or(Stop::Budget)),
            });
        };
        let mut highest_yield = None;
        if let (Some(Toleranced { study, tolerances, .. }), None) = (for_yield, &stop) {
            match HighestYield::find(&mut run, &selection, study, tolerances, options.seed) {
                Ok(found) => highest_yield = Some(found),
                Err(cause) => stop = Some(cause),
            }
        }

        // The search's own account of its designs gives way to their verification.
        let (mut progress, merit) = (*run.progress(), best.score.merit);
        progress.best = Some(merit);
        if !merit.is_feasible() || merit.bands_met < run.definition().bands() {
            progress.evaluations_to_meet_targets = None;
        }
        let lowest =
            selection.with_role(selection::Role::LowestMean).map(|offer| offer.score.merit);
        progress.lowest_mean_objective =
            lowest.filter(|merit| merit.is_feasible()).map(|merit| merit.mean_objective);
        let (improvements, first_failure) =
            (run.improvements().to_vec(), run.first_failure().cloned());
        Ok(Self {
            options,
            selection,
            progress,
            improvements,
            first_failure,
            policy,
            surrogate,
            highest_yield,
            stop,
        })
    }

    /// The design to build.
    pub fn best(&self) -> &OfferedDesign {
        &self.selection.designs[0]
    }
}
