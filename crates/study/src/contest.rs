//! The methods at one budget over several seeds, with k on their pooled designs.

use std::time::Instant;

use foundation::frame::{Frame, Tables};
use indexmap::{IndexMap, IndexSet};
use search::contest::{Entrant, Pool, Pooled, Timed, sample_at_random};
use search::surrogate::Phases;
use search::{Failure, Observer, Outcome, Problem, Progress, Run, Score, Settings, Stop};
use serde::Serialize;

use crate::error::{Error, checked_count};
use crate::optimization::MOST_OFFERED;
use crate::sample::design_columns;
use crate::study::{Study, possible_names};

const MOST_SEEDS: usize = 100;

/// What to compare.
#[derive(Clone, Debug, Default)]
pub struct ContestOptions {
    /// The methods. With none, all are compared.
    pub methods: Vec<Entrant>,
    /// How many runs each gets. The default is 5, or 3 on a surrogate or an outside simulator.
    pub seeds: Option<usize>,
    /// The real evaluations of each run. The default is the study's budget, or else 100,000; 2,000
    /// on a surrogate; or 200 on an outside simulator.
    pub evaluations: Option<usize>,
    /// Whether each method searches a surrogate.
    pub surrogate: bool,
    /// The seed of each method's first run. The others count up from it.
    pub seed: u64,
}

/// The methods' results, side by side.
#[derive(Debug)]
pub struct Contest {
    /// The study that they searched.
    pub study: Study,
    /// The figures.
    pub summary: ContestSummary,
    /// Every run's top designs, the best first.
    pub designs: Vec<ContestDesign>,
}

/// One of the designs that were ranked together.
#[derive(Clone, Debug)]
pub struct ContestDesign {
    /// Its variables.
    pub design: Vec<f64>,
    /// Its verified score.
    pub score: Score,
    /// Who found it.
    pub entrant: Entrant,
    /// The first seed with which it was found.
    pub seed: u64,
    /// Its k among the feasible designs. An infeasible one has none.
    pub k: Option<i32>,
}

/// A figure over a method's runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverRuns {
    /// Its least value.
    pub least: f64,
    /// Its middle value, or the mean of the two middle ones.
    pub median: f64,
    /// Its greatest value.
    pub greatest: f64,
}

/// The outcome of a comparison.
#[derive(Clone, Debug, Serialize)]
pub struct ContestSummary {
    /// The most designs that a run could give to the real model.
    pub evaluations: usize,
    /// Whether the methods searched surrogates.
    pub surrogate: bool,
    /// How many bands the study has.
    pub targets: usize,
    /// How many designs were ranked together.
    pub pooled_designs: usize,
    /// Each method that finished a run, by name.
    pub methods: IndexMap<&'static str, MethodSummary>,
    /// How many designs failed, in all runs together.
    pub failures: usize,
    /// Why the first of those failed.
    pub first_failure: Option<String>,
    /// Why the comparison ended early, if it did.
    pub stopped: Option<String>,
}

/// One method over its seeds.
#[derive(Clone, Debug, Serialize)]
pub struct MethodSummary {
    /// Its best design in the pool, unless all of its designs failed.
    pub top: Option<TopDesign>,
    /// How many of its pooled designs have k = 0, 1 and so on, up to its highest.
    pub designs_by_k: Vec<usize>,
    /// Its finished runs.
    pub runs: Vec<RunSummary>,
}

/// A method's best design.
#[derive(Clone, Debug, Serialize)]
pub struct TopDesign {
    /// The name of its file when it is saved.
    pub file: String,
    /// The seed that found it.
    pub seed: u64,
    /// How many bands it meets.
    pub targets_met: usize,
    /// Its k in the pool; none if it is infeasible.
    pub k: Option<i32>,
    /// The mean of its objectives.
    pub mean_objective: f64,
}

/// One method with one seed.
#[derive(Clone, Debug, Serialize)]
pub struct RunSummary {
    /// The seed.
    pub seed: u64,
    /// The designs given to the real model. A method may end short of its budget.
    pub evaluations: usize,
    /// The designs among them that failed.
    pub failures: usize,
    /// The most bands that a feasible design met.
    pub targets_met: Option<usize>,
    /// The evaluation at which every band was first met.
    pub evaluations_to_meet_targets: Option<usize>,
    /// The lowest mean objective of any feasible design.
    pub lowest_mean_objective: Option<f64>,
    /// The search's wall time.
    pub seconds: f64,
    /// The part of it spent in the real model.
    pub simulation_seconds: f64,
    /// The effort of each phase, on a surrogate.
    pub phases: Option<Phases>,
    /// Where the run stood at each improvement.
    #[serde(skip)]
    pub improvements: Vec<Progress>,
}

