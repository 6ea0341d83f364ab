//! A search on a study, from its options to the designs that it offers.

use foundation::frame::{Frame, Tables};
use input::Remedy;
use search::morl_db::Policy;
use search::selection::{self, OfferedDesign, Role, Selection};
use search::surrogate::Record;
use search::tolerance::HighestYield;
use search::{Method, Observer, Outcome, Problem, Progress, Run, Settings, Stop};
use suspension::Suspension;

use crate::error::{Error, checked_count};
use crate::sample::design_columns;
use crate::study::{Study, possible_names};
use crate::summary::{OptimizationSummary, SearchEnd, YieldSummary, stem_of};
use crate::toleranced::Toleranced;

/// How many designs a search offers at most.
pub const MOST_OFFERED: usize = 1000;
/// An outside simulator is taken to be slow, so this is its budget unless another is given.
const OUTSIDE_BUDGET: usize = 500;

/// How to search. The default is what the study says.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchOptions {
    /// The method, in place of the study's.
    pub method: Option<Method>,
    /// The most designs to evaluate, in place of the study's budget or the method's own.
    pub evaluations: Option<usize>,
    /// Whether the method searches a network that is trained on a sample.
    pub surrogate: bool,
    /// Whether the best design is then improved for its yield alone.
    pub maximize_yield: bool,
    /// The seed.
    pub seed: u64,
}

/// A search whose options are checked and whose defaults are filled in.
#[derive(Clone, Debug)]
pub struct SearchPlan {
    /// The method.
    pub method: Method,
    /// The most designs that it may evaluate.
    pub budget: usize,
    options: SearchOptions,
    settings: Settings,
    /// The study whose yield is to be maximized, if that is asked for.
    for_yield: Option<Toleranced>,
}

/// What a search found.
#[derive(Debug)]
pub struct Optimization {
    /// The study that was searched.
    pub study: Study,
    /// Its figures.
    pub summary: OptimizationSummary,
    /// The designs that it offers, verified over their whole motion. There is at least one.
    pub selection: Selection,
    /// Where it stood each time that it improved, and at its end.
    pub improvements: Vec<Progress>,
    /// The trained agent, if the method has one.
    pub policy: Option<Policy>,
    /// The surrogates, if it used any.
    pub surrogate: Option<Record>,
    /// The design of the highest yield, if that was looked for.
    pub highest_yield: Option<HighestYield>,
}

impl Study {
    /// Searches for designs that meet the bands. If the observer stops it, the result has the
    /// designs found so far, and its summary says so.
    pub fn optimize(
        &self,
        options: SearchOptions,
        observer: Observer,
    ) -> Result<Optimization, Error> {
        self.carry_out(self.plan(options)?, observer)
    }

    /// Checks a search without starting it.
    pub fn plan(&self, options: SearchOptions) -> Result<SearchPlan, input::Error> {
        self.check_variables()?;
        let settings = self.settings_for(options.surrogate)?;
        let for_yield = options.maximize_yield.then(|| self.toleranced_for_yield()).transpose()?;
        let method = options.method.unwrap_or(self.method);
        let budget = options.evaluations.or(self.evaluations);
        let budget = checked_count(
            "evaluations",
            budget.unwrap_or(self.usual_budget(method, options.surrogate)),
        )?;
        Ok(SearchPlan { method, budget, options, settings, for_yield })
    }

    /// Does the search that was [planned](Self::plan) on this study.
    pub fn carry_out(&self, plan: SearchPlan, observer: Observer) -> Result<Optimization, Error> {
        self.open_simulator()?;
        let mut run = Run::new(self, plan.budget, observer);
        let outcome = if plan.options.surrogate {
            plan.method.search_on_surrogate(&mut run, &plan.settings, plan.options.seed)
        } else {
            selection::hold_back_for_finishing(&mut run);
            plan.method.search(&mut run, &plan.settings, plan.options.seed)
        };
        self.conclude(run, outcome, plan.method, plan.options.seed, plan.for_yield)
    }

    /// Simulates `count` more designs from a trained agent, and ranks them with `earlier` ones.
    pub fn infer(
        &self,
        policy: Policy,
        earlier: &[Vec<f64>],
        count: usize,
        seed: u64,
        observer: Observer,
    ) -> Result<Optimization, Error> {
        self.check_inference(&policy, count)?;
        self.open_simulator()?;
        let mut run = Run::new(self, count, observer);
        for (design, response) in earlier.iter().zip(self.known_responses(earlier)) {
            run.adopt(design, &response);
        }
        let stop = policy.query(&mut run, seed).err();
        let outcome = Outcome { stop, policy: Some(policy), ..Outcome::default() };
        self.conclude(run, outcome, Method::MorlDb, seed, None)
    }

    /// Checks the arguments of [`Self::infer`] without starting it.
    pub fn check_inference(&self, policy: &Policy, count: usize) -> Result<(), input::Error> {
        checked_count("count", count)?;
        let stranger = || {
            input::Error::new("is damaged, or belongs to another study")
                .with_file("agent.json".as_ref())
        };
        if policy.fits(self.definition()) { Ok(()) } else { Err(stranger()) }
    }

