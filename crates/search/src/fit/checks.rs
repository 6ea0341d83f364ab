//! The designs that a slow problem has been given, so that none is paid for twice.

use faer::ColRef;

use super::iterate::Iterate;
use crate::{Run, Stop};

/// Points of the unit box that are nearer than this are the same design.
const SAME_POINT: f64 = 1e-9;

/// Each point that was asked for, with its iterate unless it failed.
#[derive(Debug, Default)]
pub(super) struct Checks(Vec<(Vec<f64>, Option<Iterate>)>);

impl Checks {
    /// As [`Iterate::evaluate_one`], but a point that was checked costs no evaluation.
    pub fn recall_or_evaluate(
        &self,
        run: &mut Run,
        point: Vec<f64>,
    ) -> Result<Option<Iterate>, Stop> {
        match self.find(&point) {
            Some(known) => Ok(known.clone()),
            None => Iterate::evaluate_one(run, point),
        }
    }

    /// As [`Self::recall_or_evaluate`], and remembers the result.
    pub fn check(&mut self, run: &mut Run, point: Vec<f64>) -> Result<Option<Iterate>, Stop> {
        let result = self.recall_or_evaluate(run, point.clone())?;
        if self.find(&point).is_none() {
            self.0.push((point, result.clone()));
        }
        Ok(result)
    }

    /// The designs that did not fail, in order.
    pub fn successes(&self) -> impl Iterator<Item = &Iterate> {
        self.0.iter().filter_map(|(_, iterate)| iterate.as_ref())
    }

    fn find(&self, point: &[f64]) -> Option<&Option<Iterate>> {
        // The problem's rules may have moved a design from the point that was asked for.
        let is_same = |known: &[f64]| distance(known, point) < SAME_POINT;
        let same = self.0.iter().find(|(asked, iterate)| {
            is_same(asked) || iterate.as_ref().is_some_and(|own| is_same(&own.point))
        });
        same.map(|(_, iterate)| iterate)
    }
}

/// The Euclidean distance between two points of the unit box.
pub(super) fn distance(from: &[f64], to: &[f64]) -> f64 {
    (ColRef::from_slice(to) - ColRef::from_slice(from)).norm_l2()
}
