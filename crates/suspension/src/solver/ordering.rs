//! Chooses the order of elimination once, on one design, and finds a mechanism that is singular.

use super::configuration::Configuration;
use super::diagnosis::Singular;
use super::equations::Equations;
use super::sparse::{Elimination, GROUPS, Pivot};
use super::wheel::{Inputs, OwnLoad};
use super::{Linkage, STIFFNESS_N_PER_MM, Vec3};
use crate::mechanism::Mechanism;
use crate::{Input, LoadCase, LoadCases, Parameters};

/// A pivot must be at least this share of the largest entry in its row.
const PIVOT_THRESHOLD: f64 = 0.05;
/// A scaled entry below this is rounding error.
const NEGLIGIBLE: f64 = 1e-9;

/// Markowitz's rule with a threshold: the pivot that fills in least among those large enough.
///
/// Constraints go first, so the rest is the stiffness of the motions that they leave free. Within
/// each of the two, the groups go one after another, so that each has a determinant of its own: the
/// two corners' often change sign together.
pub(crate) fn order_elimination(
    mechanism: &Mechanism,
    parameters: &Parameters,
    load_cases: &LoadCases,
) -> Result<Elimination, Singular> {
    // With the springs slack, a loose part cannot hide behind their stiffness.
    let mut linkage = Linkage::new(mechanism, parameters.values());
    linkage.springs.iter_mut().for_each(|spring| spring.slacken());
    linkage.couplings.slacken();
    let at_patch =
        LoadCase::ALL.into_iter().any(|case| load_cases.has(case) && load_cases.holds_patch(case));
    // An elastic link counts as a constraint, unless the linkage then has too many. A solid axle on
    // four links does, and can only roll because they stretch.
    let elastic = linkage.links.iter().filter(|link| link.compliance.is_some());
    let elastic_rows: Vec<_> = elastic.map(|link| link.row).collect();
    match order(&linkage, parameters, at_patch, &[]) {
        Err(Singular::OverConstrained(_)) if !elastic_rows.is_empty() => {
            order(&linkage, parameters, at_patch, &elastic_rows)
        }
        ordered => ordered,
    }
}

/// The constraints in `soft_rows` are eliminated with the stiffnesses.
fn order(
    linkage: &Linkage<f64>,
    parameters: &Parameters,
    at_patch: bool,
    soft_rows: &[usize],
) -> Result<Elimination, Singular> {
    const SPANNING: usize = GROUPS - 1;
    let size = linkage.unknowns;
    let first_force = linkage.first_force();
    let groups: Vec<_> = (0..size).map(|index| linkage.group_of(index)).collect();
    let is_constraint = |row: usize| row >= first_force && !soft_rows.contains(&row);
    let mut remaining = Remaining::new(linkage, at_patch);
    let mut pivots: Vec<Pivot> = Vec::new();
    let mut is_rigid = false;

    for of_constraints in [true, false] {
        for group in 0..GROUPS {
            // The last group also takes whatever the corners could not eliminate on their own.
            let is_own = |index: usize| group == SPANNING || groups[index] == group;
            let is_row = |row: usize| is_own(row) && (!of_constraints || is_constraint(row));
            let is_rival = |column: usize| {
                (is_own(column) || groups[column] == SPANNING)
                    && (!of_constraints || column < first_force)
            };
            while let Some((row, column)) = remaining.cheapest_pivot(is_row, is_rival, is_own) {
                let branch_of = (!is_rigid).then_some(group);
                pivots.push(Pivot { branch_of, ..remaining.eliminate(row, column) });
                // In a rigid linkage the constraints fix every position. The whole determinant is then
                // the square of theirs, and only theirs changes sign from one assembly to the other.
                is_rigid |=
                    of_constraints && remaining.columns.iter().all(|&column| column >= first_force);
            }
        }
        if let Some(&row) = remaining.rows.iter().find(|&&row| is_constraint(row)) {
            let weights = remaining.sum_that_vanishes(row, &pivots);
            return Err(Singular::OverConstrained(linkage.constraints_among(&weights, parameters)));
        }
    }
    if !remaining.rows.is_empty() {
        let body = linkage.freest_body(&remaining.free_motion(&pivots));
        return Err(Singular::UnderConstrained(body.to_owned()));
    }

    // Back substitution should end with the unknown that is found last.
    let step_of_column: Vec<_> =
        (0..size).map(|column| pivots.iter().position(|pivot| pivot.column == column)).collect();
    for pivot in &mut pivots {
        pivot.columns.sort_by_key(|&column| std::cmp::Reverse(step_of_column[column]));
    }
    Ok(Elimination::new(pivots, entries_on_any_rig(linkage), is_rigid))
}

