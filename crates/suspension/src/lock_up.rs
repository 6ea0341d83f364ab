//! Where and why a sweep could not go on.

use std::fmt;

use crate::{Input, LoadCase};

/// The linkage cannot be brought past some input continuously from its design position.
#[derive(Clone, Debug, PartialEq)]
pub struct LockUp {
    /// The load case, the input that was moving, and its last value. `None` if there is no
    /// equilibrium in the design position.
    pub reached: Option<(LoadCase, Input, f64)>,
    /// The link or arm that swings fastest there: the one that is at the end of its reach. It is
    /// empty if there is no equilibrium in the design position.
    pub part: String,
}

impl fmt::Display for LockUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((case, input, value)) = self.reached else {
            return write!(
                f,
                "lock-up: no equilibrium near the design position; check the preload, the shims and the softest bushings"
            );
        };
        let part = &self.part;
        write!(
            f,
            "lock-up in {} at {value:.1} {} of {}: ",
            case.name(),
            input.unit(),
            input.label()
        )?;
        if input.motion().is_some() {
            write!(f, "`{part}` is at the end of its reach")
        } else {
            write!(f, "the linkage gives way, and `{part}` swings most")
        }
    }
}

impl std::error::Error for LockUp {}
