//! A ride file joined to its car and road, and the search for its controller: LQR weights, or an
//! agent for a damper's valve.

mod agent;
mod car;
mod conflict;
mod controller;
mod corner;
mod damper;
mod dyno;
mod episode;
mod export;
mod judgment;
mod methods;
mod paper;
mod profile;
mod requirements;
mod rewrite;
mod ride_file;
mod road;
mod tuner;
mod valve;
mod verification;

pub use controller::{Controller, WeightedSquares};
pub use corner::Corner;
pub use damper::{DamperModel, Fitted};
pub use episode::Episode;
pub use judgment::{Basis, Judgment};
pub use methods::{Method, Tuned};
pub use profile::{MOST_HEIGHTS, Measured, ProfileChoices};
pub use requirements::{Requirements, SIGMAS};
pub use rewrite::Bundle;
pub use ride_file::Ride;
pub use road::Drive;
pub use tuner::Tuner;
pub use valve::{Agent, Contest, Contestant, JUDGED_ROADS, ValveLaw, ValveTuner};

use input::Invalid;

/// Refuses a value that is not above zero, or is beyond any vehicle.
fn positive(key: &str, value: f64) -> Result<f64, Invalid> {
    Invalid::unless((1e-12..=1e12).contains(&value), key, "make this above zero, and at most 1e12")
        .map(|()| value)
}

/// Likewise, but zero will do.
fn not_negative(key: &str, value: f64) -> Result<f64, Invalid> {
    Invalid::unless((0.0..=1e12).contains(&value), key, "make this zero or more, and at most 1e12")
        .map(|()| value)
}