/// The part of the matrix that is still to be eliminated.
struct Remaining {
    size: usize,
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// The design position's entries, scaled to be comparable. Those of past pivots' rows and
    /// columns stay as they were when that pivot was eliminated.
    values: Vec<f64>,
    /// Whether an entry can be other than zero, in any design and position.
    filled: Vec<bool>,
}

impl Remaining {
    fn new(linkage: &Linkage<f64>, at_patch: bool) -> Self {
        let size = linkage.unknowns;
        let units = linkage.units();
        let free = linkage.free_unknowns();
        let inputs = Inputs { at_patch, ..Inputs::default() };
        // NaN spreads to every entry that depends on the design, the state or the roll.
        let unknown = vec![f64::NAN; linkage.values.len()];
        let pattern = jacobian(
            &Linkage::new(linkage.mechanism, &unknown),
            f64::NAN,
            &inputs.with(Input::Roll, f64::NAN),
        );
        let values = (jacobian(linkage, 0.0, &inputs).iter().enumerate())
            .map(|(entry, value)| {
                value * units[entry / size] * units[entry % size] / STIFFNESS_N_PER_MM
            })
            .collect();
        let filled = pattern.iter().map(|&value| value != 0.0).collect();
        Self { size, rows: free.clone(), columns: free, values, filled }
    }

    /// The weights of the original rows that add up to a row with no pivot left in it.
    fn sum_that_vanishes(&self, row: usize, pivots: &[Pivot]) -> Vec<f64> {
        let mut weights = vec![0.0; self.size];
        weights[row] = 1.0;
        for Pivot { row, column, rows, .. } in pivots.iter().rev() {
            let entry = |row: usize| self.values[row * self.size + column];
            weights[*row] =
                -rows.iter().map(|&later| weights[later] * entry(later)).sum::<f64>() / entry(*row);
        }
        weights
    }

    /// A motion that nothing resists, from the first column with no pivot left in it.
    fn free_motion(&self, pivots: &[Pivot]) -> Vec<f64> {
        let mut motion = vec![0.0; self.size];
        motion[self.columns[0]] = 1.0;
        for Pivot { row, column, columns, .. } in pivots.iter().rev() {
            let entry = |column: usize| self.values[row * self.size + column];
            motion[*column] =
                -columns.iter().map(|&later| motion[later] * entry(later)).sum::<f64>()
                    / entry(*column);
        }
        motion
    }

