//! Why work on a study has no result.

use search::{Failure, Stop};

/// The most designs that one piece of work evaluates.
const MOST_EVALUATIONS: usize = 20_000_000;

/// Why work on a study has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The study or an option cannot be used.
    #[error(transparent)]
    Input(#[from] input::Error),
    /// The observer or a broken simulator stopped it before it had anything to show.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// Every design failed.
    #[error("all {count} designs failed; the first: {first}")]
    AllFailed {
        /// How many were evaluated.
        count: usize,
        /// The cause of the first failure.
        first: Failure,
    },
}

/// Refuses an `option` that asks for no evaluations, or for too many.
pub(crate) fn checked_count(option: &'static str, count: usize) -> Result<usize, input::Error> {
    match count {
        1..=MOST_EVALUATIONS => Ok(count),
        _ => Err(input::Error::in_argument(
            option,
            format!("make this between 1 and {MOST_EVALUATIONS}"),
        )),
    }
}
