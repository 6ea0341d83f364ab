//! The frequency weightings of ISO 2631-1: Wk for vertical vibration, and Wd for horizontal.

use std::f64::consts::{SQRT_2, TAU};

use crate::polynomial::Polynomial;

/// A filter's numerator and denominator, in powers of s from the constant upward.
type Section = [[f64; 3]; 2];

/// The section that turns from acceleration to velocity at an angular frequency.
fn transition(corner: f64) -> Section {
    [[1.0, 1.0 / corner, 0.0], [1.0, 1.0 / (0.63 * corner), 1.0 / (corner * corner)]]
}

/// The high pass, low pass, transition and step of Wk.
fn sections() -> [Section; 4] {
    // The corner frequencies, and below the quality factors, are those of the standard's annex A.
    let [w1, w2, w3, w5, w6] = [0.4, 100.0, 12.5, 2.37, 3.35].map(|hertz| TAU * hertz);
    [
        [[0.0, 0.0, 1.0], [w1 * w1, SQRT_2 * w1, 1.0]],
        [[w2 * w2, 0.0, 0.0], [w2 * w2, SQRT_2 * w2, 1.0]],
        transition(w3),
        [[w5 * w5, w5 / 0.91, 1.0], [w6 * w6, w6 / 0.91, 1.0]],
    ]
}

/// The filter's numerator and denominator.
pub(crate) fn wk_filter() -> [Polynomial; 2] {
    [0, 1].map(|side| {
        sections().iter().fold(Polynomial::new(&[1.0]), |product, section| {
            product * Polynomial::new(&section[side])
        })
    })
}

/// The weight at a frequency in Hz.
pub fn wk_gain(frequency: f64) -> f64 {
    let [numerator, denominator] = wk_filter().map(|side| side.at(TAU * frequency).norm());
    numerator / denominator
}

/// A record of vertical acceleration, with samples `step` seconds apart, weighted by Wk.
pub fn wk_weighted(acceleration: &[f64], step: f64) -> Vec<f64> {
    filtered(sections(), acceleration, step)
}

/// A record of horizontal acceleration, weighted by Wd. That has the band limits of Wk, its
/// transition at 2 Hz, and no step.
pub fn wd_weighted(acceleration: &[f64], step: f64) -> Vec<f64> {
    let [high_pass, low_pass, ..] = sections();
    filtered([high_pass, low_pass, transition(TAU * 2.0)], acceleration, step)
}

/// Filters a record, from rest, with the sections' bilinear transforms.
fn filtered<const N: usize>(sections: [Section; N], acceleration: &[f64], step: f64) -> Vec<f64> {
    let k = 2.0 / step;
    // With s = k (1 - z⁻¹) / (1 + z⁻¹), these are the coefficients of 1, z⁻¹ and z⁻².
    let delays = |[c0, c1, c2]: [f64; 3]| {
        [c0 + c1 * k + c2 * k * k, 2.0 * (c0 - c2 * k * k), c0 - c1 * k + c2 * k * k]
    };
    let mut stages = sections.map(|section| {
        let [numerator, denominator] = section.map(delays);
        (
            numerator.map(|term| term / denominator[0]),
            denominator.map(|term| term / denominator[0]),
            [0.0; 2],
        )
    });
    // Each stage is a biquad in transposed direct form II, and `held` is its two delayed values.
    let filter = |&sample: &f64| {
        stages.iter_mut().fold(sample, |input, (numerator, denominator, held)| {
            let output = numerator[0] * input + held[0];
            *held = [
                numerator[1] * input - denominator[1] * output + held[1],
                numerator[2] * input - denominator[2] * output,
            ];
            output
        })
    };
    acceleration.iter().map(filter).collect()
}
