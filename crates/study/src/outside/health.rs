//! Tells a simulator that has stopped working from one that fails on some designs.
//!
//! Both give a series of failures. The test is to repeat a design that succeeded before: a lost
//! license or a full disk fails that one too, and a mesh that collapses in one corner of the
//! design space does not.

use std::ops::RangeInclusive;

use search::{Failure, Response};

/// After this many failures in a row, a design that succeeded is repeated.
const FAILURES_BEFORE_CHECK: usize = 5;
/// Likewise at the end of a batch, which may be the run's last.
const FAILURES_BEFORE_LAST_CHECK: usize = 2;
/// With no success to repeat, the simulator is given up after this many failures.
const FAILURES_WITHOUT_SUCCESS: usize = 30;

/// What a run has seen of its simulator.
///
/// Simulations are judged in the order in which they start. One that started before an outage may
/// finish well after it, and says nothing of those that started later.
#[derive(Debug, Default)]
pub(super) struct Health {
    /// How many simulations have started.
    started: usize,
    /// Of the designs that succeeded, the one that started last, after its place in that order.
    latest_success: Option<(usize, Vec<f64>)>,
    /// The places of the failures that started after it.
    failures_since: Vec<usize>,
    latest_failure: Option<Failure>,
}

/// What to do before simulating more designs.
pub(super) enum Doubt {
    /// Repeat this design, and go on if it still succeeds.
    Repeat(Vec<f64>),
    /// Stop: no design has ever succeeded. This is the latest cause.
    NeverWorked(Failure),
}

impl Health {
    /// Gives `count` simulations their places in the order of starting, which counts from 1.
    pub fn start(&mut self, count: usize) -> RangeInclusive<usize> {
        self.started += count;
        self.started - count + 1..=self.started
    }

    /// Takes note of a design's response. A result that was stored earlier has the `order` 0.
    pub fn note(&mut self, order: usize, design: &[f64], response: &Response) {
        if self.latest_success.as_ref().is_some_and(|(latest, _)| order < *latest) {
            return;
        }
        match response {
            Ok(_) => {
                self.latest_success = Some((order, design.to_vec()));
                self.failures_since.retain(|&failure| failure > order);
            }
            Err(failure) => {
                self.failures_since.push(order);
                self.latest_failure = Some(failure.clone());
            }
        }
    }

    pub fn failures_in_a_row(&self) -> usize {
        self.failures_since.len()
    }

    /// The doubt that the latest failures raise, if any.
    pub fn doubt(&self, is_end_of_batch: bool) -> Option<Doubt> {
        let (failure, count) = (self.latest_failure.as_ref()?, self.failures_in_a_row());
        let most = if is_end_of_batch { FAILURES_BEFORE_LAST_CHECK } else { FAILURES_BEFORE_CHECK };
        match &self.latest_success {
            Some((_, design)) => (count >= most).then(|| Doubt::Repeat(design.clone())),
            None => {
                (count >= FAILURES_WITHOUT_SUCCESS).then(|| Doubt::NeverWorked(failure.clone()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_success_that_started_before_an_outage_does_not_hide_it() {
        let mut health = Health::default();
        (2..=4).for_each(|order| health.note(order, &[], &Err(Failure("no license".into()))));
        health.note(1, &[0.5], &Ok(Vec::new()));
        assert!(matches!(health.doubt(true), Some(Doubt::Repeat(design)) if design == [0.5]));
        health.note(5, &[0.5], &Ok(Vec::new()));
        assert!(health.doubt(true).is_none());
    }
}
