//! How many evaluations each search needs to come within 2% of the optimum, on cars that the
//! built-in agent was not trained on. It prints the table of docs/dqn.md.

use foundation::progress::unobserved;
use foundation::random::stream;
use jounce_tuning::{Method, TuneError, Tuner, WeightAgent, draw_ride};

const CARS: u64 = 200;
const BUDGET: usize = 20_000;
/// Training draws its cars from seed 0.
const SEED: u64 = 1;
const SEARCHES: [&str; 4] = ["`dqn`", "Its random walk", "`random`", "`direct`"];

fn main() -> Result<(), TuneError> {
    let [trained, walk] = [WeightAgent::built_in(), WeightAgent::random_walk()];
    let mut cars = Vec::new();
    for car in 0..CARS {
        let tuner = Tuner::new(&draw_ride(&mut stream(SEED, car)))?;
        let usual = Method::Direct.default_evaluations();
        let direct = tuner.tune(Method::Direct, usual, car, &mut unobserved)?;
        // A car whose limits cannot be met has no optimum.
        let Some(&(_, optimum)) = direct.improvements.last() else { continue };
        let found = [
            tuner.tune_with(&trained, BUDGET, car, &mut unobserved)?,
            tuner.tune_with(&walk, BUDGET, car, &mut unobserved)?,
            tuner.tune(Method::Random, BUDGET, car, &mut unobserved)?,
            direct,
        ];
        let needed =
            found.map(|found| found.evaluations_to_reach(1.02 * optimum).unwrap_or(f64::INFINITY));
        cars.push(((tuner.form.key(), tuner.requirements.goal.name()), needed));
    }

    println!(
        "{} cars\n| Search | Lower quartile | Median | Upper quartile | Cars not reached |",
        cars.len()
    );
    for (search, name) in SEARCHES.into_iter().enumerate() {
        let needed: Vec<_> = cars.iter().map(|(_, needed)| needed[search]).collect();
        let missed = needed.iter().filter(|count| count.is_infinite()).count();
        let [lower, median, upper] = quartiles(needed);
        println!("| {name} | {lower} | {median} | {upper} | {missed} |");
    }
    let tenfold =
        cars.iter().filter(|(_, [agent, walk, ..])| 10.0 * agent <= walk.min(BUDGET as f64));
    println!(
        "The agent needs at most a tenth of the walk's evaluations on {} cars",
        tenfold.count()
    );

    println!("| Weights | Goal | Cars | Medians of {SEARCHES:?} |");
    let mut kinds: Vec<_> = cars.iter().map(|(kind, _)| *kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    for kind @ (weights, goal) in kinds {
        let own: Vec<_> = cars.iter().filter(|(other, _)| *other == kind).collect();
        let medians: [f64; 4] = std::array::from_fn(|search| {
            quartiles(own.iter().map(|(_, needed)| needed[search]).collect())[1]
        });
        println!("| {weights} | {goal} | {} | {medians:?} |", own.len());
    }
    Ok(())
}

/// Quartiles that are values of the sample, since a search that never got there counts as infinite.
fn quartiles(mut counts: Vec<f64>) -> [f64; 3] {
    counts.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarters| counts[quarters * counts.len() / 4])
}
