//! A point or another vector, as a file gives it.

use serde::{Deserialize, Serialize};

/// A value for each of x, y and z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Triple(pub [f64; 3]);

impl Triple {
    /// The distance between two points.
    pub(crate) fn distance(self, other: Self) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.0[axis] - other.0[axis]);
        (x * x + y * y + z * z).sqrt()
    }
}

impl From<[f64; 3]> for Triple {
    fn from(values: [f64; 3]) -> Self {
        Self(values)
    }
}

impl TryFrom<Vec<f64>> for Triple {
    type Error = String;

    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        let found = list.len();
        list.try_into().map(Self).map_err(|_| {
            let hint = if found > 3 { ", with a point as the decimal mark" } else { "" };
            format!("this list has {found} numbers; give three, as [x, y, z]{hint}")
        })
    }
}
