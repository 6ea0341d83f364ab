//! Lloyd's k-means.

use rand::Rng;
use rand::seq::index::sample;

/// How often the centers are moved and the rows assigned again.
const ROUNDS: usize = 12;

/// The squared distance between two rows, summed in lanes so that it vectorizes.
#[inline]
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        (0..8).for_each(|lane| sums[lane] += (a[lane] - b[lane]).powi(2));
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
}

/// The indices of the rows in each of at most `count` clusters. No cluster is empty.
pub fn k_means(rows: &[f32], width: usize, count: usize, random: &mut impl Rng) -> Vec<Vec<usize>> {
    let rows: Vec<_> = rows.chunks(width).collect();
    let mut clusters: Vec<_> =
        sample(random, rows.len(), count.min(rows.len())).iter().map(|row| vec![row]).collect();
    for _ in 0..ROUNDS {
        let center = |members: &Vec<usize>| -> Vec<f32> {
            let mean = |column| {
                members.iter().map(|&row| rows[row][column]).sum::<f32>() / members.len() as f32
            };
            (0..width).map(mean).collect()
        };
        let centers: Vec<_> = clusters.iter().map(center).collect();
        clusters.iter_mut().for_each(Vec::clear);
        for (index, row) in rows.iter().enumerate() {
            let distances = centers.iter().map(|center| squared_distance(center, row)).enumerate();
            let nearest = distances.min_by(|(_, a), (_, b)| a.total_cmp(b));
            clusters[nearest.map_or(0, |(cluster, _)| cluster)].push(index);
        }
        clusters.retain(|members| !members.is_empty());
    }
    clusters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_heaps_are_told_apart() {
        let rows = [0.0, 0.1, 9.0, 0.2, 9.1, 9.2];
        let mut clusters = k_means(&rows, 1, 2, &mut foundation::random::stream(0, 0));
        clusters.sort();
        assert_eq!(clusters, [[0, 1, 3], [2, 4, 5]]);
    }
}
