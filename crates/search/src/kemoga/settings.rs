//! The `[kemoga]` table of a study.

use input::Invalid;
use serde::{Deserialize, Serialize};

use crate::Preset;
use crate::range_check::within;

/// How a gene's bits give its variable's level.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Coding {
    /// As a binary number.
    Binary,
    /// As a Gray code, in which neighboring levels differ in one bit.
    Gray,
}

/// What two parents exchange.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Crossover {
    /// Every bit after a random cut.
    SinglePoint,
    /// Each whole gene, with even odds.
    Uniform,
}

/// The level by which designs live on and breed.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Fitness {
    /// k among the parents and their children.
    K,
    /// The same, with narrow wins counted by their margin.
    KEpsilon,
}

/// A preset, and departures from it.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Gives a value to every key that has none.
    pub preset: Preset,
    /// The designs that live on, and the children in each generation.
    pub population: Option<usize>,
    /// Whether the first generation has the study's own design among its random ones.
    pub include_start: Option<bool>,
    /// The bits in a gene.
    pub bits: Option<usize>,
    /// How they are read.
    pub coding: Option<Coding>,
    /// What two parents exchange.
    pub crossover: Option<Crossover>,
    /// The share of the pairs that do so.
    pub crossover_probability: Option<f64>,
    /// The chance that any one bit of a child flips.
    pub mutation_probability: Option<f64>,
    /// The level by which designs live on and breed.
    pub fitness: Option<Fitness>,
    /// The weight of the scalarized term in deciding who lives on; 0 leaves plain k.
    pub mean_weight: Option<f64>,
    /// Whether, with two or three objectives, designs live on by their spread along the front.
    pub spread: Option<bool>,
}

/// [`Settings`] with a value for every key.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub population: usize,
    pub include_start: bool,
    pub bits: usize,
    pub coding: Coding,
    pub crossover: Crossover,
    pub crossover_probability: f64,
    pub mutation_probability: f64,
    pub fitness: Fitness,
    pub mean_weight: f64,
}

impl Settings {
    /// Refuses a value that is out of range, by its key within the study file.
    pub fn check(&self) -> Result<(), Invalid> {
        within("kemoga.population", self.population, 2, 10_000)?;
        within("kemoga.bits", self.bits, 2, 32)?;
        within("kemoga.crossover_probability", self.crossover_probability, 0.0, 1.0)?;
        within("kemoga.mutation_probability", self.mutation_probability, 1e-6, 0.5)?;
        within("kemoga.mean_weight", self.mean_weight, 0.0, 100.0)
    }

    /// The values for a run of `budget` evaluations.
    pub(super) fn plan(&self, budget: usize, variables: usize) -> Plan {
        let preset = match self.preset {
            Preset::Repaired => Plan::repaired(budget, variables, self.bits),
            Preset::Paper => Plan::PAPER,
        };
        Plan {
            population: self.population.unwrap_or(preset.population),
            include_start: self.include_start.unwrap_or(preset.include_start),
            bits: self.bits.unwrap_or(preset.bits),
            coding: self.coding.unwrap_or(preset.coding),
            crossover: self.crossover.unwrap_or(preset.crossover),
            crossover_probability: (self.crossover_probability)
                .unwrap_or(preset.crossover_probability),
            mutation_probability: self.mutation_probability.unwrap_or(preset.mutation_probability),
            fitness: self.fitness.unwrap_or(preset.fitness),
            mean_weight: self.mean_weight.unwrap_or(preset.mean_weight),
        }
    }
}

impl Plan {
    pub const PAPER: Self = Self {
        population: 400,
        include_start: false,
        bits: 8,
        coding: Coding::Binary,
        crossover: Crossover::SinglePoint,
        crossover_probability: 1.0,
        mutation_probability: 0.01,
        fitness: Fitness::K,
        mean_weight: 0.0,
    };

    fn repaired(budget: usize, variables: usize, bits: Option<usize>) -> Self {
        let bits = bits.unwrap_or(10);
        Self {
            // More variables need more generations, and so a smaller population.
            population: (2 * budget / variables).isqrt().clamp(8, 400),
            include_start: true,
            bits,
            coding: Coding::Gray,
            crossover: Crossover::Uniform,
            // Two flips in a child.
            mutation_probability: (2.0 / (variables * bits) as f64).min(0.1),
            mean_weight: 2.0,
            ..Self::PAPER
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Settings, input::Error> {
        input::Source::new("study.toml", text)?.parse()
    }

    #[test]
    fn the_printed_keys_one_by_one_make_the_paper_preset() {
        let printed = "population = 400\ninclude_start = false\nbits = 8\ncoding = 'binary'
            crossover = 'single-point'\ncrossover_probability = 1\nmutation_probability = 0.01
            fitness = 'k'\nmean_weight = 0";
        assert!(read(printed).unwrap().check().is_ok());
        let plans = [printed, "preset = 'paper'"].map(|text| read(text).unwrap().plan(1000, 30));
        assert_eq!(plans[0], plans[1]);
    }

    #[test]
    fn bad_keys_and_values_are_named() {
        assert!(read("populaton = 3").unwrap_err().to_string().contains("population"));
        for line in ["population = 1", "bits = 33", "crossover_probability = 100"] {
            let key = read(line).unwrap().check().unwrap_err().key;
            assert!(line.starts_with(key.strip_prefix("kemoga.").unwrap()));
        }
    }
}
