//! Better machine settings from a table of production, after "Multi-objective process parameter
//! optimization with reinforcement learning".
//!
//! A row is a slice of each input's value in its own unit: the continuous settings, the categorical
//! ones, and then what is observed. A category is its level's number, and a missing value is NaN.

mod advisor;
mod agent;
mod centers;
mod columns;
mod effect;
mod export;
mod file;
mod history;
mod join;
mod labels;
mod learners;
mod limits;
mod objective;
mod plant;
mod polish;
mod quality;
mod selection;
mod split;
mod stationarity;
mod support;
mod training;

pub use advisor::{Advice, Advisor, Method, Status};
pub use columns::{Input, Inputs};
pub use file::ProcessFile;
pub use history::History;
pub use join::Joined;
pub use objective::{Aim, Objective};
pub use plant::Plant;
pub use selection::Skill;
pub use split::Split;
pub use stationarity::Stationarity;
pub use training::{Merits, Trained, train};

/// The value below which this share of some values lies. NaN is skipped, and is the result for none.
fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    let place = (share * values.len() as f64) as usize;
    values.get(place).or(values.last()).copied().unwrap_or(f64::NAN)
}

fn stream(seed: u64, number: usize) -> rand_chacha::ChaCha8Rng {
    let mut random: rand_chacha::ChaCha8Rng = rand::SeedableRng::seed_from_u64(seed);
    random.set_stream(number as u64);
    random
}
