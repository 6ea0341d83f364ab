//! Elementary functions over any [`Real`], since SIMD registers have none of their own.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::Real;

/// `atan(y / x)` for `x > 0`, from Gauss's continued fraction, since lanes have no arctangent.
/// The error is below 1e-15 up to 22°, 3e-11 at 45° and 1e-6 at 60°. Callers pass half angles.
#[inline(always)]
pub fn atan<T: Real>(y: T, x: T) -> T {
    const FRACTION: [[f64; 8]; 2] = convergent(14);
    let ratio = y / x;
    let square = ratio * ratio;
    let [mut numerator, mut denominator] = [x.splat(FRACTION[0][7]), x.splat(FRACTION[1][7])];
    for power in (0..7).rev() {
        numerator = x.splat(FRACTION[0][power]).add_product(numerator, square);
        denominator = x.splat(FRACTION[1][power]).add_product(denominator, square);
    }
    ratio * numerator / denominator
}

/// The angle of `(x, y)` from the x axis, in degrees.
#[inline(always)]
pub fn atan2_deg<T: Real>(y: T, x: T) -> T {
    // Each halving of the angle replaces x by x + |(x, y)|.
    let half = x + (y * y).add_product(x, x).sqrt();
    atan(y, half + (y * y).add_product(half, half).sqrt()).times(4.0_f64.to_degrees())
}

/// The arctangent of any number, to 3e-11.
#[inline(always)]
pub fn arctan<T: Real>(value: T) -> T {
    // Past 45° it is a right angle less the arctangent of the inverse.
    let (size, one) = (value.abs(), value.splat(1.0));
    let angle = atan(size.min(one), size.max(one));
    (value.splat(FRAC_PI_2) - angle).select(one.less_than(size), angle).copysign(value)
}

/// `cos(atan(value))`.
#[inline(always)]
pub fn cos_arctan<T: Real>(value: T) -> T {
    value.splat(1.0).add_product(value, value).sqrt().inverse()
}

/// The sine, to 1e-11.
#[inline(always)]
pub fn sin<T: Real>(angle: T) -> T {
    /// Adding this leaves no bits for a fraction, and so rounds to a whole number.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    const TAYLOR: [f64; 16] = inverse_factorials();
    let turns = angle.times(1.0 / TAU).plus(ROUNDER).plus(-ROUNDER);
    let angle = angle.add_product(turns, angle.splat(-TAU));
    // The sine is symmetric about a right angle.
    let angle = angle.abs().min(angle.splat(PI) - angle.abs()).copysign(angle);
    let negative_square = -angle * angle;
    let mut sum = angle.splat(TAYLOR[15]);
    for term in (0..7).rev() {
        sum = angle.splat(TAYLOR[2 * term + 1]).add_product(sum, negative_square);
    }
    sum * angle
}

/// The cosine, to 1e-11.
#[inline(always)]
pub fn cos<T: Real>(angle: T) -> T {
    sin(angle.plus(FRAC_PI_2))
}

/// The exponential of a number from -16 to 16, to a share of 1e-6. Near zero it is far closer.
#[inline(always)]
pub fn exp<T: Real>(value: T) -> T {
    const TAYLOR: [f64; 9] = inverse_factorials();
    // exp(x) is exp(x / 32), squared five times.
    let small = value.times(1.0 / 32.0);
    let mut sum = value.splat(TAYLOR[8]);
    for power in (0..8).rev() {
        sum = value.splat(TAYLOR[power]).add_product(sum, small);
    }
    for _ in 0..5 {
        sum = sum * sum;
    }
    sum
}

/// The natural logarithm of a number from 0.01 to 100, to 3e-6. Near 1 it is far closer.
#[inline(always)]
pub fn ln<T: Real>(value: T) -> T {
    // ln(x) = 8 ln(r) = 16 atanh((r - 1) / (r + 1)), where r is the eighth root of x.
    let root = value.sqrt().sqrt().sqrt();
    let ratio = root.plus(-1.0) / root.plus(1.0);
    let mut sum = value.splat(0.0);
    for term in (0..5).rev() {
        sum = value.splat(16.0 / f64::from(2 * term + 1)).add_product(sum, ratio * ratio);
    }
    sum * ratio
}

/// `1 / n!` from `n = 0` on.
const fn inverse_factorials<const N: usize>() -> [f64; N] {
    let (mut values, mut n) = ([1.0; N], 1);
    while n < N {
        values[n] = values[n - 1] / n as f64;
        n += 1;
    }
    values
}

/// The numerator and denominator, in powers of t², of `atan(t) / t = 1/(1 + t²/(3 + 4t²/(5 + …)))`.
const fn convergent(levels: usize) -> [[f64; 8]; 2] {
    // The convergents obey `next = (2 level + 1) newer + level² t² older`. A const fn has no `for`.
    let mut older = [[0.0; 8]; 2];
    let mut newer = [[0.0; 8]; 2];
    (older[1][0], newer[0][0], newer[1][0]) = (1.0, 1.0, 1.0);
    let mut level = 1;
    while level < levels {
        let mut next = [[0.0; 8]; 2];
        let mut entry = 0;
        while entry < 16 {
            let part = entry / 8;
            let power = entry % 8;
            next[part][power] = (2 * level + 1) as f64 * newer[part][power];
            if power > 0 {
                next[part][power] += (level * level) as f64 * older[part][power - 1];
            }
            entry += 1;
        }
        (older, newer) = (newer, next);
        level += 1;
    }
    newer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_keeps_its_stated_error() {
        for step in -1600..=1600 {
            let x = f64::from(step) / 100.0;
            assert!((sin(x) - x.sin()).abs() < 1e-11 && (cos(x) - x.cos()).abs() < 1e-11, "{x}");
            assert!((arctan(x * x * x) - (x * x * x).atan()).abs() < 3e-11, "{x}");
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-6, "{x}");
            let positive = 100_f64.powf(x / 16.0);
            assert!((ln(positive) - positive.ln()).abs() < 3e-6, "{positive}");
        }
    }

    #[test]
    fn the_arctangent_matches_the_standard_library() {
        for degrees in -179_i32..=179 {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            assert!(
                (atan2_deg(7.0 * sin, 7.0 * cos) - f64::from(degrees)).abs() < 1e-8,
                "{degrees}"
            );
            let bound = match degrees.abs() {
                0..=22 => 1e-15,
                23..=45 => 3e-11,
                46..=60 => 1e-6,
                _ => continue,
            };
            assert!((atan(sin, cos) - sin.atan2(cos)).abs() < bound, "{degrees}");
        }
    }
}
