//! `jounce compare`: the methods at one budget over several seeds, with k on their pooled designs.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use indexmap::{IndexMap, IndexSet};
use search::contest::{Entrant, Pool, Pooled, Timed, sample_at_random};
use search::surrogate::Phases;
use search::{Definition, History, Observer, Problem, Progress, Run, Stop};
use serde::Serialize;
use study::Study;
use table::Csv;

use super::offer::DESIGNS;
use super::{Common, Resume, check_count, designs, shown};
use crate::store::Record;
use crate::{Error, report};

const MOST_SEEDS: usize = 100;

/// What to compare.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The study file
    pub study: PathBuf,
    /// Any of fit, morl-db, kemoga, spheres and random [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub methods: Vec<Entrant>,
    /// The runs of each method, with seeds from --seed on [default: 5; 3 on a surrogate or an
    /// outside simulator]
    #[arg(long, value_name = "N")]
    pub seeds: Option<usize>,
    /// The real evaluations of each run [default: the study's, or 100000; 2000 on a surrogate; 200
    /// on an outside simulator]
    #[arg(long, value_name = "N")]
    pub evaluations: Option<usize>,
    /// Let each method search a surrogate, and simulate only its sample and most promising designs
    #[arg(long)]
    pub surrogate: bool,
    /// Whether to continue an earlier run.
    #[command(flatten)]
    pub resume: Resume,
}

/// The outcome of a comparison.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The folder that was written.
    pub out: PathBuf,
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
    /// Its file in the folder.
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

/// Writes each method's best design, the pooled designs, the summary and the report.
pub fn run(options: &Options, common: &Common, observer: Observer) -> Result<Summary, Error> {
    let mut study = Study::read(&options.study)?;
    if options.surrogate {
        study.read_surrogate_table()?;
    }
    let (seeds, budget) = sizes(options, &study)?;
    let mut entrants: IndexSet<_> = options.methods.iter().copied().collect();
    if entrants.is_empty() {
        entrants.extend(Entrant::all());
    }
    let files = Entrant::all().map(file_of);
    let files = files.chain([DESIGNS, "summary.json", "report.html"].map(String::from));
    // Stored simulations serve any method and seed, so no option needs to stay the same.
    let record = Record::new("compare", &study, [])?;
    let folder = record.start(common.out.as_deref(), files, options.resume.is_asked)?;
    study.work_in(folder.path(), None, common.delegate.clone())?;

    let mut pool = Pool::new(study.definition());
    let (mut runs, mut stopped, mut failure) = (IndexMap::<_, Vec<_>>::new(), None, None);
    let mut failures = 0;
    let total = seeds * entrants.len();
    // Seed by seed, so that a comparison that is cut short is as even as it can be.
    for turn in 0..total {
        let entrant = entrants[turn % entrants.len()];
        let seed = common.seed.wrapping_add((turn / entrants.len()) as u64);
        let observer = &mut |progress: &Progress| -> ControlFlow<()> {
            let own = (entrant.name(), progress.evaluations as f64 / budget as f64);
            let (evaluations, stage) = (turn * budget + progress.evaluations, progress.stage);
            let stage = stage.or(Some(own));
            observer(&Progress { evaluations, budget: total * budget, stage, ..*progress })
        };
        let (model, start) = (Timed::new(&study), Instant::now());
        let mut run = Run::new(&model, budget, observer);
        let outcome = match entrant {
            Entrant::Random => sample_at_random(&mut run, seed),
            Entrant::Method(method) if options.surrogate => {
                method.search_on_surrogate(&mut run, &study.settings, seed)
            }
            Entrant::Method(method) => method.search(&mut run, &study.settings, seed),
        };
        failures += run.progress().failures;
        failure = failure.or(run.first_failure().cloned());
        if let Some(stop) = &outcome.stop {
            stopped = Some((entrant, stop.clone()));
            break;
        }
        let progress = run.progress();
        runs.entry(entrant).or_default().push(RunSummary {
            seed,
            evaluations: progress.evaluations,
            failures: progress.failures,
            targets_met: progress.best.filter(|best| best.is_feasible()).map(|best| best.bands_met),
            evaluations_to_meet_targets: progress.evaluations_to_meet_targets,
            lowest_mean_objective: progress.lowest_mean_objective,
            seconds: start.elapsed().as_secs_f64(),
            simulation_seconds: model.seconds(),
            phases: outcome.surrogate.as_ref().map(|record| record.phases),
            improvements: run.improvements().to_vec(),
        });
        pool.add(entrant, seed, &run, &outcome, study::MOST_OFFERED);
    }

    let stopped = stopped.map(|(entrant, stop): (_, Stop)| format!("{}: {stop}", entrant.name()));
    let (history, ranked) = (pool.history(), pool.ranked());
    if ranked.is_empty() {
        let failed = failure.map(|first| format!("every design failed; the first: {first}"));
        let early = stopped.map(|cause| format!("{cause}; no run has a result"));
        return Err(Error::NoResult(early.or(failed).unwrap_or_default()));
    }
    let mut methods = IndexMap::new();
    for (entrant, runs) in runs {
        let own: Vec<_> = ranked.iter().filter(|design| design.entrant == entrant).collect();
        if let Some(top) = own.first() {
            folder.write(&file_of(entrant), &study.file_with(&history.design(top.row)))?;
        }
        methods.insert(entrant.name(), MethodSummary::new(history, &own, runs));
    }
    let summary = Summary {
        out: folder.path().to_owned(),
        evaluations: budget,
        surrogate: options.surrogate,
        targets: study.definition().bands(),
        pooled_designs: ranked.len(),
        methods,
        failures,
        first_failure: failure.map(|first| first.to_string()),
        stopped,
    };
    folder.write(DESIGNS, pooled_table(study.definition(), history, &ranked).as_str())?;
    folder.write_summary(&summary)?;
    folder.write("report.html", &report::contest(&study, history, &ranked, &summary))?;
    Ok(summary)
}

