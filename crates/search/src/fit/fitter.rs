//! Meets as many bands as it can from one design, a step at a time.
//!
//! It tries for every band. Failing that, it gives up the most obstructive ones until the rest are
//! met, so that an impossible band does not drag the others out. Then it tries each of those again.

use super::band_descent::{BandDescent, Verdict, smooth_goal};
use super::conflict::Conflict;
use super::descent::COLD_DAMPING;
use super::goal::Goal;
use super::iterate::Iterate;
use super::model::Model;
use super::step::best_step;
use crate::{Definition, Failure, Run, Stop};

/// The least damping that a restart inherits, as a multiple of the cost. Each good step lowers the
/// damping, and over many restarts it would vanish.
const LEAST_WARM_DAMPING: f64 = 0.01;

/// Where a [`Fitter`] stands after a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// More steps may meet more bands.
    Moving,
    /// The design is feasible and meets every band.
    Met,
    /// No step from here meets more bands, or the design is still infeasible.
    Stalled {
        /// The objectives whose bands the design misses.
        giving_way: Vec<usize>,
    },
}

/// Why a [`Fitter`] cannot start from a design.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// The design has no response, as when its linkage locks. Another design may have one.
    #[error(transparent)]
    Failed(#[from] Failure),
    /// The run can evaluate no more, or its problem or the design is of another shape.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The band fit under its caller's control, as for an editor in which the user drags one hard point
/// while the others keep the bands met.
///
/// It borrows nothing, so each call may have a [`Run`] of its own. When the problem changes, as by
/// a moved band, [restart](Self::restart) it before the next step. Designs are in their variables'
/// own units, and are held within the bounds.
///
/// ```
/// use jounce_search::fit::{Fitter, StartError, Status};
/// use jounce_search::Run;
///
/// /// One frame of a drag that has put the first variable at `value`.
/// fn frame(fitter: &mut Fitter, run: &mut Run, value: f64) -> Result<Vec<f64>, StartError> {
///     let mut design = fitter.design(run.definition());
///     design[0] = value;
///     fitter.pin(0);
///     fitter.restart(run, &design)?;
///     for _ in 0..5 {
///         if fitter.step(run)? != Status::Moving {
///             break;
///         }
///     }
///     Ok(fitter.design(run.definition()))
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Fitter {
    model: Model,
    /// For each objective, whether it has a band that has not been given up.
    wanted: Vec<bool>,
    /// The bands that were given up and are still to be tried again, the last one first.
    to_retry: Vec<Conflict>,
    /// The bands that were given up for good.
    conflicts: Vec<Conflict>,
    /// The damping that the next start inherits, as a multiple of the cost.
    relative_damping: f64,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    /// No step has been taken from this design with these pins.
    Starting,
    /// Descending into the wanted bands, and giving one up at each miss. It may go back to `start`.
    GivingUp {
        descent: BandDescent,
        start: Model,
    },
    /// Trying one more band on a `trial` copy of the model, so that a miss loses nothing.
    Retrying {
        descent: BandDescent,
        trial: Model,
        band: usize,
    },
    Ended,
}

impl Fitter {
    /// Evaluates a design and measures the Jacobian there, with one evaluation for each variable.
    pub fn new(run: &mut Run, design: &[f64]) -> Result<Self, StartError> {
        let iterate = evaluate_design(run, design)?;
        Ok(Self::on_model(Model::new(run, iterate)?))
    }

    pub(super) fn on_model(model: Model) -> Self {
        Self {
            model,
            wanted: Vec::new(),
            to_retry: Vec::new(),
            conflicts: Vec::new(),
            relative_damping: COLD_DAMPING,
            stage: Stage::Starting,
        }
    }

    /// Starts again from a design, for one evaluation, and wants every band again. The Jacobian,
    /// the damping and the pins are kept. The run's problem may have changed, but not in the number
    /// of its variables or the shape of its response. After an error the fitter is as it was.
    pub fn restart(&mut self, run: &mut Run, design: &[f64]) -> Result<(), StartError> {
        self.check_shape(run.definition())?;
        self.model.move_to(evaluate_design(run, design)?);
        self.stage = Stage::Starting;
        Ok(())
    }

    /// Keeps a variable at the value that it has, or that a restart gives it.
    ///
    /// # Panics
    /// If the problem has no such variable.
    pub fn pin(&mut self, variable: usize) {
        self.set_pinned(variable, true);
    }

    /// Lets a variable move again.
    ///
    /// # Panics
    /// If the problem has no such variable.
    pub fn unpin(&mut self, variable: usize) {
        self.set_pinned(variable, false);
    }

    /// The current design.
    pub fn design(&self, definition: &Definition) -> Vec<f64> {
        definition.design_at(&self.model.current.point)
    }

    /// Each objective's largest residual at the current design, in half-widths of its band. The
    /// band is met up to 1. An objective with no band has zero.
    pub fn worst_residuals(&self, definition: &Definition) -> Vec<f64> {
        self.model.current.worst_residuals(definition)
    }

    /// Does one piece of work at most: a trial step, which takes one evaluation, or a new Jacobian,
    /// which takes one for each free variable (more where probes fail or outputs are rounded).
    ///
    /// If the run stops, the next call does that piece again. So a run must have the budget for a
    /// whole Jacobian; to keep a frame short, limit the number of steps.
    pub fn step(&mut self, run: &mut Run) -> Result<Status, Stop> {
        let definition = run.definition();
        self.check_shape(definition)?;
        if matches!(self.stage, Stage::Starting) {
            self.start(definition);
        }
        match &mut self.stage {
            Stage::GivingUp { descent, start } => {
                let verdict = descent.step(run, &mut self.model)?;
                self.relative_damping =
                    descent.relative_damping().clamp(LEAST_WARM_DAMPING, COLD_DAMPING);
                if verdict == Verdict::Missed
                    && let Some(band) = most_obstructive(definition, &self.model, &self.wanted)
                {
                    self.wanted[band] = false;
                    self.to_retry.push(Conflict::at(
                        definition,
                        &self.model.current,
                        band,
                        &self.wanted,
                    ));
                    // The band that was given up may have dragged the design away from the others.
                    let rest = smooth_goal(&self.wanted).scaled_for(start);
                    if rest.cost_at(definition, &start.current)
                        < rest.cost_at(definition, &self.model.current)
                    {
                        self.model = start.clone();
                    }
                    *descent =
                        BandDescent::new(definition, &self.model, &self.wanted, COLD_DAMPING);
                } else if verdict != Verdict::Undecided {
                    // The last band that was given up has just been tried beside those that are
                    // met.
                    self.conflicts.extend(self.to_retry.pop());
                    self.retry_next_band(definition);
                }
            }
            Stage::Retrying { descent, trial, band } => match descent.step(run, trial)? {
                Verdict::Undecided => {}
                Verdict::Met => {
                    std::mem::swap(&mut self.model, trial);
                    self.retry_next_band(definition);
                }
                Verdict::Missed => {
                    self.wanted[*band] = false;
                    let conflict = Conflict::at(definition, &trial.current, *band, &self.wanted);
                    // The band that was not tried again stays last.
                    self.conflicts.insert(self.conflicts.len() - 1, conflict);
                    self.retry_next_band(definition);
                }
            },
            Stage::Starting | Stage::Ended => {}
        }
        Ok(self.status(definition))
    }

    /// How many bands it has not given up, once it has taken a step.
    pub(super) fn bands_wanted(&self) -> usize {
        self.wanted.iter().filter(|is_wanted| **is_wanted).count()
    }

    /// What a fitter that has ended has found.
    pub(super) fn into_compromise(self) -> Compromise {
        Compromise { model: self.model, met: self.wanted, conflicts: self.conflicts }
    }

    fn start(&mut self, definition: &Definition) {
        self.wanted =
            definition.objectives.iter().map(|objective| objective.band.is_some()).collect();
        self.to_retry.clear();
        self.conflicts.clear();
        let descent =
            BandDescent::new(definition, &self.model, &self.wanted, self.relative_damping);
        self.stage = Stage::GivingUp { descent, start: self.model.clone() };
    }

    fn retry_next_band(&mut self, definition: &Definition) {
        self.stage = match self.to_retry.pop() {
            Some(Conflict { objective: band, .. }) => {
                self.wanted[band] = true;
                let descent = BandDescent::new(definition, &self.model, &self.wanted, COLD_DAMPING);
                Stage::Retrying { descent, trial: self.model.clone(), band }
            }
            None => Stage::Ended,
        };
    }

    fn status(&self, definition: &Definition) -> Status {
        if !matches!(self.stage, Stage::Ended) {
            return Status::Moving;
        }
        let worst = self.worst_residuals(definition);
        let giving_way: Vec<_> = (0..worst.len()).filter(|&band| worst[band] > 1.0).collect();
        if giving_way.is_empty() && self.model.current.is_feasible(definition) {
            Status::Met
        } else {
            Status::Stalled { giving_way }
        }
    }

    fn set_pinned(&mut self, variable: usize, is_pinned: bool) {
        if self.model.pinned()[variable] != is_pinned {
            self.model.set_pinned(variable, is_pinned);
            self.stage = Stage::Starting;
        }
    }

    fn check_shape(&self, definition: &Definition) -> Result<(), Stop> {
        let is_started = !matches!(self.stage, Stage::Starting);
        let is_alike = self.model.jacobian.shape()
            == (definition.response_len(), definition.variables.len())
            && self.model.constraint_units.len() == definition.constraints.len()
            && (!is_started || self.wanted.len() == definition.objectives.len());
        if is_alike {
            return Ok(());
        }
        Err(Stop::Broken(
            "the problem's variables or responses differ from those of the fit".into(),
        ))
    }
}

/// A design that meets some of the bands.
pub(super) struct Compromise {
    pub model: Model,
    /// For each objective, whether it has a band that was not given up.
    pub met: Vec<bool>,
    pub conflicts: Vec<Conflict>,
}

fn evaluate_design(run: &mut Run, design: &[f64]) -> Result<Iterate, StartError> {
    let definition = run.definition();
    let variables = definition.variables.len();
    if design.len() != variables || design.iter().any(|value| !value.is_finite()) {
        return Err(Stop::Broken(format!("a design needs {variables} finite values")).into());
    }
    let point: Vec<_> = definition.point_of(design).iter().map(|at| at.clamp(0.0, 1.0)).collect();
    let evaluated = run.evaluate(std::slice::from_ref(&point))?.remove(0)?;
    Ok(Iterate::new(run, point, evaluated))
}

/// Of the bands that tie for the worst, the one without which the model does best. A must is
/// chosen only when no other band is left.
fn most_obstructive(definition: &Definition, model: &Model, bands: &[bool]) -> Option<usize> {
    let worst = model.current.worst_residuals(definition);
    let is_must =
        |band: usize| definition.objectives[band].band.as_ref().is_some_and(crate::Band::is_must);
    let has_others = (0..bands.len()).any(|band| bands[band] && !is_must(band));
    let wanted = || (0..bands.len()).filter(|&band| bands[band] && !(has_others && is_must(band)));
    let largest = wanted().map(|band| worst[band]).fold(0.0, f64::max);
    let cost_without = |band: usize| {
        let mut rest = bands.to_vec();
        rest[band] = false;
        let goal = Goal::center(&rest, 16).scaled_for(model);
        best_step(definition, model, &goal, 0.1 * largest).predicted_cost
    };
    let tied = wanted().filter(|&band| worst[band] >= 0.7 * largest);
    let costs = tied.map(|band| (cost_without(band), band));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, band)| band)
}
