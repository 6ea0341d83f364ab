//! The surrogate of "An Application of Reinforcement Learning to the Optimal Design of Road Vehicle
//! Suspension Systems" (Table A1): for each objective a network with two logistic layers, whose
//! sizes and seed a genetic search chooses by eq. 13.
//!
//! Training every candidate to its end takes hours, so they are raced. Each runs a *heat*, a few
//! epochs on part of the rows; the three fittest go on with all rows; and the fittest of those gets
//! the work that is left.
//!
//! Work is counted in arithmetic operations, so the result does not depend on a clock.

use foundation::random::{Random, stream};
use learn::Activation::{Linear, Logistic};
use learn::export::Value;
use learn::{Examples, LevenbergMarquardt, Network, Pass, Regularization, Scaling};
use rand::RngExt;

use super::learner::{Inputs, Learner, Predictor};

/// The training of all objectives, on two cores.
pub(super) const DEFAULT_SECONDS: f64 = 120.0;

/// What two cores manage in a second, in the units of [`epoch_work`].
const WORK_PER_SECOND: f64 = 1.6e11;

const POPULATION: usize = 20;
const GENERATIONS: usize = 6;
/// The genetic search ends once the same genes have stayed the fittest for this many more generations.
const STALE_GENERATIONS: usize = 2;
/// The fewest units in a hidden layer.
const NARROWEST: usize = 10;
/// The most, for a surrogate of the whole box.
const WIDEST: usize = 35;
/// The most, for a local surrogate.
const WIDEST_LOCAL: usize = 22;
const LAST_SEED: usize = 20;

/// The share of the work for all the heats.
const HEATS: f64 = 0.25;
/// The share of the work for each finalist, before the fittest is named.
const TRIAL: f64 = 0.07;
const FINALISTS: usize = 3;
const LEAST_HEAT_EPOCHS: usize = 5;
/// Layers are kept so small that the fittest can afford this many epochs.
const LEAST_FINAL_EPOCHS: f64 = 60.0;

/// What the genetic search chooses.
#[derive(Clone, Copy, PartialEq)]
struct Genes {
    first_layer_units: usize,
    second_layer_units: usize,
    /// The seed of the first weights.
    seed: usize,
}

struct Candidate {
    genes: Genes,
    trainer: LevenbergMarquardt<f32>,
    /// Its work since the heats.
    work: f64,
}

/// The search for one objective's network.
pub(super) struct Race<'a> {
    inputs: &'a Inputs,
    scaling: Scaling,
    targets: Vec<f32>,
    /// The variance of the scaled targets.
    variance: f64,
    random: Random,
    /// The work that the race may take, in the units of [`epoch_work`].
    budget: f64,
    /// The work that it has taken.
    work: f64,
    /// The most units that the budget allows in a hidden layer.
    widest: usize,
    population: usize,
    heat_rows: usize,
    heat_epochs: usize,
    /// This generation's candidates that have yet to run their heat.
    waiting: Vec<Genes>,
    /// The candidates that have run their heat, the fittest first.
    candidates: Vec<Candidate>,
    /// The fittest after each generation.
    fittest_by_generation: Vec<Genes>,
}

impl<'a> Race<'a> {
    /// `values` has the objective for each row of `inputs`.
    pub fn new(
        inputs: &'a Inputs,
        values: &[f64],
        local: bool,
        seconds: f64,
        random: Random,
    ) -> Self {
        let rows = inputs.training_rows;
        let budget = seconds * WORK_PER_SECOND;
        let scaling = Scaling::min_max(&values[..rows], 1);
        let targets: Vec<_> = scaling.apply(values).map(|value| value as f32).collect();
        let mean = |power| {
            scaling.apply(values).map(|value| value.powi(power)).sum::<f64>() / values.len() as f64
        };
        let variance = (mean(2) - mean(1).powi(2)).max(f64::EPSILON);

        // With two hidden layers of u units and n inputs, there are (n + u + 3)u + 1 parameters.
        let work = |units: usize, rows| epoch_work((inputs.width + units + 3) * units + 1, rows);
        let affordable = |&units: &usize| LEAST_FINAL_EPOCHS * work(units, rows) <= 0.6 * budget;
        let widest = (NARROWEST..=if local { WIDEST_LOCAL } else { WIDEST })
            .rfind(affordable)
            .unwrap_or(NARROWEST);
        let heat_rows = rows.min((rows / 4).max(1000));
        let epochs =
            HEATS * budget / work((NARROWEST + widest) / 2, heat_rows) / GENERATIONS as f64;
        let population = (epochs as usize / LEAST_HEAT_EPOCHS).clamp(FINALISTS, POPULATION);
        let heat_epochs = (epochs as usize / population).max(LEAST_HEAT_EPOCHS);
        let mut race = Self {
            inputs,
            scaling,
            targets,
            variance,
            random,
            budget,
            work: 0.0,
            widest,
            population,
            heat_rows,
            heat_epochs,
            waiting: Vec::new(),
            candidates: Vec::new(),
            fittest_by_generation: Vec::new(),
        };
        race.waiting = (0..population).map(|_| race.random_genes()).collect();
        race
    }

    fn random_genes(&mut self) -> Genes {
        Genes {
            first_layer_units: self.random.random_range(NARROWEST..=self.widest),
            second_layer_units: self.random.random_range(NARROWEST..=self.widest),
            seed: self.random.random_range(0..=LAST_SEED),
        }
    }

