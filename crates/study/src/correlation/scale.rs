//! The scale on which a variable is fitted. Its *share* is 0 at its lower bound and 1 at its upper.

use search::Variable;

/// Converts between one variable's values and their shares of its range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    lower: f64,
    upper: f64,
    /// The suspension file's value, which may be outside the bounds.
    given: f64,
    /// A rig sees compliance, the inverse of a stiffness. So the error of a positive rate is nearer
    /// to normal as a ratio than as a difference.
    is_logarithmic: bool,
}

impl Scale {
    pub fn new(variable: &Variable, given: f64) -> Self {
        let is_logarithmic = variable.hard_point.is_none() && variable.lower > 0.0 && given > 0.0;
        Self { lower: variable.lower, upper: variable.upper, given, is_logarithmic }
    }

    /// The share of the suspension file's value.
    pub fn given_share(&self) -> f64 {
        if self.is_logarithmic {
            (self.given / self.lower).ln() / (self.upper / self.lower).ln()
        } else {
            (self.given - self.lower) / (self.upper - self.lower)
        }
    }

    /// The value at a share. It is exact at the file's value and at the bounds.
    pub fn value(&self, share: f64) -> f64 {
        if share == self.given_share() {
            self.given
        } else if share == 1.0 {
            self.upper
        } else if self.is_logarithmic {
            self.lower * (self.upper / self.lower).powf(share)
        } else {
            self.lower + (self.upper - self.lower) * share
        }
    }
}
