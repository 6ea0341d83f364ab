//! Levenberg-Marquardt descent on a goal, one step at a time.
//!
//! A *round* is the run of trial steps on one measured Jacobian, which Broyden's rule updates after
//! each of them. It ends when the model promises too little, or has been wrong too often.

use rayon::prelude::*;

use super::goal::Goal;
use super::iterate::Iterate;
use super::model::Model;
use super::step::{Step, best_step};
use crate::{Definition, Run, Stop};

/// After this many poor steps in a round, Broyden's updates have not been enough.
const MOST_POOR_STEPS: usize = 3;
/// Measuring again at the same point would tell nothing new, so there a round lasts longer.
const MOST_POOR_STEPS_WHERE_MEASURED: usize = 10;
/// Keeps the damping positive at a cost of zero.
const LEAST_DAMPING: f64 = 1e-9;
/// The damping of a descent that knows nothing of the problem, as a multiple of the cost.
pub(super) const COLD_DAMPING: f64 = 1.0;

/// When a descent ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Until {
    /// When a round on a new Jacobian gains less than this share of the cost.
    pub gain: f64,
    /// When it has measured more than this many Jacobians.
    pub jacobians: usize,
}

/// The state of a descent between its steps. The model that it moves is kept by the caller.
#[derive(Clone, Debug)]
pub(super) struct Descent {
    goal: Goal,
    until: Until,
    /// The goal's cost at the model's iterate.
    cost: f64,
    /// The weight of the squared step length.
    damping: f64,
    jacobians_measured: usize,
    round: Round,
    has_ended: bool,
}

#[derive(Clone, Debug)]
struct Round {
    first_cost: f64,
    /// Whether its Jacobian was measured at its first iterate.
    began_fresh: bool,
    /// The steps that were refused, or gained under a tenth of what the model promised.
    poor_steps: usize,
    /// The damping of the last step that was kept, with which the next round begins.
    successful_damping: f64,
}

impl Round {
    fn new(model: &Model, cost: f64, damping: f64) -> Self {
        Self {
            first_cost: cost,
            began_fresh: model.is_fresh(),
            poor_steps: 0,
            successful_damping: damping,
        }
    }
}

