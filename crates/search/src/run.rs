//! A problem under a budget: the one way in which methods evaluate designs.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::{
    Definition, Failure, History, Merit, Observer, Problem, Progress, Score, Stop,
    simulate_repaired,
};

/// A design with its response and score.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// Its row in the run's history.
    pub row: usize,
    /// The problem's response.
    pub response: Vec<f64>,
    /// The response's score.
    pub score: Score,
}

/// What came of one design.
pub type Trial = Result<Evaluated, Failure>;

/// A search in progress.
pub struct Run<'a> {
    problem: &'a dyn Problem,
    observer: Observer<'a>,
    history: History,
    progress: Progress,
    improvements: Vec<Progress>,
    first_failure: Option<Failure>,
    interrupted: bool,
    /// Evaluations that the method may not spend once a design meets every band.
    held_back: usize,
}

impl<'a> Run<'a> {
    /// A run that may evaluate `budget` designs.
    pub fn new(problem: &'a dyn Problem, budget: usize, observer: Observer<'a>) -> Self {
        Self {
            problem,
            observer,
            history: History::new(problem.definition()),
            progress: Progress { budget, ..Progress::default() },
            improvements: Vec::new(),
            first_failure: None,
            interrupted: false,
            held_back: 0,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &'a dyn Problem {
        self.problem
    }

    /// The problem's shape.
    pub fn definition(&self) -> &'a Definition {
        self.problem.definition()
    }

    /// Every design scored so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Where the run stands.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Where the run stood each time that its best design or lowest mean objective improved.
    pub fn improvements(&self) -> &[Progress] {
        &self.improvements
    }

    /// The first design's cause of failure, if any has failed.
    pub fn first_failure(&self) -> Option<&Failure> {
        self.first_failure.as_ref()
    }

    /// How many more designs may be evaluated.
    pub fn remaining(&self) -> usize {
        self.progress.budget - self.progress.evaluations
    }

    /// Ends the search `count` evaluations early if a feasible design has met every band by then.
    /// The method still plans for the whole budget, so it takes the same course up to there.
    pub(crate) fn hold_back(&mut self, count: usize) {
        self.held_back = count;
    }

    fn affordable(&self) -> usize {
        let is_solved =
            |best: Merit| best.is_feasible() && best.bands_met == self.definition().bands();
        let held_back = if self.progress.best.is_some_and(is_solved) { self.held_back } else { 0 };
        self.remaining().saturating_sub(held_back)
    }

    /// Evaluates points of the unit box, each [repaired](Problem::repair) first. If they pass the budget, those that fit are evaluated
    /// and recorded, and the run stops.
    pub fn evaluate(&mut self, points: &[Vec<f64>]) -> Result<Vec<Trial>, Stop> {
        if self.interrupted {
            return Err(Stop::Interrupted);
        }
        let definition = self.definition();
        let mut designs: Vec<_> = points
            .iter()
            .take(self.affordable())
            .map(|point| definition.design_at(point))
            .collect();
        let responses = simulate_repaired(self.problem, &mut designs, &mut |batch| {
            let evaluations = self.progress.evaluations + batch.evaluations;
            self.interrupted |=
                (self.observer)(&Progress { evaluations, ..self.progress }).is_break();
            if self.interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let scored: Vec<_> = (responses.into_par_iter().with_min_len(32))
            .map(|response| response.and_then(|curves| Ok((definition.score(&curves)?, curves))))
            .collect();
        let trials: Vec<_> = designs
            .iter()
            .zip(scored)
            .map(|(design, scored)| self.record(design, scored))
            .collect();
        self.interrupted |= (self.observer)(&self.progress).is_break();
        match trials.len() {
            done if done < designs.len() => Err(Stop::Interrupted),
            done if done < points.len() => Err(Stop::Budget),
            _ => Ok(trials),
        }
    }

    /// Tells the observer of a [`Progress::stage`], which it may stop.
    pub(crate) fn report(&mut self, stage: &'static str, done: f64) -> Result<(), Stop> {
        let progress = Progress { stage: Some((stage, done)), ..self.progress };
        self.interrupted |= (self.observer)(&progress).is_break();
        if self.interrupted { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// Counts evaluations that come on top of the budget and stay out of the history, as a stage.
    pub(crate) fn spend_aside(
        &mut self,
        count: usize,
        stage: &'static str,
        done: f64,
    ) -> Result<(), Stop> {
        self.progress.evaluations += count;
        self.progress.budget += count;
        self.report(stage, done)
    }

    /// Counts what another run on the same problem spent out of this one's budget.
    pub(crate) fn charge(&mut self, other: &Progress, first_failure: Option<Failure>) {
        self.progress.evaluations += other.evaluations;
        self.progress.failures += other.failures;
        self.first_failure = self.first_failure.take().or(first_failure);
    }

    /// Adds a design that another run has evaluated, unless its response is not whole.
    pub fn adopt(&mut self, design: &[f64], response: &[f64]) {
        if let Ok(score) = self.definition().score(response) {
            self.keep(design, &score);
        }
    }

    fn record(&mut self, design: &[f64], scored: Result<(Score, Vec<f64>), Failure>) -> Trial {
        self.progress.evaluations += 1;
        let (score, response) = scored.inspect_err(|failure| {
            self.progress.failures += 1;
            self.first_failure.get_or_insert_with(|| failure.clone());
        })?;
        Ok(Evaluated { row: self.keep(design, &score), response, score })
    }

    /// Adds a design to the history, and returns its row.
    pub(crate) fn keep(&mut self, design: &[f64], score: &Score) -> usize {
        let before = self.progress;
        let merit = score.merit;
        let bands = self.definition().bands();
        let progress = &mut self.progress;
        if progress.best.is_none_or(|best| merit.by_standing_and_mean(&best).is_lt()) {
            progress.best = Some(merit);
        }
        if merit.is_feasible() {
            let lowest = progress.lowest_mean_objective.get_or_insert(merit.mean_objective);
            *lowest = lowest.min(merit.mean_objective);
            if bands > 0 && merit.bands_met == bands {
                progress.evaluations_to_meet_targets.get_or_insert(progress.evaluations);
            }
        }
        if *progress != before {
            self.improvements.push(*progress);
        }
        self.history.push(design, score)
    }
}
