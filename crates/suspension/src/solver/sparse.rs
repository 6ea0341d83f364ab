//! Sparse LU with a fixed order of pivots, so that every lane runs the same operations.

use lanes::Mask;

use super::Real;

/// How many entries of a pivot's row stay in registers while they sweep the other rows.
const IN_REGISTERS: usize = 8;

/// The unknowns fall into three groups: the right corner's, the left corner's, and the rest, which
/// are those of bodies that span the car.
pub(super) const GROUPS: usize = 3;

/// One step of the elimination.
#[derive(Clone, Debug)]
pub(super) struct Pivot {
    pub row: usize,
    pub column: usize,
    /// The group whose branch determinant it is a factor of, if any. That determinant is the product
    /// of those pivots, and changes sign when the group jumps to another way of assembling its parts.
    pub branch_of: Option<usize>,
    /// The later rows that have an entry in this column.
    pub rows: Vec<usize>,
    /// The later columns that have an entry in this row.
    pub columns: Vec<usize>,
}

/// The order in which a mechanism's equations are eliminated.
#[derive(Clone, Debug)]
pub(crate) struct Elimination {
    size: usize,
    pivots: Vec<Pivot>,
    /// The starts of runs of three entries that cover every entry in use. Only these need clearing.
    runs: Vec<usize>,
    /// Whether the constraints alone fix every position.
    pub(super) is_rigid: bool,
}

impl Elimination {
    pub(super) fn new(size: usize, pivots: Vec<Pivot>, is_rigid: bool) -> Self {
        let mut runs = Vec::new();
        for Pivot { row, column, rows, columns, .. } in &pivots {
            runs.extend(columns.iter().chain([column]).map(|column| row * size + column));
            runs.extend(rows.iter().map(|row| row * size + column));
        }
        // Keep an entry only if no earlier run covers it, and let no run pass the matrix's end.
        runs.sort_unstable();
        runs.dedup_by(|entry, run| *entry < *run + 3);
        runs.iter_mut().for_each(|run| *run = (size * size - 3).min(*run));
        Self { size, pivots, runs, is_rigid }
    }

    /// Sets the entries in use to zero.
    #[inline(always)]
    pub(super) fn clear<T: Real>(&self, matrix: &mut [T]) {
        let zero = matrix[0].splat(0.0);
        for &run in &self.runs {
            matrix[run..run + 3].copy_from_slice(&[zero; 3]);
        }
    }

    /// Factors in place and solves for `right_side`, which is overwritten. Returns the lanes in
    /// which each group's branch determinant is negative. A pivot is left as its inverse, and its
    /// row is divided by it.
    #[inline(always)]
    pub(super) fn factor_and_solve<T: Real>(
        &self,
        matrix: &mut [T],
        right_side: &mut [T],
        solution: &mut [T],
    ) -> [Mask; GROUPS] {
        let mut negative = [0; GROUPS];
        for pivot in &self.pivots {
            let entry = &mut matrix[pivot.row * self.size + pivot.column];
            if let Some(group) = pivot.branch_of {
                negative[group] ^= entry.less_than(entry.splat(0.0));
            }
            *entry = entry.inverse();
            // The right-hand side is eliminated along with the row's first entries.
            let mut carried = right_side[pivot.row] * *entry;
            solution[pivot.column] = carried;
            let mut columns = pivot.columns.as_slice();
            // The row is taken in pieces whose lengths are known at compile time, so that each
            // piece's loops are unrolled and its entries stay in registers.
            loop {
                macro_rules! by_length {
                    ($($length:literal)*) => {
                        match columns.len().min(IN_REGISTERS) {
                            $($length => self.eliminate::<T, $length>(matrix, right_side, pivot, &mut columns, carried),)*
                            _ => self.eliminate::<T, IN_REGISTERS>(matrix, right_side, pivot, &mut columns, carried),
                        }
                    };
                }
                by_length!(0 1 2 3 4 5 6 7);
                if columns.is_empty() {
                    break;
                }
                carried = carried.splat(0.0);
            }
        }
        self.substitute_back(matrix, solution);
        negative
    }

    /// Eliminates the first `N` of `columns` from the pivot's rows, and takes them off the list.
    #[inline(always)]
    fn eliminate<T: Real, const N: usize>(
        &self,
        matrix: &mut [T],
        right_side: &mut [T],
        pivot: &Pivot,
        columns: &mut &[usize],
        carried: T,
    ) {
        let Some((&taken, rest)) = columns.split_first_chunk::<N>() else { return };
        *columns = rest;
        let size = right_side.len();
        let column = pivot.column;
        let pivot_row = &mut matrix[pivot.row * size..(pivot.row + 1) * size];
        let inverse = pivot_row[column];
        let mut scaled = [inverse; N];
        for index in 0..N {
            scaled[index] = pivot_row[taken[index]] * inverse;
            pivot_row[taken[index]] = scaled[index];
        }
        for &row in &pivot.rows {
            let entries = &mut matrix[row * size..][..size];
            let factor = entries[column];
            right_side[row] = right_side[row].sub_product(factor, carried);
            for index in 0..N {
                entries[taken[index]] = entries[taken[index]].sub_product(factor, scaled[index]);
            }
        }
    }

    /// Solves for another right-hand side with a factored matrix, and overwrites that side.
    #[inline(always)]
    pub(super) fn solve<T: Real>(&self, matrix: &[T], right_side: &mut [T], solution: &mut [T]) {
        for pivot in &self.pivots {
            let column = &matrix[pivot.column..];
            let value = right_side[pivot.row] * column[pivot.row * self.size];
            solution[pivot.column] = value;
            for &row in &pivot.rows {
                right_side[row] = right_side[row].sub_product(column[row * self.size], value);
            }
        }
        self.substitute_back(matrix, solution);
    }

    #[inline(always)]
    fn substitute_back<T: Real>(&self, matrix: &[T], solution: &mut [T]) {
        for pivot in self.pivots.iter().rev() {
            let row = &matrix[pivot.row * solution.len()..][..solution.len()];
            let mut value = solution[pivot.column];
            for &column in &pivot.columns {
                value = value.sub_product(row[column], solution[column]);
            }
            solution[pivot.column] = value;
        }
    }
}
