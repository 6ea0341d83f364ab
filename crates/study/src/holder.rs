//! Keeps a study's bands met while the user moves one value, by moving the study's other variables.

use std::ops::Range;
use std::sync::Arc;

use foundation::progress::unobserved;
use search::fit::{Fitter, Status};
use search::{Definition, Failure, Precision, Problem, Response, Run, Stop};

use crate::study::Study;

/// A held curve keeps this share of its band's half-width free. That leaves room for rounding the
/// design, and for the difference between the quick solver and the exact one.
const BAND_MARGIN: f64 = 0.02;
/// A held constraint keeps this much free, in its own unit, and this share of its limit.
const CONSTRAINT_MARGIN: [f64; 2] = [0.005, 1e-4];

/// A fit that follows one value, and keeps what it has learned from one place to the next.
#[derive(Clone, Debug)]
pub struct Holder {
    problem: WithMargin,
    /// Where the value that it follows is among the model's numbers.
    slots: Range<usize>,
    /// The variables among those.
    pinned: Vec<usize>,
    /// There is none until a design has been solved.
    fitter: Option<Fitter>,
    /// Whether the fitter has started from the value's present numbers.
    is_started: bool,
}

/// Where a [`Holder`] has got to.
#[derive(Clone, Debug)]
pub struct Held {
    /// All the numbers of the suspension or the car.
    pub values: Vec<f64>,
    /// Whether more steps would change nothing.
    pub is_settled: bool,
}

impl Study {
    /// A holder for the value in these `slots` of the model's numbers. There is none if the study has
    /// no other variable, or if its model is an outside simulator.
    pub fn holder(&self, slots: Range<usize>) -> Option<Holder> {
        let variables = &self.specification.variables;
        let pinned: Vec<_> = slots.clone().filter_map(|slot| variables.at_slot(slot)).collect();
        if pinned.len() == variables.list.len() || self.simulator().is_some() {
            return None;
        }
        let mut study = self.clone();
        let rules = &mut Arc::make_mut(&mut study.specification).rules;
        pinned.iter().for_each(|&variable| rules.pin(variable));
        Some(Holder { problem: WithMargin(study), slots, pinned, fitter: None, is_started: false })
    }
}

impl Holder {
    /// Gives the value these `numbers`, and takes up to so many `steps` of the fit. With the same
    /// numbers as before, it goes on from where it was. Where the linkage locks, the other variables
    /// stay as they were.
    pub fn follow(&mut self, numbers: &[f64], steps: usize) -> Held {
        let mut design = self.design();
        if !self.is_started || self.values(&design)[self.slots.clone()] != *numbers {
            self.place(numbers, &mut design);
            self.is_started = self.start(&design).is_some();
        }
        let mut is_settled = true;
        if let Some(fitter) = self.fitter.as_mut().filter(|_| self.is_started) {
            let observer = &mut unobserved;
            let mut run = Run::new(&self.problem, usize::MAX, observer);
            is_settled = (0..steps).any(|_| fitter.step(&mut run) != Ok(Status::Moving));
            design = fitter.design(run.definition());
        }
        let mut values = self.values(&design);
        values[self.slots.clone()].copy_from_slice(numbers);
        Held { values, is_settled }
    }

    fn design(&self) -> Vec<f64> {
        let (study, definition) = (&self.problem.0, self.problem.definition());
        let mut design =
            self.fitter.as_ref().map_or(study.given_design(), |it| it.design(definition));
        self.pinned.iter().for_each(|&at| design[at] = definition.variables[at].start);
        design
    }

    fn values(&self, design: &[f64]) -> Vec<f64> {
        self.problem.0.values_with(design)
    }

    /// Puts the value's numbers in the study and in a design. The user may take it past its bounds,
    /// so those move with it.
    fn place(&mut self, numbers: &[f64], design: &mut [f64]) {
        let specification = Arc::make_mut(&mut self.problem.0.specification);
        let variables = &mut specification.variables;
        variables.values[self.slots.clone()].copy_from_slice(numbers);
        for &index in &self.pinned {
            let (value, variable) =
                (variables.values[variables.slots[index]], &mut variables.list[index]);
            let half_range = 0.5 * (variable.upper - variable.lower);
            (variable.lower, variable.upper) = (value - half_range, value + half_range);
            (variable.start, design[index]) = (value, value);
            variables.allowed_values[index].clear();
            specification.definition.variables[index].clone_from(variable);
        }
    }

    /// Starts the fit from a design, unless that cannot be solved.
    fn start(&mut self, design: &[f64]) -> Option<()> {
        let observer = &mut unobserved;
        let mut run = Run::new(&self.problem, usize::MAX, observer);
        match &mut self.fitter {
            Some(fitter) => fitter.restart(&mut run, design).ok(),
            None => {
                let fitter = self.fitter.insert(Fitter::new(&mut run, design).ok()?);
                self.pinned.iter().for_each(|&variable| fitter.pin(variable));
                Some(())
            }
        }
    }
}

/// A study whose curves seem a little further from the middle of their bands than they are, and
/// whose constraints seem a little tighter.
#[derive(Clone, Debug)]
struct WithMargin(Study);

impl WithMargin {
    fn tightened(&self, mut response: Vec<f64>) -> Vec<f64> {
        let (definition, stretch) = (self.definition(), 1.0 / (1.0 - BAND_MARGIN));
        for rows in definition.band_rows() {
            let edges = rows.band.lower().iter().zip(rows.band.upper());
            for (value, (lower, upper)) in response[rows.samples].iter_mut().zip(edges) {
                let middle = 0.5 * (lower + upper);
                *value = middle + stretch * (*value - middle);
            }
            response[rows.between].iter_mut().for_each(|residual| *residual *= stretch);
        }
        let [absolute, relative] = CONSTRAINT_MARGIN;
        let excesses = &mut response[definition.constraint_range()];
        for (excess, constraint) in excesses.iter_mut().zip(self.0.constraints()) {
            *excess += absolute + relative * constraint.limit.abs();
        }
        response
    }
}

impl Problem for WithMargin {
    fn definition(&self) -> &Definition {
        self.0.definition()
    }

    fn simulate(&self, designs: &[Vec<f64>]) -> Result<Vec<Response>, Stop> {
        let responses = self.0.simulate(designs)?.into_iter();
        Ok(responses.map(|response| response.map(|own| self.tightened(own))).collect())
    }

    fn precision(&self) -> Precision {
        self.0.precision()
    }

    fn repair(&self, design: &mut [f64]) -> Result<(), Failure> {
        self.0.repair(design)
    }

    fn allowed_values(&self, variable: usize) -> Option<&[f64]> {
        self.0.allowed_values(variable)
    }
}
