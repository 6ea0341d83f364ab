//! What a property file gives, in either of its two formats.

use crate::curve::{Bushing, Curve};
use crate::rounding::without_noise;

/// A part's measured curves.
pub(crate) enum Property {
    Spring(Spring),
    Bushing(Bushing),
    /// The force in N against the speed in m/s, both positive in extension.
    Damper(Curve),
    /// The force against the travel past contact, and the stop's `name` in a suspension file.
    Stop {
        name: &'static str,
        curve: Curve,
    },
}

pub(crate) struct Spring {
    /// The force against the compression.
    pub curve: Curve,
    pub free_length_mm: Option<f64>,
}

impl Spring {
    /// The same spring, whose curve was given against its length.
    pub(super) fn against_compression(&self) -> Option<Self> {
        let free = self.free_length_mm?;
        let rows = self.curve.iter().rev();
        let curve = rows.map(|&[length, force]| [without_noise(free - length), force]).collect();
        Some(Self { curve, free_length_mm: Some(free) })
    }
}

/// Some rows in order, with each column multiplied by its factor. There must be two that differ.
pub(super) fn curve(rows: Vec<[f64; 2]>, factors: [f64; 2]) -> Option<Curve> {
    let scaled = |row: [f64; 2]| [0, 1].map(|column| without_noise(row[column] * factors[column]));
    let mut curve: Curve = rows.into_iter().map(scaled).collect();
    curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let is_finite = curve.as_flattened().iter().all(|it| it.is_finite());
    (is_finite && curve.first()?[0] < curve.last()?[0]).then_some(curve)
}
