//! What a search on surrogates reports beside its designs.

use std::time::Instant;

use serde::Serialize;

use crate::rank::k_levels;

/// The surrogates' quality, and where the effort went.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// One for each surrogate, in the order of their training. Empty if the search ended first.
    pub qualities: Vec<Quality>,
    /// The effort, summed over the rounds.
    pub phases: Phases,
    /// The last surrogate, for other programs.
    pub last: Option<learn::export::Portable>,
}

/// The rows of the paper's Table 5.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Phases {
    /// Simulating the sample.
    pub sample: Phase,
    /// Training; its designs are the rows that the surrogates were given.
    pub training: Phase,
    /// The method's own work; its designs are those that a surrogate predicted.
    pub search: Phase,
    /// Simulating the most promising designs.
    pub validation: Phase,
}

/// One part of the work.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Phase {
    /// Wall time.
    pub seconds: f64,
    /// The designs that it handled.
    pub designs: usize,
}

impl Phase {
    /// Adds work that began at `start` and ends now.
    pub fn add(&mut self, start: Instant, designs: usize) {
        self.seconds += start.elapsed().as_secs_f64();
        self.designs += designs;
    }
}

/// A surrogate against simulated designs that had no part in its training, stopping or choice.
#[derive(Clone, Debug)]
pub struct Quality {
    /// Each objective.
    pub objectives: Vec<Agreement>,
    /// k among the held-out designs.
    pub k: Agreement,
}

/// One quantity of each held-out design.
#[derive(Clone, Debug)]
pub struct Agreement {
    /// From the real model.
    pub simulated: Vec<f64>,
    /// From the surrogate.
    pub predicted: Vec<f64>,
}

impl Quality {
    /// From rows of `count` objectives.
    pub fn new(simulated: &[f64], predicted: &[f64], count: usize) -> Self {
        let both = |figure: &dyn Fn(&[f64]) -> Vec<f64>| Agreement {
            simulated: figure(simulated),
            predicted: figure(predicted),
        };
        let objective = |at| both(&|rows| rows.chunks_exact(count).map(|row| row[at]).collect());
        let k = both(&|rows| k_levels(rows, count).into_iter().map(f64::from).collect());
        Self { objectives: (0..count).map(objective).collect(), k }
    }
}

impl Agreement {
    /// 1 − (squared error)/(squared deviation from the mean). A constant has none.
    pub fn r2(&self) -> Option<f64> {
        let errors = self.simulated.iter().zip(&self.predicted).map(|(a, b)| (a - b).powi(2));
        let varies = self.simulated.iter().any(|&value| value != self.simulated[0]);
        varies.then(|| 1.0 - errors.sum::<f64>() / covariation(&self.simulated, &self.simulated))
    }

    /// The correlation of the ranks. A constant has none.
    pub fn spearman(&self) -> Option<f64> {
        let a = ranks(&self.simulated);
        let b = ranks(&self.predicted);
        let scale = (covariation(&a, &a) * covariation(&b, &b)).sqrt();
        (scale > 0.0).then(|| covariation(&a, &b) / scale)
    }
}

fn covariation(a: &[f64], b: &[f64]) -> f64 {
    let [mean_a, mean_b] = [a, b].map(|values| values.iter().sum::<f64>() / values.len() as f64);
    a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum()
}

/// Equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        0.5 * (below + sorted.partition_point(|other| other <= value)) as f64
    };
    values.iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_equal_those_worked_by_hand() {
        let simulated = vec![1.0, 2.0, 2.0, 7.0];
        let agreement = Agreement { simulated, predicted: vec![1.0, 3.0, 0.0, 6.0] };
        assert!((agreement.r2().unwrap() - (1.0 - 6.0 / 22.0)).abs() < 1e-15);
        // The ranks are (1, 2.5, 2.5, 4) and (2, 3, 1, 4).
        assert!((agreement.spearman().unwrap() - 3.0 / 22.5_f64.sqrt()).abs() < 1e-15);
        let constant = Agreement { simulated: vec![0.1; 4], ..agreement };
        assert_eq!((constant.r2(), constant.spearman()), (None, None));
    }
}
