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

/// The order in which a mechanism's equations are eliminated, and where their entries are stored.
#[derive(Clone, Debug)]
pub(crate) struct Elimination {
    pivots: Vec<Pivot>,
    /// An entry is stored at its row's start plus its column.
    pub(super) row_starts: Vec<usize>,
    /// How many places the matrix takes.
    pub(super) stored: usize,
    /// Whether the constraints alone fix every position.
    pub(super) is_rigid: bool,
}

/// A right-hand side, which is overwritten, and the place for its solution.
pub(super) struct System<'a, T> {
    pub right_side: &'a mut [T],
    pub solution: &'a mut [T],
}

impl Elimination {
    /// `is_used` tells, row after row, which entries may be other than zero before any is eliminated.
    pub(super) fn new(pivots: Vec<Pivot>, mut is_used: Vec<bool>, is_rigid: bool) -> Self {
        let size = is_used.len().isqrt();
        for Pivot { row, column, rows, columns, .. } in &pivots {
            columns.iter().chain([column]).for_each(|column| is_used[row * size + column] = true);
            rows.iter().for_each(|row| is_used[row * size + column] = true);
        }
        let row_starts = interleaved_rows(&is_used, size);
        let stored = row_starts.iter().max().map_or(0, |last| last + size);
        Self { pivots, row_starts, stored, is_rigid }
    }

    /// Factors in place and solves two systems, which takes little longer than one, since the time
    /// goes in waiting for each pivot. Returns the lanes in which each group's branch determinant is
    /// negative. A pivot is left as its inverse, and its row is divided by it.
    #[inline(always)]
    pub(super) fn factor_and_solve<T: Real>(
        &self,
        matrix: &mut [T],
        mut systems: [System<T>; 2],
    ) -> [Mask; GROUPS] {
        let mut negative = [0; GROUPS];
        for pivot in &self.pivots {
            let entry = &mut matrix[self.row_starts[pivot.row] + pivot.column];
            if let Some(group) = pivot.branch_of {
                negative[group] ^= entry.less_than(entry.splat(0.0));
            }
            let inverse = entry.inverse();
            *entry = inverse;
            // The row is taken in pieces whose lengths are known at compile time, so that each
            // piece's loops are unrolled and its entries stay in registers.
            for columns in pivot.columns.chunks(IN_REGISTERS) {
                macro_rules! by_length {
                    ($($length:literal)*) => {
                        match columns.len() {
                            $($length => self.eliminate::<T, $length>(matrix, pivot, columns, inverse),)*
                            _ => self.eliminate::<T, IN_REGISTERS>(matrix, pivot, columns, inverse),
                        }
                    };
                }
                by_length!(1 2 3 4 5 6 7);
            }
            self.substitute_forward(matrix, pivot, inverse, &mut systems);
        }
        self.substitute_back(matrix, &mut systems);
        negative
    }

    /// Eliminates `N` of the pivot's `columns` from its rows.
    #[inline(always)]
    fn eliminate<T: Real, const N: usize>(
        &self,
        matrix: &mut [T],
        pivot: &Pivot,
        columns: &[usize],
        inverse: T,
    ) {
        let Some(&columns) = columns.first_chunk::<N>() else { return };
        let size = self.row_starts.len();
        let pivot_row = &mut matrix[self.row_starts[pivot.row]..][..size];
        let mut scaled = [inverse; N];
        for index in 0..N {
            scaled[index] = pivot_row[columns[index]] * inverse;
            pivot_row[columns[index]] = scaled[index];
        }
        for &row in &pivot.rows {
            let entries = &mut matrix[self.row_starts[row]..][..size];
            let factor = entries[pivot.column];
            for index in 0..N {
                entries[columns[index]] =
                    entries[columns[index]].sub_product(factor, scaled[index]);
            }
        }
    }

    /// Solves another system with a factored matrix.
    #[inline(always)]
    pub(super) fn solve<T: Real>(&self, matrix: &[T], system: System<T>) {
        let mut systems = [system];
        for pivot in &self.pivots {
            let inverse = matrix[self.row_starts[pivot.row] + pivot.column];
            self.substitute_forward(matrix, pivot, inverse, &mut systems);
        }
        self.substitute_back(matrix, &mut systems);
    }

    /// Eliminates one pivot's row from the right-hand sides.
    #[inline(always)]
    fn substitute_forward<T: Real, const N: usize>(
        &self,
        matrix: &[T],
        pivot: &Pivot,
        inverse: T,
        systems: &mut [System<T>; N],
    ) {
        let (size, mut values) = (self.row_starts.len(), [inverse; N]);
        for (System { right_side, solution }, value) in systems.iter_mut().zip(&mut values) {
            *value = right_side[pivot.row] * inverse;
            solution[pivot.column] = *value;
        }
        for &row in &pivot.rows {
            let factor = matrix[self.row_starts[row] + pivot.column];
            for (system, &value) in systems.iter_mut().zip(&values) {
                let entry = &mut system.right_side[..size][row];
                *entry = entry.sub_product(factor, value);
            }
        }
    }

    #[inline(always)]
    fn substitute_back<T: Real, const N: usize>(&self, matrix: &[T], systems: &mut [System<T>; N]) {
        let size = self.row_starts.len();
        for pivot in self.pivots.iter().rev() {
            let (row, mut values) = (&matrix[self.row_starts[pivot.row]..][..size], [matrix[0]; N]);
            for (system, value) in systems.iter().zip(&mut values) {
                *value = system.solution[pivot.column];
            }
            for &column in &pivot.columns {
                for (system, value) in systems.iter().zip(&mut values) {
                    *value = value.sub_product(row[column], system.solution[..size][column]);
                }
            }
            for (system, &value) in systems.iter_mut().zip(&values) {
                system.solution[pivot.column] = value;
            }
        }
    }
}

/// Row displacement: each row, the fullest first, starts at the first place from which its entries
/// fall into the gaps of the others. So the matrix fits the cache, and is still indexed by column.
fn interleaved_rows(is_used: &[bool], size: usize) -> Vec<usize> {
    let columns_of = |row: &[bool]| Vec::from_iter((0..size).filter(|&column| row[column]));
    let mut rows: Vec<_> = is_used.chunks(size).map(columns_of).enumerate().collect();
    rows.sort_by_key(|(_, columns)| std::cmp::Reverse(columns.len()));
    let (mut starts, mut is_taken) = (vec![0; size], vec![false; size * (size + 1)]);
    for (row, columns) in rows {
        while columns.iter().any(|column| is_taken[starts[row] + column]) {
            starts[row] += 1;
        }
        columns.iter().for_each(|column| is_taken[starts[row] + column] = true);
    }
    starts
}
