//! Tells a simulator that has stopped working from one that fails on some designs.
//!
//! Both give a series of failures. The test is to repeat a design that succeeded before: a lost
//! license or a full disk fails that one too, and a mesh that collapses in one corner of the
//! design space does not.

use search::{Failure, Response};

/// After this many failures in a row, a design that succeeded is repeated.
const FAILURES_BEFORE_CHECK: usize = 5;
/// Likewise at the end of a batch, which may be the run's last.
const FAILURES_BEFORE_LAST_CHECK: usize = 2;
/// With no success to repeat, the simulator is given up after this many failures.
const FAILURES_WITHOUT_SUCCESS: usize = 30;

/// What a run has seen of its simulator.
#[derive(Debug, Default)]
pub(super) struct Health {
    latest_success: Option<Vec<f64>>,
    failures_in_a_row: usize,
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
    /// Takes note of a design's response.
    pub fn note(&mut self, design: &[f64], response: &Response) {
        match response {
            Ok(_) => *self = Self { latest_success: Some(design.to_vec()), ..Self::default() },
            Err(failure) => {
                self.failures_in_a_row += 1;
                self.latest_failure = Some(failure.clone());
            }
        }
    }

    pub fn failures_in_a_row(&self) -> usize {
        self.failures_in_a_row
    }

    /// The doubt that the latest failures raise, if any.
    pub fn doubt(&self, is_end_of_batch: bool) -> Option<Doubt> {
        let (failure, count) = (self.latest_failure.as_ref()?, self.failures_in_a_row);
        let most = if is_end_of_batch { FAILURES_BEFORE_LAST_CHECK } else { FAILURES_BEFORE_CHECK };
        match &self.latest_success {
            Some(design) => (count >= most).then(|| Doubt::Repeat(design.clone())),
            None => {
                (count >= FAILURES_WITHOUT_SUCCESS).then(|| Doubt::NeverWorked(failure.clone()))
            }
        }
    }
}
