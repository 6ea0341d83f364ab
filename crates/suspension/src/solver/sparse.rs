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

    /// Factors in place and solves two systems, which takes little longer than one. Returns the lanes
    /// in which each group's branch determinant is negative. A pivot is left as its inverse, and its
    /// row is divided by it.
    #[inline(always)]
    pub(super) fn factor_and_solve<T: Real>(
        &self,
        matrix: &mut [T],
        [first, second]: [System<T>; 2],
    ) -> [Mask; GROUPS] {
        let size = self.row_starts.len();
        let (first_side, second_side) =
            (&mut first.right_side[..size], &mut second.right_side[..size]);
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
            let (whole, rest) = pivot.columns.as_chunks::<IN_REGISTERS>();
            for columns in whole {
                self.eliminate(matrix, pivot, *columns, inverse, []);
            }
            // The right-hand sides go with the last piece.
            macro_rules! by_length {
                ($($length:literal)*) => {
                    match rest.len() {
                        $($length => {
                            let columns: [_; $length] = std::array::from_fn(|at| rest[at]);
                            self.eliminate(matrix, pivot, columns, inverse, [first_side, second_side]);
                        })*
                        _ => unreachable!("the rest is shorter than a whole piece"),
                    }
                };
            }
            by_length!(0 1 2 3 4 5 6 7);
        }
        self.substitute_back(matrix, [first_side, second_side], [first.solution, second.solution]);
        negative
    }

    /// Eliminates some of the pivot's `columns`, and some right-hand `sides`, from its rows.
    #[inline(always)]
    fn eliminate<T: Real, const N: usize, const SIDES: usize>(
        &self,
        matrix: &mut [T],
        pivot: &Pivot,
        columns: [usize; N],
        inverse: T,
        sides: [&mut [T]; SIDES],
    ) {
        let size = self.row_starts.len();
        let pivot_row = &mut matrix[self.row_starts[pivot.row]..][..size];
        let (mut scaled, mut scaled_sides) = ([inverse; N], [inverse; SIDES]);
        for index in 0..N {
            scaled[index] = pivot_row[columns[index]] * inverse;
            pivot_row[columns[index]] = scaled[index];
        }
        for index in 0..SIDES {
            scaled_sides[index] = sides[index][pivot.row] * inverse;
            sides[index][pivot.row] = scaled_sides[index];
        }
        let pivot_column = pivot.column;
        for &row in &pivot.rows {
            let entries = &mut matrix[self.row_starts[row]..][..size];
            let factor = entries[pivot_column];
            for index in 0..N {
                entries[columns[index]] =
                    entries[columns[index]].sub_product(factor, scaled[index]);
            }
            for index in 0..SIDES {
                sides[index][row] = sides[index][row].sub_product(factor, scaled_sides[index]);
            }
        }
    }

    /// Solves another system with a factored matrix.
    #[inline(always)]
    pub(super) fn solve<T: Real>(&self, matrix: &mut [T], system: System<T>) {
        let side = &mut system.right_side[..self.row_starts.len()];
        for pivot in &self.pivots {
            let inverse = matrix[self.row_starts[pivot.row] + pivot.column];
            self.eliminate(matrix, pivot, [], inverse, [side]);
        }
        self.substitute_back(matrix, [side], [system.solution]);
    }

    /// From right-hand `sides` whose rows have been eliminated to their `solutions`.
    #[inline(always)]
    fn substitute_back<T: Real, const N: usize>(
        &self,
        matrix: &[T],
        sides: [&[T]; N],
        solutions: [&mut [T]; N],
    ) {
        let size = self.row_starts.len();
        // With all lengths known to be equal, one check of a column serves every list.
        assert!(solutions.iter().all(|solution| solution.len() == size));
        for pivot in self.pivots.iter().rev() {
            let (row, mut values) = (&matrix[self.row_starts[pivot.row]..][..size], [matrix[0]; N]);
            for index in 0..N {
                values[index] = sides[index][pivot.row];
            }
            for &column in &pivot.columns {
                for index in 0..N {
                    values[index] =
                        values[index].sub_product(row[column], solutions[index][column]);
                }
            }
            for index in 0..N {
                solutions[index][pivot.column] = values[index];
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
