//! Surrogates and Moving Spheres on bands around a known solution.

use std::ops::ControlFlow;

use foundation::random::stream;
use jounce_search::sampling::latin_hypercube;
use jounce_search::surrogate::{self, Kind, Record};
use jounce_search::{
    Band, Definition, Failure, Method, Objective, Outcome, Problem, Progress, Response, Run,
    Settings, Stop, Variable,
};

const SOLUTION: [f64; 5] = [0.8, 0.3, 0.65, 0.9, 0.15];

/// Four curves that are zero at the solution. The first three variables are a hard point. Designs
/// fail where the second is above `fails_above`, and are infeasible where the first is below 0.78.
struct Bands {
    definition: Definition,
    fails_above: f64,
}

impl Bands {
    fn new(fails_above: f64) -> Self {
        let variable = |at: usize| {
            let hard_point = (at < 3).then_some(0);
            Variable { name: "x".into(), lower: 0.0, upper: 1.0, start: 0.5, hard_point }
        };
        let band = Some(Band::new(vec![-0.08; 3], vec![0.08; 3]));
        let definition = Definition {
            variables: (0..SOLUTION.len()).map(variable).collect(),
            objectives: vec![Objective { name: "curve".into(), band }; 4],
            constraints: vec!["first".into()],
        };
        Self { definition, fails_above }
    }

    fn respond(&self, design: &[f64]) -> Response {
        if design[1] > self.fails_above {
            return Err(Failure("locked".into()));
        }
        let misses: Vec<_> = design.iter().zip(SOLUTION).map(|(x, best)| x - best).collect();
        let curve = |pair: &[f64]| [-1.0, 0.0, 1.0].map(|at| pair[0] + (at + pair[0]) * pair[1]);
        Ok(misses.windows(2).flat_map(curve).chain([0.78 - design[0]]).collect())
    }

    /// The outcome, the progress, and every objective of every real design.
    fn spend(
        &self,
        budget: usize,
        search: impl FnOnce(&mut Run) -> Outcome,
    ) -> (Outcome, Progress, Vec<f64>) {
        let observer = &mut |_: &Progress| ControlFlow::Continue(());
        let mut run = Run::new(self, budget, observer);
        (search(&mut run), *run.progress(), run.history().all_objectives().to_vec())
    }
}

impl Problem for Bands {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        Ok(designs.iter().map(|design| self.respond(design)).collect())
    }
}

fn quick(kind: Kind, seconds: f64) -> Settings {
    let (evaluations, rounds, training_seconds) = (Some(4000), Some(1), Some(seconds));
    let surrogate =
        surrogate::Settings { kind, evaluations, rounds, training_seconds, ..Default::default() };
    let mut settings = Settings { surrogate, ..Settings::default() };
    settings.spheres.candidates = Some(2000);
    settings
}

fn lowest_r2(record: &Record) -> f64 {
    record.qualities[0].objectives.iter().map(|values| values.r2().unwrap()).fold(1.0, f64::min)
}

#[test]
fn every_method_meets_the_bands_through_a_surrogate_within_one_budget() {
    for method in Method::ALL {
        let search = |run: &mut Run| method.search_on_surrogate(run, &quick(Kind::Curves, 0.15), 1);
        let (outcome, progress, _) = Bands::new(0.7).spend(360, search);
        assert!(progress.evaluations_to_meet_targets.is_some(), "{method:?}: {progress:?}");
        assert!(outcome.stop.is_none() && outcome.findings.is_none());
        assert_eq!(outcome.policy.is_some(), method == Method::MorlDb);
        let record = outcome.surrogate.unwrap();
        assert_eq!(
            record.phases.sample.designs + record.phases.validation.designs,
            progress.evaluations
        );
        if method != Method::Spheres {
            assert!(lowest_r2(&record) > 0.98, "{method:?}: {}", lowest_r2(&record));
        }
    }
}

#[test]
fn the_papers_networks_learn_the_objectives() {
    let search =
        |run: &mut Run| Method::MorlDb.search_on_surrogate(run, &quick(Kind::Paper, 0.3), 1);
    let (outcome, progress, _) = Bands::new(1.0).spend(600, search);
    assert!(lowest_r2(&outcome.surrogate.unwrap()) > 0.95);
    assert!(
        progress.best.is_some_and(|best| best.is_feasible() && best.mean_objective < 1.0),
        "{progress:?}"
    );
}