impl Study {
    /// Runs each method at one budget over several seeds, and ranks their designs together. If the
    /// observer stops it, the result has the runs that were finished.
    pub fn compare_methods(
        &self,
        options: &ContestOptions,
        observer: Observer,
    ) -> Result<Contest, Error> {
        let (seeds, budget) = self.check_contest(options)?;
        let settings = self.settings_for(options.surrogate)?;
        self.open_simulator()?;
        let mut entrants: IndexSet<_> = options.methods.iter().copied().collect();
        if entrants.is_empty() {
            entrants.extend(Entrant::all());
        }
        // Seed by seed, so that a comparison that is cut short is as even as it can be.
        let seeds = (0..seeds as u64).map(|index| options.seed.wrapping_add(index));
        let schedule: Vec<_> =
            seeds.flat_map(|seed| entrants.iter().map(move |&entrant| (entrant, seed))).collect();

        let mut pool = Pool::new(self.definition());
        let mut runs = IndexMap::<_, Vec<_>>::new();
        let (mut evaluations, mut failures) = (0, 0);
        let (mut first_failure, mut stopped) = (None::<Failure>, None);
        for (finished, &(entrant, seed)) in schedule.iter().enumerate() {
            let of_run = &mut |own: &Progress| {
                let stage =
                    own.stage.or(Some((entrant.name(), own.evaluations as f64 / budget as f64)));
                let evaluations = finished * budget + own.evaluations;
                observer(&Progress { evaluations, budget: schedule.len() * budget, stage, ..*own })
            };
            let (model, start) = (Timed::new(self), Instant::now());
            let mut run = Run::new(&model, budget, of_run);
            let outcome = search(entrant, &mut run, &settings, options.surrogate, seed);
            evaluations += run.progress().evaluations;
            failures += run.progress().failures;
            first_failure = first_failure.or(run.first_failure().cloned());
            if let Some(stop) = &outcome.stop {
                stopped = Some(format!("{}: {stop}", entrant.name()));
                break;
            }
            let seconds = start.elapsed().as_secs_f64();
            runs.entry(entrant).or_default().push(RunSummary::new(
                seed,
                &run,
                &outcome,
                seconds,
                model.seconds(),
            ));
            pool.add(entrant, seed, &run, &outcome, MOST_OFFERED);
        }

        let designs = ranked_designs(&pool);
        if designs.is_empty() {
            return Err(match (stopped, first_failure) {
                (None, Some(first)) => Error::AllFailed { count: evaluations, first },
                (cause, _) => {
                    Stop::Broken(format!("{}; no run has a result", cause.unwrap_or_default()))
                        .into()
                }
            });
        }
        let methods = runs.into_iter().map(|(entrant, runs)| {
            (entrant.name(), MethodSummary::new(self, entrant, &designs, runs))
        });
        let summary = ContestSummary {
            evaluations: budget,
            surrogate: options.surrogate,
            targets: self.definition().bands(),
            pooled_designs: designs.len(),
            methods: methods.collect(),
            failures,
            first_failure: first_failure.map(|first| first.to_string()),
            stopped,
        };
        Ok(Contest { study: self.clone(), summary, designs })
    }

    /// Checks a comparison without starting it, and returns its number of seeds and the budget of a run.
    pub fn check_contest(&self, options: &ContestOptions) -> Result<(usize, usize), input::Error> {
        self.check_variables()?;
        self.settings_for(options.surrogate)?;
        let (usual_seeds, usual_budget) = match self.simulator() {
            Some(_) => (3, 200),
            None if options.surrogate => (3, 2000),
            None => (5, 100_000),
        };
        let seeds = options.seeds.unwrap_or(usual_seeds);
        if !(1..=MOST_SEEDS).contains(&seeds) {
            return Err(input::Error::in_argument(
                "seeds",
                format!("make this between 1 and {MOST_SEEDS}"),
            ));
        }
        let budget = options.evaluations.or(self.evaluations).unwrap_or(usual_budget);
        Ok((seeds, checked_count("evaluations", budget)?))
    }
}

fn search(
    entrant: Entrant,
    run: &mut Run,
    settings: &Settings,
    on_surrogate: bool,
    seed: u64,
) -> Outcome {
    match entrant {
        Entrant::Random => sample_at_random(run, seed),
        Entrant::Method(method) if on_surrogate => method.search_on_surrogate(run, settings, seed),
        Entrant::Method(method) => method.search(run, settings, seed),
    }
}

