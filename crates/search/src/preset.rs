//! The two sets of defaults that a method's settings start from.

use serde::{Deserialize, Serialize};

/// The values that the keys left out of a method's settings take.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Settings that scale with the budget and give up no objective.
    #[default]
    Repaired,
    /// The settings that the method's paper prints.
    Paper,
}
