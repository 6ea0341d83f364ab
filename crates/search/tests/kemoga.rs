//! KEMOGA on bands around a known solution.

mod bands;

use std::ops::ControlFlow;

use bands::Bands;
use jounce_search::kemoga::{Fitness, Settings, search};
use jounce_search::{Preset, Progress, Run};

impl Bands {
    fn optimize(&self, settings: &Settings, budget: usize, seed: u64) -> (Progress, Vec<f64>) {
        self.spend(budget, |run| assert_eq!(search(run, settings, seed), Ok(())))
    }
}

#[test]
fn a_small_budget_meets_bands_that_random_designs_miss() {
    let (problem, budget) = (Bands::new(1.0, 0.0), 2000);
    let unbred = Settings { population: Some(budget), ..Settings::default() };
    for seed in 0..3 {
        assert!(problem.optimize(&unbred, budget, seed).0.lowest_mean_objective.unwrap() > 0.5);
        for fitness in [Fitness::K, Fitness::KEpsilon] {
            let settings = Settings { fitness: Some(fitness), ..Settings::default() };
            let best = problem.optimize(&settings, budget, seed).0.best.unwrap();
            assert!(best.bands_met == 5 && best.mean_objective < 0.05, "seed {seed}: {best:?}");
        }
    }
}

#[test]
fn a_few_bands_are_met_and_not_traded_off() {
    for curves in 1..4 {
        let (progress, _) = Bands::of(curves, 1.0, 0.0).optimize(&Settings::default(), 2000, 0);
        assert_eq!(progress.best.unwrap().bands_met, curves);
    }
}

#[test]
fn the_population_leaves_failed_and_infeasible_designs_behind() {
    let (progress, _) = Bands::new(0.4, 0.79).optimize(&Settings::default(), 3000, 0);
    assert!(progress.evaluations_to_meet_targets.is_some(), "{progress:?}");
    assert!((1..600).contains(&progress.failures), "{progress:?}");
    // Hardly a random design is feasible here, so violations must show the way.
    let (progress, _) = Bands::new(1.0, 0.9999).optimize(&Settings::default(), 600, 0);
    assert!(progress.best.unwrap().is_feasible(), "{progress:?}");
}

#[test]
fn the_paper_preset_improves_on_its_first_generation() {
    let settings = Settings { preset: Preset::Paper, ..Settings::default() };
    let (_, objectives) = Bands::new(1.0, 0.0).optimize(&settings, 8000, 0);
    let sums: Vec<f64> = objectives.chunks(400 * 5).map(|all| all.iter().sum()).collect();
    assert!(sums[19] < 0.7 * sums[0], "{sums:?}");
}

#[test]
fn a_seed_gives_the_same_designs_on_any_number_of_threads() {
    let settings = Settings { population: Some(300), ..Settings::default() };
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Bands::new(0.9, 0.1).optimize(&settings, 2000, seed))
    };
    assert_eq!(on(1, 7), on(3, 7));
    assert_ne!(on(1, 7), on(1, 8));
}

#[test]
fn tiny_budgets_and_hopeless_problems_spend_exactly_their_budget() {
    for budget in [0, 1, 2, 11, 57] {
        Bands::of(2, 1.0, 0.0).optimize(&Settings::default(), budget, 0);
        assert_eq!(Bands::new(-1.0, 0.0).optimize(&Settings::default(), budget, 0).0.best, None);
    }
}

#[test]
fn no_design_is_evaluated_twice_and_the_search_ends_when_none_is_new() {
    let (problem, observer) = (Bands::new(1.0, 0.0), &mut |_: &Progress| ControlFlow::Continue(()));
    let mut run = Run::new(&problem, 10_000, observer);
    let settings = Settings { bits: Some(2), ..Settings::default() };
    assert_eq!(search(&mut run, &settings, 0), Ok(()));
    let designs =
        (0..run.progress().evaluations).map(|row| format!("{:?}", run.history().design(row)));
    let distinct: std::collections::HashSet<_> = designs.collect();
    assert!(distinct.len() == run.progress().evaluations && distinct.len() <= 4_usize.pow(6));
}
