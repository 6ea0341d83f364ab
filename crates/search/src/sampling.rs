//! Designs that fill the unit box.

use foundation::random::Random;
use rand::RngExt;
use rand::seq::SliceRandom;

/// A Latin hypercube: along every variable, each of `count` equal slices holds one point.
pub fn latin_hypercube(count: usize, variables: usize, rng: &mut Random) -> Vec<Vec<f64>> {
    let mut points: Vec<_> = (0..count).map(|_| Vec::with_capacity(variables)).collect();
    let mut slices: Vec<usize> = (0..count).collect();
    for _ in 0..variables {
        slices.shuffle(rng);
        for (point, &slice) in points.iter_mut().zip(&slices) {
            point.push((slice as f64 + rng.random::<f64>()) / count as f64);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use foundation::random::stream;

    use super::*;

    #[test]
    fn every_slice_of_every_variable_has_one_point() {
        let points = latin_hypercube(50, 4, &mut stream(1, 0));
        let slices =
            |variable: usize| points.iter().map(move |point| (point[variable] * 50.0) as usize);
        for variable in 0..4 {
            let mut sorted: Vec<_> = slices(variable).collect();
            sorted.sort_unstable();
            assert!(sorted.into_iter().eq(0..50));
        }
        assert!(slices(0).ne(slices(1)));
    }
}
