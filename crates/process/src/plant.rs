//! Made-up processes of the paper's two shapes, whose true function is known.

use foundation::random::{Random, stream};
use rand::RngExt;
use rand_distr::{Distribution, StandardNormal};
use table::Csv;

use crate::region::dot;

/// A process. Its rows are in the order that its own process file gives.
pub struct Plant {
    /// The inputs' names.
    pub inputs: Vec<String>,
    /// The qualities' names.
    pub qualities: Vec<String>,
    /// Each quality's target.
    pub targets: Vec<f64>,
    /// Each input's middle and deviation, or no deviation and a category's number of levels.
    scales: Vec<[f64; 2]>,
    /// Hidden effects, each with a weight on each input, and each quality's weight on each effect.
    effects: Vec<Vec<f64>>,
    mixing: Vec<Vec<f64>>,
    /// The deviation of a measurement's noise.
    noise: f64,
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
            ("voltage_kV", 9, [35.0, 3.0]),
            ("heater_C", 9, [120.0, 6.0]),
            ("roller_rpm", 9, [60.0, 5.0]),
        ];
        let categories =
            [("grit_feeder".to_owned(), [3.0, 0.0]), ("glue_recipe".to_owned(), [4.0, 0.0])];
        let named = |(stem, count, scale)| numbered(stem, count).map(move |name| (name, scale));
        let (inputs, scales): (Vec<_>, Vec<_>) = settings
            .into_iter()
            .flat_map(named)
            .chain(categories)
            .chain(named(("condition", 29, [50.0, 10.0])))
            .unzip();
        // Each effect hangs on a few inputs, and each place feels the effects that are near it.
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
        let (mixing, qualities) = (mixing.collect(), numbered("density", 10).collect());
        Self { inputs, qualities, targets: vec![100.0; 10], scales, effects, mixing, noise: 0.8 }
    }

    /// One force and three conditions. More force widens the pinion and thins it.
    pub fn pinion() -> Self {
        Self {
            inputs: ["force_kN", "billet_mass_g", "billet_C", "friction"].map(String::from).into(),
            qualities: ["radius_mm", "thickness_mm"].map(String::from).into(),
            targets: vec![25.0, 12.0],
            scales: vec![[900.0, 80.0], [180.0, 2.0], [1100.0, 25.0], [0.3, 0.03]],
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
        let scaled = row.iter().zip(&self.scales).map(|(value, &[middle, deviation])| {
            if deviation > 0.0 { (value - middle) / deviation } else { (2.4 * value + 0.5).sin() }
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
            let value = |&[middle, deviation]: &[f64; 2]| {
                drift = 0.4 * drift + 0.84_f64.sqrt() * normal(random);
                let value = middle + deviation * drift.clamp(-3.0, 3.0);
                if deviation > 0.0 {
                    (value * 1e4).round() / 1e4
                } else {
                    f64::from(random.random_range(0..middle as u8))
                }
            };
            let row: Vec<_> = self.scales.iter().map(value).collect();
            for (&value, &[_, deviation]) in row.iter().zip(&self.scales) {
                if deviation > 0.0 {
                    csv.number(value)
                } else {
                    csv.text(Self::LEVELS[value as usize])
                };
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
