//! The Newton system `J step = imbalance`, and the ways in which an element adds to it.
//!
//! A body has three force rows and three moment rows about its origin; its columns are a
//! translation and a small rotation about the chassis axes. A constraint `c = 0` has the row
//! `∂c step = -c`, and a column for its multiplier λ, which loads the bodies with `-∂cᵀ λ`.

use lanes::{Mat3, Vec3};

use super::Real;

/// A marker where it is now, and the unknowns that move it.
#[derive(Clone, Copy)]
pub(crate) struct MarkerState<T> {
    pub position: Vec3<T>,
    /// The first of its body's unknowns; none on the chassis.
    pub first_unknown: Option<usize>,
    /// Whether its body's rotation moves it.
    pub rotates: bool,
    /// From its body's origin to the marker.
    pub arm: Vec3<T>,
}

impl<T: Real> MarkerState<T> {
    /// The point's velocity, given those of all unknowns.
    #[inline(always)]
    pub fn velocity(&self, rates: &[T]) -> Vec3<T> {
        match self.first_unknown {
            None => Vec3::constant(self.arm.x, [0.0; 3]),
            Some(first) if self.rotates => {
                Vec3::at(rates, first) + Vec3::at(rates, first + 3).cross(self.arm)
            }
            Some(first) => Vec3::at(rates, first),
        }
    }

    /// Adds a force at this point to its body's rows of a right-hand side.
    #[inline(always)]
    pub fn apply(&self, force: Vec3<T>, loads: &mut [T]) {
        let Some(first) = self.first_unknown else { return };
        add_three(loads, first, force);
        if self.rotates {
            add_three(loads, first + 3, self.arm.cross(force));
        }
    }
}

/// An entry of the Jacobian is at its row's start plus its column. Rows may be stored in each other's
/// gaps, so nothing but zero may be added outside the sparse pattern.
pub(crate) struct Equations<'a, T> {
    pub jacobian: &'a mut [T],
    pub row_starts: &'a [usize],
    /// The right-hand side: each body's unbalanced load, and each constraint's `-c`.
    pub imbalance: &'a mut [T],
}

