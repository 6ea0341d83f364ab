//! MORL-DB on bands around a known solution.

mod bands;

use bands::Bands;
use jounce_search::morl_db::{Settings, search};
use jounce_search::{Preset, Progress};

impl Bands {
    fn optimize(&self, settings: &Settings, budget: usize, seed: u64) -> (Progress, Vec<f64>) {
        self.spend(budget, |run| assert_eq!(search(run, settings, seed).1, None))
    }
}

#[test]
fn a_few_bands_are_met_and_not_traded_off() {
    for curves in [2, 3] {
        let (progress, _) = Bands::of(curves, 1.0, 0.0).optimize(&Settings::default(), 2000, 0);
        assert_eq!(progress.best.unwrap().bands_met, curves);
    }
}

#[test]
fn a_small_budget_meets_bands_that_random_actions_miss() {
    let (problem, budget) = (Bands::new(1.0, 0.0), 2000);
    let untrained = Settings { warm_up_episodes: Some(budget), ..Settings::default() };
    for seed in 0..3 {
        assert!(problem.optimize(&untrained, budget, seed).0.lowest_mean_objective.unwrap() > 0.5);
        let best = problem.optimize(&Settings::default(), budget, seed).0.best.unwrap();
        assert!(best.bands_met == 5 && best.mean_objective < 0.05, "seed {seed}: {best:?}");
    }
}

#[test]
fn the_agent_leaves_failed_and_infeasible_designs_behind() {
    let (progress, _) = Bands::new(0.4, 0.79).optimize(&Settings::default(), 3000, 0);
    assert!(progress.evaluations_to_meet_targets.is_some(), "{progress:?}");
    assert!((1..600).contains(&progress.failures), "{progress:?}");
}

/// The printed reward is too sparse to converge on, so no more than this can be asked of it.
#[test]
fn the_paper_preset_improves_on_its_warm_up() {
    let settings = Settings { preset: Preset::Paper, ..Settings::default() };
    let (_, objectives) = Bands::new(1.0, 0.0).optimize(&settings, 4000, 0);
    let (warm_up, trained) = objectives.split_at(objectives.len() / 4);
    let [before, after] = [warm_up, trained].map(|all| all.iter().sum::<f64>() / all.len() as f64);
    assert!(after < 0.85 * before, "{before} and then {after}");
}

#[test]
fn a_seed_gives_the_same_designs_on_any_number_of_threads() {
    let settings = Settings { episodes_per_update: Some(100), ..Settings::default() };
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Bands::new(0.9, 0.1).optimize(&settings, 1000, seed))
    };
    assert_eq!(on(1, 7), on(3, 7));
    assert_ne!(on(1, 7), on(1, 8));
}

#[test]
fn tiny_budgets_and_hopeless_problems_spend_exactly_their_budget() {
    let least = Settings {
        hidden_units: Some(1),
        replay_length: Some(1),
        batch_size: Some(1),
        warm_up_episodes: Some(0),
        ..Settings::default()
    };
    for budget in [0, 1, 2, 11, 57] {
        Bands::new(1.0, 0.0).optimize(&least, budget, 0);
        assert_eq!(Bands::new(-1.0, 0.0).optimize(&Settings::default(), budget, 0).0.best, None);
    }
}
