//! The deep Q-learning agent on cars that it was not trained on, against a random walk with the
//! same steps and restarts.

use std::sync::LazyLock;

use foundation::progress::unobserved;
use foundation::random::stream;
use jounce_tuning::{Method, Tuner, WeightAgent, draw_ride};

const BUDGET: usize = 3000;

/// Each car with the direct method's optimum. Training draws its cars from seed 0.
static UNSEEN: LazyLock<Vec<(Tuner, f64)>> = LazyLock::new(|| {
    let with_optimum = |car| {
        let tuner = Tuner::new(&draw_ride(&mut stream(2, car))).unwrap();
        let direct = tuner.tune(Method::Direct, BUDGET, 0, &mut unobserved).unwrap();
        direct.improvements.last().map(|&(_, optimum)| (tuner, optimum))
    };
    (0..).filter_map(with_optimum).take(61).collect()
});

/// The median of the evaluations that bring a car within 2% of its optimum, or of the whole budget.
fn median_evaluations(agent: &WeightAgent) -> f64 {
    let needed = |(seed, (tuner, optimum)): (u64, &(Tuner, f64))| {
        let found = tuner.tune_with(agent, BUDGET, seed, &mut unobserved).unwrap();
        found.evaluations_to_reach(1.02 * optimum).unwrap_or(BUDGET as f64)
    };
    let mut counts: Vec<_> = (0..).zip(UNSEEN.iter()).map(needed).collect();
    counts.sort_by(f64::total_cmp);
    counts[counts.len() / 2]
}

#[test]
fn the_built_in_agent_needs_a_tenth_of_the_random_walks_evaluations() {
    let [agent, walk] = [WeightAgent::built_in(), WeightAgent::random_walk()]
        .map(|agent| median_evaluations(&agent));
    assert!(10.0 * agent <= walk, "{agent} against {walk}");
}

#[test]
fn a_short_training_carries_over_to_other_cars() {
    let [trained, untrained, walk] =
        [WeightAgent::train(1000, 0), WeightAgent::train(0, 0), WeightAgent::random_walk()]
            .map(|agent| median_evaluations(&agent));
    assert!(2.0 * trained <= untrained.min(walk), "{trained} against {untrained} and {walk}");
}
