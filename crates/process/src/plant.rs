//! Simulated production lines whose true function is known, for examples and tests: a sandpaper line
//! with many settings, and a pinion forge with one.
//!
//! The inputs drive some hidden, nonlinear effects, and each quality is its target plus a weighted
//! sum of those.

use foundation::random::{Random, stream};
use rand::RngExt;
use rand_distr::{Distribution, StandardNormal};
use table::Csv;

use crate::region::dot;

/// A simulated process. A row has one value for each of its `inputs`, in their order.
pub struct Plant {
    /// The inputs' names.
    pub inputs: Vec<String>,
    /// The qualities' names.
    pub qualities: Vec<String>,
    /// Each quality's target.
    pub targets: Vec<f64>,
    /// How each input varies in production.
    spreads: Vec<Spread>,
    /// For each hidden effect, its weight on each input.
    effects: Vec<Vec<f64>>,
    /// For each quality, its weight on each effect.
    mixing: Vec<Vec<f64>>,
    /// The deviation of a measurement's noise.
    noise: f64,
}

/// How one input varies in production.
#[derive(Clone, Copy)]
enum Spread {
    /// Normally, within three standard deviations.
    Continuous { mean: f64, deviation: f64 },
    /// Evenly over the first so many of [`Plant::LEVELS`].
    Categorical { levels: u8 },
}

fn continuous(mean: f64, deviation: f64) -> Spread {
    Spread::Continuous { mean, deviation }
}

fn normal(random: &mut Random) -> f64 {
    StandardNormal.sample(random)
}

impl Plant {
    /// 27 continuous and 2 categorical settings, 29 conditions, and the grain's density at 10 places.
    pub fn sandpaper(seed: u64) -> Self {
        let random = &mut stream(seed, 0);
        let numbered = |stem: &'static str, count: usize| {
            (1..=count).map(move |number| format!("{stem}_{number}"))
        };
        let settings = [
            ("voltage_kV", 9, continuous(35.0, 3.0)),
            ("heater_C", 9, continuous(120.0, 6.0)),
            ("roller_rpm", 9, continuous(60.0, 5.0)),
        ];
        let categories = [
            ("grit_feeder".to_owned(), Spread::Categorical { levels: 3 }),
            ("glue_recipe".to_owned(), Spread::Categorical { levels: 4 }),
        ];
        let named = |(stem, count, spread)| numbered(stem, count).map(move |name| (name, spread));
        let (inputs, spreads): (Vec<_>, Vec<_>) = settings
            .into_iter()
            .flat_map(named)
            .chain(categories)
            .chain(named(("condition", 29, continuous(50.0, 10.0))))
            .unzip();
        // Each of 24 effects depends on a few inputs. They lie evenly across the 10 places, and a
        // place's density depends most on those that are near it.
        let effect = |_| {
            (0..inputs.len())
                .map(|_| if random.random_bool(0.15) { 0.33 * normal(random) } else { 0.0 })
                .collect()
        };
        let effects = (0..24).map(effect).collect();
        let mixing = (0..10).map(|place| {
            let nearness =
                |effect: i32| (-(f64::from(effect) / 2.4 - f64::from(place)).powi(2) / 8.0).exp();
            (0..24).map(|effect| 2.5 * nearness(effect) * normal(random)).collect()
        });
        let mixing = mixing.collect();
        let qualities = numbered("density", 10).collect();
        Self { inputs, qualities, targets: vec![100.0; 10], spreads, effects, mixing, noise: 0.8 }
    }

    /// One force and three conditions. More force widens the pinion and thins it.
    pub fn pinion() -> Self {
        Self {
            inputs: ["force_kN", "billet_mass_g", "billet_C", "friction"].map(String::from).into(),
            qualities: ["radius_mm", "thickness_mm"].map(String::from).into(),
            targets: vec![25.0, 12.0],
            spreads: vec![
                continuous(900.0, 80.0),
                continuous(180.0, 2.0),
                continuous(1100.0, 25.0),
                continuous(0.3, 0.03),
            ],
            effects: vec![
                vec![0.6, 0.0, 0.25, -0.2],
                vec![0.0, 0.3, 0.0, 0.0],
                vec![0.0, 0.1, 0.1, 0.1],
            ],
            mixing: vec![vec![0.4, 0.2, 0.0], vec![-0.3, 0.25, 0.05]],
            noise: 0.01,
        }
    }

    /// Each quality's value without noise.
    pub fn truth(&self, row: &[f64]) -> Vec<f64> {
        let scaled = row.iter().zip(&self.spreads).map(|(value, spread)| match *spread {
            Spread::Continuous { mean, deviation } => (value - mean) / deviation,
            // Levels have no order, so the sine scatters their numbers within ±1.
            Spread::Categorical { .. } => (2.4 * value + 0.5).sin(),
        });
        let scaled: Vec<_> = scaled.collect();
        // Effects saturate, bend, or act together with the one before.
        let mut before = 0.0;
        let effects = self.effects.iter().enumerate().map(|(index, weights)| {
            let sum = dot(weights, &scaled);
            let other = std::mem::replace(&mut before, sum);
            match index % 3 {
                0 => 1.5 * (sum / 1.5).tanh(),
                1 => sum + 0.15 * sum * sum,
                _ => sum * (1.0 + 0.25 * other.tanh()),
            }
        });
        let effects: Vec<_> = effects.collect();
        self.mixing
            .iter()
            .zip(&self.targets)
            .map(|(weights, target)| target + dot(weights, &effects))
            .collect()
    }

    /// A table of production, with the inputs and the measured qualities. Neighboring inputs drift together.
    pub fn history(&self, rows: usize, seed: u64) -> String {
        let random = &mut stream(seed, 1);
        let mut csv = Csv::with_header(self.inputs.iter().chain(&self.qualities));
        for _ in 0..rows {
            let mut drift = normal(random);
            let mut row = Vec::new();
            for spread in &self.spreads {
                // It correlates by 0.4 with the input before, and keeps a variance of 0.4² + 0.84 = 1.
                drift = 0.4 * drift + 0.84_f64.sqrt() * normal(random);
                match *spread {
                    Spread::Continuous { mean, deviation } => {
                        let value = mean + deviation * drift.clamp(-3.0, 3.0);
                        let logged = (value * 1e4).round() / 1e4;
                        csv.number(logged);
                        row.push(logged);
                    }
                    Spread::Categorical { levels } => {
                        let level = random.random_range(0..levels);
                        csv.text(Self::LEVELS[usize::from(level)]);
                        row.push(f64::from(level));
                    }
                }
            }
            for value in self.truth(&row) {
                csv.number(((value + self.noise * normal(random)) * 1e3).round() / 1e3);
            }
            csv.end_row();
        }
        csv.into_string()
    }

    /// The names of a category's levels, by their numbers in [`Self::truth`].
    pub const LEVELS: [&str; 4] = ["A", "B", "C", "D"];
}