    /// Each gene comes from either parent or is drawn anew, with equal odds.
    fn child_of(&mut self, couple: [Genes; 2]) -> Genes {
        let mut inherit = |parents: [usize; 2], range| match self.random.random_range(0..3) {
            2 => self.random.random_range(range),
            parent => parents[parent],
        };
        Genes {
            first_layer_units: inherit(
                couple.map(|genes| genes.first_layer_units),
                NARROWEST..=self.widest,
            ),
            second_layer_units: inherit(
                couple.map(|genes| genes.second_layer_units),
                NARROWEST..=self.widest,
            ),
            seed: inherit(couple.map(|genes| genes.seed), 0..=LAST_SEED),
        }
    }

    /// Puts the fittest first. Eq. 13, 1000·MSE − R² + 1, is taken on the validation rows, since
    /// a heat's few rows would flatter the largest network.
    fn rank(&mut self) {
        let rows = (self.inputs.rows() - self.inputs.training_rows) as f64;
        let fitness = |candidate: &Candidate| {
            let error = candidate.trainer.validation_error() / rows;
            1000.0 * error - (1.0 - error / self.variance) + 1.0
        };
        self.candidates.sort_by(|a, b| fitness(a).total_cmp(&fitness(b)));
    }

    fn run_heat(&mut self, genes: Genes) {
        let shape = [
            (genes.first_layer_units, Logistic),
            (genes.second_layer_units, Logistic),
            (1, Linear),
        ];
        let mut network =
            Network::new(self.inputs.width, &shape, &mut stream(genes.seed as u64, 0));
        // The logistic's slope is 1/4. From smaller weights, regularization would pull all to zero.
        network.parameters_mut().iter_mut().for_each(|weight| *weight *= 4.0);
        let mut trainer = LevenbergMarquardt::new(network, Regularization::Bayesian);
        let [Examples { inputs, targets }, validation] = self.inputs.split(&self.targets);
        let inputs = &inputs[..self.heat_rows * self.inputs.width];
        let targets = &targets[..self.heat_rows];
        for _ in 0..self.heat_epochs {
            if trainer.ending().is_none() {
                trainer.epoch(Examples { inputs, targets }, validation);
                self.work += epoch_work(trainer.best().parameters().len(), self.heat_rows);
            }
        }
        self.candidates.push(Candidate { genes, trainer, work: 0.0 });
        self.rank();
    }

    /// Fills the next generation by tournaments, uniform crossover and mutation, unless the
    /// genetic search is over.
    fn breed(&mut self) {
        let fittest = self.candidates[0].genes;
        self.fittest_by_generation.push(fittest);
        let stale = self.fittest_by_generation.iter().filter(|genes| **genes == fittest).count()
            > STALE_GENERATIONS;
        if stale || self.fittest_by_generation.len() == GENERATIONS {
            return;
        }
        let parents = self.candidates.len().min(self.population);
        for _ in 0..self.population {
            let mut pick = || self.random.random_range(0..parents);
            let couple =
                [pick().min(pick()), pick().min(pick())].map(|at| self.candidates[at].genes);
            let child = self.child_of(couple);
            self.waiting.push(child);
        }
    }

    /// Runs one heat, or one epoch of a finalist. False when there is nothing left to do.
    fn step(&mut self) -> bool {
        if let Some(genes) = self.waiting.pop() {
            if self.candidates.iter().all(|candidate| candidate.genes != genes) {
                self.run_heat(genes);
            }
            if self.work > HEATS * self.budget {
                self.waiting.clear();
            } else if self.waiting.is_empty() {
                self.breed();
            }
            if self.waiting.is_empty() {
                self.candidates.truncate(FINALISTS);
                self.candidates.iter_mut().for_each(|finalist| finalist.trainer.resume());
            }
            return true;
        }
        let running =
            self.candidates.iter_mut().filter(|finalist| finalist.trainer.ending().is_none());
        // Finalists that have not had their trial come first, and among equals the fittest.
        let Some(next) = running.min_by_key(|finalist| finalist.work >= TRIAL * self.budget) else {
            return false;
        };
        let [training, validation] = self.inputs.split(&self.targets);
        next.trainer.epoch(training, validation);
        let work = epoch_work(next.trainer.best().parameters().len(), self.inputs.training_rows);
        next.work += work;
        self.work += work;
        self.rank();
        true
    }
}

/// Forming JᵀJ in single precision, and three factorizations' worth in double.
fn epoch_work(parameters: usize, rows: usize) -> f64 {
    let parameters = parameters as f64;
    let rows = rows as f64;
    parameters * (rows * (0.5 * parameters + 60.0) + parameters * (parameters + 500.0))
}

impl Learner for Race<'_> {
    fn advance(&mut self, share: f64) {
        while self.work < share * self.budget && self.step() {}
    }

    fn finish(self: Box<Self>) -> Box<dyn Predictor> {
        Box::new(Winner {
            network: self.candidates[0].trainer.best().clone(),
            scaling: self.scaling,
        })
    }
}

struct Winner {
    network: Network<f32>,
    scaling: Scaling,
}

impl Predictor for Winner {
    fn write<'g>(&self, inputs: Value<'g>) -> Value<'g> {
        inputs.through(&self.network).unscaled(&self.scaling)
    }

    fn predict(&self, inputs: &[f32], pass: &mut Pass<f32>, responses: &mut [Vec<f64>]) {
        for (response, &output) in responses.iter_mut().zip(self.network.forward(inputs, pass)) {
            response.push(self.scaling.undo(0, f64::from(output)));
        }
    }
}