    /// The row and column of the entry with the least Markowitz cost, which is the product of the
    /// numbers of other entries in its row and in its column. The larger entry wins a tie. It must be
    /// large enough beside its row's entries in the rival columns, and in one that is also allowed.
    fn cheapest_pivot(
        &self,
        is_row: impl Fn(usize) -> bool,
        is_rival: impl Fn(usize) -> bool,
        is_allowed: impl Fn(usize) -> bool,
    ) -> Option<(usize, usize)> {
        let filled = |row: usize, column: usize| self.filled[row * self.size + column];
        let size_of = |row: usize, column: usize| self.values[row * self.size + column].abs();
        let in_column: Vec<_> = (self.columns.iter())
            .map(|&column| self.rows.iter().filter(|&&row| filled(row, column)).count())
            .collect();
        let mut best = None;
        for &row in self.rows.iter().filter(|&&row| is_row(row)) {
            let in_row = self.columns.iter().filter(|&&column| filled(row, column)).count();
            let rivals = || self.columns.iter().zip(&in_column).filter(|(it, _)| is_rival(**it));
            let largest = rivals().map(|(&column, _)| size_of(row, column)).fold(0.0, f64::max);
            for (&column, in_column) in rivals().filter(|(column, _)| is_allowed(**column)) {
                let size = size_of(row, column);
                if size > NEGLIGIBLE && size >= PIVOT_THRESHOLD * largest {
                    let cost = ((in_row - 1) * (in_column - 1), -size);
                    if best.is_none_or(|(least, _)| cost < least) {
                        best = Some((cost, (row, column)));
                    }
                }
            }
        }
        best.map(|(_, pivot)| pivot)
    }

    /// One step of Gaussian elimination, on the values and on the pattern.
    fn eliminate(&mut self, row: usize, column: usize) -> Pivot {
        let size = self.size;
        self.rows.retain(|&other| other != row);
        self.columns.retain(|&other| other != column);
        let rows: Vec<_> = self
            .rows
            .iter()
            .copied()
            .filter(|later_row| self.filled[later_row * size + column])
            .collect();
        let columns: Vec<_> = self
            .columns
            .iter()
            .copied()
            .filter(|later_column| self.filled[row * size + later_column])
            .collect();
        for &later_row in &rows {
            let factor = self.values[later_row * size + column] / self.values[row * size + column];
            for &later_column in &columns {
                self.values[later_row * size + later_column] -=
                    factor * self.values[row * size + later_column];
                self.filled[later_row * size + later_column] = true;
            }
        }
        Pivot { row, column, branch_of: None, rows, columns }
    }
}

/// Which entries can be other than zero, however the wheels are held and loaded. Those that the
/// elimination does not know of are left out of Newton's steps, but need places of their own.
fn entries_on_any_rig(linkage: &Linkage<f64>) -> Vec<bool> {
    let unknown = vec![f64::NAN; linkage.values.len()];
    let mut linkage = Linkage::new(linkage.mechanism, &unknown);
    for side in 0..linkage.wheels.len() {
        let damper = linkage.side(side).rod(linkage.mechanism.parts.damper_line()).0;
        let load = Vec3::constant(0.0, [f64::NAN; 3]);
        linkage.wheels[side].own_load = Some(Box::new(OwnLoad {
            travel: 0.0,
            rack: 0.0,
            at_patch: load,
            at_center: load,
            couple: load,
            damper,
            damper_push: f64::NAN,
        }));
    }
    let inputs = Inputs { at_patch: true, ..Inputs::default() }.with(Input::Roll, f64::NAN);
    jacobian(&linkage, f64::NAN, &inputs).iter().map(|&value| value != 0.0).collect()
}

/// The Jacobian with every unknown at `value`.
fn jacobian(linkage: &Linkage<f64>, value: f64, inputs: &Inputs) -> Vec<f64> {
    let mut configuration = linkage.design_configuration();
    configuration.state.fill(value);
    linkage.update_poses(&mut configuration);
    dense_jacobian(linkage, &configuration, inputs)
}

/// The Jacobian in a configuration, one whole row after another.
pub(super) fn dense_jacobian(
    linkage: &Linkage<f64>,
    configuration: &Configuration<f64>,
    inputs: &Inputs,
) -> Vec<f64> {
    let size = linkage.unknowns;
    let (mut jacobian, imbalance) = (vec![0.0; size * size], &mut vec![0.0; size]);
    let row_starts = &Vec::from_iter((0..size).map(|row| row * size));
    let mut equations = Equations { jacobian: &mut jacobian, row_starts, imbalance };
    linkage.assemble(configuration, inputs, &mut equations);
    jacobian
}