    fn toleranced_for_yield(&self) -> Result<Toleranced, input::Error> {
        if self.simulator().is_some() {
            let cause = "this takes over 50,000 simulations, so it needs the built-in solver";
            let remedy = Remedy::command("compare a simulator's designs", "tolerance");
            return Err(input::Error::in_argument("maximize_yield", cause).with(remedy));
        }
        let toleranced = Toleranced::new(self);
        toleranced.check().map(|()| toleranced)
    }

    /// The budget where neither the options nor the study give one.
    fn usual_budget(&self, method: Method, on_surrogate: bool) -> usize {
        let has_own_sample_size = on_surrogate
            && !method.has_local_surrogates(&self.settings)
            && self.settings.surrogate.samples.is_some();
        match self.simulator() {
            Some(_) if !has_own_sample_size => OUTSIDE_BUDGET,
            _ if on_surrogate => method.default_evaluations_on_surrogate(&self.settings),
            _ => method.default_evaluations(),
        }
    }

    /// Selects and verifies the designs to offer from a run that has ended.
    fn conclude(
        &self,
        mut run: Run,
        mut outcome: Outcome,
        method: Method,
        seed: u64,
        for_yield: Option<Toleranced>,
    ) -> Result<Optimization, Error> {
        let selection = selection::select(&mut run, &mut outcome, seed, MOST_OFFERED);
        let Outcome { policy, surrogate, mut stop, .. } = outcome;
        if selection.designs.is_empty() {
            let first = run.first_failure().or(selection.first_refuted.as_ref()).cloned();
            return Err(match (stop, first) {
                (None, Some(first)) => {
                    Error::AllFailed { count: run.progress().evaluations, first }
                }
                (stop, _) => stop.unwrap_or(Stop::Budget).into(),
            });
        }
        let mut highest_yield = None;
        if let (Some(Toleranced { study, tolerances, .. }), None) = (&for_yield, &stop) {
            match HighestYield::find(&mut run, &selection, study, tolerances, seed) {
                Ok(found) => highest_yield = Some(found),
                Err(cause) => stop = Some(cause),
            }
        }

        let progress = verified_progress(&run, &selection);
        let end = SearchEnd { method, seed, progress, first_failure: run.first_failure(), stop };
        let mut summary = OptimizationSummary::new(self, &selection, &end, surrogate.as_ref());
        summary.highest_yield = for_yield
            .zip(highest_yield.as_ref())
            .map(|(study, found)| YieldSummary::new(&study, found));
        let improvements = run.improvements().iter().copied().chain([progress]).collect();
        Ok(Optimization {
            study: self.clone(),
            summary,
            selection,
            improvements,
            policy,
            surrogate,
            highest_yield,
        })
    }
}

/// A run's last progress, with its own account of its designs replaced by their verification.
fn verified_progress(run: &Run, selection: &Selection) -> Progress {
    let (mut progress, best) = (*run.progress(), selection.designs[0].score.merit);
    progress.best = Some(best);
    if !best.is_feasible() || best.bands_met < run.definition().bands() {
        progress.evaluations_to_meet_targets = None;
    }
    let lowest = selection.with_role(Role::LowestMean).map(|offered| offered.score.merit);
    progress.lowest_mean_objective =
        lowest.filter(|merit| merit.is_feasible()).map(|merit| merit.mean_objective);
    progress
}

impl Optimization {
    /// The design to build.
    pub fn best(&self) -> &OfferedDesign {
        &self.selection.designs[0]
    }

    /// The design to build as a suspension, if the built-in solver is the model.
    pub fn best_suspension(&self) -> Option<Suspension> {
        self.study.suspension_with(&self.best().design)
    }

    /// The name of every file that [`Self::design_files`] may have.
    pub fn possible_design_files() -> impl Iterator<Item = String> {
        Role::ALL
            .map(stem_of)
            .into_iter()
            .chain([YieldSummary::STEM.to_owned()])
            .flat_map(possible_names)
    }

    /// The name and the TOML of each design that stands out.
    pub fn design_files(&self) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for offered in &self.selection.designs {
            for &role in &offered.roles {
                files.extend(self.study.design_files(&stem_of(role), &offered.design));
            }
        }
        if let Some(found) = &self.highest_yield {
            files.extend(self.study.design_files(YieldSummary::STEM, &found.design));
        }
        files
    }

    /// The offered designs, a row each, the best one first.
    pub fn designs(&self) -> Frame {
        let (definition, offered) = (self.study.definition(), &self.selection.designs);
        let merits = || offered.iter().map(|own| own.score.merit);
        let roles = |own: &OfferedDesign| {
            Vec::from_iter(own.roles.iter().map(|role| role.name())).join("; ")
        };
        let rows: Vec<_> =
            offered.iter().map(|own| (&own.design[..], &own.score.objectives[..])).collect();
        design_columns(Frame::default().integers("id", 1..=offered.len() as i64), definition, &rows)
            .integers("targets_met", merits().map(|merit| merit.bands_met as i64))
            .integers("k", offered.iter().map(|own| own.k.into()))
            .numbers("mean_objective", merits().map(|merit| merit.mean_objective))
            .numbers("worst_residual", merits().map(|merit| merit.worst_residual))
            .numbers("moved", offered.iter().map(|own| definition.distance_moved(&own.design)))
            .numbers("violation", merits().map(|merit| merit.violation))
            .texts("role", offered.iter().map(roles))
    }
}

impl Tables for Optimization {
    fn tables(&self) -> Vec<(String, Frame)> {
        vec![("designs".into(), self.designs())]
    }
}
