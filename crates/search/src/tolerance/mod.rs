//! Builds of a design whose numbers stray within their tolerances: how many pass, which
//! tolerances are to blame, and the design of which the most pass.

mod builds;
mod highest_yield;
mod linear;

use foundation::random::Random;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

pub use self::builds::{Blame, Builds, Envelope, Yield, checks_passed};
pub use self::highest_yield::HighestYield;
use crate::sensitivity::Probe;

/// How a value is spread within its tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Distribution {
    /// Every value within the tolerance is as likely.
    #[default]
    Uniform,
    /// Normal, with the tolerance at three standard deviations.
    Normal,
}

impl Distribution {
    /// The farthest that a value strays, in tolerances. Two normal draws in a billion are cut off.
    pub fn largest_error(self) -> f64 {
        match self {
            Self::Uniform => 1.0,
            Self::Normal => 2.0,
        }
    }

    /// The standard deviation, in tolerances.
    fn deviation(self) -> f64 {
        match self {
            Self::Uniform => 1.0 / 3.0_f64.sqrt(),
            Self::Normal => 1.0 / 3.0,
        }
    }

    fn draw(self, rng: &mut Random) -> f64 {
        match self {
            Self::Uniform => rng.random_range(-1.0..1.0),
            Self::Normal => (rng.sample::<f64, _>(StandardNormal) * self.deviation())
                .clamp(-self.largest_error(), self.largest_error()),
        }
    }
}

/// One independent source of error.
#[derive(Clone, Debug, PartialEq)]
pub struct Tolerance {
    /// Its name in tables.
    pub name: String,
    /// The problem's variables that it moves together.
    pub variables: Vec<usize>,
    /// Plus or minus, in the variables' own unit or as a share of their values.
    pub size: f64,
    /// Whether the size is a share.
    pub is_relative: bool,
}

impl Tolerance {
    /// Plus or minus, around this value.
    pub fn around(&self, value: f64) -> f64 {
        if self.is_relative { self.size * value } else { self.size }
    }
}

/// Everything that differs from one build to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tolerances {
    /// The spread of each.
    pub distribution: Distribution,
    /// The sources of error.
    pub list: Vec<Tolerance>,
}

impl Tolerances {
    /// A design with each source's error in place, given in tolerances.
    fn build(&self, design: &[f64], errors: impl IntoIterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut build = design.to_vec();
        for (source, error) in errors {
            let tolerance = &self.list[source];
            for &variable in &tolerance.variables {
                build[variable] += error * tolerance.around(design[variable]);
            }
        }
        build
    }

    /// A design with a random error from every source in place.
    pub fn draw(&self, design: &[f64], rng: &mut Random) -> Vec<f64> {
        self.build(design, (0..self.list.len()).map(|source| (source, self.distribution.draw(rng))))
    }

    /// A design with every source's error in place, given in standard deviations.
    pub fn with_errors(&self, design: &[f64], errors: &[f64]) -> Vec<f64> {
        let deviation = self.distribution.deviation();
        self.build(design, errors.iter().map(|error| error * deviation).enumerate())
    }

    /// One build for each source of error, with that source one standard deviation off.
    pub fn one_deviation_off(&self, design: &[f64]) -> Vec<Vec<f64>> {
        let deviation = self.distribution.deviation();
        (0..self.list.len()).map(|source| self.build(design, [(source, deviation)])).collect()
    }

    /// Each source alone at both ends of its tolerance.
    pub fn probes(&self, design: &[f64]) -> Vec<Probe> {
        let probe = |source| Probe {
            sides: [-1.0, 1.0].map(|error| (error, self.build(design, [(source, error)]))),
        };
        (0..self.list.len()).map(probe).collect()
    }
}
