//! What a measured profile holds besides roughness: a level lead-in and lead-out, and hills.

use std::f64::consts::PI;

use nalgebra::{SMatrix, SVector};

use crate::{Profile, Roughness};

/// The terms of the polynomial that follows the hills in one window. Six take out the waves that
/// are longer than about half of it.
const TERMS: usize = 6;

impl Profile {
    /// The profile without a dead level lead-in and lead-out, and the distance at which it starts.
    pub fn uneven_stretch(&self) -> (f64, Self) {
        // Shorter runs of one value come from rounding.
        const SHORTEST_LEAD: f64 = 5.0;
        let is_level = |pair: &&[f64]| pair[0] == pair[1];
        let pairs = self.heights.windows(2);
        let last = self.heights.len() - 1;
        let [lead_in, lead_out] =
            [pairs.clone().take_while(is_level).count(), pairs.rev().take_while(is_level).count()]
                .map(|run| if run as f64 * self.spacing < SHORTEST_LEAD { 0 } else { run });
        let kept = if lead_in == last { 0..=1 } else { lead_in..=last - lead_out };
        let start = *kept.start() as f64 * self.spacing;
        (start, Self { spacing: self.spacing, heights: self.heights[kept].to_vec() })
    }

    /// The profile without its grade and its hills, starting at height zero.
    ///
    /// Polynomials are fitted in overlapping windows and blended, since a filter would ring at the
    /// ends of a hill. The waves that go are longer than ISO 8608's band, and slower than 0.25 Hz at `speed`.
    pub(crate) fn leveled(&self, speed: f64) -> Self {
        let count = self.heights.len();
        let first = self.heights[0];
        // A curb or a bump between level stretches is driven as it is.
        let uneven = self.uneven_stretch().1.length();
        let is_obstacle = uneven < self.length().min(Roughness::SHORTEST);
        let rise = if is_obstacle { 0.0 } else { self.heights[count - 1] - first };
        let rise = rise / (count - 1) as f64;
        let mut heights: Vec<_> =
            (0..count).map(|at| self.heights[at] - first - rise * at as f64).collect();
        let window = f64::max(200.0, 8.0 * speed);
        let size = ((window / self.spacing) as usize).min(count);
        // A profile shorter than the window gets fewer terms, and one with too little length for a hill none.
        let terms = (TERMS as f64 * (self.length() / window).min(1.0)).round() as usize;
        if is_obstacle || terms < 3 || size < 4 * TERMS {
            return Self { spacing: self.spacing, heights };
        }
        let hills = fit_hills(&heights, size, terms);
        heights.iter_mut().zip(hills).for_each(|(height, hill)| *height -= hill);
        // The car starts at rest at zero, so what is left of the first height fades out.
        let offset = heights[0];
        for (at, height) in heights[..size / 2].iter_mut().enumerate() {
            *height -= offset * (PI * at as f64 / size as f64).cos().powi(2);
        }
        Self { spacing: self.spacing, heights }
    }
}

/// The smooth part of some heights: polynomials of so many `terms`, each a weighted least-squares
/// fit to a window of `size` heights, blended where the windows overlap.
fn fit_hills(heights: &[f64], size: usize, terms: usize) -> Vec<f64> {
    // Each place in a window has a weight, and the powers of its coordinate from -1 to 1.
    let sample = |at: usize| {
        let place = 2.0 * (at as f64 + 0.5) / size as f64 - 1.0;
        let power = |term, _| if term < terms { place.powi(term as i32) } else { 0.0 };
        ((0.5 * PI * place).cos(), SVector::<f64, TERMS>::from_fn(power))
    };
    let samples: Vec<_> = (0..size).map(sample).collect();
    let mut normal: SMatrix<f64, TERMS, TERMS> =
        samples.iter().map(|(weight, powers)| powers * powers.transpose() * *weight).sum();
    (terms..TERMS).for_each(|unused| normal[(unused, unused)] = 1.0);
    let normal = normal.cholesky().expect("there are more samples than terms");
    // At each height, the weighted sum of the fits that cover it, and the sum of those weights.
    let mut hills = vec![(0.0, 0.0); heights.len()];
    // The windows overlap by three quarters or more, and reach both ends.
    let spare = heights.len() - size;
    let hops = (4 * spare).div_ceil(size);
    for start in (0..=hops).map(|hop| hop * spare / hops.max(1)) {
        let moments = samples.iter().zip(&heights[start..]);
        let fit = normal.solve(
            &moments
                .map(|((weight, powers), height)| powers * (weight * height))
                .sum::<SVector<f64, TERMS>>(),
        );
        for ((weight, powers), (sum, weights)) in samples.iter().zip(&mut hills[start..]) {
            *sum += weight.powi(4) * powers.dot(&fit);
            *weights += weight.powi(4);
        }
    }
    hills.into_iter().map(|(sum, weights)| sum / weights).collect()
}
