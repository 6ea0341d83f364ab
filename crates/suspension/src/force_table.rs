//! A measured force against deflection.

use foundation::lookup;
use serde::{Deserialize, Serialize};

/// The column of deflections in a row, in mm.
const DEFLECTION: usize = 0;
/// The column of forces in a row, in N.
const FORCE: usize = 1;

/// Rows of `[deflection in mm, force in N]`, made with `try_from`. The force is linear between the
/// rows, and beyond them along the end segments.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<Vec<f64>>", into = "Vec<[f64; 2]>")]
pub struct ForceTable {
    /// The deflection rises from row to row, and the force never falls.
    rows: Vec<[f64; 2]>,
}

/// A force in N, and its derivative with respect to the deflection in N/mm.
#[derive(Clone, Copy)]
pub(crate) struct ForceAndRate<T> {
    pub force: T,
    pub rate: T,
}

impl From<ForceTable> for Vec<[f64; 2]> {
    fn from(table: ForceTable) -> Self {
        table.rows
    }
}

impl TryFrom<Vec<Vec<f64>>> for ForceTable {
    type Error = String;

    fn try_from(rows: Vec<Vec<f64>>) -> Result<Self, String> {
        let rows: Result<Vec<[f64; 2]>, _> = rows.into_iter().map(TryInto::try_into).collect();
        let mut rows = (rows.ok().filter(|rows| rows.len() >= 2))
            .ok_or("give at least two rows of deflection and force, as [[0, 0], [10, 900]]")?;
        rows.sort_by(|a, b| a[DEFLECTION].total_cmp(&b[DEFLECTION]));
        for (&[deflection, force], next) in rows.iter().zip(&rows[1..]) {
            if deflection == next[DEFLECTION] {
                return Err(format!(
                    "{deflection} mm has two rows; average a hysteresis loop's two branches"
                ));
            }
            if force > next[FORCE] {
                return Err(format!(
                    "the force falls after {deflection} mm; it must rise with the deflection, so \
                     check its sign or smooth it"
                ));
            }
        }
        Ok(Self { rows })
    }
}

impl ForceTable {
    /// Its rows, by rising deflection.
    pub fn rows(&self) -> &[[f64; 2]] {
        &self.rows
    }

    /// A table that starts at the origin, continued the same way in the other direction. Any other
    /// table stays as it is.
    pub(crate) fn mirrored(&self) -> Self {
        if self.rows[0] != [0.0, 0.0] {
            return self.clone();
        }
        let other_side =
            self.rows[1..].iter().rev().map(|[deflection, force]| [-deflection, -force]);
        Self { rows: other_side.chain(self.rows.iter().copied()).collect() }
    }

    pub(crate) fn at(&self, deflection: f64) -> ForceAndRate<f64> {
        let (start, rate) = self.segment(DEFLECTION, deflection);
        ForceAndRate { force: start[FORCE] + rate * (deflection - start[DEFLECTION]), rate }
    }

    /// The greatest deflection that gives a force.
    pub(crate) fn deflection_at(&self, force: f64) -> f64 {
        let (start, rate) = self.segment(FORCE, force);
        start[DEFLECTION] + (force - start[FORCE]) / rate
    }

    /// The first row and the slope of the segment in which a column has a value.
    fn segment(&self, column: usize, value: f64) -> ([f64; 2], f64) {
        let index = lookup::segment(&self.rows, value, |row| row[column]);
        let start = self.rows[index];
        let end = self.rows[index + 1];
        (start, (end[FORCE] - start[FORCE]) / (end[DEFLECTION] - start[DEFLECTION]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forces_are_interpolated_and_not_integrated_slope_by_slope() {
        let table =
            ForceTable::try_from(vec![vec![0.3, 600.0], vec![0.0, 0.0], vec![0.1, 400.0]]).unwrap();
        for (deflection, force) in [(0.05, 200.0), (0.2, 500.0), (0.5, 800.0), (-0.2, -500.0)] {
            assert!((table.mirrored().at(deflection).force - force).abs() < 1e-9);
            assert!((table.mirrored().deflection_at(force) - deflection).abs() < 1e-12);
        }
    }
}
