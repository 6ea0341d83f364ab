//! KEMOGA: a binary genetic algorithm whose fitness is k. From Table A3 of "An Application of
//! Reinforcement Learning to the Optimal Design of Road Vehicle Suspension Systems";
//! docs/kemoga.md lists the departures from it.

mod fitness;
mod genes;
mod settings;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use foundation::random::stream;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};

use crate::{Run, Stop, front};
use fitness::Member;
use genes::{Chromosome, Genetics};
pub use settings::{Coding, Crossover, Fitness, Settings};

/// How many chromosomes are drawn for each place in a generation, before it is left smaller.
const DRAWS: usize = 100;

/// Breeds generations until the run's budget is spent, or no new chromosome turns up.
///
/// # Panics
/// May panic on settings that [`Settings::check`] refuses.
pub fn search(run: &mut Run, settings: &Settings, seed: u64) -> Result<(), Stop> {
    let definition = run.definition();
    let variables = definition.variables.len();
    let plan = settings.plan(run.remaining(), variables);
    let genetics = Genetics::new(&plan, variables);
    let spread = front::is_sought(definition, settings.preset, settings.spread);
    let random = &mut stream(seed, 0);
    let mut start = plan.include_start.then(|| genetics.encode(&definition.unit_start()));
    let mut population = Vec::new();
    let mut seen = HashSet::new();

    while run.remaining() > 0 {
        let size = plan.population.min(run.remaining());
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let children: Vec<_> = (start.take().into_iter())
            .chain(offspring(&population, &genetics, random))
            .take(DRAWS * plan.population)
            .filter(|child| seen.insert(hasher.hash_one(child)))
            .take(size)
            .collect();
        if children.is_empty() {
            break;
        }
        let designs: Vec<_> = children.iter().map(|child| genetics.decode(child)).collect();
        for (chromosome, trial) in children.into_iter().zip(run.evaluate(&designs)?) {
            if let Ok(design) = trial {
                population.push(Member { chromosome, score: design.score, weight: 1.0 });
            }
        }
        population = fitness::survivors(population, &plan, spread);
    }
    Ok(())
}

/// Children without end, two from each pair that the roulette wheel picks. They are random until
/// there are two parents, as in the first generation.
fn offspring(
    parents: &[Member],
    genetics: &Genetics,
    random: &mut impl Rng,
) -> impl Iterator<Item = Chromosome> {
    let weights = parents.iter().map(|parent| parent.weight);
    let wheel = WeightedIndex::new(weights).ok().filter(|_| parents.len() > 1);
    let pairs = std::iter::repeat_with(move || match &wheel {
        Some(wheel) => {
            let pair = [(); 2].map(|()| parents[random.sample(wheel)].chromosome.clone());
            genetics.breed(pair, random)
        }
        None => [(); 2].map(|()| genetics.draw(random)),
    });
    pairs.flatten()
}
