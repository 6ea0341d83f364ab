//! A corner whose suspension file is drafted, and proved on the solver.

use suspension::Suspension;

use super::draft::Draft;
use crate::names::CornerLabel;

/// A suspension that will be in the result.
pub(super) struct Finished {
    /// It loses its side if the other side turns out to be the same.
    pub label: CornerLabel,
    /// The index of its corner among the file's.
    pub corner: usize,
    pub draft: Draft,
    pub suspension: Suspension,
}
