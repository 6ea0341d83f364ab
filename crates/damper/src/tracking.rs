//! How closely a damper delivered the force that was demanded of it.

use crate::PERIOD;

/// When the step of the step test comes, and the sine of the sine test starts, in s.
pub(crate) const ONSET_S: f64 = 1.0;
/// A step has settled once its error stays within this share of its height.
const SETTLING_BAND: f64 = 0.05;

/// Demanded against delivered force, in N and a [`PERIOD`] apart.
#[derive(Clone, Debug, Default)]
pub struct Tracking {
    /// The force that was asked for.
    pub demanded: Vec<f64>,
    /// The force that the damper gave.
    pub delivered: Vec<f64>,
}

impl Tracking {
    pub(crate) fn push(&mut self, demanded: f64, delivered: f64) {
        self.demanded.push(demanded);
        self.delivered.push(delivered);
    }

    /// Each error, as a share of the demand's span.
    fn errors(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        let demands = || self.demanded.iter().copied();
        let span = demands().fold(f64::NAN, f64::max) - demands().fold(f64::NAN, f64::min);
        demands().zip(&self.delivered).map(move |(demand, force)| (demand - force) / span)
    }

    /// The RMS error, as a share of the demand's span.
    pub fn rms_error_share(&self) -> f64 {
        (self.errors().map(|error| error * error).sum::<f64>() / self.demanded.len() as f64).sqrt()
    }

    /// For the step test: the time in s from the step until the error stays within 5% of its height.
    pub fn settling_time(&self) -> Option<f64> {
        let last_outside = self.errors().rposition(|error| error.abs() > SETTLING_BAND);
        let settled = last_outside.map_or(0, |last| last + 1);
        // The rod's stroke repeats within a second, so an error that returns with it shows in the last one.
        let has_held = (self.demanded.len() - settled) as f64 * PERIOD > 1.0;
        has_held.then_some((settled as f64 * PERIOD - ONSET_S).max(0.0))
    }
}