fn ranked_designs(pool: &Pool) -> Vec<ContestDesign> {
    let history = pool.history();
    let design = |Pooled { row, entrant, seed, k }| {
        let score =
            Score { objectives: history.objectives(row).into(), merit: history.merits()[row] };
        ContestDesign { design: history.design(row), score, entrant, seed, k }
    };
    pool.ranked().into_iter().map(design).collect()
}

fn stem_of(entrant: Entrant) -> String {
    format!("best-{}", entrant.name())
}

impl Contest {
    /// The name of every file that [`Self::design_files`] may have.
    pub fn possible_design_files() -> impl Iterator<Item = String> {
        Entrant::all().map(stem_of).flat_map(possible_names)
    }

    /// The name and the TOML of each method's best design.
    pub fn design_files(&self) -> Vec<(String, String)> {
        let tops = Entrant::all()
            .filter_map(|entrant| self.designs.iter().find(|own| own.entrant == entrant));
        tops.flat_map(|top| self.study.design_files(&stem_of(top.entrant), &top.design)).collect()
    }
}

impl Tables for Contest {
    fn tables(&self) -> Vec<(String, Frame)> {
        let designs = || self.designs.iter();
        let rows: Vec<_> =
            designs().map(|own| (&own.design[..], &own.score.objectives[..])).collect();
        let frame = design_columns(Frame::default(), self.study.definition(), &rows)
            .integers("targets_met", designs().map(|own| own.score.merit.bands_met as i64))
            .numbers("k", designs().map(|own| own.k.map_or(f64::NAN, f64::from)))
            .numbers("mean_objective", designs().map(|own| own.score.merit.mean_objective))
            .numbers("violation", designs().map(|own| own.score.merit.violation))
            .texts("method", designs().map(|own| own.entrant.name()))
            // A seed may have more digits than a number keeps.
            .texts("seed", designs().map(|own| own.seed.to_string()));
        vec![("designs".into(), frame)]
    }
}

impl RunSummary {
    fn new(seed: u64, run: &Run, outcome: &Outcome, seconds: f64, simulation_seconds: f64) -> Self {
        let progress = run.progress();
        Self {
            seed,
            evaluations: progress.evaluations,
            failures: progress.failures,
            targets_met: progress.best.filter(|best| best.is_feasible()).map(|best| best.bands_met),
            evaluations_to_meet_targets: progress.evaluations_to_meet_targets,
            lowest_mean_objective: progress.lowest_mean_objective,
            seconds,
            simulation_seconds,
            phases: outcome.surrogate.as_ref().map(|record| record.phases),
            improvements: run.improvements().to_vec(),
        }
    }

    /// The seconds of the method's own work, which is neither simulating nor training surrogates.
    pub fn own_seconds(&self) -> f64 {
        self.seconds
            - self.simulation_seconds
            - self.phases.map_or(0.0, |phases| phases.training.seconds)
    }
}

impl MethodSummary {
    fn new(
        study: &Study,
        entrant: Entrant,
        ranked: &[ContestDesign],
        runs: Vec<RunSummary>,
    ) -> Self {
        let own = || ranked.iter().filter(|design| design.entrant == entrant);
        let levels = || own().filter_map(|design| design.k);
        let count = |level| levels().filter(|&k| k == level).count();
        let top = own().next().map(|top| TopDesign {
            file: study.design_file(&stem_of(entrant)),
            seed: top.seed,
            targets_met: top.score.merit.bands_met,
            k: top.k,
            mean_objective: top.score.merit.mean_objective,
        });
        Self { top, designs_by_k: (0..=levels().max().unwrap_or(-1)).map(count).collect(), runs }
    }

    /// A figure over the runs. A run without one counts as `missing`, so that the runs that got
    /// somewhere do not speak for all.
    pub fn over_runs(&self, missing: f64, figure: impl Fn(&RunSummary) -> Option<f64>) -> OverRuns {
        let mut values: Vec<_> =
            self.runs.iter().map(|run| figure(run).unwrap_or(missing)).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        OverRuns { least: values[0], median, greatest: values[last] }
    }

    /// The bands met, where a run with no feasible design has met none.
    pub fn bands_met(&self) -> OverRuns {
        self.over_runs(0.0, |run| Some(run.targets_met? as f64))
    }

    /// The lowest mean objective, which is infinite in a run with no feasible design.
    pub fn lowest_mean(&self) -> OverRuns {
        self.over_runs(f64::INFINITY, |run| run.lowest_mean_objective)
    }

    /// The highest k of its pooled designs, as text.
    pub fn highest_k(&self) -> String {
        self.designs_by_k.len().checked_sub(1).map_or("none".to_owned(), |k| k.to_string())
    }
}
