//! Descent until a given set of bands is met.
//!
//! It lowers a smooth norm of their residuals first. That may leave one sample just outside where
//! the largest residual could be inside, so a near miss is followed by descent on a sharp norm.

use super::descent::{COLD_DAMPING, Descent, Until};
use super::goal::Goal;
use super::model::Model;
use crate::{Definition, Run, Stop};

const SMOOTH_NORM_ORDER: i32 = 8;
const SMOOTH_UNTIL: Until = Until { gain: 0.02, jacobians: 20 };
const SHARP_NORM_ORDER: i32 = 64;
const SHARP_UNTIL: Until = Until { gain: 0.003, jacobians: 20 };
/// A band is nearly met if its worst residual is below this.
const NEAR_MISS: f64 = 1.4;

/// Where a [`BandDescent`] stands after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It needs more steps.
    Undecided,
    /// The design is feasible and meets the bands.
    Met,
    /// It has ended without that.
    Missed,
}

/// The state of such a descent between its steps.
#[derive(Clone, Debug)]
pub(super) struct BandDescent {
    /// For each objective, whether its band is to be met.
    bands: Vec<bool>,
    descent: Descent,
    is_sharp: bool,
}

impl BandDescent {
    pub fn new(
        definition: &Definition,
        model: &Model,
        bands: &[bool],
        relative_damping: f64,
    ) -> Self {
        let descent =
            Descent::new(definition, model, smooth_goal(bands), SMOOTH_UNTIL, relative_damping);
        Self { bands: bands.to_vec(), descent, is_sharp: false }
    }

    /// As [`Descent::relative_damping`].
    pub fn relative_damping(&self) -> f64 {
        self.descent.relative_damping()
    }

    /// Takes one [step](Descent::step), unless the bands are met already.
    pub fn step(&mut self, run: &mut Run, model: &mut Model) -> Result<Verdict, Stop> {
        let definition = run.definition();
        if !model.meets(definition, &self.bands) {
            self.descent.step(run, model)?;
        }
        if model.meets(definition, &self.bands) {
            return Ok(Verdict::Met);
        }
        if self.descent.has_ended() {
            if self.is_sharp || !self.is_near_miss(definition, model) {
                return Ok(Verdict::Missed);
            }
            let goal = Goal::center(&self.bands, SHARP_NORM_ORDER);
            self.descent = Descent::new(definition, model, goal, SHARP_UNTIL, COLD_DAMPING);
            self.is_sharp = true;
        }
        Ok(Verdict::Undecided)
    }

    fn is_near_miss(&self, definition: &Definition, model: &Model) -> bool {
        let worst = model.current.worst_residuals(definition);
        worst.iter().zip(&self.bands).all(|(&worst, &is_wanted)| !is_wanted || worst < NEAR_MISS)
    }
}

/// What a descent into these bands lowers first.
pub(super) fn smooth_goal(bands: &[bool]) -> Goal {
    Goal::center(bands, SMOOTH_NORM_ORDER)
}

/// Steps a descent into these bands to its end, and says whether they are met.
pub(super) fn meet_bands(run: &mut Run, model: &mut Model, bands: &[bool]) -> Result<bool, Stop> {
    let mut descent = BandDescent::new(run.definition(), model, bands, COLD_DAMPING);
    loop {
        match descent.step(run, model)? {
            Verdict::Undecided => {}
            verdict => return Ok(verdict == Verdict::Met),
        }
    }
}