#[test]
fn a_surrogate_keeps_validation_away_from_failures() {
    // The solution lies where designs fail, so only a model of failure holds the search back.
    let search =
        |run: &mut Run| Method::MorlDb.search_on_surrogate(run, &quick(Kind::Curves, 0.15), 2);
    let (_, progress, _) = Bands::new(0.2).spend(600, search);
    // Four fifths of the 500 samples fail.
    assert!((399..450).contains(&progress.failures), "{progress:?}");
}

#[test]
fn noise_gets_no_credit_on_the_held_out_rows() {
    let (problem, mut settings) = (Bands::new(1.0), quick(Kind::Curves, 0.1));
    let mut rows = surrogate::Sample::of_objectives(&problem.definition);
    for row in latin_hypercube(300, 10, &mut stream(0, 0)) {
        rows.push(row[..5].to_vec(), Some(row[5..].to_vec()));
    }
    settings.surrogate.table_rows = Some(rows);
    let (outcome, ..) = problem.spend(5, |run| Method::Fit.search_on_surrogate(run, &settings, 0));
    let record = outcome.surrogate.unwrap();
    assert_eq!((record.phases.sample.designs, record.qualities[0].k.simulated.len()), (1, 30));
    assert!(record.qualities[0].objectives.iter().all(|values| values.r2().unwrap() < 0.15));
}

#[test]
fn a_seed_gives_the_same_designs_on_any_number_of_threads() {
    for (method, kind) in [(Method::Fit, Kind::Curves), (Method::Spheres, Kind::Paper)] {
        let on = |threads, seed| {
            let search = |run: &mut Run| method.search_on_surrogate(run, &quick(kind, 0.02), seed);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Bands::new(0.7).spend(120, search).2)
        };
        assert_eq!(on(1, 7), on(3, 7));
        assert_ne!(on(1, 7), on(1, 8));
    }
}

#[test]
fn each_stage_can_be_interrupted_and_the_sample_stays() {
    let problem = Bands::new(1.0);
    for method in [Method::MorlDb, Method::Spheres] {
        for stage in ["training", "searching"] {
            let observer = &mut |progress: &Progress| match progress.stage {
                Some((name, _)) if name.starts_with(stage) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            let mut run = Run::new(&problem, 120, observer);
            let outcome = method.search_on_surrogate(&mut run, &quick(Kind::Curves, 0.01), 0);
            assert_eq!(outcome.stop, Some(Stop::Interrupted));
            assert_eq!(
                run.history().merits().len(),
                outcome.surrogate.unwrap().phases.sample.designs
            );
        }
    }
}

#[test]
fn tiny_budgets_and_hopeless_problems_end_in_order() {
    for method in Method::ALL {
        for (budget, fails_above) in [(0, 1.0), (1, 1.0), (11, 1.0), (13, 1.0), (60, -1.0)] {
            for kind in [Kind::Curves, Kind::Paper] {
                let search = |run: &mut Run| method.search_on_surrogate(run, &quick(kind, 0.01), 0);
                let (outcome, progress, _) = Bands::new(fails_above).spend(budget, search);
                let trained = !outcome.surrogate.unwrap().qualities.is_empty();
                assert!(progress.evaluations <= budget);
                assert!(
                    trained != matches!(outcome.stop, Some(Stop::Broken(_))),
                    "{method:?} {budget}"
                );
            }
        }
    }
}

#[test]
fn spheres_beat_random_sampling_with_and_without_surrogates() {
    let (problem, settings) = (Bands::new(0.7), quick(Kind::Curves, 0.05));
    for seed in 0..5 {
        let lowest = |search: &dyn Fn(&mut Run) -> Outcome| {
            problem.spend(400, search).1.lowest_mean_objective.unwrap()
        };
        let random = lowest(&|run| {
            run.evaluate(&latin_hypercube(400, SOLUTION.len(), &mut stream(seed, 0))).unwrap();
            Outcome::default()
        });
        let plain = lowest(&|run| Method::Spheres.search(run, &settings, seed));
        let guided = lowest(&|run| Method::Spheres.search_on_surrogate(run, &settings, seed));
        assert!(plain.max(guided) < 0.5 * random, "seed {seed}: {plain} {guided} {random}");
    }
}
