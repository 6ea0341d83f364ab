//! What a twin gives for a log.

use crate::Outside;

/// A twin's answer for each row of a log.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The output, from the inputs alone. NaN for a row with no time, or in a long gap of an input.
    pub values: Vec<f64>,
    /// What, if anything, lies outside the range of the twin's training.
    pub outside: Vec<Option<Outside>>,
    /// Where each row lies among the twin's steps, as a fractional index. NaN while the twin warms up.
    pub(crate) places: Vec<f64>,
    /// The time between the twin's steps, in s.
    pub(crate) step: f64,
    /// The time between the log's own rows, in s.
    pub own_step: f64,
}