/// The seeds, and the budget of a run.
fn sizes(options: &Options, study: &Study) -> Result<(usize, usize), Error> {
    let (seeds, budget) = match study.simulator() {
        Some(_) => (3, 200),
        None if options.surrogate => (3, 2000),
        None => (5, 100_000),
    };
    let seeds = options.seeds.unwrap_or(seeds);
    if !(1..=MOST_SEEDS).contains(&seeds) {
        return Err(Error::option(format!("make --seeds between 1 and {MOST_SEEDS}")));
    }
    let budget = options.evaluations.or(study.evaluations).unwrap_or(budget);
    Ok((seeds, check_count("the evaluations", budget)?))
}

fn file_of(entrant: Entrant) -> String {
    format!("best-{}.toml", entrant.name())
}

fn pooled_table(definition: &Definition, history: &History, ranked: &[Pooled]) -> Csv {
    let figures = ["targets_met", "k", "mean_objective", "violation", "method", "seed"];
    let mut table = Csv::with_header(designs::columns(definition).chain(figures));
    for &Pooled { row, entrant, seed, k } in ranked {
        let (merit, k) = (history.merits()[row], k.map_or(f64::NAN, f64::from));
        table.numbers(&history.design(row)).numbers(history.objectives(row));
        table.numbers(&[merit.bands_met as f64, k, merit.mean_objective, merit.violation]);
        table.text(entrant.name()).text(&seed.to_string()).end_row();
    }
    table
}

impl MethodSummary {
    fn new(history: &History, own: &[&Pooled], runs: Vec<RunSummary>) -> Self {
        let levels = || own.iter().filter_map(|design| design.k);
        let count = |level| levels().filter(|&k| k == level).count();
        let top = own.first().map(|top| TopDesign {
            file: file_of(top.entrant),
            seed: top.seed,
            targets_met: history.merits()[top.row].bands_met,
            k: top.k,
            mean_objective: history.merits()[top.row].mean_objective,
        });
        Self { top, designs_by_k: (0..=levels().max().unwrap_or(-1)).map(count).collect(), runs }
    }

    /// A figure's least value, median and greatest value over the runs. A run without one counts
    /// as `missing`, so that the runs that got somewhere do not speak for all.
    pub fn over_runs(&self, missing: f64, figure: impl Fn(&RunSummary) -> Option<f64>) -> [f64; 3] {
        let mut values: Vec<_> =
            self.runs.iter().map(|run| figure(run).unwrap_or(missing)).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        [values[0], values[last / 2].midpoint(values[last.div_ceil(2)]), values[last]]
    }

    /// The bands met, where a run with no feasible design has met none.
    pub fn bands_met(&self) -> [f64; 3] {
        self.over_runs(0.0, |run| Some(run.targets_met? as f64))
    }

    /// The lowest mean objective, which is infinite in a run with no feasible design.
    pub fn lowest_mean(&self) -> [f64; 3] {
        self.over_runs(f64::INFINITY, |run| run.lowest_mean_objective)
    }

    /// The highest k of its pooled designs, as text.
    pub fn highest_k(&self) -> String {
        self.designs_by_k.len().checked_sub(1).map_or("none".to_owned(), |k| k.to_string())
    }
}

impl Summary {
    /// How many designs failed and why, if any did.
    pub(crate) fn failures_in_words(&self) -> Option<String> {
        let first = self.first_failure.as_ref()?;
        Some(format!("{} designs failed, over all runs; the first: {first}", self.failures))
    }
}

impl super::Summary for Summary {
    fn shortfall(&self) -> Option<String> {
        let infeasible = self.methods.values().all(|method| method.lowest_mean()[0].is_infinite());
        let early =
            self.stopped.as_ref().map(|cause| format!("{cause}; finished runs are written"));
        early.or(infeasible.then(|| "no method found a feasible design".to_owned()))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (budget, pooled) = (self.evaluations, self.pooled_designs);
        writeln!(
            f,
            "Medians over runs of {budget} evaluations; k is among {pooled} pooled designs\n"
        )?;
        let mut row = |[name, runs, bands, mean, k, seconds]: [&str; 6]| {
            let bands = if self.targets > 0 { format!("{bands:>11}") } else { String::new() };
            writeln!(f, "{name:<9}{runs:>5}{bands}{mean:>13}{k:>11}{seconds:>10}")
        };
        row(["method", "runs", "bands met", "lowest mean", "highest k", "seconds"])?;
        for (name, method) in &self.methods {
            let mean = Some(method.lowest_mean()[1]).filter(|mean| mean.is_finite());
            row([
                name,
                &method.runs.len().to_string(),
                &format!("{} of {}", method.bands_met()[1], self.targets),
                &mean.map_or("none".to_owned(), shown),
                &method.highest_k(),
                &shown(method.over_runs(0.0, |run| Some(run.seconds))[1]),
            ])?;
        }
        self.failures_in_words().iter().try_for_each(|line| writeln!(f, "\n{line}"))?;
        write!(f, "\nReport: {}", self.out.join("report.html").display())
    }
}