impl Descent {
    /// A descent from the model's iterate, whose damping starts at this multiple of the cost.
    pub fn new(
        definition: &Definition,
        model: &Model,
        goal: Goal,
        until: Until,
        relative_damping: f64,
    ) -> Self {
        let goal = goal.scaled_for(model);
        let cost = goal.cost_at(definition, &model.current);
        let damping = relative_damping * (cost + LEAST_DAMPING);
        let round = Round::new(model, cost, damping);
        Self { goal, until, cost, damping, jacobians_measured: 0, round, has_ended: false }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The damping as a multiple of the cost, in which form it suits another descent.
    pub fn relative_damping(&self) -> f64 {
        self.damping / (self.cost + LEAST_DAMPING)
    }

    /// Tries one step, or measures one Jacobian, or ends. If the run stops, nothing is lost: the
    /// same work is done by the next call.
    pub fn step(&mut self, run: &mut Run, model: &mut Model) -> Result<(), Stop> {
        let Some(step) = self.promising_step(run.definition(), model) else {
            return self.end_round(run, model);
        };
        let trial = Iterate::evaluate_one(run, step.point)?;
        self.learn(run.definition(), model, trial, step.predicted_cost);
        Ok(())
    }

    /// Measures a new Jacobian, unless the round has gained too little to go on.
    fn end_round(&mut self, run: &mut Run, model: &mut Model) -> Result<(), Stop> {
        let gain = self.round.first_cost - self.cost;
        if self.round.began_fresh && gain <= self.until.gain * self.cost {
            self.has_ended = true;
            return Ok(());
        }
        model.measure(run)?;
        self.jacobians_measured += 1;
        self.has_ended = self.jacobians_measured > self.until.jacobians;
        self.damping = self.round.successful_damping;
        self.round = Round::new(model, self.cost, self.damping);
        Ok(())
    }

    /// The model's best step, unless the round is over.
    fn promising_step(&self, definition: &Definition, model: &Model) -> Option<Step> {
        let allowed =
            if model.is_fresh() { MOST_POOR_STEPS_WHERE_MEASURED } else { MOST_POOR_STEPS };
        if self.round.poor_steps >= allowed {
            return None;
        }
        let step = best_step(definition, model, &self.goal, self.damping);
        let promised_gain = self.cost - step.predicted_cost;
        (promised_gain > 0.05 * self.until.gain * self.cost).then_some(step)
    }

    /// Moves to the `trial` at a step's end, if that lowers the cost.
    fn learn(
        &mut self,
        definition: &Definition,
        model: &mut Model,
        trial: Option<Iterate>,
        predicted_cost: f64,
    ) {
        if let Some(trial) = trial {
            // A refused step teaches too: the next one then bends along a curved constraint.
            model.broyden_update(&trial);
            let cost = self.goal.cost_at(definition, &trial);
            if cost < self.cost {
                self.accept(cost, predicted_cost);
                return model.move_to(trial);
            }
        }
        self.round.poor_steps += 1;
        self.damping *= 2.0;
    }

    /// Adapts the damping to the gain ratio, which is the real gain over the promised one.
    fn accept(&mut self, cost: f64, predicted_cost: f64) {
        let gain_ratio = (self.cost - cost) / (self.cost - predicted_cost);
        self.round.successful_damping = self.damping;
        if gain_ratio > 0.5 {
            self.damping *= 0.4;
        } else if gain_ratio < 0.1 {
            self.damping *= 2.0;
            self.round.poor_steps += 1;
        }
        self.damping *= cost / self.cost;
        self.cost = cost;
    }
}

/// Steps a descent to its end. The model keeps the best iterate, even if the run stops early.
pub(super) fn descend(
    run: &mut Run,
    model: &mut Model,
    goal: &Goal,
    until: Until,
) -> Result<(), Stop> {
    let mut descent = Descent::new(run.definition(), model, goal.clone(), until, COLD_DAMPING);
    while !descent.has_ended() {
        descent.step(run, model)?;
    }
    Ok(())
}

/// Descends to several goals from one model, and returns where each descent got to, even if the run
/// stops early. Their trial steps are evaluated together, since a batch costs little more than one
/// design.
pub(super) fn descend_together(
    run: &mut Run,
    from: &Model,
    goals: impl IntoIterator<Item = (Goal, Until)>,
) -> (Vec<Model>, Result<(), Stop>) {
    let definition = run.definition();
    let start =
        |(goal, until)| (Descent::new(definition, from, goal, until, COLD_DAMPING), from.clone());
    let mut all: Vec<_> = goals.into_iter().map(start).collect();
    let mut descend = || loop {
        let mut moving: Vec<_> = all.iter_mut().filter(|(descent, _)| !descent.has_ended).collect();
        if moving.is_empty() {
            return Ok(());
        }
        let steps: Vec<_> = moving
            .par_iter()
            .map(|(descent, model)| descent.promising_step(definition, model))
            .collect();
        let points: Vec<_> = steps.iter().flatten().map(|step| step.point.clone()).collect();
        let trials = if points.is_empty() { Vec::new() } else { Iterate::evaluate(run, points)? };
        let stepping =
            moving.iter_mut().zip(&steps).filter_map(|(it, step)| Some((it, step.as_ref()?)));
        for (((descent, model), step), trial) in stepping.zip(trials) {
            descent.learn(definition, model, trial, step.predicted_cost);
        }
        for ((descent, model), _) in
            moving.into_iter().zip(&steps).filter(|(_, step)| step.is_none())
        {
            descent.end_round(run, model)?;
        }
    };
    let outcome = descend();
    (all.into_iter().map(|(_, model)| model).collect(), outcome)
}