impl<T: Real> Equations<'_, T> {
    /// Adds to one entry of the Jacobian.
    #[inline(always)]
    pub fn add(&mut self, row: usize, column: usize, value: T) {
        let entry = &mut self.jacobian[self.row_starts[row] + column];
        *entry = *entry + value;
    }

    /// Adds to an entry and to its mirror across the diagonal.
    #[inline(always)]
    pub fn add_both(&mut self, row: usize, column: usize, value: T) {
        self.add(row, column, value);
        self.add(column, row, value);
    }

    /// Adds to three entries side by side, from this row and column on.
    #[inline(always)]
    pub fn add_row(&mut self, row: usize, column: usize, values: Vec3<T>) {
        add_three(self.jacobian, self.row_starts[row] + column, values);
    }

    /// Adds to three entries one below another, from this row and column on.
    #[inline(always)]
    pub fn add_column(&mut self, row: usize, column: usize, values: Vec3<T>) {
        self.add(row, column, values.x);
        self.add(row + 1, column, values.y);
        self.add(row + 2, column, values.z);
    }

    /// Adds to a block of three by three entries, from this row and column on.
    #[inline(always)]
    pub fn add_block(&mut self, row: usize, column: usize, block: Mat3<T>) {
        self.add_row(row, column, block.x);
        self.add_row(row + 1, column, block.y);
        self.add_row(row + 2, column, block.z);
    }

    /// Adds a force or a moment to three rows of the imbalance.
    #[inline(always)]
    pub fn load(&mut self, row: usize, load: Vec3<T>) {
        add_three(self.imbalance, row, load);
    }

    /// The body receives `-force` at a marker. Its moment changes as the arm rotates.
    #[inline(always)]
    pub fn resist(&mut self, at: &MarkerState<T>, force: Vec3<T>) {
        let Some(first) = at.first_unknown else { return };
        self.load(first, -force);
        if at.rotates {
            self.load(first + 3, force.cross(at.arm));
            self.add_block(first + 3, first + 3, geometric_stiffness(at.arm, force));
        }
    }

    /// The force resisted at a marker grows by `rate` times the three unknowns from `column`.
    #[inline(always)]
    pub fn add_force_rate(&mut self, at: &MarkerState<T>, column: usize, rate: Mat3<T>) {
        let Some(first) = at.first_unknown else { return };
        self.add_block(first, column, rate);
        if at.rotates {
            self.add_block(first + 3, column, rate.cross_columns(at.arm));
        }
    }

    /// An element between two markers resists `force` at the second and its opposite at the first.
    /// The force grows by the symmetric `stiffness` times the second's motion from the first.
    #[inline(always)]
    pub fn connect(&mut self, ends: &[MarkerState<T>; 2], force: Vec3<T>, stiffness: Mat3<T>) {
        let (mut force, [mut at, mut other]) = (force, ends.each_ref());
        // Once for each end, with the force reversed and the ends swapped.
        for _ in 0..2 {
            force = -force;
            if let Some(first) = at.first_unknown {
                self.load(first, -force);
                self.add_block(first, first, stiffness);
                if at.rotates {
                    let by_rotation = stiffness.cross_rows(at.arm);
                    self.load(first + 3, force.cross(at.arm));
                    self.add_block(first, first + 3, by_rotation);
                    self.add_block(first + 3, first, by_rotation.transposed());
                    self.add_block(
                        first + 3,
                        first + 3,
                        by_rotation.cross_columns(at.arm) + geometric_stiffness(at.arm, force),
                    );
                }
                if let Some(column) = other.first_unknown {
                    self.add_force_rate(at, column, -stiffness);
                    if other.rotates {
                        self.add_force_rate(at, column + 3, stiffness.cross_rows(-other.arm));
                    }
                }
            }
            (at, other) = (other, at);
        }
    }

    /// A slider resists `force`, and its track the opposite, as [`Configuration::locate_on_track`]
    /// gives the two. This adds that the force turns with the track, and that its moment on the
    /// track changes as the slider moves.
    ///
    /// [`Configuration::locate_on_track`]: super::configuration::Configuration::locate_on_track
    #[inline(always)]
    pub fn turn_with_track(&mut self, [track, slider]: &[MarkerState<T>; 2], force: Vec3<T>) {
        let (Some(first), true) = (track.first_unknown, track.rotates) else { return };
        let cross = force.cross_matrix();
        for (end, cross) in [(slider, cross), (track, -cross)] {
            self.add_force_rate(end, first + 3, -cross);
            if let Some(column) = end.first_unknown {
                self.add_block(first + 3, column, cross);
                if end.rotates {
                    self.add_block(first + 3, column + 3, cross.cross_rows(end.arm));
                }
            }
        }
    }

    /// The constraint in `row` grows with a marker's motion along `direction`.
    #[inline(always)]
    pub fn constrain(&mut self, row: usize, at: &MarkerState<T>, direction: Vec3<T>) {
        let Some(first) = at.first_unknown else { return };
        self.add_row(row, first, direction);
        self.add_column(first, row, direction);
        if at.rotates {
            let moment = at.arm.cross(direction);
            self.add_row(row, first + 3, moment);
            self.add_column(first + 3, row, moment);
        }
    }
}

/// Adds a vector to the three values from `first` on.
#[inline(always)]
pub(super) fn add_three<T: Real>(values: &mut [T], first: usize, added: Vec3<T>) {
    let values = &mut values[first..][..3];
    [values[0], values[1], values[2]] = (Vec3::at(values, 0) + added).to_array();
}

/// How `arm × force` changes as the arm rotates.
#[inline(always)]
fn geometric_stiffness<T: Real>(arm: Vec3<T>, force: Vec3<T>) -> Mat3<T> {
    arm.outer_plus(force, -arm.dot(force))
}
