//! Signals in time that the tests and the training programs share.

use std::f64::consts::TAU;

use foundation::random::Random;
use rand_distr::{Distribution, StandardNormal};

use crate::PERIOD;

/// A sine whose frequency in Hz goes evenly from one value to another in `duration`.
pub(crate) fn chirp([from, to]: [f64; 2], duration: f64, time: f64) -> f64 {
    (TAU * time * (from + 0.5 * (to - from) * time / duration)).sin()
}

/// A rod's position at a time, and its velocity by a central difference.
pub(crate) fn motion(position: impl Fn(f64) -> f64, time: f64) -> [f64; 2] {
    [position(time), (position(time + 1e-6) - position(time - 1e-6)) / 2e-6]
}

/// The time of a sample, in s. Dividing by the rate gives times that print short, such as 0.009.
pub(crate) fn sample_time(index: usize) -> f64 {
    index as f64 / PERIOD.recip()
}

/// A draw of Gaussian noise with this standard deviation.
pub(crate) fn noise(deviation: f64, random: &mut Random) -> f64 {
    let normal: f64 = StandardNormal.sample(random);
    deviation * normal
}
