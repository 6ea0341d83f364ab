//! The preparation of training rows from "Using Neural Networks by Modelling Semi-Active Shock
//! Absorber": scaling, indexing, noise and oversampling.

use foundation::random::Random;
use input::Error;
use learn::Scaling;
use rand::seq::IndexedRandom;
use rand_distr::{Distribution, StandardNormal};

/// Oversampling fills no more rows than this.
const MOST_ROWS: usize = 600_000;

/// How features and the output are scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// To a mean of 0 and a deviation of 1.
    #[default]
    Standard,
    /// By their least and greatest values, as in the paper.
    MinMax,
    /// Not at all.
    None,
}

/// The steps, in their order. The default only scales.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Preparation {
    /// The scaling.
    pub scale: Scale,
    /// Keep only the rows whose output is larger in size than this.
    pub index: Option<f64>,
    /// Add a copy with this deviation of noise, as a share of each column's range.
    pub noise: Option<f64>,
    /// Repeat rows until each of this many bins of the output that has any is as full as the fullest.
    pub oversample: Option<usize>,
}

/// Features, and the output that was measured with them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    /// How many features a row has.
    pub width: usize,
    pub features: Vec<f64>,
    pub outputs: Vec<f64>,
}

impl Rows {
    /// A copy of the rows with these indices, which may repeat.
    pub fn picked(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut picked = Self { width: self.width, ..Self::default() };
        for row in rows {
            picked.features.extend_from_slice(&self.features[row * self.width..][..self.width]);
            picked.outputs.push(self.outputs[row]);
        }
        picked
    }

    /// The rows in each of some equal bins, from the least output to the greatest.
    pub fn binned(&self, count: usize) -> Vec<Vec<usize>> {
        let mut bins = vec![Vec::new(); count];
        for (row, scaled) in Scaling::min_max(&self.outputs, 1).apply(&self.outputs).enumerate() {
            bins[((0.5 * (scaled + 1.0) * count as f64) as usize).min(count - 1)].push(row);
        }
        bins
    }
}

impl Scale {
    pub(crate) fn of(self, rows: &[f64], width: usize) -> Scaling {
        match self {
            Self::Standard => Scaling::standard(rows, width),
            Self::MinMax => Scaling::min_max(rows, width),
            Self::None => Scaling::none(width),
        }
    }
}

impl Preparation {
    /// Refuses values that make no sense. An error's argument is the field at fault.
    pub fn check(&self) -> Result<(), Error> {
        if !self.index.is_none_or(|size| size >= 0.0) {
            return Err(Error::in_argument("index", "make this zero or more"));
        }
        if !self.noise.is_none_or(|share| (0.0..=1.0).contains(&share)) {
            return Err(Error::in_argument("noise", "make this between 0 and 1"));
        }
        if !self.oversample.is_none_or(|bins| (2..=1000).contains(&bins)) {
            return Err(Error::in_argument("oversample", "make this between 2 and 1000"));
        }
        Ok(())
    }

    /// Indexes, adds noise and oversamples. Nothing is left if no output passes the index.
    pub(crate) fn apply(&self, mut rows: Rows, random: &mut Random) -> Rows {
        let spans =
            [Scaling::min_max(&rows.features, rows.width), Scaling::min_max(&rows.outputs, 1)];
        if let Some(threshold) = self.index {
            let all = 0..rows.outputs.len();
            rows = rows.picked(all.filter(|&row| rows.outputs[row].abs() > threshold));
        }
        if let Some(noise) = self.noise {
            for (values, span) in [&mut rows.features, &mut rows.outputs].into_iter().zip(spans) {
                for index in 0..values.len() {
                    let normal: f64 = StandardNormal.sample(random);
                    let range = 2.0 * span.unit(index % span.width());
                    values.push(values[index] + noise * range * normal);
                }
            }
        }
        if let Some(count) = self.oversample {
            let mut bins = rows.binned(count);
            let fullest = bins.iter().map(Vec::len).max().unwrap_or(0).min(MOST_ROWS / count);
            for bin in &mut bins {
                let added: Vec<_> =
                    (bin.len()..fullest).filter_map(|_| bin.choose(random).copied()).collect();
                bin.extend(added);
            }
            rows = rows.picked(bins.concat());
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use foundation::random::stream;

    use super::*;

    #[test]
    fn each_step_does_what_the_paper_says() {
        let outputs: Vec<_> = (0..1000).map(|row| (f64::from(row) / 1000.0).powi(3)).collect();
        let rows = Rows { width: 1, features: outputs.clone(), outputs };
        let after = |steps: Preparation| steps.apply(rows.clone(), &mut stream(0, 0));
        let none = Preparation::default();
        assert_eq!(after(Preparation { index: Some(0.125), ..none }).outputs.len(), 499);
        let noisy = after(Preparation { noise: Some(0.05), ..none }).outputs;
        let added: Vec<_> = (0..1000).map(|row| noisy[1000 + row] - noisy[row]).collect();
        assert!((Scaling::standard(&added, 1).unit(0) / 0.05 - 1.0).abs() < 0.1);
        let level = after(Preparation { oversample: Some(8), ..none });
        assert!(
            level.binned(8).iter().all(|bin| bin.len() == 500) && level.features == level.outputs
        );
    }
}
